"""Parsing a question about particular products: their facts, a comparison or a sum."""

from dataclasses import replace

from bot.tables.asked import Asked
from bot.tables.atoms import key_of
from bot.tables.bounds import is_just_one
from bot.tables.concepts import INDIVIDUAL, POLICIES, PRICE, STOCK
from bot.tables.lexicon import Role, listed
from bot.tables.ordering import Order, read_order
from bot.tables.table import sort_keys
from bot.tables.tokens import Token, playing
from bot.understanding.columns import (
    columns_asked,
    columns_mentioning,
    columns_of_others,
    figures_stated,
    for_the_period,
    own_words,
    prices_compared,
    value_columns,
)
from bot.understanding.leftovers import (
    Leftover,
    Weight,
    heaviest,
    to_be_mentioned,
    unexplained,
    weigh_for_product,
)
from bot.understanding.quantities import is_periodic
from bot.understanding.question import COMPARING, Question
from bot.understanding.requests import Claim, Decline, Documents, Facts, Request, Rows
from bot.understanding.sums import SumReading, read_sum


def about_products(question: Question, rows: Rows) -> list[Request]:
    if reading := read_sum(question, rows):
        return [_guarded(question, rows, reading.request, _beside_a_sum(question, reading))]
    columns, lacking = columns_asked(question, rows)
    claim, figure_columns, figures = figures_stated(question, rows)
    open_words = unexplained(question, figures)
    quoted, found = own_words(question, rows, open_words)
    every_column = (*columns, *figure_columns, *value_columns(question, rows), *quoted)
    facts = _facts(question, rows, tuple(dict.fromkeys(every_column)), claim)
    leftovers = weigh_for_product(question, [index for index in open_words if index not in found])
    if lacking and not _leads_up_to_a_column(question, lacking[-1]):
        individual = lacking[0].attribute.concept in INDIVIDUAL and not (leftovers or lacking[0].costed)
        subjects = _called(question, rows) if individual else []
        missing = _documents(question, rows, Decline(attribute=_noun(lacking[0]), rows=rows), *subjects)
        separate = columns and not leftovers and question.says(Role.ALSO)
        return [facts, replace(missing, question=lacking[0].text)] if separate else [missing]
    if costed := [item for item in question.asked if item.costed]:
        return [_what_it_costs(question, facts, costed[0])]
    if found and not question.asked:
        return [_from_own_words(question, facts, [question.tokens[index].text for index in found], leftovers)]
    only = leftovers[0].text if len(leftovers) == 1 and not question.asked else ""
    if instead := columns_of_others(question, rows, only):
        return [_documents(question, rows, replace(facts, columns=instead), only)]
    return [_guarded(question, rows, facts, leftovers)]


def _called(question: Question, rows: Rows) -> list[str]:
    return [*(question.sheet.products[row].name for row in rows), *question.sheet.categories_of(rows)]


def _beside_a_sum(question: Question, reading: SumReading) -> list[Leftover]:
    request = reading.request
    if request.rule:
        return []
    lacking = (
        item for item in question.asked if not item.columns and not {item.first, item.last} & reading.used
    )
    leftovers = weigh_for_product(question, unexplained(question, reading.used))
    leftovers += (Leftover(item.first, item.text, Weight.DECISIVE) for item in lacking)
    # With a rate or a term in it, a question is plainly a sum: a stray verb changes nothing.
    return [it for it in leftovers if len(it.text) > 1 or not (request.periods or request.deposit)]


def _leads_up_to_a_column(question: Question, lacking: Asked) -> bool:
    """In 充满能跑多远, the attribute that the sheet lacks only sets the scene."""
    last = question.asked[-1]
    direct = last.attribute.asks and not last.attribute.vague and not last.is_price
    return bool(last.columns) and direct and not lacking.attribute.asks and not question.says(Role.ALSO)


def _what_it_costs(question: Question, facts: Facts, item: Asked) -> Request:
    """A column of deposits says what the deposit is. A column of batteries does not say what one costs."""
    if any(map(question.sheet.attributes.is_money, item.columns)):
        return facts
    return _documents(question, facts.rows, Decline(rows=facts.rows), item.text)


def _from_own_words(question: Question, facts: Facts, words: list[str], leftovers: list[Leftover]) -> Request:
    """The cell that uses the question's words answers "does it…"; "how do I…" is for the documents first."""
    if heaviest(leftovers) > Weight.BACKGROUND:
        covered = 2 * sum(len(leftover.text) for leftover in leftovers) <= sum(map(len, words))
        return _documents(question, facts.rows, facts if covered else Decline(rows=facts.rows))
    if question.says(Role.WHAT) and not question.says(Role.AMOUNT):
        return _documents(question, facts.rows, facts, *words)
    return facts


def _guarded(question: Question, rows: Rows, request: Request, leftovers: list[Leftover]) -> Request:
    """The sheet's answer, unless the words that it leaves unexplained say otherwise."""
    weight = heaviest(leftovers)
    guessing = (
        weight == Weight.DOUBT
        and request == Facts(rows)
        and len(rows) == 1
        and not question.says(Role.OVERVIEW)
    )
    if weight == Weight.DECISIVE or guessing:
        return _documents(question, rows, Decline(rows=rows), *to_be_mentioned(question, leftovers))
    names = question.tokens if isinstance(request, Facts) and len(rows) == 1 else ()
    weak = [token.text for token in names if _may_mean_something_else(question, token)]
    if weight == Weight.DOUBT and not _is_a_specification(question):
        doubts = (it.text for it in leftovers if it.weight == weight)
        return replace(_documents(question, rows, request, *doubts, *weak), adds=not weak)
    if request == Facts(rows) and _asks_more_than_what_it_is(question):
        return _documents(question, rows, Decline(rows=rows))
    if question.asked and _asks_more_than_the_cell_says(question):
        return _documents(question, rows, request, *(item.text for item in question.asked))
    return _documents(question, rows, request, *weak) if weak else request


def _is_a_specification(question: Question) -> bool:
    """The documents have prices and policies of their own, but seldom a better weight or size."""
    asked = {item.attribute.concept for item in question.asked}
    return bool(asked) and asked.isdisjoint({PRICE, *POLICIES})


def _asks_more_than_what_it_is(question: Question) -> bool:
    """An overview answers a bare name, "what is it" and "do you have it", and nothing else."""
    if question.says(Role.OVERVIEW, Role.HAVE, Role.BUY, Role.RECOMMEND, Role.ALSO, Role.THEM, *COMPARING):
        return False
    if question.says(Role.WHICH) and len(question.named or question.pointed_at) > 1:
        return False
    # A "which" before the name has been answered by finding the name.
    asking = playing(question.tokens, Role.WHAT, Role.WHETHER) + playing(question.tokens[1:], Role.WHICH)
    return any(key_of(token.words) not in listed("answers", "identity") for token in asking)


def _asks_more_than_the_cell_says(question: Question) -> bool:
    """A cell says whether there is breakfast, but not when, or how to book it."""
    switches = question.sheet.values.switches
    whether = any(not switches.isdisjoint(item.columns) for item in question.asked)
    asking = [
        token
        for token in playing(question.tokens, Role.WHAT)
        if not (token.attribute and token.attribute.columns)
    ]
    return not question.asks_price and (question.says(Role.HOW) or (whether and bool(asking)))


def _may_mean_something_else(question: Question, token: Token) -> bool:
    """A category, or the middle of a name, which the documents use too: the "breakfast" of a room's name."""
    if token.mention is None or (token.mention.whole and not token.mention.kind):
        return False
    if token.mention.kind and question.named:
        return False
    name = question.sheet.names.names[min(token.mention.rows)]
    return name[0] != token.words[0] and question.sheet.in_documents(token.text)


def _documents(question: Question, rows: Rows, otherwise: Request, *words: str) -> Documents:
    named = question.says(Role.NAME, Role.IT, Role.THEM, Role.AGAIN) or bool(question.asked)
    return Documents(question.for_documents, rows, named, words, otherwise)


def _noun(item: Asked) -> str:
    return "" if item.attribute.asks or item.attribute.direction else item.text


def _facts(question: Question, rows: Rows, columns: tuple[str, ...], claim: Claim | None) -> Facts:
    sheet = question.sheet
    if pair := prices_compared(question, rows):
        # A year's price less a month's is no saving.
        return Facts(rows, pair, difference=not any(is_periodic(question, name) for name in pair))
    order = read_order(sheet, question.tokens, question.asked, rows) if len(rows) > 1 else None
    if order and (winner := _the_one_meant(question, rows, order)):
        others = tuple(
            name
            for name in columns
            if sheet.attributes.concept_of(name) != sheet.attributes.concept_of(order.column)
        )
        return Facts(winner, others or columns)
    if order and order.column not in columns:
        columns = (order.column, *columns)
    difference = len(rows) == 2 and _asks_by_how_much(question, order)
    columns = columns or _unspoken_columns(question, difference)
    wanted = (token for token in question.tokens if token.value and not token.mention and len(rows) == 1)
    absent = tuple(
        it.text for it in wanted if it.value and not columns_mentioning(question, rows, it.value.text)
    )
    return Facts(rows, columns, claim, order, difference and bool(columns), question.says(Role.TOP), absent)


def _the_one_meant(question: Question, rows: Rows, order: Order) -> Rows:
    if not question.picks_by_degree:
        return ()
    keys = sort_keys([question.sheet.products[row] for row in rows], order.column, order.descending)
    ranked = sorted((key, row) for key, row in zip(keys, rows, strict=True) if key is not None)
    return tuple(row for key, row in ranked if key == ranked[0][0])


def _asks_by_how_much(question: Question, order: Order | None) -> bool:
    if question.says(Role.DIFFERENCE):
        specific = question.says(Role.AMOUNT) or bool(question.asked) or not question.named
        return specific and not question.says(Role.COMPARE)
    amount = (
        question.says(Role.AMOUNT)
        or any(item.attribute.asks for item in question.asked)
        or question.says(Role.WHAT)
    )
    return (
        amount and (question.says(Role.THAN, Role.MORE) or order is not None) and not question.says(Role.EACH)
    )


def _unspoken_columns(question: Question, difference: bool) -> tuple[str, ...]:
    """With no attribute in the question: what was last compared, or the price for a bare 多少."""
    attributes = question.sheet.attributes
    remembered = tuple(name for name in question.focus.columns[:1] if name in attributes.columns)
    if difference:
        return remembered or attributes.prices[:1]
    if any(key_of(token.words) in listed("answers", "counting") for token in question.tokens):
        in_one = any(map(is_just_one, question.tokens))
        return attributes.of_concept("size" if in_one or not question.says(Role.HAVE) else STOCK)[:1]
    priced = question.says(Role.ENTRY, Role.TOP, Role.AMOUNT)
    return tuple(for_the_period(question, attributes.prices)[:1]) if priced else ()
