"""PowerPoint slides: titles, text boxes and tables. Hidden slides and the speaker's notes are left out."""

from collections.abc import Iterator, Mapping

from bot.knowledge.blocks import Block, Grid, Heading, Paragraph, Remark
from bot.knowledge.formats import OLE_MARK, plain
from bot.knowledge.formats.package import Element, OfficePackage
from bot.knowledge.formats.runs import Look, Run, joined
from bot.knowledge.marks import with_link
from bot.knowledge.problems import Unreadable

_TITLES = ("title", "ctrTitle")
_MARGINALS = ("sldNum", "dt", "ftr")
_SAME_LINE = 200_000  # Half a centimetre, in the format's units.
_ON = ("1", "true")


def read(data: bytes) -> Iterator[Block]:
    if data.startswith(OLE_MARK):
        raise Unreadable("it is protected by a password, or is an old .ppt file. Save a plain .pptx copy.")
    package = OfficePackage(data)
    part = package.linked("", "officeDocument")
    presentation, parts = package.tree(part), package.links(part)
    if presentation.tag != "presentation":
        raise ValueError("it has no slides inside")
    for number, listed in enumerate(presentation.iterfind("sldIdLst/sldId"), 1):
        slide = package.tree(name := parts.get(listed.get("link", ""), ""))
        if slide.get("show") in ("0", "false"):
            yield Remark(f"slide {number} is hidden, so it is left out.")
        elif (shapes := slide.find("cSld/spTree")) is not None:
            blocks = list(_blocks(shapes, package.links(name), number))
            yield from _under_a_heading(blocks)
            if not blocks and slide.find(".//pic") is not None:
                yield Remark(f"slide {number} has only pictures, which are not read.")


def _under_a_heading(blocks: list[Block]) -> list[Block]:
    """Many slides have a plain text box for a title."""
    first = blocks[0] if blocks else None
    if isinstance(first, Paragraph) and len(blocks) > 1 and plain.could_be_title(first.text):
        return [Heading(1, first.text), *blocks[1:]]
    return blocks


def _blocks(group: Element, links: Mapping[str, str], number: int) -> Iterator[Block]:
    for shape in sorted(group, key=_reading_order):
        marks = shape.find("*/cNvPr")
        if _placeholder(shape) in _MARGINALS or (marks is not None and marks.get("hidden") in _ON):
            continue
        if shape.tag == "grpSp":
            yield from _blocks(shape, links, number)
        elif (table := shape.find(".//tbl")) is not None:
            yield _grid(table, links)
        elif _placeholder(shape) in _TITLES:
            yield Heading(1, " ".join(_lines(shape, links)))
        else:
            for line in _lines(shape, links):
                yield plain.marked_heading(line) or Paragraph(line, number)


def _placeholder(shape: Element) -> str:
    found = shape.find("nvSpPr/nvPr/ph")
    return "" if found is None else found.get("type", "")


def _reading_order(shape: Element) -> tuple[bool, int, int]:
    corner = shape.find(".//off")
    top, left = (0, 0) if corner is None else (int(corner.get("y", 0)), int(corner.get("x", 0)))
    return _placeholder(shape) not in _TITLES, top // _SAME_LINE, left


def _lines(shape: Element, links: Mapping[str, str]) -> list[str]:
    lines, count = [], 0
    for paragraph in shape.iterfind("txBody/p"):
        if text := joined(run for piece in paragraph for run in _runs(piece, links)).strip():
            count = count + 1 if paragraph.find("pPr/buAutoNum") is not None else 0
            lines.append(f"{count}. {text}" if count else text)
    return lines


def _runs(piece: Element, links: Mapping[str, str]) -> Iterator[Run]:
    text, look = "\n" if piece.tag == "br" else piece.findtext("t") or "", piece.find("rPr")
    if look is None:
        yield text, Look()
        return
    if (link := look.find("hlinkClick")) is not None:
        text = with_link(text, links.get(link.get("link", ""), ""))
    is_raised = look.get("baseline", "0")[0] not in "-0"
    yield text, Look(look.get("strike", "noStrike") != "noStrike", is_raised)


def _grid(table: Element, links: Mapping[str, str]) -> Grid:
    rows: list[list[str]] = []
    continued = set()
    for row in table.iterfind("tr"):
        cells: list[str] = []
        for cell in row.iterfind("tc"):
            if cell.get("vMerge") in _ON and rows and len(cells) < len(rows[-1]):
                cells.append(rows[-1][len(cells)])
                continued.add(len(rows) + 1)
            else:
                cells.append(
                    cells[-1] if cell.get("hMerge") in _ON and cells else "\n".join(_lines(cell, links))
                )
        rows.append(cells)
    return Grid(rows, continued_rows=frozenset(continued))
