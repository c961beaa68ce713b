"""Notation that only the whole table can settle: decimal commas, and day numbers."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta

from bot.knowledge.marks import split_link
from bot.knowledge.sheets.headers import is_price, parse_header
from bot.knowledge.sheets.table import SheetTable
from bot.knowledge.vocabulary import label

_WHOLE = r"[1-9]\d{0,2}(?:[. ]\d{3})+"
_EUROPEAN_NUMBER = re.compile(rf"(?<![\d.,])(?:({_WHOLE}|\d+),(\d+)|({_WHOLE}))(?![\d.,])")
_ONLY_EUROPEAN = re.compile(rf"\D{{0,4}}(?:{_WHOLE}|\d+),\d\d?\D{{0,8}}")
_DAY_NUMBER = re.compile(r"[3-5]\d{4}")
_DAY_ZERO = date(1899, 12, 30)
_LONGEST_NUMBER = 30


def with_plain_numbers(table: SheetTable) -> SheetTable:
    """1.299,50 becomes 1299.50, if some amount can only have a decimal comma. Sizes such as 38,40 stay."""
    amounts = [at for at, header in enumerate(table.headers) if header.unit or is_price(header.name)]
    if any(_ONLY_EUROPEAN.fullmatch(value) for at in amounts for value in table.values(at) if "," in value):
        table = _rewritten(table, amounts, _with_decimal_point)
    dates = [at for at in table.columns_meaning("date") if all(map(_DAY_NUMBER.fullmatch, table.values(at)))]
    return _rewritten(table, dates, _as_date) if dates else table


def with_links_apart(table: SheetTable, columns: Sequence[int]) -> SheetTable:
    """A name or a price that is a link stays plain. The first column's address becomes a cell of its own."""
    if not any(split_link(value)[1] for at in columns for value in table.values(at)):
        return table
    rows = tuple(replace(row, cells=(*row.cells, split_link(row.cells[columns[0]])[1])) for row in table.rows)
    table = replace(table, headers=(*table.headers, parse_header(label(table.language, "link"))), rows=rows)
    return _rewritten(table, columns, lambda cell: split_link(cell)[0])


def _rewritten(table: SheetTable, columns: Collection[int], rewrite: Callable[[str], str]) -> SheetTable:
    rows = []
    for row in table.rows:
        cells = (rewrite(cell) if cell and at in columns else cell for at, cell in enumerate(row.cells))
        rows.append(replace(row, cells=tuple(cells)))
    return replace(table, rows=tuple(rows))


def _with_decimal_point(cell: str) -> str:
    def plain(number: re.Match[str]) -> str:
        whole = re.sub("[. ]", "", number.group(1) or number.group(3))
        return f"{whole}.{number.group(2)}" if number.group(2) else whole

    return _EUROPEAN_NUMBER.sub(plain, cell) if len(cell) <= _LONGEST_NUMBER else cell


def _as_date(cell: str) -> str:
    return (_DAY_ZERO + timedelta(days=int(cell))).isoformat()
