"""Which figures of a question multiply a price, and whose price."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.language.figures import Figure, canonical_unit, dimension
from bot.language.normalise import HAN
from bot.language.text import keys_of
from bot.tables.asked import Asked
from bot.tables.concepts import SEATS, STOCK
from bot.tables.counts import PIECES, counts_people
from bot.tables.cues import BOUNDS, Cue, listed
from bot.tables.links import any_plays, beside, beside_plays
from bot.tables.table import Table
from bot.understanding.question import Question
from bot.understanding.subjects import Subject

MONTHS_IN_A_YEAR = 12
NIGHTS = "晚"
# A name may say what its price is for: 寄养(每天), "Boarding (per night)".
_IN_BRACKETS = re.compile(r"[(（](\D+)[)）]")
_PIECES_PER_PACK = re.compile(rf"(?:[2-9]|\d\d)(?P<piece>[个只片枚颗粒支块])(?:/(?P<pack>[{HAN}])|装?$)")
_LARGEST_BARE_COUNT = 200
_PERIODS = {
    "day": "daily_payment",
    "week": "weekly_payment",
    "month": "monthly_payment",
    "year": "yearly_payment",
}


def quantity(question: Question, table: Table, at: int, row: int, column: str) -> Figure | None:
    """The figure at `at` as a number of whatever the price in `column` is for, if it is one."""
    links, figure = question.links, question.links[at].figure
    is_bounded = beside_plays(links, at, -1, *BOUNDS) or any_plays(links[at + 1 : at + 2], *BOUNDS)
    if (
        figure is None
        or figure.kind != "quantity"
        or not figure.value
        or figure.high is not None
        or is_bounded
    ):
        return None
    if not figure.unit:
        return figure if _is_bare_count(question, at, figure) else None
    if figure.unit == "year" and _is_priced_per(table, row, column, "month"):
        return replace(figure, value=figure.value * MONTHS_IN_A_YEAR)
    unit = NIGHTS if figure.unit == "day" and _is_priced_per(table, row, column, NIGHTS) else figure.unit
    counts = _counts_items(table, row, figure) and not pack_column(question, at, row)
    return figure if counts or _is_priced_per(table, row, column, unit) else None


def factors(
    question: Question, subject: Subject, row: int, quantities: Mapping[int, Figure], once: bool = False
) -> tuple[Figure, ...]:
    """`once` is for a fee, which is paid for each item but not for each day."""
    owned = (
        it for at, it in quantities.items() if _owner(question, subject, at, len(quantities)) in (row, None)
    )
    return tuple(figure for figure in owned if figure.value != 1 and not (once and _is_a_period(figure)))


def columns_per(table: Table, unit: str) -> tuple[str, ...]:
    """The columns whose headers say that they are by the day, week, month or year."""
    return table.of_concept(_PERIODS[unit]) if unit in _PERIODS else ()


def is_periodic(table: Table, column: str) -> bool:
    return any(column in columns_per(table, unit) for unit in _PERIODS)


def sessions_asked(question: Question, table: Table, rows: Sequence[int], asked: Sequence[Asked]) -> str:
    """For "how much is one lesson", the column that says how many lessons the price buys."""
    figures = (link.figure for link in question.links if link.figure)
    is_one = any(figure.value == 1 and figure.unit in ("节", "课时", "次") for figure in figures)
    if not (is_one and len(rows) == 1 and any(item.is_price for item in asked)):
        return ""
    cells = (table.products[rows[0]].cells.get(name) for name in table.of_concept("sessions"))
    return next((cell.column for cell in cells if cell and cell.low and cell.low > 1), "")


def pack_column(question: Question, at: int, row: int, of_packs: bool = False) -> str | None:
    """The column that says 4只/盒 or 4只, if the figure counts pieces: 12个 must not multiply a box's price.

    With `of_packs`, if it counts boxes instead: 一盒几个.
    """
    cells, measure = question.index.products[row].cells, question.links[at].keys[-1]
    for name in question.index.table_of(row).of_concept("size"):
        pack = _PIECES_PER_PACK.search(cells[name].text) if name in cells else None
        if pack and (
            measure == pack["pack"]
            if of_packs
            else measure in (pack["piece"], PIECES) and not (pack["pack"] and pack["pack"] in question.text)
        ):
            return name
    return None


def _is_a_period(figure: Figure) -> bool:
    return figure.unit == NIGHTS or dimension(figure.unit) == "duration"


def _is_bare_count(question: Question, at: int, figure: Figure) -> bool:
    """A number with no unit is more often a price than a count, unless something says that it counts."""
    if not figure.text.isdecimal():
        return figure.value is not None and figure.value < _LARGEST_BARE_COUNT and "." not in figure.text
    if int(figure.text) > _LARGEST_BARE_COUNT or question.says(Cue.CONFIRM, Cue.WHETHER):
        return False
    following = beside(question.links, at, 1)
    is_ordered = beside_plays(question.links, at, -1, Cue.BUY) or (
        following is not None and question.links[following].name is not None
    )
    return is_ordered or question.says(Cue.AGAIN, Cue.TOTAL)


def _counts_items(table: Table, row: int, figure: Figure) -> bool:
    """Not if the row has several of that unit: the 24 lessons of a course, or the 2 guests of a room."""
    if counts_people(figure):
        return not table.of_concept(SEATS)
    cells = table.products[row].cells
    own = (cells[it] for it in table.in_unit(figure.unit) if it in cells and table.concept_of(it) != STOCK)
    is_described = any(
        cell.low != 1 and (table.columns[cell.column].unit == figure.unit or cell.unit in (figure.unit, ""))
        for cell in own
    )
    return keys_of(figure.text)[-1:] in listed("measures.items").keys and not is_described


def _is_priced_per(table: Table, row: int, column: str, unit: str) -> bool:
    """The price's header or cell, or a cell that is only a unit, says that it is for one of these."""
    if column in columns_per(table, unit):
        return True
    product = table.products[row]
    cells = (cell.text for name, cell in product.cells.items() if name == column or canonical_unit(cell.text))
    keys = keys_of(" ".join([column, *cells, *_IN_BRACKETS.findall(product.name)]))
    if unit in ("人", "座", "位") and listed("measures.people").occurs_in(keys):
        return True
    spellings = (*keys, *(f"{key}s" for key in keys), *map("".join, pairwise(keys)))
    return dimension(unit) != "money" and any(canonical_unit(word) == unit for word in spellings)


def _owner(question: Question, subject: Subject, at: int, count: int) -> int | None:
    """The row that a quantity counts. None if it counts them all, as in "two of each"."""
    links, names, figure = question.links, subject.named, question.links[at].figure
    if len(names) < 2 or (question.says(Cue.EACH) and count == 1):
        return None
    if figure and _is_a_period(figure) and not names[0].at < at < names[-1].at:
        return None
    before, after = [it for it in names if it.at < at], [it for it in names if it.at > at]
    counts_lead = any(link.figure for link in links[: names[0].at])
    is_joined = bool(before) and any_plays(links[before[-1].at : at], Cue.ALSO, Cue.PLUS)
    return min((after[0] if after and (counts_lead or is_joined or not before) else before[-1]).rows)
