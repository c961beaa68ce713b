"""Word documents: headings by style or by look, paragraphs, tables and text boxes."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from bot.knowledge.blocks import Block, Grid, Heading, Paragraph, Remark
from bot.knowledge.formats import OLE_MARK, plain
from bot.knowledge.formats.limits import check_cells, open_archive
from bot.knowledge.problems import Unreadable

_HEADING_STYLE = re.compile(r"(?:heading|标题|標題) ?(\d)|title", re.IGNORECASE)
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Deleted in tracked changes, or a second copy of a text box for older programs.
_UNSEEN = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_BODY_LEVEL = "9"
_LOOKS_LIKE_LEVEL = 10


def read(data: bytes) -> Iterator[Block]:
    if data.startswith(OLE_MARK):
        raise Unreadable("it is protected by a password, or is an old .doc file. Save a plain .docx copy.")
    open_archive(data)
    document = docx.Document(io.BytesIO(data))
    levels = {style.style_id: _style_level(style) for style in document.styles}
    blocks = list(_blocks(document.element.body, levels))
    yield from blocks
    if pictures := len(document.inline_shapes):
        yield Remark(f"{pictures} picture(s) are not read.", warning=not blocks)


def _style_level(style: Any) -> int | None:
    if named := _HEADING_STYLE.fullmatch(style.name or ""):
        return int(named.group(1) or 0)
    return _outline_level(style.element)


def _outline_level(element: Any) -> int | None:
    level = _value(element, "w:pPr", "w:outlineLvl")
    return int(level) + 1 if level and level != _BODY_LEVEL else None


def _blocks(parent: Any, levels: dict[str, int | None]) -> Iterator[Block]:
    for element in parent:
        if element.tag == qn("w:p"):
            yield from _paragraph(element, levels)
        elif element.tag == qn("w:tbl"):
            yield Grid(_table(element))
        elif element.tag not in _UNSEEN:
            yield from _blocks(element, levels)


def _paragraph(element: Any, levels: dict[str, int | None]) -> Iterator[Block]:
    text, style = _text(element).strip(), _value(element, "w:pPr", "w:pStyle") or ""
    if not text or style.upper().startswith("TOC"):
        return
    level = _outline_level(element) or levels.get(style)
    if level is not None:
        yield Heading(level, text)
        return
    runs = [run for run in element.iter(qn("w:r")) if _text(run).strip()]
    is_bold = all(_is_on(run, "w:b") for run in runs)
    is_listed = _value(element, "w:pPr", "w:numPr") is not None or style.startswith(
        ("ListBullet", "ListNumber")
    )
    marker = "- " if is_listed else ""
    for line in text.split("\n"):
        if marked := plain.marked_heading(line.strip()):
            yield Heading(_LOOKS_LIKE_LEVEL + marked.level, marked.text)
        elif is_bold and plain.could_be_heading(line):
            opens_file = element.getprevious() is None
            yield Heading(0 if opens_file else _LOOKS_LIKE_LEVEL + 6, line.rstrip(":："))
        else:
            yield Paragraph(marker + line)
        marker = ""


def _table(table: Any) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in table.iterfind(qn("w:tr")):
        cells = [""] * int(_value(row, "w:trPr", "w:gridBefore") or 0)
        for cell in row.xpath("./w:tc | ./w:sdt/w:sdtContent/w:tc"):
            text = _text(cell).strip()
            if _value(cell, "w:tcPr", "w:vMerge") in ("", "continue") and rows and len(cells) < len(rows[-1]):
                text = rows[-1][len(cells)]
            span = int(_value(cell, "w:tcPr", "w:gridSpan") or 1)
            check_cells((len(rows) + 1) * (len(cells) + span))
            cells += [text] * span
        rows.append(cells)
    return rows


def _text(element: Any) -> str:
    if element.tag == qn("w:t"):
        return str(element.text or "")
    is_unseen_run = element.tag == qn("w:r") and any(
        _is_on(element, name) for name in ("w:vanish", "w:strike")
    )
    if is_unseen_run or element.tag in (*_UNSEEN, qn("w:pPr")):
        return ""
    inside = "".join(map(_text, element))
    return f"\n{inside}\n" if element.tag == qn("w:p") else _CHARACTERS.get(element.tag, inside)


def _is_on(run: Any, name: str) -> bool:
    return _value(run, "w:rPr", name) not in (None, "0", "false")


def _value(element: Any, properties: str, name: str) -> str | None:
    """A property's value: empty if it is there without one, and None if it is not there."""
    found = element.find(f"{qn(properties)}/{qn(name)}")
    return None if found is None else str(found.get(qn("w:val"), ""))
