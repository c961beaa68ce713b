"""Recording and replaying one agent's model calls.

Runs go on side by side, and two of them may send the same prompt and get different replies. So each
call is filed under the run that made it, which a context variable carries through the bot.
"""

from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import date
from itertools import zip_longest

from bot.language.normalise import shorten
from bot.models.tape import Completion, ReplayMiss
from bot.regression.recording import Entry, RecordedCall
from bot.regression.results import CaseResult

_EXCERPT_LENGTH = 70
_EXCERPT_LEAD = 20


@dataclass(frozen=True)
class RunId:
    case: str
    number: int
    """From 0."""


current_run: ContextVar[RunId] = ContextVar("current_run")


class Recorder:
    replaying = False

    def __init__(self, model: str, redact: Callable[[str], str]) -> None:
        self.recorded_on = date.today()
        self._model = model
        self._redact = redact
        self._calls: defaultdict[RunId, list[RecordedCall]] = defaultdict(list)
        self.entries: dict[str, Entry] = {}
        """The finished cases, by name."""

    def play(self, prompt: str) -> Completion:
        raise ReplayMiss("A recorder does not replay.")

    def record(self, prompt: str, completion: Completion) -> None:
        tool_calls = tuple(
            {key: self._redact(call[key]) for key in ("name", "arguments")} for call in completion.tool_calls
        )
        completion = replace(completion, text=self._redact(completion.text), tool_calls=tool_calls)
        self._calls[current_run.get()].append(RecordedCall(self._redact(prompt), completion))

    def finish(self, result: CaseResult) -> None:
        """A case that could not run has calls missing, and must not replace a whole one."""
        if result.outcome != "error":
            name = result.case.name
            runs = tuple(tuple(self._calls[RunId(name, number)]) for number in range(len(result.runs)))
            self.entries[name] = Entry(self._model, runs, self.recorded_on)


class Player:
    replaying = True

    def __init__(self, entries: dict[str, Entry], redact: Callable[[str], str]) -> None:
        self._entries = entries
        self._redact = redact
        self._unplayed: dict[RunId, list[RecordedCall]] = {}

    @property
    def recorded_on(self) -> date | None:
        entry = self._entries.get(current_run.get().case)
        return entry.day if entry else None

    def play(self, prompt: str) -> Completion:
        run, prompt = current_run.get(), self._redact(prompt)
        unplayed = self._unplayed.setdefault(run, self._recorded(run))
        for call in unplayed:
            if call.prompt == prompt:
                unplayed.remove(call)
                return call.completion
        raise ReplayMiss(self._cause(run, prompt))

    def record(self, prompt: str, completion: Completion) -> None:
        """A replay changes nothing."""

    def _recorded(self, run: RunId) -> list[RecordedCall]:
        runs = self._entries[run.case].runs if run.case in self._entries else ()
        return list(runs[run.number % len(runs)]) if runs else []

    def _cause(self, run: RunId, prompt: str) -> str:
        if run.case not in self._entries:
            return "the case was not recorded with this agent"
        if not self._unplayed[run]:
            return "the case makes more model calls than were recorded"
        return f"the prompt has changed {_first_difference(self._unplayed[run][0].prompt, prompt)}"


def _first_difference(recorded: str, sent: str) -> str:
    at = next(index for index, (old, new) in enumerate(zip_longest(recorded, sent)) if old != new)
    start = max(at - _EXCERPT_LEAD, sent.rfind("\n", 0, at) + 1)
    old, new = (shorten(text[start:].partition("\n")[0], _EXCERPT_LENGTH) for text in (recorded, sent))
    return f'from "{old}" to "{new}"'
