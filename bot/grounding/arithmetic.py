"""One step of arithmetic that the answer does without the calculator.

A right sum costs a second model call if it is refused. A wrong one must not pass by chance, so the wording
has to announce the operation, and the operands have to be figures under discussion.
"""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.names import Subjects
from bot.grounding.outcome import Outcome
from bot.grounding.values import compare, in_units_of
from bot.grounding.vocabulary import cue

_MOST_OPERANDS = 16
Step = tuple[Decimal, str, Mention, Mention]


def derived(
    claim: Mention,
    shown: list[Mention],
    own: tuple[Mention, ...],
    facts: Facts,
    discussed: Subjects,
    question: str,
) -> Outcome | None:
    """`shown` holds the figures of the answer that have passed so far."""
    if claim.figure.kind != "quantity" or (claim.figure.high is not None and not claim.figure.loose):
        return None
    in_files = [it for it in facts.mentions if it.source and it.source.kind != "outside"]
    relevant = [
        it
        for it in in_files
        if it.products & discussed or (not it.products and _is_cited(it, claim, question))
    ]
    operands = [it for it in (*own, *shown[-6:], *relevant) if it.figure.kind == "quantity"]
    amounts = [it for it in operands if it.dimension == claim.dimension or not claim.dimension][
        :_MOST_OPERANDS
    ]
    factors = [it for it in operands if it not in relevant or it.dimension in ("ratio", "discount")]
    steps = [*_sums(claim, amounts, question), *_products(claim, amounts, factors[:_MOST_OPERANDS])]
    for value, sign, first, second in steps:
        about = first.products | second.products
        if claim.named and about and about.isdisjoint(claim.products):
            continue
        if compare(claim, claim.value, round(value, 2)):
            sources = tuple(it.source for it in (first, second) if it.source)
            return Outcome(True, "derived", f"{first.figure.text} {sign} {second.figure.text}", sources)
    return None


def _is_cited(fact: Mention, claim: Mention, question: str) -> bool:
    from_words = claim.sentence + question
    return any(term in from_words for term in fact.all_terms if len(term) > 1)


def _sums(claim: Mention, amounts: list[Mention], question: str) -> Iterator[Step]:
    words = f"{claim.lead} {claim.trail}" if claim.near_terms else f"{claim.sentence} {question}"
    subtracts = cue("difference").within(words) or cue("difference").within(claim.wide[-20:])
    adds = cue("total").within(claim.sentence) or cue("total").within(question)
    for first, second in combinations(amounts if subtracts or adds else (), 2):
        if first.products != second.products and first.attributes and second.attributes:
            if first.products and second.products and first.attributes.isdisjoint(second.attributes):
                continue
        for one, other in _paired_ends(claim, first, second):
            if subtracts:
                yield (
                    (abs(one - other), "-", first, second)
                    if one > other
                    else (other - one, "-", second, first)
                )
            if adds and one != other:
                yield one + other, "+", first, second


def _paired_ends(claim: Mention, first: Mention, second: Mention) -> Iterator[tuple[Decimal, Decimal]]:
    """Start with start, and top with top."""
    lows = (first.value, second.value)
    highs = (first.figure.high or first.value, second.figure.high or second.value)
    for one, other in {lows, highs}:
        mine, theirs = in_units_of(claim, first, one), in_units_of(claim, second, other)
        if mine is not None and theirs is not None:
            yield mine, theirs


def _products(claim: Mention, amounts: list[Mention], factors: list[Mention]) -> Iterator[Step]:
    """An amount times a number of items, or a share of it."""
    for amount in amounts if claim.dimension in ("money", "points", "") else ():
        value = in_units_of(claim, amount, amount.value)
        for factor in factors if value else ():
            unit = factor.figure.unit
            if value is None or factor.dimension == "money" or factor is amount or not factor.value:
                continue
            if unit in ("%", "折"):
                share = factor.value / (100 if unit == "%" else 10)
                yield from ((value * part, "×", amount, factor) for part in (share, 1 - share))
            elif factor.source is None and not factor.attributes - {"seats", "area"}:
                yield value * factor.value, "×", amount, factor
                if unit in ("期", "month", "人"):
                    yield value / factor.value, "÷", amount, factor
