"""Which figures of a question multiply a price, and whose price."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.language.figures import Figure, canonical_unit, dimension
from bot.language.normalise import HAN, fold
from bot.tables.atoms import words_of
from bot.tables.bounds import BOUNDS, counts_people, is_just_one
from bot.tables.concepts import SEATS, STOCK
from bot.tables.counts import PIECES
from bot.tables.lexicon import Role, counted, listed
from bot.tables.tokens import any_plays, beside_plays
from bot.understanding.question import Question

MONTHS_IN_A_YEAR = 12
NIGHTS = "晚"
# A name may say what its price is for: 寄养(每天), "Boarding (per night)".
_IN_BRACKETS = re.compile(r"[(（](\D+)[)）]")
_PIECES_PER_PACK = re.compile(rf"\d(?P<piece>[个只片枚颗粒支块])/(?P<pack>[{HAN}])")
_LARGEST_BARE_COUNT = 200
_PERIODS = {
    "day": "daily_payment",
    "week": "weekly_payment",
    "month": "monthly_payment",
    "year": "yearly_payment",
}


def quantity(question: Question, index: int, row: int, column: str) -> Figure | None:
    """The figure at `index` as a number of whatever the price in `column` is for, if it is one."""
    figure = question.tokens[index].figure
    bounded = any(beside_plays(question.tokens, index, step, *BOUNDS) for step in (-1, 1))
    if figure is None or not figure.value or figure.high is not None or bounded:
        return None
    if not figure.unit:
        measure = f" {question.tokens[index + 1].text}" if is_measure(question, index + 1) else ""
        return (
            replace(figure, text=figure.text + measure) if _is_bare_count(question, index, figure) else None
        )
    if figure.unit == "year" and _is_priced_per(question, row, column, "month"):
        return replace(figure, value=figure.value * MONTHS_IN_A_YEAR)
    unit = NIGHTS if figure.unit == "day" and _is_priced_per(question, row, column, NIGHTS) else figure.unit
    counts = _counts_items(question, index, figure) and not pack_column(question, index, row)
    return figure if counts or _is_priced_per(question, row, column, unit) else None


def factors(
    question: Question, row: int, quantities: Mapping[int, Figure], once: bool = False
) -> tuple[Figure, ...]:
    """`once` is for a fee, which is paid for each item but not for each day."""
    owned = (figure for index, figure in quantities.items() if _owner(question, index, figure) in (row, None))
    return tuple(figure for figure in owned if figure.value != 1 and not (once and _is_a_period(figure)))


def _is_a_period(figure: Figure) -> bool:
    return figure.unit == NIGHTS or dimension(figure.unit) == "duration"


def columns_per(question: Question, unit: str) -> tuple[str, ...]:
    """The columns whose headers say that they are by the day, week, month or year."""
    return question.sheet.attributes.of_concept(_PERIODS[unit]) if unit in _PERIODS else ()


def is_periodic(question: Question, column: str) -> bool:
    return any(column in columns_per(question, unit) for unit in _PERIODS)


def sessions_asked(question: Question, rows: Sequence[int]) -> str:
    """For "how much is one lesson", the column that says how many lessons the price buys."""
    columns = question.sheet.attributes.of_concept("sessions")
    ones = (token.figure for token in question.tokens if is_just_one(token))
    one = any(figure and figure.unit in ("节", "课时", "次") for figure in ones)
    if not (columns and one and question.asks_price and len(rows) == 1):
        return ""
    cell = question.sheet.products[rows[0]].cells.get(columns[0])
    return columns[0] if cell and cell.low and cell.low > 1 else ""


def is_measure(question: Question, index: int) -> bool:
    following = question.tokens[index : index + 1]
    return any(
        not token.mention and "".join(token.words) in listed("measures", "items") for token in following
    )


def _is_bare_count(question: Question, index: int, figure: Figure) -> bool:
    """A number with no unit is more often a price than a count, unless something says that it counts."""
    if not figure.text.isdecimal():
        return question.tokens[index].words[0] in counted()
    if is_measure(question, index + 1):
        return True
    if int(figure.text) > _LARGEST_BARE_COUNT or question.says(Role.CONFIRM, Role.HEARSAY, Role.WHETHER):
        return False
    ordered = beside_plays(question.tokens, index, -1, Role.BUY) or beside_plays(
        question.tokens, index, 1, Role.NAME
    )
    return ordered or question.says(Role.WHAT, Role.AGAIN, Role.TOTAL)


def _counts_items(question: Question, index: int, figure: Figure) -> bool:
    """Not if a column is in that unit: the 24 lessons of a course, or the 2 guests of a room."""
    attributes = question.sheet.attributes
    if counts_people(figure):
        return not attributes.of_concept(SEATS)
    described = any(attributes.concept_of(name) != STOCK for name in attributes.in_unit(figure.unit))
    measured = question.tokens[index].words[-1] in listed("measures", "items")
    return dimension(figure.unit) == "count" and measured and not described


def pack_column(question: Question, index: int, row: int) -> str | None:
    """The column that says 4只/盒, if the figure counts pieces: 12个 must not multiply the price of a box."""
    cells, measure = question.sheet.products[row].cells, question.tokens[index].words[-1]
    for name in question.sheet.attributes.of_concept("size"):
        pack = _PIECES_PER_PACK.search(cells[name].text) if name in cells else None
        if pack and measure in (pack["piece"], PIECES) and pack["pack"] not in question.text:
            return name
    return None


def is_for_hire(question: Question, row: int) -> bool:
    """The sheet speaks of hire, or its price is for a period."""
    sheet, product = question.sheet, question.sheet.products[row]
    written = fold(" ".join([product.file, product.name, *product.cells, *sheet.categories]))
    periods = (NIGHTS, "h", *_PERIODS)
    periodic = (_is_priced_per(question, row, name, it) for name in sheet.attributes.prices for it in periods)
    return any(word in written for word in listed("answers", "hiring")) or any(periodic)


def _is_priced_per(question: Question, row: int, column: str, unit: str) -> bool:
    """The price's header or cell, or a cell that is only a unit, says that it is for one of these."""
    if column in columns_per(question, unit):
        return True
    cells = question.sheet.products[row].cells
    texts = [
        column,
        *(cell.text for name, cell in cells.items() if name == column or canonical_unit(cell.text)),
    ]
    texts += _IN_BRACKETS.findall(question.sheet.products[row].name)
    words = [word for text in texts for word in words_of(fold(text))]
    if unit in ("人", "座", "位") and not listed("measures", "people").isdisjoint(words):
        return True
    spellings = (*words, *(f"{word}s" for word in words), *map("".join, pairwise(words)))
    return dimension(unit) != "money" and any(canonical_unit(word) == unit for word in spellings)


def _owner(question: Question, index: int, figure: Figure) -> int | None:
    """The product that a quantity counts. None if it counts them all, as in "two of each"."""
    tokens, names = question.tokens, question.where(Role.NAME)
    if len(names) < 2 or (question.says(Role.EACH) and len(question.where(Role.FIGURE)) == 1):
        return None
    if _is_a_period(figure) and not names[0] < index < names[-1]:
        return None
    before, after = [at for at in names if at < index], [at for at in names if at > index]
    counts_lead = any_plays(tokens[: names[0]], Role.FIGURE)
    joined = bool(before) and any_plays(tokens[before[-1] : index], Role.ALSO, Role.PLUS)
    mention = tokens[after[0] if after and (counts_lead or joined or not before) else before[-1]].mention
    return min(mention.rows) if mention else None
