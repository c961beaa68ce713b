"""PDFs that hold text. Scans hold only pictures, and are reported."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError

from bot.knowledge.blocks import Block, Paragraph, Remark
from bot.knowledge.formats import plain
from bot.knowledge.formats.limits import MAX_FILE_BYTES, MAX_PAGES, MEGABYTE
from bot.knowledge.problems import Unreadable

_PAGE_NUMBER = re.compile(
    r"[-— ]*(?:第|page )?\s*\d{1,4}\s*[页頁]?(?:\s*(?:/|of|[，,]?\s*共)\s*\d+\s*[页頁]?)?[-— ]*", re.I
)
# Fonts often map to look-alikes of ordinary characters: ligatures, and Kangxi radicals.
_LOOK_ALIKE = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_UNMAPPED = re.compile("[\x00-\x08\ue000-\uf8ff\ufffd]")
_GAP = re.compile(r" {2,}")
_LONGEST_ROW = 80
_MOST_CELLS = 12
_PROTECTED = "it is protected by a password. Save a copy without one."


def read(data: bytes) -> Iterator[Block]:
    pages = _pages(data)
    blank = [number for number, lines in enumerate(pages, 1) if not lines]
    if len(blank) == len(pages):
        raise Unreadable("it has no text; it may be a scan. Run OCR on it, or supply the original document.")
    if blank:
        numbers = ", ".join(map(str, blank[:10])) + ("…" if len(blank) > 10 else "")
        yield Remark(f"no text on page {numbers}. If that is a scan, run OCR on it.", warning=True)
    pages = _without_running_lines(pages)
    yield from plain.lay_out(
        [Paragraph(line, number) for number, lines in enumerate(pages, 1) for line in lines]
    )


def _pages(data: bytes) -> list[list[str]]:
    # pypdf logs each flaw that it mends, which the folder's owner can do nothing about.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable(_PROTECTED)
        if len(reader.pages) > MAX_PAGES:
            raise Unreadable(f"it has over {MAX_PAGES:,} pages. Split it.")
        pages, size = [], 0
        for page in reader.pages:
            text = page.extract_text()
            if (size := size + len(text)) > MAX_FILE_BYTES:
                raise Unreadable(f"it unpacks to over {MAX_FILE_BYTES // MEGABYTE} MB of text. Split it.")
            pages.append(_with_table_rows(_lines(text), page))
    except DependencyError as error:
        raise Unreadable(_PROTECTED) from error
    return pages


def _lines(text: str) -> list[str]:
    if len(_UNMAPPED.findall(text)) > len(text) / 4:
        return []
    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), text)
    return [line.strip() for line in _UNMAPPED.sub("", text).split("\n") if line.strip()]


def _with_table_rows(lines: list[str], page: PageObject) -> list[str]:
    """Reading order keeps prose right, but loses a table's gaps. The page's layout gives those back."""
    if sum(len(line) < _LONGEST_ROW and any(map(str.isdigit, line)) for line in lines) < 2:
        return lines
    try:
        laid_out = _lines(page.extract_text(extraction_mode="layout"))
    except Exception:  # It fails on some fonts that reading order copes with.
        return lines
    rows = {"".join(line.split()): _GAP.sub("  ", line) for line in laid_out if _GAP.search(line)}
    result, at = [], 0
    while at < len(lines):
        # Some programs write each cell as a line of its own.
        runs = accumulate("".join(line.split()) for line in lines[at : at + _MOST_CELLS])
        count, row = max(
            ((n, rows[run]) for n, run in enumerate(runs, 1) if run in rows), default=(1, lines[at])
        )
        result.append(row)
        at += count
    return result


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers go. A running header or footer stays only once, at the start or the end."""
    pages = [
        [
            line
            for at, line in enumerate(lines)
            if 1 < at < len(lines) - 2 or not _is_page_number(line, len(pages))
        ]
        for lines in pages
    ]
    for edge, keeper in ((0, 0), (-1, len(pages) - 1)):
        counts = Counter(lines[edge] for lines in pages if lines)
        for number, lines in enumerate(pages):
            if lines and number != keeper and counts[lines[edge]] >= max(2, 0.6 * len(pages)):
                del lines[edge]
    return pages


def _is_page_number(line: str, pages: int) -> bool:
    return _PAGE_NUMBER.fullmatch(line) is not None and all(int(n) <= pages for n in re.findall(r"\d+", line))
