"""A passage as the smallest pieces that can be quoted: sentences, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from bot.language.lexicon import word_list
from bot.language.normalise import HAN, has_han
from bot.language.sentences import sentences
from bot.language.text import keys_of

Shape = Literal["sentence", "lead", "item", "step", "row"]
LISTED: tuple[Shape, ...] = ("item", "step", "row")

_BULLET = re.compile(r"[-*+]\s+|[•·●▪◆■]\s*")
_STEP = re.compile(r"\d{1,2}(?:[.．](?!\d)|[、)）])\s*|[（(]\d{1,2}[)）]\s*|[①-⑳]\s*")
_CELL = re.compile(r"([^:：。]{1,30}?)(?!(?<=\d)：\d\d)(?:：|: )(.+)")  # The colon of 21：30 opens no cell.
_SUBHEADING = re.compile(rf"[{HAN}]{{2,10}}|[A-Z][A-Za-z]+(?: [A-Za-z]+){{0,3}}")
_LONGEST_ITEM = 120  # A longer item is a paragraph, and is quoted by the sentence.


@dataclass(frozen=True)
class Statement:
    text: str
    """As the passage has it."""
    shown: str
    """As a customer should read it."""
    shape: Shape
    line: int
    lead: int | None = None
    """The place in the passage of the question or the lead-in that this one completes."""


def statements_of(text: str) -> tuple[Statement, ...]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    found = [statement for number, line in enumerate(lines) for statement in _read_line(line, number)]
    return tuple(_link_leads(list(_mark_subheadings(found))))


def _read_line(line: str, number: int) -> Iterator[Statement]:
    marker = _BULLET.match(line) or _STEP.match(line)
    body = line[marker.end() :] if marker else line
    if row := _as_row(body):
        yield Statement(line, row, "row", number)
    elif marker and len(body) <= _LONGEST_ITEM and not body.endswith(("?", "？", ":", "：")):
        is_step = marker.re is _STEP
        yield Statement(line, body, "step" if is_step else "item", number)
    else:
        pieces = sentences(body)
        for piece in pieces:
            opens = piece is pieces[-1] and piece.endswith((":", "：", "?", "？"))
            yield Statement(piece, piece, "lead" if opens else "sentence", number)


def _as_row(line: str) -> str:
    """A table row as a sentence about its first cell. Empty if the line is not a row."""
    matches = [_CELL.fullmatch(cell.strip()) for cell in re.split("；|; ", line)]
    cells = [(match.group(1), match.group(2).rstrip("。.")) for match in matches if match]
    if len(cells) < 2 or len(cells) < len(matches):
        return ""
    colon, comma, stop = ("：", "，", "。") if has_han(line) else (": ", "; ", ".")
    (header, subject), *others = cells
    opening = subject if not subject[:1].isdigit() else _cell(header, subject)
    return opening + colon + comma.join(_cell(*cell) for cell in others) + stop


def _cell(header: str, value: str) -> str:
    if keys_of(header) in word_list("asking.plain_headers").keys:
        return value
    if not has_han(header):
        return f"{header} {value}"
    if value[:1].isdigit() and not header[-1].isdigit():
        return header + value
    is_verdict = keys_of(value) in word_list("asking.verdicts").keys or not value[:1].isalnum()
    return f"{header}：{value}" if is_verdict else f"{header}为{value}"


def _mark_subheadings(statements: list[Statement]) -> Iterator[Statement]:
    """A few unpunctuated words on a line above prose are a heading that the file did not mark as one."""
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        is_over_prose = following and following.line > statement.line and following.text.endswith(("。", "."))
        if is_over_prose and statement.shape == "sentence" and _SUBHEADING.fullmatch(statement.text):
            colon = "：" if has_han(statement.text) else ":"
            yield replace(statement, shape="lead", shown=statement.shown + colon)
        else:
            yield statement


def _link_leads(statements: list[Statement]) -> Iterator[Statement]:
    """A lead-in governs the list after it, or else the next line."""
    lead: int | None = None
    for place, statement in enumerate(statements):
        if lead is not None and place > lead + 1:
            first = statements[lead + 1]
            continues = (
                statement.shape == first.shape if first.shape != "sentence" else statement.line == first.line
            )
            lead = lead if continues else None
        if statement.shape == "lead":
            lead = place
            yield statement
        else:
            yield replace(statement, lead=lead)
