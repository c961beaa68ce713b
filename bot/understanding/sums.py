"""Reading a sum: quantities, a total, a discount, a deposit, instalments."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

from bot.language.figures import Figure, dimension
from bot.tables.asked import Asked, asked_in
from bot.tables.bounds import handful
from bot.tables.concepts import STOCK
from bot.tables.cues import Cue
from bot.tables.links import NOUN, Link, beside, beside_plays
from bot.tables.table import Table
from bot.understanding.quantities import (
    MONTHS_IN_A_YEAR,
    columns_per,
    factors,
    pack_column,
    quantity,
    sessions_asked,
)
from bot.understanding.question import Question
from bot.understanding.requests import Extra, Item, RowList, Sum
from bot.understanding.subjects import Subject

_MOST_QUANTITIES = 8


def read_sum(question: Question, subject: Subject, table: Table) -> Sum | None:
    links, rows = question.links, subject.rows
    is_a_sum = question.says(Cue.TOTAL, Cue.PLUS, Cue.DEPOSIT, Cue.DISCOUNT) or any(it.figure for it in links)
    if not is_a_sum or not all(question.index.table_of(row).prices for row in rows):
        return None
    asked, names = asked_in(table, links), {name.at for name in subject.named}
    terms, extra = _terms(question, table), _extra(question, table, asked)
    fees = _fees(question, table, asked) if len(rows) == 1 else []
    rule, sessions = (
        _left_to_the_documents(question, asked, terms),
        sessions_asked(question, table, rows, asked),
    )
    column = _price_column(question, asked, rows[0])
    counted = [at for at, it in enumerate(links) if it.figure and at not in {*terms.values(), *extra, *names}]
    quantities = {at: count for at in counted if (count := quantity(question, table, at, rows[0], column))}
    # A total that left out a count would be wrong.
    is_left_out = len(rows) > 1 and any(
        (at not in quantities and handful(links[at].figure) > 1)
        or any(pack_column(question, at, row) for row in rows)
        for at in counted
    )
    if len(quantities) > _MOST_QUANTITIES or (is_left_out and not question.says(Cue.THEM)):
        return None
    adds_up = _adds_up(question, rows, asked, list(quantities.values()), bool(extra))
    if not (terms or sessions or rule or fees or adds_up):
        return None
    if _asks_for_something_else(question, subject, table, asked, fees, extra, bool(terms or rule)):
        return None
    figures = {name: links[at].figure for name, at in terms.items()}
    items = (
        Item(row, name, factors(question, subject, row, quantities, once=name in fees))
        for row in rows
        for name in (_price_column(question, asked, row), *fees)
    )
    return Sum(
        tuple(items),
        extra=_as_extra(links[extra.start : extra.stop]) if extra else None,
        deposit=figures.get("deposit"),
        periods=_periods(figures.get("periods")),
        sessions=sessions,
        top=question.says(Cue.TOP),
        rule=rule,
        hoped_for=figures.get("discount"),
        question=_without_names(question),
    )


def _adds_up(
    question: Question, rows: RowList, asked: Sequence[Asked], counts: list[Figure], extra: bool
) -> bool:
    is_several = any(count.value != 1 for count in counts)
    is_added = (len(rows) > 1 or extra) and (question.says(Cue.TOTAL, Cue.PLUS) or len(counts) > 1)
    is_priced = question.says(Cue.TOTAL, Cue.AGAIN, Cue.AMOUNT) or any(item.is_price for item in asked)
    return (is_several or is_added) and (is_priced or not question.asks_outright)


def _left_to_the_documents(
    question: Question, asked: Sequence[Asked], terms: Mapping[str, int]
) -> Literal["discount", "deposit", ""]:
    """A discount is never the customer's to name. A deposit may be, and otherwise the documents give it."""
    asks_an_amount = question.says(Cue.WHAT) or any(item.is_price for item in asked)
    if "discount" in terms or (
        question.says(Cue.DISCOUNT) and asks_an_amount and not question.says(Cue.WHETHER)
    ):
        return "discount"
    in_a_column = any(item.columns and "deposit" in item.attribute.concepts for item in asked)
    is_wanted = question.says(Cue.DEPOSIT) and asks_an_amount and not question.says(Cue.WHETHER)
    return "deposit" if is_wanted and "deposit" not in terms and not in_a_column else ""


def _without_names(question: Question) -> str:
    """A rule about discounts or deposits seldom names the product."""
    return " ".join(
        link.text
        for link in question.links
        if not (link.name or link.is_idle or (link.attribute and not link.cues))
    )


def _fees(question: Question, table: Table, asked: Sequence[Asked]) -> list[str]:
    """Other columns of money that are to be added to the price."""
    money = (item.columns[0] for item in asked if item.columns and table.is_money(item.columns[0]))
    return [name for name in money if name not in table.prices and question.says(Cue.TOTAL, Cue.PLUS)]


def _asks_for_something_else(
    question: Question,
    subject: Subject,
    table: Table,
    asked: Sequence[Asked],
    fees: list[str],
    extra: range,
    has_terms: bool,
) -> bool:
    links = question.links
    if sum(it.attribute is not None and it.attribute.is_qualifier for it in links) > 1 and question.says(
        Cue.ALSO
    ):
        return True  # 大人和小孩各多少钱
    if question.says(Cue.DIFFERENCE, Cue.THAN, Cue.COMPARE, Cue.WHICH) and not question.says(Cue.TOTAL):
        return True
    others = (
        it
        for it in asked
        if it.columns and it.columns[0] not in (*table.prices, *fees) and it.first not in extra
    )
    if any(STOCK not in it.attribute.concepts and not it.attribute.is_vague for it in others):
        return True
    is_doubted = (
        links[it.first].clause in question.yes_or_no_clauses
        for it in asked
        if it.attribute.is_noun and not it.columns and it.first not in extra
    )
    if not has_terms and not question.open_clauses and any(is_doubted):
        return True  # 买两个有优惠吗
    # Two filters for the A1 are not two of the A1.
    unknown = [
        at
        for at, it in enumerate(links)
        if it.word_class and at not in extra and it.clause in question.asking_clauses
    ]
    is_priced = any(
        links[at].word_class == NOUN and len(links[at].text) > 1 and not question.index.kinds_like(links[at])
        for at in unknown
    )
    return is_priced and not has_terms


def _terms(question: Question, table: Table) -> dict[str, int]:
    """The places of the figures for the discount, the deposit and the periods."""
    links, found = question.links, {}
    for at, figure in ((at, it.figure) for at, it in enumerate(links) if it.figure):
        if figure.high is not None or not figure.value or figure.kind != "quantity":
            continue
        if figure.unit == "折" or (figure.unit == "%" and _is_beside(links, at, Cue.DISCOUNT)):
            found["discount"] = at
        elif dimension(figure.unit) in ("ratio", "money", "") and _is_beside(links, at, Cue.DEPOSIT):
            found["deposit"] = at
        elif _counts_periods(question, table, at, figure):
            found["periods"] = at
    return found


def _is_beside(links: Sequence[Link], at: int, cue: Cue) -> bool:
    return any(beside_plays(links, at, step, cue) for step in (-1, 1))


def _counts_periods(question: Question, table: Table, at: int, figure: Figure) -> bool:
    if figure.unit in ("期", ""):
        return bool(figure.unit) or _is_beside(question.links, at, Cue.INSTALMENT)
    is_spread = question.says(Cue.MONTHLY) or beside_plays(question.links, at, -1, Cue.ABOVE)
    is_monthly = question.says(Cue.INSTALMENT) or (is_spread and not columns_per(table, "month"))
    return is_monthly and (figure.unit == "year" or (figure.unit == "month" and figure.value != 1))


def _periods(figure: Figure | None) -> Decimal | None:
    return (
        figure.value * (MONTHS_IN_A_YEAR if figure.unit == "year" else 1) if figure and figure.value else None
    )


def _price_column(question: Question, asked: Sequence[Asked], row: int) -> str:
    """The price that the question singles out, or else the one for the period that it counts in."""
    table = question.index.table_of(row)
    singled_out = [item.columns[0] for item in asked if 0 < len(item.columns) < len(table.prices)]
    periodic = [name for it in question.links if it.figure for name in columns_per(table, it.figure.unit)]
    filled = (name for name in (*singled_out, *periodic, *table.prices) if name in table.products[row].cells)
    return next((name for name in filled if name in table.prices), table.prices[0])


def _extra(question: Question, table: Table, asked: Sequence[Asked]) -> range:
    """The links of "plus two breakfasts": no row, but the documents may give its price."""
    links = question.links
    for start in question.where(Cue.PLUS):
        # "A1加床多少钱" asks what the bed costs; a count, a total or "and also" makes it a sum.
        is_summed = question.says(Cue.TOTAL) or any(it.figure for it in links) or len(links[start].text) > 1
        end = beside(links, start, 1)
        end = beside(links, end, 1) if end is not None and links[end].figure else end
        if end is None or not is_summed or links[end].name:
            continue
        item = next((it for it in asked if it.first == end), None)
        is_a_thing = item and (
            item.priced_thing or (item.attribute.is_noun and not any(map(table.is_money, item.columns)))
        )
        if is_a_thing or links[end].word_class or links[end].is_value:
            return range(start, end + 1)
    return range(0)


def _as_extra(links: Sequence[Link]) -> Extra:
    name = links[-1].text if len(links[-1].text) > 1 else links[0].text[-1] + links[-1].text
    return Extra(name, next((link.figure for link in links if link.figure), None))
