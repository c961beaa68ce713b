"""Reads one tool call, in whichever notation the model chose."""

import re
from dataclasses import dataclass
from typing import Any

from bot.agents.parsing import MalformedStep
from bot.agents.parsing.sections import ReplySection
from bot.agents.parsing.values import read_items, read_keywords, read_value, unquote

FINISH = re.compile(r"finish|final[ _]?answer|answer|完成|结束|最终(?:答案|回答)|(?:直接)?回[答复]", re.I)
"""Names under which a model gives its answer as if it were a tool call."""

_LEAD_IN = re.compile(r"\s*+(?:```[a-z]{0,10}\s++|`{1,3}(?=\{))?", re.I)
_LEAD_OUT = re.compile(r"\s*+(?:`{1,3}(?![a-z])|</\w{1,20}>)")
_BLOB_START = re.compile(r"(?:\[\s*+)?\{")
_NAME_THEN_BRACKET = re.compile(r"[`*\[]{0,2}(?P<name>[\w.-]{1,64}|final answer)`?[ ]?(?=[(\[（【])", re.I)
_NAME_THEN_OBJECT = re.compile(r"(?P<name>[\w.-]{1,64})[:：,，]?\s*+(?:```[a-z]{0,10}\s++)?(?=\{)")
_NAME_IN_MARKUP = re.compile(r"(?:<function=)?(?P<name>[\w.-]{1,64})(?:>\s*+|\s*+(?=<arg_key>))")
_MARKUP_ARGUMENT = re.compile(
    r"\s*+(?:<parameter=|<arg_key>)(?P<key>\w{1,64})(?:>|</arg_key>\s*+<arg_value>)"
    r"(?P<value>.*?)</(?:parameter|arg_value)>",
    re.S,
)
_REMARK = re.compile(r"(?<=\w)[`*]{0,2} ?[(（\[].*", re.S)
_USE_THE_TOOL = re.compile(
    r"(?:use|call|使用|调用)(?: the)? [`“\"]?(?P<name>[\w-]{1,64})[`”\"]?(?: tool| 工具)?", re.I
)
_QUOTED_KEYWORD = re.compile(r"""\w++ ?= ?["']""")
_END_OF_INPUT = re.compile(r"\n[ \t*#-]*+(?:\n|\Z)|```")
_DECORATION = " \t\n`*\"'“”[]【】「」《》<>,，.。;；:："

_NAME_KEYS = ("action", "tool", "tool_name", "name", "function")
_INPUT_KEYS = ("action_input", "tool_input", "arguments", "parameters", "args", "input")
_ANSWER_KEYS = ("final_answer", "answer")


@dataclass(frozen=True)
class WrittenCall:
    tool: str
    input: str | dict[str, Any] | None
    """None if the model named a tool and stopped."""
    end: int

    @property
    def finishes(self) -> bool:
        return FINISH.fullmatch(self.tool) is not None


def read_call(text: str, action: ReplySection, following: ReplySection | None) -> WrittenCall:
    """Brackets are read from `text` itself, since a quoted argument may hold what looks like a label."""
    start = _skip(_LEAD_IN, text, action.label.end)
    if following and following.kind == "input" and not _BLOB_START.match(text, start):
        return _with_labelled_input(text, tool_name(action.body), following)
    if _BLOB_START.match(text, start):
        value, end = _bracketed_value(text, start)
        return WrittenCall(*_from_blob(value), end)
    if named := _NAME_IN_MARKUP.match(text, start):
        return _with_markup_arguments(text, named["name"], named.end())
    if named := _NAME_THEN_OBJECT.match(text, start):
        return WrittenCall(named["name"], *_bracketed_value(text, named.end()))
    if named := _NAME_THEN_BRACKET.match(text, start):
        return _with_brackets(text, named["name"], named.end())
    tool = tool_name(action.body)
    below = text[start : action.end].partition("\n")[2]
    return WrittenCall(tool, below if FINISH.fullmatch(tool) else None, action.end)


def tool_name(body: str) -> str:
    """The first line, without quotes, brackets or a remark such as `(to find the price)`."""
    first_line = body[_skip(_LEAD_IN, body, 0) :].partition("\n")[0]
    name = _REMARK.sub("", first_line).strip(_DECORATION)
    phrase = _USE_THE_TOOL.fullmatch(name)
    return phrase["name"] if phrase else name


def _with_labelled_input(text: str, tool: str, section: ReplySection) -> WrittenCall:
    start = _skip(_LEAD_IN, text, section.label.end)
    if text.startswith("{", start):
        return WrittenCall(tool, *_bracketed_value(text, start))
    if FINISH.fullmatch(tool):
        return WrittenCall(tool, unquote(section.body), section.end)
    written = _END_OF_INPUT.split(text[start : section.end], maxsplit=1)[0].rstrip()
    end = _skip(_LEAD_OUT, text, start + len(written))
    if section.label.open_bold or written.startswith("**"):
        written = written.strip("*")
    if _QUOTED_KEYWORD.match(written):
        return WrittenCall(tool, read_keywords(read_items(f"({written})", 0)[0]), end)
    return WrittenCall(tool, unquote(written) if written else None, end)


def _with_brackets(text: str, tool: str, start: int) -> WrittenCall:
    items, end = read_items(text, start)
    inner = text[start + 1 : end - 1].strip()
    end = _skip(_LEAD_OUT, text, end)
    if inner.startswith("{"):
        return WrittenCall(tool, _as_input(read_value(inner)), end)
    keywords = read_keywords(items) if text[start] in "(（" else None
    return WrittenCall(tool, unquote(inner) if keywords is None else keywords, end)


def _with_markup_arguments(text: str, tool: str, position: int) -> WrittenCall:
    if text.startswith("{", position):
        return WrittenCall(tool, *_bracketed_value(text, position))
    arguments = {}
    while argument := _MARKUP_ARGUMENT.match(text, position):
        arguments[argument["key"]] = read_value(argument["value"])
        position = argument.end()
    end = _skip(_LEAD_OUT, text, position)
    return WrittenCall(tool, arguments if end > position else None, end)


def _bracketed_value(text: str, start: int) -> tuple[Any, int]:
    _, end = read_items(text, start)
    value = read_value(text[start:end])
    if not isinstance(value, dict | list):
        raise MalformedStep("The brackets in the action do not match.")
    return value, _skip(_LEAD_OUT, text, end)


def _from_blob(blob: Any) -> tuple[str, str | dict[str, Any] | None]:
    if isinstance(blob, list) and blob:
        return _from_blob(blob[0])
    if not isinstance(blob, dict):
        raise MalformedStep("The action is not a JSON object.")
    fields = {key.lower().replace(" ", "_"): value for key, value in blob.items()}
    name = _first(fields, (*_NAME_KEYS, "tool_calls"))
    if isinstance(name, dict | list):
        return _from_blob(name)
    if isinstance(name, str):
        arguments = _first(fields, _INPUT_KEYS)
        if arguments is None:
            arguments = {key: blob[key] for key in blob if key.lower() not in (*_NAME_KEYS, "thought")}
        return tool_name(name), _as_input(arguments)
    if answer := _first(fields, _ANSWER_KEYS):
        return "Final Answer", _as_input(answer)
    raise MalformedStep('The JSON object needs the keys "action" and "action_input".')


def _as_input(value: Any) -> str | dict[str, Any]:
    if isinstance(value, str) and value.startswith("{"):
        value = read_value(value)  # OpenAI's format holds the arguments as JSON inside a string.
    if isinstance(value, list):
        return ", ".join(str(item) for item in value)
    return value if isinstance(value, dict) else str(value)


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
