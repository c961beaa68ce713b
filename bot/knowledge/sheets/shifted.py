"""Rows of a CSV whose cells have slid under the wrong headers, by a comma too many or too few."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from bot.knowledge.sheets.cells import is_on_request
from bot.knowledge.sheets.headers import Header, is_price
from bot.knowledge.sheets.table import SheetRow
from bot.knowledge.vocabulary import means

_AMOUNT = re.compile(r"[A-Z]{0,2}[$¥￥€£约]? ?\d")
_THOUSANDS = re.compile(r"\D{0,4}\d{1,3}(?:,\d{3})+(?:\.\d+)?\D{0,6}")
_SAMPLE = 200
_SHORTEST_PROSE = 15
_MOST_EXTRA_COMMAS = 3
_MOST_CELLS = 60  # Readings grow with the cube of a row's length.
# What a reading costs. A cell of the wrong sort for its column costs 1, more than any one join.
_TEXT_JOIN = 0.1
_ODD_JOIN = 0.5
_UNEXPECTED_CHANGE = 0.25

Reading = tuple[float, tuple[str, ...]]


@dataclass(frozen=True)
class Shift:
    number: int
    has_too_many: bool
    withheld: tuple[str, ...]
    """The headers of the cells that could be read in more than one way."""


def realigned(
    rows: list[SheetRow], lengths: Sequence[int], headers: Sequence[Header], header_length: int
) -> tuple[list[SheetRow], list[Shift]]:
    """`lengths` counts the cells of each row of the file. What equal readings differ in is withheld."""
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if not wide:
        return rows, []
    aligner = _Aligner(wide, lengths, headers, header_length)
    mended = {row.number: found for row in wide if (found := aligner.mend(row))}
    shifts = [shift for _, shift in mended.values() if shift]
    return [mended[row.number][0] if row.number in mended else row for row in rows], shifts


class _Aligner:
    def __init__(
        self, rows: list[SheetRow], lengths: Sequence[int], headers: Sequence[Header], header_length: int
    ) -> None:
        self._lengths, self._headers = lengths, headers
        self._header_length = min(header_length, len(headers))
        self._usual = max(
            header_length, Counter(lengths[row.number - 1] for row in rows).most_common(1)[0][0]
        )
        # A spreadsheet that saves the file again pads the header to the longest row.
        self._width = self._header_length
        while self._width > 1 and not headers[self._width - 1].text and _is_sparse(rows, self._width - 1):
            self._width -= 1
        sound = [row for row in rows[:_SAMPLE] if not any(row.cells[self._width :])]
        sound = [row for row in sound if lengths[row.number - 1] == self._usual]
        self._amounts = [_holds_amounts(headers[at], sound, at) for at in range(self._width)]
        self._prose = {at for at in range(1, self._width) if _holds_prose(headers[at], sound, at)}
        self._prices = [at for at in range(self._width - 1) if is_price(headers[at].name)]

    def mend(self, row: SheetRow) -> tuple[SheetRow, Shift | None] | None:
        length, width = self._lengths[row.number - 1], self._width
        filled = max(at for at, cell in enumerate(row.cells) if cell) + 1
        if filled > width and means(self._headers[width - 1].name, "headers.similar"):
            wordings = "\n".join(row.cells[width - 1 :])  # Import templates give each a cell of its own.
            return self._with_cells(row, (*row.cells[: width - 1], wordings)), None
        readings = list(self._readings(row, length, filled))
        if not readings:
            return None
        if filled <= self._header_length:
            readings.append((self._misfits(row.cells), row.cells[:width]))
        lowest = min(cost for cost, _ in readings)
        best = {cells for cost, cells in readings if cost < lowest + 1e-6}
        if best == {row.cells[:width]} and filled <= self._header_length:
            return None
        choices = [set(column) for column in zip(*best, strict=True)]
        cells = [min(texts) if len(texts) == 1 else "" for texts in choices]
        cells[0] = cells[0] or row.cells[0]
        withheld = tuple(self._headers[at].name for at in range(1, width) if len(choices[at]) > 1)
        return self._with_cells(row, cells), Shift(row.number, max(length, filled) >= width, withheld)

    def _readings(self, row: SheetRow, length: int, filled: int) -> Iterator[Reading]:
        width, cells = self._width, (*row.cells, *[""] * _MOST_EXTRA_COMMAS)
        if filled > self._header_length or length > self._usual:
            extra = max(filled - width, min(length - self._usual, _MOST_EXTRA_COMMAS))
            yield from self._joined(cells[: width + extra], 0)
        elif filled > width or any(self._is_split_price(cells, at) for at in self._prices):
            yield from self._joined(cells[: max(filled, width + 1)], _UNEXPECTED_CHANGE)
        elif length < width and self._misfits(cells) and width <= _MOST_CELLS:
            for at in range(1, length):
                padded = (*cells[:at], *[""] * (width - length), *cells[at:length])
                yield self._misfits(padded) + _UNEXPECTED_CHANGE, padded

    def _is_split_price(self, cells: Sequence[str], at: int) -> bool:
        return self._amounts[at + 1] is False and bool(_THOUSANDS.fullmatch(f"{cells[at]},{cells[at + 1]}"))

    def _joined(self, cells: Sequence[str], cost: float) -> Iterator[Reading]:
        """Each way to take out as many commas as the row has too many."""
        extra, commas = len(cells) - self._width, range(1, len(cells))
        are_few = extra == 1 or (extra <= _MOST_EXTRA_COMMAS and len(cells) * extra <= _MOST_CELLS)
        runs = (tuple(range(at, at + extra)) for at in range(1, self._width + 1))
        for removed in combinations(commas, extra) if are_few else runs:
            joined, total = [cells[0]], cost
            for at in commas:
                if at in removed:
                    joined[-1], price = _join(joined[-1], cells[at], is_last=not any(cells[at:]))
                    total += price / 4 if len(joined) - 1 in self._prose else price
                else:
                    joined.append(cells[at])
            yield total + self._misfits(joined), tuple(joined)

    def _misfits(self, cells: Sequence[str]) -> int:
        pairs = zip(cells, self._amounts, strict=False)
        return sum(
            bool(_AMOUNT.match(cell)) != is_amount and not is_on_request(cell)
            for cell, is_amount in pairs
            if cell and is_amount is not None
        )

    def _with_cells(self, row: SheetRow, cells: Sequence[str]) -> SheetRow:
        return replace(row, cells=(*cells, *[""] * (len(row.cells) - len(cells))))


def _join(left: str, right: str, is_last: bool) -> tuple[str, float]:
    if not left or not right:
        return left + right, 0 if is_last else _TEXT_JOIN
    if _THOUSANDS.fullmatch(f"{left},{right}"):
        return f"{left},{right}", 0
    if left[-1].isdigit() and right[0].isdigit():
        return f"{left},{right}", _ODD_JOIN
    return f"{left}, {right}", _ODD_JOIN if _AMOUNT.match(left) or _AMOUNT.match(right) else _TEXT_JOIN


def _is_sparse(rows: Sequence[SheetRow], column: int) -> bool:
    return 2 * sum(bool(row.cells[column]) for row in rows) <= len(rows)


def _holds_prose(header: Header, rows: Sequence[SheetRow], column: int) -> bool:
    """A comma most likely belongs to a sentence."""
    lengths = [len(row.cells[column]) for row in rows if row.cells[column]]
    is_long = bool(lengths) and sum(lengths) > _SHORTEST_PROSE * len(lengths)
    return is_long or means(header.name, "headers.answer", "headers.value", "cells.note")


def _holds_amounts(header: Header, rows: Sequence[SheetRow], column: int) -> bool | None:
    """None for a column that holds both amounts and words, or nothing."""
    sorts = [bool(_AMOUNT.match(row.cells[column])) for row in rows if row.cells[column]]
    if sorts and max(sum(sorts), len(sorts) - sum(sorts)) >= 0.66 * len(sorts):
        return 2 * sum(sorts) > len(sorts)
    return True if header.unit or is_price(header.name) else None
