"""Markdown structure: which heading, list item, row and column each piece of text stands under."""

import re
from dataclasses import dataclass
from functools import cache

from bot.language.lexicon import word_list

_HEADING, _SHORT_LINE, PARAGRAPH, _NUMBERED, _BULLET, _CELL = 0, 8, 9, 10, 11, 1000
_MARKER = re.compile(
    r"""(?P<indent>[ \t>]*) (?P<hashes>\#{1,6}[ ]*)? (?P<bullet>[-*+•·][ ]+|-(?=\D))?
    (?P<number> \d{1,2} (?:[.)）](?!\d)|、(?!\d)) | [一二三四五六七八九十]、 )? [ ]*""",
    re.VERBOSE,
)
_RULE = re.compile(r"[\s|:\-]+")
_LONGEST_HEADING = 24


@dataclass(frozen=True, slots=True)
class Block:
    """A line, or a table's cell."""

    text: str
    depth: int
    """A block stands under the nearest earlier ones of less depth."""
    column: str = ""
    row: str = ""

    @property
    def in_list(self) -> bool:
        return self.depth > PARAGRAPH


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    header: list[str] = []
    for line in _item_numbers().sub(" ", text).splitlines():
        if _RULE.fullmatch(line) or not line:
            continue
        if line.count("|") < 2:
            header = []
            found.append(_line(line))
            continue
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        found += _cells(cells, header)
        header = header or cells
    return found


def _line(line: str) -> Block:
    marker = _MARKER.match(line)
    assert marker is not None  # Every part of it is optional.
    text = line[marker.end() :].rstrip()
    if marker["hashes"]:
        return Block(text, _HEADING + len(marker["hashes"].strip()))
    if marker["bullet"] or marker["number"]:
        return Block(text, (_BULLET if marker["bullet"] else _NUMBERED) + 2 * len(marker["indent"]))
    is_heading = text.endswith((":", "?", "？")) or (
        len(text) <= _LONGEST_HEADING and not re.search("[。.!！:]", text)
    )
    return Block(text, _SHORT_LINE if is_heading else PARAGRAPH)


def _cells(cells: list[str], header: list[str]) -> list[Block]:
    if cells[0].isdigit() and len(cells[0]) <= 2 and header and not re.search(r"\w{3}|[数量]", header[0]):
        cells, header = cells[1:], header[1:]  # a column of row numbers
    found = []
    for index, cell in enumerate(cells):
        column = header[index] if index < len(header) else ""
        labels = [other for other in cells[1 : min(index, 3)] if not any(map(str.isdigit, other))]
        row = " ".join([cells[0], *labels[:1]]) if index and header else ""
        found.append(Block(cell, _CELL, column, row))
    return found


@cache
def _item_numbers() -> re.Pattern[str]:
    """Numbers that only count items, wherever they are in a line."""
    words = "|".join(map(re.escape, sorted(word_list("grounding.list_words"))))
    return re.compile(
        rf"""[(（\[] \d [)）\]]                       # （1） and [2]
        | \d \ufe0f? \u20e3                         # a keycap emoji
        | (?<=[:;；。]) [ ]? \d [)）、] (?!\d)        # …：1）
        | (?<=[；。]) [ ]? \d \. (?!\d)
        | (?i:{words}) [ ]? \d (?=[:.、)）]\D|[ ][^\da-z]|$)""",
        re.VERBOSE,
    )
