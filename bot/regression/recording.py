"""Model replies kept in a file, so that a run can be repeated with no model and no key."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from bot.models.tape import Completion
from bot.regression.files import RegressionError, read_versioned, write_whole

FORMAT = "bot-eval-recording"
VERSION = 1


@dataclass(frozen=True)
class RecordedCall:
    prompt: str
    completion: Completion


@dataclass(frozen=True)
class Entry:
    """The model calls of one case under one agent, run by run."""

    model: str
    runs: tuple[tuple[RecordedCall, ...], ...]
    day: date | None = None
    """What the model was told was today. A deadline in its reply holds only on that day."""


Recording = dict[tuple[str, str], Entry]
"""By agent and case name."""


def read_recording(path: Path) -> Recording:
    remedy = "Record to a new file with --record."
    document = read_versioned(path, FORMAT, VERSION, remedy)
    try:
        return {(_text(item["agent"]), _text(item["case"])): _entry(item) for item in document["cases"]}
    except (KeyError, TypeError, ValueError) as error:
        raise RegressionError(f"{path} is damaged ({error!r}). {remedy}") from error


def add_to_recording(path: Path, entries: Recording) -> None:
    """Replace these entries, and keep the file's others."""
    merged = existing_recording(path) | entries
    cases = [_entry_json(agent, case, merged[agent, case]) for agent, case in sorted(merged)]
    text = json.dumps({"format": FORMAT, "version": VERSION, "cases": cases}, ensure_ascii=False, indent=1)
    write_whole(path, f"{text}\n".encode(errors="backslashreplace"))


def existing_recording(path: Path) -> Recording:
    return read_recording(path) if path.is_file() and path.stat().st_size else {}


def _entry(item: dict[str, Any]) -> Entry:
    day = date.fromisoformat(item["day"]) if "day" in item else None
    return Entry(_text(item["model"]), tuple(tuple(map(_call, run)) for run in item["runs"]), day)


def _call(item: dict[str, Any]) -> RecordedCall:
    requests = item.get("tool_calls", ()) if isinstance(item, dict) else ()
    tool_calls = tuple(
        {"name": _text(call["name"]), "arguments": _text(call["arguments"])} for call in requests
    )
    tokens = int(item["input_tokens"]), int(item["output_tokens"])
    return RecordedCall(_joined(item["prompt"]), Completion(_joined(item["reply"]), tool_calls, *tokens))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _joined(lines: list[str] | str) -> str:
    return lines if isinstance(lines, str) else "\n".join(lines)


def _entry_json(agent: str, case: str, entry: Entry) -> dict[str, Any]:
    runs = [[_call_json(call) for call in run] for run in entry.runs]
    day = {"day": entry.day.isoformat()} if entry.day else {}
    return {"agent": agent, "case": case, "model": entry.model, **day, "runs": runs}


def _call_json(call: RecordedCall) -> dict[str, Any]:
    completion = call.completion
    return {
        # Lists of lines, so that a diff shows the line that changed.
        "prompt": call.prompt.split("\n"),
        "reply": completion.text.split("\n"),
        **({"tool_calls": completion.tool_calls} if completion.tool_calls else {}),
        "input_tokens": completion.input_tokens,
        "output_tokens": completion.output_tokens,
    }
