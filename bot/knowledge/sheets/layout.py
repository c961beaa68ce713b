"""Finding the tables in a grid, among its titles, notes, section rows and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.knowledge.blocks import Grid
from bot.knowledge.formats.limits import check_columns
from bot.knowledge.profile import FileRules
from bot.knowledge.sheets.cells import is_number, tidy
from bot.knowledge.sheets.header_rows import (
    distinct,
    find_header,
    has_subheader,
    joined_headers,
    starts_table,
)
from bot.knowledge.sheets.headers import Header, is_price, parse_header
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.knowledge.vocabulary import is_header_word, label, means

_SENTENCE = re.compile(r"[。，；！]|[:：]\s*\S|\.$|^[*※#]")
_SECTION_MARKS = re.compile(r"^(?:[一二三四五六七八九十]+[、.]|[【\[■●◆▶=—-]+)\s*|\s*[】\]:：=—-]+$")
_SPLIT_NUMBER = re.compile(r"[$¥￥€£]?\d{1,3},\d{3}(?:\.\d+)?元?")
_LONGEST_SECTION = 30


@dataclass
class Layout:
    tables: list[SheetTable] = field(default_factory=list)
    notes: list[SheetRow] = field(default_factory=list)
    """Rows that belong to no table."""
    totals: list[SheetRow] = field(default_factory=list)
    overlong: list[SheetRow] = field(default_factory=list)
    """Rows with more cells than their header, from a comma that was not quoted."""


def find_tables(grid: Grid, rules: FileRules) -> Layout:
    width = max((at + 1 for cells in grid.rows for at, cell in enumerate(cells) if cell), default=0)
    check_columns(width)
    rows = [
        SheetRow(at, (*map(tidy, cells[:width]), *[""] * (width - len(cells))))
        for at, cells in enumerate(grid.rows, 1)
    ]
    finder = _Finder(
        rows, [len(cells) for cells in grid.rows], fixed=grid.has_header or bool(rules.header_row)
    )
    finder.read(max(rules.header_row - 1, 0))
    tables = [part for table in finder.layout.tables for part in _side_by_side(table)]
    tables = [_upright(_without_empty_columns(table), rules.transposed) for table in tables if table.rows]
    if len(tables) > 1:
        tables = [_titled(table) for table in tables]
    return replace(finder.layout, tables=[replace(table, sheet=grid.sheet) for table in tables if table.rows])


class _Finder:
    """Reads down the rows, one table after another. With `fixed`, there is one, and its header is known."""

    def __init__(self, rows: list[SheetRow], widths: list[int], fixed: bool) -> None:
        self._rows = rows
        self._widths = widths
        self._fixed = fixed
        self.layout = Layout()

    def read(self, header_at: int) -> None:
        at = 0
        while at < len(self._rows):
            start, has_header = (header_at, True) if self._fixed else self._next_table(at)
            above = [row for row in self._rows[at:start] if any(row.cells)]
            self.layout.notes += above
            if start >= len(self._rows):
                return
            titles = [" ".join(distinct(row)) for row in above]
            title = next((text for text in reversed(titles) if _is_heading(text)), "")
            at = self._read_table(start, has_header, _SECTION_MARKS.sub("", title))

    def _next_table(self, at: int) -> tuple[int, bool]:
        if self.layout.tables:  # The table before stopped at a header, or at the titles above one.
            return next(start for start in range(at, len(self._rows)) if self._is_wide(start)), True
        start, has_header = find_header(self._rows, at)
        first = next((row for row in self._rows if any(row.cells)), None)
        if start == len(self._rows) and first and means(distinct(first)[0], "headers.product"):
            return first.number - 1, True
        return start, has_header

    def _read_table(self, start: int, has_header: bool, title: str) -> int:
        """Returns where the next table's titles begin."""
        top = self._rows[start]
        headers, first = [parse_header(cell if has_header else "") for cell in top.cells], start + has_header
        if has_header and first < len(self._rows) and has_subheader(top, self._rows[first]):
            headers, first = joined_headers(top, self._rows[first]), first + 1
        end = self._end_of_table(first, top if has_header else None)
        repeats = {row.cells for row in self._rows[start:first]}
        body = [row for row in self._rows[first:end] if row.cells not in repeats]
        if has_header:
            width = max(self._widths[start:first])
            self.layout.overlong += [row for row in body if any(row.cells[width:]) and len(distinct(row)) > 1]
            body = [_fitted(row, width) if any(row.cells[width:]) else row for row in body]
        self.layout.tables.append(SheetTable(tuple(headers), tuple(self._data_rows(body, headers)), title))
        return end

    def _end_of_table(self, first: int, header: SheetRow | None) -> int:
        last_data = None
        for at in range(first, len(self._rows) if not self._fixed else first):
            row = self._rows[at]
            if not self._is_wide(at) or (header and row.cells == header.cells and last_data == at - 1):
                continue
            if last_data is not None and starts_table(row, header, at > last_data + 1, self._rows[last_data]):
                return last_data + 1
            last_data = at
        return len(self._rows)

    def _data_rows(self, body: list[SheetRow], headers: list[Header]) -> Iterator[SheetRow]:
        filled = [row for row in body if any(row.cells)]
        wide = [row.number for row in filled if len(distinct(row)) > 1]
        is_list = sum(bool(header.name) for header in headers) == 1
        section = ""
        for at, row in enumerate(filled):
            cells = distinct(row)
            after_gap = at == 0 or filled[at - 1].number < row.number - 1
            if _is_total(cells):
                self.layout.totals.append(row)
            elif _is_note(cells) and not is_list:
                self.layout.notes.append(row)
            elif len(cells) > 1 or is_list:
                yield SheetRow(row.number, row.cells, section)
            elif not (section or after_gap or _stands_out(row)):
                yield row
            elif wide and row.number < wide[-1]:
                section = _SECTION_MARKS.sub("", cells[0])
            else:
                self.layout.notes.append(row)

    def _is_wide(self, at: int) -> bool:
        return len(distinct(self._rows[at])) > 1


def _fitted(row: SheetRow, width: int) -> SheetRow:
    """Undo the split of $1,299 where that is the only way to read it; else the last cell takes the rest."""
    cells = list(row.cells)
    while not cells[-1]:
        cells.pop()
    splits = [at for at, pair in enumerate(pairwise(cells)) if _SPLIT_NUMBER.fullmatch(",".join(pair))]
    if len(splits) == len(cells) - width:
        for at in reversed(splits):
            cells[at : at + 2] = [",".join(cells[at : at + 2])]
    cells[width - 1 :] = [", ".join(filter(None, cells[width - 1 :]))]
    return replace(row, cells=(*cells, *[""] * (len(row.cells) - len(cells))))


def _titled(table: SheetTable) -> SheetTable:
    """One of several tables may have its title where the name's header would be: "Soups, Price"."""
    corner = table.headers[0].name
    return table if table.title or is_header_word(corner) else replace(table, title=corner)


def _is_heading(text: str) -> bool:
    return len(text) <= _LONGEST_SECTION and not _SENTENCE.search(text) and not means(text, "cells.note")


def _stands_out(row: SheetRow) -> bool:
    """Merged across the table, numbered or bracketed: not just a product with no details."""
    text = distinct(row)[0]
    return row.cells.count(text) > 1 or _SECTION_MARKS.search(text) is not None


def _is_note(cells: list[str]) -> bool:
    if len(cells) == 1:
        return not _is_heading(cells[0]) and not cells[0].endswith(("?", "？"))
    return len(cells) == 2 and cells[0].endswith((":", "：")) and means(cells[0], "cells.note")


def _is_total(cells: list[str]) -> bool:
    texts = [cell for cell in cells[:3] if not is_number(cell)]
    return 0 < len(texts) <= 2 and means(texts[0], "cells.total")


def _side_by_side(table: SheetTable) -> list[SheetTable]:
    """Menus often run in two halves: dish, price, dish, price."""
    names = [header.name for header in table.headers]
    first = next((at for at, name in enumerate(names) if name), 0)
    starts = [0]
    for at in range(first + 2, len(names) - 1):
        after_gap = not names[at - 1] and not table.values(at - 1)
        begins_anew = after_gap and means(names[at], "headers.product", "headers.name", "headers.question")
        repeats_first = names[at] == names[first] != names[at - 1]
        if repeats_first or (
            begins_anew and any(map(is_price, names[:at])) and any(map(is_price, names[at:]))
        ):
            starts.append(at)
    return [table.keeping(range(start, end)) for start, end in pairwise([*starts, len(names)])]


def _without_empty_columns(table: SheetTable) -> SheetTable:
    """Also drops the second half of a column that is merged all the way down."""
    kept = []
    for at, header in enumerate(table.headers):
        values = table.values(at)
        repeats = at > 0 and header == table.headers[at - 1] and values == table.values(at - 1)
        if (values or header.name) and not repeats:
            kept.append(at)
    return table.keeping(kept)


def _upright(table: SheetTable, transposed: bool | None) -> SheetTable:
    """Turn a sheet that has one product in each column."""
    if not (_looks_transposed(table) if transposed is None else transposed):
        return table
    corner = table.headers[0]
    if not means(corner.name, "headers.product", "headers.model", "headers.subject"):
        corner = parse_header(label(table.language, "name"))
    headers = (corner, *(parse_header(row.cells[0]) for row in table.rows))
    rows = (
        SheetRow(at + 1, (header.text, *(row.cells[at] for row in table.rows)))
        for at, header in enumerate(table.headers)
        if at > 0
    )
    return SheetTable(headers, tuple(rows), table.title, counted_in="column")


def _looks_transposed(table: SheetTable) -> bool:
    corner, *others = table.headers
    names = [header.name for header in others]
    if not others or len(table.rows) > 300 or not all(names) or any(header.unit for header in others):
        return False
    if any(map(is_price, names)) or 2 * sum(map(is_header_word, names)) >= len(names):
        return False
    labels = [parse_header(cell) for cell in table.values(0)]
    known = sum(is_header_word(header.name) or bool(header.unit) for header in labels)
    if means(corner.name, "headers.corner") or not corner.name:
        return known >= 2 or any(is_price(header.name) for header in labels)
    return any(means(header.name, "headers.plain_price") for header in labels) or (
        known >= max(2, len(labels) / 2)
    )
