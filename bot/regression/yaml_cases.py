"""Cases from YAML.

The file is read as nodes, never as values. Nodes know their lines and their duplicate keys, and keep
`23.10`, `16:00`, `no` and `0123` as the text that was typed.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from bot.language.normalise import one_line
from bot.regression.cases import Case, CaseTurn
from bot.regression.checks import KEYS, Check, make_check, suggestion
from bot.regression.files import RegressionError, error_at

_TURN_KEYS = ("question", *KEYS)
_CASE_KEYS = ("name", "turns", *_TURN_KEYS)
# Words for a key that are too unlike it to be taken for a slip.
_USUAL_WORDS = {
    "question": ("q", "ask", "input", "user", "问题"),
    "contains": ("answer", "expect", "expected", "includes", "期望", "答案"),
    "cites": ("source", "sources", "file"),
    "name": ("id", "title", "名称"),
}
_TYPING_SLIPS = (
    (re.compile(r"^ *\t|[:-]\t"), "Use spaces, not tabs."),
    (
        re.compile("^[ -]*[\u3000\xa0]|^[ -]*\\w+:[\u3000\xa0]"),
        "Use ordinary spaces, not wide or no-break ones.",
    ),
    (re.compile(r"^[ -]*[a-z_]+："), "Write `: ` after a key, not a full-width colon."),
    (re.compile(r"^[ -]*[a-z_]+:(?!\s|//|$)"), "Put a space after the key's colon."),
    (re.compile(r"^ *-[a-z_]+:"), "Put a space after the dash."),
)
_SHAPE = "Start each case with `- question: …` or `- name: …`."

_Fields = dict[str, tuple[Node, Node]]


class _Mistake(Exception):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.line = _line(node)


def parse_yaml(text: str, path: Path) -> list[Case]:
    try:
        return [_case(node) for document in documents(text) for node in _items(document)]
    except _Mistake as mistake:
        raise _slip(text, path, [mistake.line]) or error_at(path, mistake.line, str(mistake)) from None
    except yaml.MarkedYAMLError as error:
        line = _line_at_fault(error)
        message = f"invalid YAML ({error.problem}). Check the indentation; quote text with : [ {{ or * in it."
        raise _slip(text, path, [line, line - 1]) or error_at(path, line, message) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise error_at(
            path, line, f"there is a control character (U+{error.character:04X}). Delete it."
        ) from error
    except RecursionError as error:
        raise error_at(path, 1, f"the lists nest too deeply. {_SHAPE}") from error


def documents(text: str) -> list[Node]:
    return [node for node in yaml.compose_all(text, yaml.BaseLoader) if node.value != ""]


def _line_at_fault(error: yaml.MarkedYAMLError) -> int:
    # An unclosed quote or bracket is noticed far below the line that opened it.
    is_unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
    mark = error.context_mark if is_unclosed else error.problem_mark
    return mark.line + 1 if mark else 1


def _slip(text: str, path: Path, suspects: list[int]) -> RegressionError | None:
    """A slip of the keyboard on one of these lines explains an error better than the parser can."""
    lines = dict(enumerate(text.split("\n"), 1))
    for number in suspects:
        for slip, remedy in _TYPING_SLIPS:
            if slip.search(lines.get(number, "")):
                return error_at(path, number, f"invalid YAML. {remedy}")
    return None


def _items(document: Node) -> list[Node]:
    if not isinstance(document, SequenceNode):
        raise _Mistake(document, f"the file must be a list of cases. {_SHAPE}")
    return list(document.value)


def _case(node: Node) -> Case:
    fields = _fields(node, _CASE_KEYS)
    name = one_line(_text(fields.pop("name")[1], "name")) if "name" in fields else ""
    turns = _turns(fields) if "turns" in fields else (_turn(node, fields),)
    if not any(turn.checks for turn in turns):
        raise _Mistake(node, "this case checks nothing. Add a check, such as `contains:` or `status:`.")
    return Case(name, turns, _line(node))


def _turns(fields: _Fields) -> tuple[CaseTurn, ...]:
    key, turns = fields.pop("turns")
    for name, (stray, _) in fields.items():
        raise _Mistake(stray, f"`{name}` stands beside `turns`. Indent it under the turn that it belongs to.")
    if not isinstance(turns, SequenceNode) or not turns.value:
        raise _Mistake(key, "`turns` must be a list. Start each turn with `- question: …`.")
    return tuple(_turn(node, _fields(node, _TURN_KEYS)) for node in turns.value)


def _turn(node: Node, fields: _Fields) -> CaseTurn:
    question = _text(fields.pop("question")[1], "question") if "question" in fields else ""
    if not question:
        raise _Mistake(node, "there is no question here. Add `question: …`.")
    return CaseTurn(question, tuple(_check(name, *nodes) for name, nodes in fields.items()), _line(node))


def _check(name: str, key: Node, value: Node) -> Check:
    if isinstance(value, SequenceNode):
        values = [_text(item, name) for item in value.value]
        _refuse_unclear_commas(value)
    else:
        values = [_text(value, name)]
    try:
        return make_check(name, values, _line(key))
    except ValueError as error:
        raise _Mistake(key, str(error)) from error


def _refuse_unclear_commas(node: SequenceNode) -> None:
    """Between brackets `1,000` is two values, and `a，b` is one. Either can make a check pass by mistake."""
    unquoted = [item for item in node.value if not item.style] if node.flow_style else []
    for first, second in pairwise(unquoted):
        joined = f"{first.value},{second.value}"
        touching = second.start_mark.index - first.end_mark.index == 1
        if touching and first.value[-1:].isdigit() and re.match(r"\d{3}(?!\d)", second.value):
            raise _Mistake(first, f"is {joined} one value or two? Quote it, or put a space after the comma.")
    for item in unquoted:
        if "，" in item.value:
            raise _Mistake(item, f"is {item.value} one value or several? Quote it, or separate with `, `.")


def _fields(node: Node, allowed: Sequence[str]) -> _Fields:
    if not isinstance(node, MappingNode):
        raise _Mistake(node, "expected `question: …` and its checks here.")
    fields: _Fields = {}
    for key, value in node.value:
        name = _text(key, "a key")
        if name not in allowed:
            meant = next((known for known in allowed if name.lower() in _USUAL_WORDS.get(known, ())), name)
            raise _Mistake(key, f"unknown key `{name}`. {suggestion(meant, allowed)}")
        if name in fields:
            remedy = "Start a new case or turn with `- `" if name not in KEYS else "Give one list: [a, b]"
            raise _Mistake(key, f"`{name}` is already on line {_line(fields[name][0])}. {remedy}.")
        fields[name] = (key, value)
    return fields


def _text(node: Node, name: str) -> str:
    # A tag is how YAML reads text that starts with `!`.
    if not isinstance(node, ScalarNode) or node.tag.startswith("!"):
        raise _Mistake(node, f"`{name}` must be text. Put 'quotes' round text with : [ {{ or ! in it.")
    return str(node.value).strip()


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1
