"""PDFs that hold text. Scans hold only pictures, and are reported."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException

from bot.knowledge.blocks import Block, Grid, Heading, Paragraph, Remark
from bot.knowledge.formats import plain
from bot.knowledge.formats.limits import MAX_FILE_BYTES, MAX_PAGES, MEGABYTE, PROTECTED
from bot.knowledge.formats.pdf_layout import aligned_table, page_lines
from bot.knowledge.formats.pdf_text import Line, glyphs_of
from bot.knowledge.marks import legible
from bot.knowledge.problems import Unreadable

_PAGE_NUMBER = re.compile(
    r"[-— ]*(?:第|page )?\s*\d{1,4}\s*[页頁]?(?:\s*(?:/|of|[，,]?\s*共)\s*\d+\s*[页頁]?)?[-— ]*", re.I
)
# What a browser prints in the margins: the date beside the title, and the address beside the page's number.
_BROWSER_MARGIN = re.compile(
    r"\d{1,4}/\d\d?/\d{1,4},? \D{0,2}\d\d?:\d\d.*|(?:https?|file|about):\S+ +\d+/\d+"
)
_HEADING_SIZE = 1.15  # Times the size of the body's type.
_TITLE_SIZE = 1.7


def read(data: bytes) -> Iterator[Block]:
    pages = _pages(data)
    blank = [number for number, lines in enumerate(pages, 1) if not lines]
    if len(blank) == len(pages):
        raise Unreadable("it has no text; it may be a scan. Run OCR on it, or supply the original document.")
    if blank:
        numbers = ", ".join(map(str, blank[:10])) + ("…" if len(blank) > 10 else "")
        yield Remark(f"no text on page {numbers}. If that is a scan, run OCR on it.", warning=True)
    yield from plain.lay_out(_blocks(_without_running_lines(pages)))


def _pages(data: bytes) -> list[list[Line]]:
    # These log each flaw that they mend, which the folder's owner can do nothing about.
    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    pages, size = [], 0
    try:
        with pdfplumber.open(io.BytesIO(data), raise_unicode_errors=False) as document:
            if len(document.pages) > MAX_PAGES:
                raise Unreadable(f"it has over {MAX_PAGES:,} pages. Split it.")
            for page in document.pages:
                glyphs = glyphs_of(page)
                if (size := size + len(glyphs)) > MAX_FILE_BYTES:
                    raise Unreadable(f"it unpacks to over {MAX_FILE_BYTES // MEGABYTE} MB of text. Split it.")
                pages.append(page_lines(page, glyphs))
                page.close()
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise Unreadable(PROTECTED) from error
        raise
    return pages


def _blocks(pages: list[list[Line]]) -> list[Block]:
    """Each line as a paragraph, but for tables and headings in larger type."""
    lines = [line for page in pages for line in page]
    numbers = [number for number, page in enumerate(pages, 1) for _ in page]
    sizes: Counter[float] = Counter()
    for segment in (segment for line in lines for segment in line):
        sizes[round(segment.size, 1)] += len(segment.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        line, text, end = lines[at], _text(lines[at]), at + 1
        last = blocks[-1] if blocks else None
        if grid := line[0].grid:
            # A table that runs over the foot of a page goes on at the top of the next.
            if (
                isinstance(last, Grid)
                and numbers[at - 1] < numbers[at]
                and len(last.rows[0]) == len(grid.rows[0])
            ):
                grid = replace(last, rows=last.rows + grid.rows)
                blocks.pop()
            blocks.append(grid)
        elif table := aligned_table(lines, at):
            blocks.append(table[0])
            end = table[1]
        elif len(line) == 1 and line[0].size >= _HEADING_SIZE * body and plain.could_be_title(text):
            blocks.append(Heading(1 if line[0].size >= _TITLE_SIZE * body else 2, text))
        else:
            blocks.append(Paragraph(text, numbers[at]))
        at = end
    return blocks


def _text(line: Line) -> str:
    return legible("  ".join(segment.text for segment in line))


def _without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers go. A running header or footer stays only once, at the start or the end."""
    count = len(pages)
    # Columns are read one after the other, so a page's number need not be its last line.
    pages = [
        [line for line in page if not (_is_margin(_text(line), count) and _is_at_edge(line, page))]
        for page in pages
    ]
    for edge, keeper in ((0, 0), (-1, count - 1)):
        counts = Counter(_text(lines[edge]) for lines in pages if lines)
        for number, lines in enumerate(pages):
            text = _text(lines[edge]) if lines else ""
            if text and number != keeper and counts[text] >= max(2, 0.6 * count):
                del lines[edge]
    return pages


def _is_at_edge(line: Line, page: list[Line]) -> bool:
    above = sum(other[0].baseline < line[0].baseline for other in page)
    return not 1 < above < len(page) - 2


def _is_margin(text: str, pages: int) -> bool:
    if _PAGE_NUMBER.fullmatch(text):
        return all(int(number) <= pages for number in re.findall(r"\d+", text))
    return _BROWSER_MARGIN.fullmatch(text) is not None
