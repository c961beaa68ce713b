"""Reading a sum: quantities, a total, a discount, a deposit, instalments."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bot.language.figures import Figure, dimension
from bot.tables.bounds import counts_people, is_just_one
from bot.tables.concepts import STOCK
from bot.tables.lexicon import Role, roles
from bot.tables.tokens import Token, beside
from bot.understanding.columns import prices_compared
from bot.understanding.quantities import (
    MONTHS_IN_A_YEAR,
    columns_per,
    factors,
    is_measure,
    quantity,
    sessions_asked,
)
from bot.understanding.question import Question
from bot.understanding.requests import Extra, Item, Rows, Sum


@dataclass(frozen=True)
class SumReading:
    request: Sum
    used: frozenset[int]
    """The indexes of the tokens that it accounts for."""


def read_sum(question: Question, rows: Rows) -> SumReading | None:
    if not rows or not question.sheet.attributes.prices:
        return None
    terms, fees, extra = _terms(question), _fees(question, rows), _extra(question)
    column, rule = _price_column(question, rows[0]), _left_to_the_documents(question, terms)
    taken = {*terms.values(), *extra}
    quantities = {
        index: count
        for index in question.where(Role.FIGURE)
        if index not in taken and (count := quantity(question, index, rows[0], column))
    }
    sessions = sessions_asked(question, rows)
    stated = (
        terms or sessions or rule or fees or _adds_up(question, rows, list(quantities.values()), bool(extra))
    )
    if not stated or _asks_for_something_else(question, rows, fees, extra):
        return None
    figures = {name: _figure(question, index) for name, index in terms.items()}
    request = Sum(
        tuple(
            Item(row, name, factors(question, row, quantities, once=name in fees))
            for row in rows
            for name in (_price_column(question, row), *fees)
        ),
        extra=_as_extra(question, extra),
        discount=figures.get("discount"),
        deposit=figures.get("deposit"),
        periods=_periods(figures["periods"]) if "periods" in figures else None,
        sessions=sessions,
        top=question.says(Role.TOP),
        rule=rule,
        question=_without_names(question) if rule == "deposit" else question.for_documents,
    )
    return SumReading(request, frozenset({*taken, *_accounted_for(question, quantities, bool(terms))}))


def _adds_up(question: Question, rows: Rows, counts: list[Figure], extra: bool) -> bool:
    several = any(count.value != 1 for count in counts)
    added = (len(rows) > 1 or extra) and (question.says(Role.TOTAL, Role.PLUS) or len(counts) > 1)
    priced = question.says(Role.TOTAL, Role.AGAIN) or question.asks_price
    return (several or added) and (priced or not question.says(Role.WHETHER))


def _accounted_for(question: Question, quantities: Collection[int], has_terms: bool) -> list[int]:
    guests = [index for index in question.where(Role.FIGURE) if counts_people(_figure(question, index))]
    measures = [index + 1 for index in quantities if is_measure(question, index + 1)]
    operators = question.where(Role.DEPOSIT, Role.INSTALMENT, Role.DISCOUNT) if has_terms else []
    return [*quantities, *guests, *measures, *operators]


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


def _asks_for_something_else(question: Question, rows: Rows, fees: list[str], extra: range) -> bool:
    if len(rows) > 1 and question.says(Role.DIFFERENCE, Role.THAN, Role.COMPARE, Role.WHICH):
        return True
    if prices_compared(question, rows) and not question.says(Role.TOTAL, Role.PLUS):
        return True
    money = (*question.sheet.attributes.prices, *fees)
    others = (
        it for it in question.asked if it.columns and it.columns[0] not in money and it.first not in extra
    )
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
    spread = question.says(Role.MONTHLY) or any(it.plays(Role.ABOVE) for it in near)
    by_the_month = spread and not columns_per(question, "month")
    return (
        unit in ("month", "year")
        and not is_just_one(token)
        and (question.says(Role.INSTALMENT) or by_the_month)
    )


def _periods(figure: Figure) -> Decimal | None:
    return figure.value and figure.value * (MONTHS_IN_A_YEAR if figure.unit == "year" else 1)


def _price_column(question: Question, row: int) -> str:
    """The price that the question singles out, or else the one for the period that it counts in."""
    prices, cells = question.sheet.attributes.prices, question.sheet.products[row].cells
    singled_out = [item.columns[0] for item in question.asked if 0 < len(item.columns) < len(prices)]
    periodic = [
        name for token in question.tokens if token.figure for name in columns_per(question, token.figure.unit)
    ]
    return next(
        (name for name in (*singled_out, *periodic, *prices) if name in prices and name in cells), prices[0]
    )


def _extra(question: Question) -> range:
    """The tokens of "plus two breakfasts": no product, but the documents may give its price."""
    tokens, is_money = question.tokens, question.sheet.attributes.is_money
    for start in question.where(Role.PLUS):
        # "A1加床多少钱" asks what the bed costs; a count, a total or "and also" makes it a sum.
        summed = question.says(Role.TOTAL, Role.FIGURE) or len(tokens[start].text) > 1
        end = next((i for i in range(start + 1, len(tokens)) if not (tokens[i].idle or tokens[i].figure)), 0)
        attribute = tokens[end].attribute
        noun = attribute and not attribute.asks and not any(map(is_money, attribute.columns))
        if summed and end and (noun or tokens[end].plays(Role.UNKNOWN, Role.VALUE)):
            return range(start, end + 1)
    return range(0)


def _as_extra(question: Question, span: range) -> Extra | None:
    if not span:
        return None
    tokens = question.tokens[span.start : span.stop]
    verb = next((word for word in tokens[0].words if Role.PLUS in roles().get(word, ())), "")
    name = tokens[-1].text if len(tokens[-1].text) > 1 else verb + tokens[-1].text
    return Extra(name, next((token.figure for token in tokens if token.figure), None))
