"""The unit of a table's prices, where a title or a note gives it rather than the header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.knowledge.profile import FileRules
from bot.knowledge.sheets.cells import is_number, read_cell
from bot.knowledge.sheets.headers import is_price, minor_unit, noted_currency, with_unit
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.knowledge.vocabulary import label, means
from bot.language.figures import format_number, plain


@dataclass(frozen=True)
class NotedUnit:
    unit: str = ""
    is_doubtful: bool = False
    """It is noted beside another table of the sheet, and may not be meant for this one."""


def noted_units(tables: Sequence[SheetTable], elsewhere: Sequence[str]) -> list[NotedUnit]:
    """One for each table of a sheet. `elsewhere` is what stands over them all, the nearest first."""
    own = [_first_unit([*reversed(table.notes_above), *table.notes_below]) for table in tables]
    overall = _first_unit(elsewhere)
    # A unit in a table's title is that table's alone. One on a line of its own may be the sheet's.
    outer = [*tables[0].notes_above, *tables[-1].notes_below] if tables else []
    shared = _first_unit([note for note in outer if not _is_own_title(note, tables[0])])
    is_doubtful = (bool(shared) and read_cell("", "1", shared, True).low != 1) or bool(minor_unit(shared))
    return [NotedUnit(unit or overall) if unit or overall else NotedUnit(shared, is_doubtful) for unit in own]


def with_units(table: SheetTable, rules: FileRules, noted: NotedUnit) -> tuple[SheetTable, list[str]]:
    """bot.toml's units win over a header's, which wins over a note's. Also names the columns withheld."""
    told = {at: unit for name, unit in rules.units.items() for at in table.columns_called(name)}
    headers = [replace(header, unit=told.get(at) or header.unit) for at, header in enumerate(table.headers)]
    priced = [at for at in range(len(headers)) if _is_priced(table, at)]
    bare = [at for at in priced if not headers[at].unit and any(map(is_number, table.values(at)))]
    bare = [at for at in bare if at not in table.columns_meaning("not_price") or not noted.is_doubtful]
    rows = [_in_own_unit(row, bare) if row.unit else row for row in table.rows]
    withheld = []
    for at in priced:
        if noted.is_doubtful and at in bare and any(_is_bare(row.cells[at]) for row in rows):
            rows = [_with_cell(row, at, "") if _is_bare(row.cells[at]) else row for row in rows]
            withheld.append(headers[at].name)
        elif not headers[at].unit and not noted.is_doubtful:
            headers[at] = replace(headers[at], unit=noted.unit)
    for at, header in enumerate(headers):
        if at in priced and (parts := minor_unit(header.unit)):
            rows = [_with_cell(row, at, _in_main_unit(row.cells[at], parts)) for row in rows]
            headers[at] = replace(header, unit="" if header.unit.isascii() else label("zh", "currency"))
    currency = "" if noted.is_doubtful or minor_unit(noted.unit) else noted.unit
    return replace(table, headers=tuple(headers), rows=tuple(rows), currency=currency), withheld


def _first_unit(notes: Sequence[str]) -> str:
    return next(filter(None, map(noted_currency, notes)), "")


def _is_own_title(note: str, table: SheetTable) -> bool:
    """As 整机（万元） is, and 报价单（万元） is not."""
    subject = re.split(r"[(（]|[单單]位|\bin\b", note)[0].strip()
    is_general = not subject or means(subject, "titles.price_list", "cells.note", "headers.price")
    return (note,) == table.notes_above[-1:] and not is_general


def _is_priced(table: SheetTable, column: int) -> bool:
    name = table.headers[column].name
    return is_price(name) or means(name, "headers.price_tier", "headers.money", "headers.cost")


def _is_bare(cell: str) -> bool:
    return bool(cell) and is_number(cell) and plain(cell)[0].isdigit() and plain(cell)[-1].isdigit()


def _in_own_unit(row: SheetRow, columns: Sequence[int]) -> SheetRow:
    for at in columns:
        if _is_bare(cell := row.cells[at]):
            parts = minor_unit(row.unit)
            unit = label("zh", "currency") if parts else row.unit
            row = _with_cell(row, at, with_unit(_in_main_unit(cell, parts) if parts else cell, unit))
    return row


def _in_main_unit(cell: str, parts: int) -> str:
    def divided(number: re.Match[str]) -> str:
        return format_number(Decimal(number.group().replace(",", "")) / parts)

    return re.sub(r"\d[\d,]*(?:\.\d+)?", divided, plain(cell)) if _is_bare(cell) else cell


def _with_cell(row: SheetRow, column: int, cell: str) -> SheetRow:
    return replace(row, cells=(*row.cells[:column], cell, *row.cells[column + 1 :]))
