"""Web pages: what a visitor reads, without scripts, menus and hidden parts."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PreformattedString

from bot.knowledge.blocks import Block, Grid, Heading, Paragraph
from bot.knowledge.formats import plain
from bot.knowledge.formats.limits import check_cells

_UNREAD = {
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "head",
    "svg",
    "iframe",
    "select",
    "del",
    "s",
    "strike",
}
_INLINE = {
    "a",
    "abbr",
    "b",
    "big",
    "code",
    "em",
    "font",
    "i",
    "ins",
    "label",
    "mark",
    "small",
    "span",
    "strong",
    "sub",
    "sup",
    "time",
    "u",
}
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"caption": 7, "summary": 7, "dt": 7}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LOOKS_LIKE_LEVEL = 8
_WIDEST_SPAN = 1_000


def read(text: str) -> Iterator[Block]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        # Unlike html.parser, lxml closes <td> and <p> tags that were left open.
        soup = BeautifulSoup(text, "lxml")
    if soup.title and not soup.h1:
        yield Heading(0, soup.title.get_text())
    for tag in soup.find_all(_is_unread):
        tag.extract()
    yield from _blocks(soup)


def _is_unread(tag: Tag) -> bool:
    return (
        tag.name in _UNREAD or tag.has_attr("hidden") or bool(_HIDING_STYLE.search(str(tag.get("style", ""))))
    )


def _blocks(parent: Tag) -> Iterator[Block]:
    line = ""
    for child in parent.children:
        if isinstance(child, NavigableString):
            line += "" if isinstance(child, PreformattedString) else child
        elif isinstance(child, Tag) and child.name in _INLINE and not child.find(_is_block):
            line += child.get_text() + _link(child)
        elif isinstance(child, Tag):
            yield from _line(line, parent)
            line = ""
            yield from _element(child)
    yield from _line(line, parent)


def _is_block(tag: Tag) -> bool:
    return tag.name not in _INLINE


def _element(tag: Tag) -> Iterator[Block]:
    if tag.name in _HEADING_LEVELS:
        yield Heading(_HEADING_LEVELS[tag.name], tag.get_text())
    elif tag.name == "li":
        yield from _item(tag)
    elif tag.name == "pre":
        yield from plain.read(tag.get_text())
    elif tag.name == "table" and not tag.find(["table", "h1", "h2", "h3"]):  # Else it lays out the page.
        if tag.caption:
            yield from _element(tag.caption)
        yield Grid(_table(tag))
    else:
        yield from _blocks(tag)


def _item(tag: Tag) -> Iterator[Block]:
    is_numbered = tag.parent is not None and tag.parent.name == "ol"
    marker = f"{len(tag.find_previous_siblings('li', limit=998)) + 1}. " if is_numbered else "- "
    for at, block in enumerate(_blocks(tag)):
        yield Paragraph(marker + block.text) if at == 0 and isinstance(block, Paragraph) else block


def _line(text: str, parent: Tag) -> Iterator[Block]:
    if not (text := " ".join(text.split())):
        return
    bold = parent.find(["b", "strong"], recursive=False) if len(parent.contents) < 6 else None
    if marked := plain.marked_heading(text):
        yield Heading(_LOOKS_LIKE_LEVEL + marked.level, marked.text)
    elif bold and bold.get_text().strip() == text and plain.could_be_heading(text):
        yield Heading(_LOOKS_LIKE_LEVEL + 6, text.rstrip(":："))
    else:
        yield Paragraph(text)


def _link(tag: Tag) -> str:
    address = str(tag.get("href", ""))
    return f" ( {address} )" if address.startswith("http") and address not in tag.get_text() else ""


def _table(table: Tag) -> list[list[str]]:
    rows = table.find_all("tr")
    cells: dict[tuple[int, int], str] = {}
    for y, row in enumerate(rows):
        x = 0
        for cell in row.find_all(["td", "th"]):
            while (y, x) in cells:
                x += 1
            text = "\n".join(block.text for block in _blocks(cell) if isinstance(block, Heading | Paragraph))
            across, down = _span(cell, "colspan"), min(_span(cell, "rowspan"), len(rows) - y)
            check_cells(len(rows) * (x + across))
            cells.update({(y + dy, x + dx): text for dy in range(down) for dx in range(across)})
    width = max((x + 1 for _, x in cells), default=0)
    return [[cells.get((y, x), "") for x in range(width)] for y in range(len(rows))]


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1
