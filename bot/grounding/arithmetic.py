"""Simple arithmetic that the answer does without the calculator.

A right sum costs a second model call if it is refused. A wrong one must not pass by chance, so the operands
have to be figures under discussion, and the wording has to announce a sum or a difference.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain, combinations, permutations

from bot.grounding.customer import Customer
from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.names import Subjects
from bot.grounding.outcome import Outcome
from bot.grounding.values import compare, in_units_of
from bot.grounding.vocabulary import attributes_in, cue
from bot.text.figures import convert

_MOST_OPERANDS = 16
_RECENT = 10
_PRICES = frozenset({"price", "original_price", "member_price", "down_payment", "monthly_payment", "subsidy"})


@dataclass(frozen=True, slots=True)
class _Step:
    value: Decimal
    sign: str
    operands: tuple[Mention, Mention]


def derived(
    claim: Mention, shown: list[Mention], customer: Customer, facts: Facts, discussed: Subjects
) -> Outcome | None:
    """`shown` holds the figures of the answer that have passed so far."""
    if claim.figure.kind != "quantity" or (claim.figure.high is not None and not claim.figure.loose):
        return None
    said = [it for it in (*customer.own, *shown[-_RECENT:]) if it.figure.kind == "quantity"]
    in_files = [
        it for it in facts.mentions if _is_discussed(it, discussed, claim.sentence + customer.question)
    ]
    for step in _steps(claim, said, in_files, customer.question):
        first, second = step.operands
        about = frozenset[str]().union(*(it.products for it in step.operands if it not in customer.own))
        is_another_products = claim.products and about and about.isdisjoint(claim.products)
        if not is_another_products and compare(
            claim, claim.value, (step.value * 100).to_integral_value(ROUND_HALF_UP) / 100
        ):
            sources = tuple(it.source for it in step.operands if it.source)
            return Outcome(True, "derived", f"{first.figure.text} {step.sign} {second.figure.text}", sources)
    return None


def shows_working(claim: Mention) -> bool:
    """Whether the wording leaves no doubt that the figure is worked out, and not a misplaced quotation."""
    return cue("total").within(claim.clause) or cue("compared").within(claim.clause)


def _is_discussed(fact: Mention, products: Subjects, words: str) -> bool:
    if fact.figure.kind != "quantity" or fact.source is None or fact.source.kind == "outside":
        return False
    if fact.products:
        return not fact.products.isdisjoint(products)
    return any(term in words for term in fact.all_terms if len(term) > 1)


def _steps(claim: Mention, said: list[Mention], in_files: list[Mention], question: str) -> Iterator[_Step]:
    amounts = [it for it in (*said, *in_files) if _is_amount(it, claim)][:_MOST_OPERANDS]
    if claim.dimension == "money" and claim.attributes - _PRICES and not cue("total").within(claim.lead):
        amounts = [it for it in amounts if not it.products]  # a fee does not follow from a price
    rates = [it for it in (*said, *in_files) if it.figure.unit in ("%", "折")][:_MOST_OPERANDS]
    counts = [
        it for it in said if it.dimension != "money" and it not in rates and it.value and not it.attributes
    ]
    if _announces_difference(claim, question):
        differences = [_Step(abs(one - other), "-", pair) for one, other, pair in _pairs(claim, amounts)]
        yield from differences
        items = [it for it in counts if it.dimension == "count"] if claim.dimension == "money" else []
        yield from (_Step(it.value * count.value, "-", it.operands) for it in differences for count in items)
    if claim.figure.unit == "倍" or (claim.figure.unit == "%" and _announces_difference(claim, question)):
        yield from _shares(claim, said)
    if cue("total").within(f"{claim.clause} {question}") or cue("adding").within(claim.sentence):
        yield from _totals(claim, amounts, said)
    if claim.dimension in ("money", "points", ""):
        usable = [it for it in amounts if in_units_of(claim, it, it.value) == it.value]
        durations = [it for it in (*said, *in_files) if it.dimension == "duration"]
        yield from chain(_multiples(usable, counts, rates), _averages(claim, usable, durations))


def _is_amount(operand: Mention, claim: Mention) -> bool:
    if not operand.dimension:  # a customer leaves the unit off a budget
        return operand.source is None and not operand.counts_items
    return claim.dimension in (operand.dimension, "")


def _announces_difference(claim: Mention, question: str) -> bool:
    """The word must be next to the figure: 重 is "heavier" in 重2千克, and a label in 净重2千克."""
    if not claim.near_terms:
        return cue("difference").within(f"{claim.wide} {question}")
    cues = [cue("difference")] if claim.dimension == "money" else [cue("difference"), cue("bigger")]
    lead = claim.lead.rstrip(" :")
    is_label = bool(attributes_in(lead[-2:])) and claim.dimension != "money"
    before = any(it.ends(lead, slack=8 if lead.isascii() else 3) for it in cues) and not is_label
    after = claim.trail.isascii() and any(it.within(claim.trail[:24]) for it in cues)
    return before or after or cue("deducting").within(claim.sentence)


def _pairs(
    claim: Mention, amounts: list[Mention]
) -> Iterator[tuple[Decimal, Decimal, tuple[Mention, Mention]]]:
    """Start with start and top with top. Two products are compared by the same attribute."""
    for first, second in combinations(amounts, 2):
        two_products = first.products and second.products and first.products != second.products
        if two_products and first.attributes and second.attributes and first.attributes != second.attributes:
            continue
        tops = (first.figure.high or first.value, second.figure.high or second.value)
        for one, other in {(first.value, second.value), tops}:
            mine, theirs = in_units_of(claim, first, one), in_units_of(claim, second, other)
            if mine is not None and theirs is not None:
                yield mine, theirs, (first, second) if mine >= theirs else (second, first)


def _totals(claim: Mention, amounts: list[Mention], said: list[Mention]) -> Iterator[_Step]:
    """Of two amounts, which are the sentence's own if it gives two; or of the last several listed."""
    listed = [it for it in said if it in amounts and it.figure.unit == claim.figure.unit]
    gives_operands = sum(it.sentence == claim.sentence for it in listed) > 1
    for one, other, pair in _pairs(claim, listed if gives_operands else amounts):
        if one != other or gives_operands:
            yield _Step(one + other, "+", pair)
    for first in range(len(listed) - 2):
        total = sum((it.value for it in listed[first:]), Decimal(0))
        yield _Step(total, "+ … +", (listed[first], listed[-1]))


def _multiples(amounts: list[Mention], counts: list[Mention], rates: list[Mention]) -> Iterator[_Step]:
    """An amount times a number of items, split between people or months, or a share of it."""
    bears_interest = any("interest_rate" in it.attributes for it in rates)
    for amount in amounts:
        for rate in rates:
            share = rate.value / (100 if rate.figure.unit == "%" else 10)
            yield from (_Step(amount.value * part, "×", (amount, rate)) for part in (share, 1 - share))
        for count in counts:
            yield _Step(amount.value * count.value, "×", (amount, count))
            if count.figure.unit == "人" or (count.figure.unit in ("期", "month") and not bears_interest):
                yield _Step(amount.value / count.value, "÷", (amount, count))


def _averages(claim: Mention, amounts: list[Mention], durations: list[Mention]) -> Iterator[_Step]:
    """A product's price spread over the time that it lasts."""
    for duration in durations if claim.period else ():
        periods = convert(duration.value, duration.figure.unit, claim.period)
        for amount in amounts:
            if periods and duration.products and duration.products == amount.products:
                yield _Step(amount.value / periods, "÷", (amount, duration))


def _shares(claim: Mention, said: list[Mention]) -> Iterator[_Step]:
    """One product's figure against another's, as a multiple or a percentage more."""
    for first, second in permutations(said, 2):
        if first.figure.unit == second.figure.unit and first.products != second.products and second.value:
            times = first.value / second.value
            yield _Step(times if claim.figure.unit == "倍" else abs(times - 1) * 100, "÷", (first, second))
