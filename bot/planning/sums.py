"""Reading a sum: quantities, a total, a discount, a deposit, instalments."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from bot.planning.question import Question
from bot.planning.requests import Item, Rows, Sum
from bot.products.atoms import words_of
from bot.products.concepts import PRICE, SEATS, STOCK
from bot.products.criteria import BOUNDS, counts_people, is_just_one
from bot.products.lexicon import Role, counted, listed
from bot.products.tokens import Token, beside, beside_plays
from bot.text.figures import Figure, canonical_unit, dimension
from bot.text.normalise import fold

_MONTHS_IN_A_YEAR = 12
_LARGEST_BARE_QUANTITY = 200
_PERIOD_CONCEPTS = {
    "month": "monthly_payment",
    "year": "yearly_payment",
    "day": "daily_payment",
    "week": "weekly_payment",
}


@dataclass(frozen=True)
class SumReading:
    request: Sum
    used: frozenset[int]
    """The indexes of the tokens that it accounts for."""


def read_sum(question: Question, rows: Rows) -> SumReading | None:
    fees = _fees(question, rows)
    if not rows or not question.sheet.attributes.prices or _asks_for_something_else(question, fees):
        return None
    terms = _terms(question)
    column = _price_column(question, rows)
    quantities = [
        i
        for i in question.where(Role.FIGURE)
        if i not in terms.values() and _multiplies(question, i, rows, column)
    ]
    extra = _extra(question)
    several = any(_figure(question, index).value != 1 for index in quantities)
    added = (len(rows) > 1 or extra is not None) and (
        question.says(Role.TOTAL, Role.PLUS) or len(quantities) > 1
    )
    wants_price = question.says(Role.TOTAL, Role.AGAIN) or any(
        it.attribute.concept == PRICE for it in question.asked
    )
    by_rule = _left_to_the_documents(question, terms)
    if not (
        terms or by_rule or fees or ((several or added) and (wants_price or not question.says(Role.WHETHER)))
    ):
        return None
    if len(rows) > 1 and question.says(Role.DIFFERENCE, Role.THAN, Role.COMPARE, Role.WHICH):
        return None
    items = tuple(
        Item(row, name, _factors(question, row, rows, quantities)) for row in rows for name in (column, *fees)
    )
    figures = {name: _figure(question, index) for name, index in terms.items()}
    request = Sum(
        items,
        extra=question.tokens[extra].text if extra is not None else "",
        discount=figures.get("discount"),
        rule=by_rule,
        question=_without_names(question) if by_rule == "deposit" else question.for_documents,
        deposit=figures.get("deposit"),
        periods=_periods(figures["periods"]) if "periods" in figures else None,
        top=question.says(Role.TOP),
    )
    operators = question.where(Role.DEPOSIT, Role.INSTALMENT, Role.DISCOUNT) if terms or by_rule else []
    measures = [index + 1 for index in quantities if _is_measure(question, index + 1)]
    guests = [index for index in question.where(Role.FIGURE) if counts_people(_figure(question, index))]
    used = {*guests, *quantities, *measures, *terms.values(), *operators, *([] if extra is None else [extra])}
    return SumReading(request, frozenset(used))


def _left_to_the_documents(question: Question, terms: dict[str, int]) -> Literal["discount", "deposit", ""]:
    """The customer asks for an amount after a discount, or of a deposit, and gives no rate."""
    in_a_column = any(item.columns and item.attribute.concept == "deposit" for item in question.asked)
    if in_a_column or question.says(Role.WHETHER) or not question.says(Role.WHAT):
        return ""
    if question.says(Role.DISCOUNT) and "discount" not in terms:
        return "discount"
    return "deposit" if question.says(Role.DEPOSIT) and "deposit" not in terms else ""


def _without_names(question: Question) -> str:
    """A rule about deposits seldom names the product."""
    return " ".join(token.text for token in question.tokens if not (token.mention or token.idle))


def _figure(question: Question, index: int) -> Figure:
    figure = question.tokens[index].figure
    assert figure is not None
    return figure


def _fees(question: Question, rows: Rows) -> list[str]:
    """Other columns of money that are to be added to the price."""
    attributes = question.sheet.attributes
    columns = (item.columns[0] for item in question.asked if item.columns and len(rows) == 1)
    money = (name for name in columns if dimension(attributes.columns[name].unit) == "money")
    return [name for name in money if name not in attributes.prices and question.says(Role.TOTAL, Role.PLUS)]


def _asks_for_something_else(question: Question, fees: list[str]) -> bool:
    money = (*question.sheet.attributes.prices, *fees)
    others = (item for item in question.asked if item.columns and item.columns[0] not in money)
    return any(item.attribute.concept != STOCK and not item.attribute.vague for item in others)


def _terms(question: Question) -> dict[str, int]:
    """The indexes of the figures for the discount, the deposit and the periods."""
    found: dict[str, int] = {}
    for index in question.where(Role.FIGURE):
        token, figure = question.tokens[index], _figure(question, index)
        near = [it for step in (-1, 1) if (it := beside(question.tokens, index, step))]
        if figure.high is not None or not figure.value:
            continue
        if figure.unit == "折" or (figure.unit == "%" and any(it.plays(Role.DISCOUNT) for it in near)):
            found["discount"] = index
        elif dimension(figure.unit) in ("ratio", "money", "") and any(it.plays(Role.DEPOSIT) for it in near):
            found["deposit"] = index
        elif _counts_periods(question, token, near):
            found["periods"] = index
    return found


def _counts_periods(question: Question, token: Token, near: list[Token]) -> bool:
    unit = token.figure.unit if token.figure else ""
    if unit == "期":
        return True
    if not unit:
        return any(it.plays(Role.INSTALMENT) for it in near)
    by_the_month = question.says(Role.MONTHLY) and not question.sheet.attributes.of_concept("monthly_payment")
    return (
        unit in ("month", "year")
        and not is_just_one(token)
        and (question.says(Role.INSTALMENT) or by_the_month)
    )


def _periods(figure: Figure) -> Decimal | None:
    return figure.value and figure.value * (_MONTHS_IN_A_YEAR if figure.unit == "year" else 1)


def _price_column(question: Question, rows: Rows) -> str:
    """The price that the question singles out, or the one for the period that it counts in."""
    attributes, cells = question.sheet.attributes, question.sheet.products[rows[0]].cells
    asked = [item.columns for item in question.asked if item.columns and item.columns[0] in attributes.prices]
    units = [token.figure.unit for token in question.tokens if token.figure]
    periodic = [attributes.of_concept(_PERIOD_CONCEPTS[unit]) for unit in units if unit in _PERIOD_CONCEPTS]
    choices = [*sorted(asked, key=len)[:1], attributes.prices]
    if not asked or len(choices[0]) > 1:
        choices = [*periodic, *choices]
    columns = (column for choice in choices for column in choice if column in attributes.prices)
    return next((column for column in columns if column in cells), attributes.prices[0])


def _multiplies(question: Question, index: int, rows: Rows, column: str) -> bool:
    tokens, figure = question.tokens, _figure(question, index)
    bounded = any(beside_plays(tokens, index, step, *BOUNDS) for step in (-1, 1))
    if not figure.value or figure.high is not None or bounded:
        return False
    if not figure.unit:
        return _is_bare_count(question, index)
    if _is_priced_per(question, rows[0], column, figure.unit):
        return True
    attributes = question.sheet.attributes
    if counts_people(figure):
        return not attributes.of_concept(SEATS)
    described = [name for name in attributes.in_unit(figure.unit) if attributes.concept_of(name) != STOCK]
    stay = figure.unit == "day" and _is_priced_per(question, rows[0], column, "晚")
    counts = dimension(figure.unit) == "count" and tokens[index].words[-1] in listed("measures", "items")
    return stay or (counts and not described)


def _is_bare_count(question: Question, index: int) -> bool:
    """A number with no unit is more often a price than a count, unless something says that it counts."""
    tokens, figure = question.tokens, _figure(question, index)
    if not (figure.text.isdecimal() or tokens[index].words[0] in counted()):
        return False
    if _is_measure(question, index + 1) or not figure.text.isdecimal():
        return True
    if int(figure.text) > _LARGEST_BARE_QUANTITY or question.says(Role.CONFIRM, Role.HEARSAY, Role.WHETHER):
        return False
    return question.says(Role.WHAT, Role.AGAIN, Role.TOTAL) or beside_plays(tokens, index, -1, Role.BUY)


def _is_measure(question: Question, index: int) -> bool:
    following = question.tokens[index : index + 1]
    return any(
        not token.mention and "".join(token.words) in listed("measures", "items") for token in following
    )


def _is_priced_per(question: Question, row: int, column: str, unit: str) -> bool:
    """The price's header or cell, or a cell that is only a unit, says that it is for one of these."""
    sheet, cells = question.sheet, question.sheet.products[row].cells
    if column in sheet.attributes.of_concept(_PERIOD_CONCEPTS.get(unit, "")):
        return True
    texts = [
        column,
        *(cell.text for name, cell in cells.items() if name == column or canonical_unit(cell.text)),
    ]
    words = [word for text in texts for word in words_of(fold(text))]
    if unit in ("人", "座", "位") and not listed("measures", "people").isdisjoint(words):
        return True
    spellings = (*words, *(f"{word}s" for word in words), *map("".join, pairwise(words)))
    return dimension(unit) != "money" and any(canonical_unit(word) == unit for word in spellings)


def _extra(question: Question) -> int | None:
    """The unknown thing after "plus", whose price the documents may give."""
    for index in question.where(Role.UNKNOWN):
        before = [token for token in question.tokens[:index] if not (token.idle or token.figure)]
        if before and before[-1].plays(Role.PLUS) and len(question.tokens[index].text) > 1:
            return index
    return None


def _factors(question: Question, row: int, rows: Rows, quantities: list[int]) -> tuple[Figure, ...]:
    owned = (index for index in quantities if len(rows) == 1 or _owner(question, index) in (row, None))
    figures = (_with_measure(question, index) for index in owned)
    return tuple(figure for figure in figures if figure.value != 1)


def _with_measure(question: Question, index: int) -> Figure:
    figure = _figure(question, index)
    if figure.unit or not _is_measure(question, index + 1):
        return figure
    return replace(figure, text=f"{figure.text} {question.tokens[index + 1].text}")


def _owner(question: Question, index: int) -> int | None:
    """The product that a quantity counts. None if it counts them all, as in "two of each"."""
    tokens = question.tokens
    names = question.where(Role.NAME)
    if not names or (question.says(Role.EACH) and len(question.where(Role.FIGURE)) == 1):
        return None
    if _figure(question, index).unit in ("晚", "day", "month", "year") and index > names[-1]:
        return None
    counts_lead = any(token.figure for token in tokens[: names[0]])
    before, after = [at for at in names if at < index], [at for at in names if at > index]
    joined = bool(before) and any(token.plays(Role.ALSO, Role.PLUS) for token in tokens[before[-1] : index])
    mention = tokens[after[0] if after and (counts_lead or joined or not before) else before[-1]].mention
    return min(mention.rows) if mention else None
