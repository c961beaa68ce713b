"""Simple arithmetic that the answer does without the calculator.

A right sum costs a second model call if it is refused. A wrong one must not pass by chance, so the operands
have to be figures under discussion, and the wording has to announce a sum or a difference.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import combinations, permutations, product

from bot.check.customer import CustomerFigures
from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.operands import (
    allowance,
    announces_difference,
    is_amount,
    is_discussed,
    is_surcharge,
    share_paid,
)
from bot.check.outcome import Outcome
from bot.check.products import Subjects
from bot.check.values import compare, in_units_of
from bot.check.vocabulary import cue
from bot.language.figures import convert

_MOST_OPERANDS = 16
_MOST_LINES = 5  # Goods and fees on a bill. More would let a wrong total pass by chance.
_MOST_TERMS = 3  # In one sum. A longer one needs the calculator.
_RECENT = 10
_PRICES = frozenset({"price", "original_price", "member_price", "down_payment", "monthly_payment", "subsidy"})
_NOT_COUNTS = ("money", "ratio", "discount", "label", "points")
_RESULT_IN_WAN = re.compile(r"= ?[\d.]+ ?万")


@dataclass(frozen=True, slots=True)
class _WorkedOut:
    value: Decimal
    sign: str
    operands: tuple[FigureMention, ...]

    def __str__(self) -> str:
        return f" {self.sign} ".join(it.figure.text for it in self.operands)


def derived(
    claim: FigureMention,
    shown: list[FigureMention],
    customer: CustomerFigures,
    facts: EvidenceFacts,
    discussed: Subjects,
) -> Outcome | None:
    """`shown` holds the figures of the answer that have passed so far."""
    if claim.figure.kind != "quantity" or (claim.figure.high is not None and not claim.figure.loose):
        return None
    said = [it for it in (*customer.own, *shown[-_RECENT:]) if it.figure.kind == "quantity"]
    words = f"{claim.sentence} {customer.question}"
    in_files = [it for it in facts.mentions if is_discussed(it, discussed, words)]
    for step in _Derivations(claim, said, in_files, customer, facts).steps():
        about = frozenset[str]().union(*(it.products for it in step.operands if it not in customer.own))
        is_another_products = claim.products and about and about.isdisjoint(claim.products)
        to_the_cent = (step.value * 100).to_integral_value(ROUND_HALF_UP) / 100
        if not is_another_products and compare(claim, claim.value, to_the_cent):
            sources = tuple(it.source for it in step.operands if it.source)
            return Outcome(True, "derived", str(step), sources)
    return None


def in_scale_of_result(claim: FigureMention) -> FigureMention | None:
    """The 1.5 of "1.5 × 2 = 3万元" as 1.5万. None unless it is a bare operand of such an equation."""
    figure = claim.figure
    if figure.kind != "quantity" or figure.unit or not figure.text[-1].isdigit():
        return None
    if not _RESULT_IN_WAN.search(claim.quote):
        return None
    return replace(claim, figure=replace(figure, value=claim.value * 10_000, unit="CNY"))


@dataclass(frozen=True)
class _Derivations:
    """Every result that the wording allows the claim to be."""

    claim: FigureMention
    said: list[FigureMention]
    """The customer's own figures, and the answer's that have passed."""
    in_files: list[FigureMention]
    """The evidence's figures about what is being discussed."""
    customer: CustomerFigures
    facts: EvidenceFacts

    def steps(self) -> Iterator[_WorkedOut]:
        claim, question = self.claim, self.customer.question
        is_difference = announces_difference(claim)
        if is_difference:
            yield from self._differences()
            yield from self._spans()
        if claim.figure.unit == "倍" or (claim.figure.unit == "%" and is_difference):
            yield from self._ratios()
        if claim.figure.unit == "%":
            yield from self._remainders()
        if cue("total").within(f"{claim.clause} {question}") or cue("adding").within(claim.sentence):
            yield from self._totals()
        if claim.dimension in ("money", "points", ""):
            yield from self._shares()
            yield from self._multiples()
            yield from self._surcharges()
            yield from self._exchanges()
            yield from self._averages()
            yield from self._unit_prices()
            yield from self._other_periods()
        if claim.dimension == "money" and self._is_a_bill:
            yield from self._bills()

    @cached_property
    def _amounts(self) -> list[FigureMention]:
        """Operands of the claim's own kind."""
        claim = self.claim
        amounts = [it for it in (*self.said, *self.in_files) if is_amount(it, claim)][:_MOST_OPERANDS]
        if (
            claim.dimension == "money"
            and claim.attributes - _PRICES
            and not cue("total").within(claim.leading)
        ):
            return [it for it in amounts if not it.products]  # a fee does not follow from a price
        return amounts

    @cached_property
    def _in_same_unit(self) -> list[FigureMention]:
        return [it for it in self._amounts if in_units_of(self.claim, it, it.value) == it.value]

    @cached_property
    def _rates(self) -> list[FigureMention]:
        return [it for it in (*self.said, *self.in_files) if it.figure.unit in ("%", "折")][:_MOST_OPERANDS]

    @cached_property
    def _counts(self) -> list[FigureMention]:
        return [it for it in self.said if it.dimension not in _NOT_COUNTS and it.value and not it.attributes]

    def _differences(self) -> Iterator[_WorkedOut]:
        """Between two amounts, for one item or for several."""
        items = [it for it in self._counts if it.dimension == "count" and self.claim.dimension == "money"]
        claim, amounts = self.claim, self._amounts
        gives_operands = sum(it in self.said and it.sentence == claim.sentence for it in amounts) > 1
        if gives_operands and not cue("compared").within(claim.clause):
            amounts = [it for it in amounts if it in self.said]
        for one, other, pair in _pairs(claim, amounts):
            yield _WorkedOut(abs(one - other), "-", pair)
            yield from (_WorkedOut(abs(one - other) * count.value, "-", pair) for count in items)

    def _spans(self) -> Iterator[_WorkedOut]:
        """From one end of a range to the other, if the wording names both."""
        words = f"{self.claim.sentence} {self.customer.question}"
        if not (cue("start").within(words) and cue("top").within(words)):
            return
        for amount in self._in_same_unit:
            if top := amount.figure.high:
                yield _WorkedOut(top - amount.value, "-", (amount,))

    def _ratios(self) -> Iterator[_WorkedOut]:
        """One product's figure against another's, as a multiple or a percentage more."""
        for first, second in permutations(self.said, 2):
            if first.figure.unit == second.figure.unit and first.products != second.products and second.value:
                times = first.value / second.value
                value = times if self.claim.figure.unit == "倍" else abs(times - 1) * 100
                yield _WorkedOut(value, "÷", (first, second))

    def _remainders(self) -> Iterator[_WorkedOut]:
        """What a percentage in the same sentence leaves: 30% now, and 70% on delivery."""
        for rate in self.said:
            if rate.figure.unit == "%" and rate.sentence == self.claim.sentence:
                yield _WorkedOut(100 - rate.value, "-", (rate,))

    def _totals(self) -> Iterator[_WorkedOut]:
        """Of two amounts, which are the sentence's own if it gives two; or of the last several listed."""
        claim = self.claim
        listed = [it for it in self.said if it in self._amounts and it.figure.unit == claim.figure.unit]
        gives_operands = sum(it.sentence == claim.sentence for it in listed) > 1
        for one, other, pair in _pairs(claim, listed if gives_operands else self._amounts):
            if one != other or gives_operands:
                yield _WorkedOut(one + other, "+", pair)
        for first in range(len(listed) - 2):
            total = sum((it.value for it in listed[first:]), Decimal(0))
            yield _WorkedOut(total, "+ … +", (listed[first], listed[-1]))

    def _shares(self) -> Iterator[_WorkedOut]:
        """A percentage of an amount, or what is left after it."""
        for amount, rate in product(self._in_same_unit, self._rates):
            share = rate.value / (100 if rate.figure.unit == "%" else 10)
            yield from (_WorkedOut(amount.value * part, "×", (amount, rate)) for part in (share, 1 - share))

    def _multiples(self) -> Iterator[_WorkedOut]:
        """An amount times a number of items, or split between people, lessons or months."""
        bears_interest = any(it.value and "interest_rate" in it.attributes for it in self._rates)
        divisors = ("人",) if bears_interest else ("人", "期", "month")
        is_average = cue("average").within(self.claim.clause)
        charged_in_part = {(fee.value, total.value) for fee, total, _ in self._excesses}
        for amount, count in product(self._in_same_unit, self._counts):
            if (amount.value, count.value) not in charged_in_part:
                yield _WorkedOut(amount.value * count.value, "×", (amount, count))
            if count.figure.unit in divisors or (is_average and count.dimension == "count"):
                yield _WorkedOut(amount.value / count.value, "÷", (amount, count))

    def _surcharges(self) -> Iterator[_WorkedOut]:
        for fee, total, excess in self._excesses:
            if fee.figure.unit == self.claim.figure.unit:
                yield _WorkedOut(fee.value * excess, "×", (fee, total))

    @cached_property
    def _excesses(self) -> list[tuple[FigureMention, FigureMention, Decimal]]:
        """A fee for each unit beyond an allowance, the customer's quantity, and how far that goes beyond."""
        fees = [it for it in self.facts.of_dimension("money") if is_surcharge(it)]
        totals = [it for it in self.customer.own if it.figure.unit and not cue("excess").within(it.leading)]
        return [
            (fee, total, max(total.value - allowance(limit), Decimal(0)))
            for fee, total in product(fees, totals)
            for limit in self.facts.of_dimension(total.dimension)
            if limit.source is fee.source and limit.figure.unit == total.figure.unit
        ]

    def _exchanges(self) -> Iterator[_WorkedOut]:
        """The customer's points as money, or their money as points, by a rate such as 100积分抵1元."""
        for gained in self.facts.of_dimension(self.claim.dimension):
            for spent, theirs in product(gained.neighbours, self.said):
                is_rate = spent.start < gained.figure.start and spent.unit == theirs.figure.unit
                if is_rate and spent.value and {gained.dimension, theirs.dimension} == {"money", "points"}:
                    for times in (theirs.value / spent.value, theirs.value // spent.value):
                        yield _WorkedOut(times * gained.value, "→", (theirs, gained))

    def _averages(self) -> Iterator[_WorkedOut]:
        """A product's price spread over the time that it lasts."""
        durations = [it for it in (*self.said, *self.in_files) if it.dimension == "duration" and it.products]
        for amount, duration in product(self._in_same_unit, durations if self.claim.period else ()):
            periods = convert(duration.value, duration.figure.unit, self.claim.period)
            if periods and duration.products == amount.products:
                yield _WorkedOut(amount.value / periods, "÷", (amount, duration))

    def _other_periods(self) -> Iterator[_WorkedOut]:
        """A monthly fee by the year, or the reverse."""
        for amount in self._in_same_unit if self.claim.period else ():
            if amount.period and (times := convert(Decimal(1), self.claim.period, amount.period)):
                yield _WorkedOut(amount.value * times, "×", (amount,))

    def _unit_prices(self) -> Iterator[_WorkedOut]:
        """A product's price for each of the lessons or pieces that its row counts."""
        if not (cue("each").within(self.claim.clause) or cue("average").within(self.claim.clause)):
            return
        counts = [it for it in self.in_files if it.dimension == "count" and it.products and it.value]
        for amount, count in product(self._in_same_unit, counts[:_MOST_OPERANDS]):
            if amount.products == count.products:
                yield _WorkedOut(amount.value / count.value, "÷", (amount, count))

    @cached_property
    def _is_a_bill(self) -> bool:
        words = f"{self.claim.clause} {self.customer.question}"
        return any(cue(name).within(words) for name in ("total", "deducting", "paying"))

    def _bills(self) -> Iterator[_WorkedOut]:
        """What is bought, times its quantity and any rate, with the fees and reductions that are in play."""
        amounts = [it for it in self._in_same_unit if it.role != "threshold"]
        given = [it for it in amounts if it in self.said and it.sentence == self.claim.sentence]
        gives_a_price = any(not cue("each").within(it.clause) or it.named for it in given)
        # A sentence that gives a price gives all its prices, and one that gives two operands gives them all.
        amounts = [
            it for it in amounts if it in self.said or not (len(given) > 1 or (gives_a_price and it.products))
        ]
        lines = list({it.value: it for it in amounts if not it.role}.values())[:_MOST_LINES]
        reductions = list({it.value: it for it in amounts if it.role}.values())[:_MOST_TERMS]
        said = [it.value for it in self._counts][-_MOST_LINES:]
        own = [it.value for it in self._counts if it in self.customer.own][:_MOST_TERMS]
        counts = {Decimal(1), *said, *(one * other for one, other in combinations(own, 2))}
        shares = {Decimal(1), *map(share_paid, self._rates[:_MOST_TERMS])}
        for bought, taken_off in product(_subsets(lines, 1), _subsets(reductions, 0)):
            main, *others = sorted(bought, key=lambda it: not it.products)
            rest, less = (sum(it.value for it in group) for group in (others, taken_off))
            for count, share in product(counts, shares):
                goods = main.value * count
                each = (goods + rest * count) * share, main.value * share + rest * count
                for total in ((goods + rest) * share, goods * share + rest, *each):
                    if total - less != main.value:
                        yield _WorkedOut(total - less, ",", (*bought, *taken_off))


def _subsets(items: list[FigureMention], fewest: int) -> list[tuple[FigureMention, ...]]:
    return [chosen for size in range(fewest, _MOST_TERMS + fewest) for chosen in combinations(items, size)]


def _pairs(
    claim: FigureMention, amounts: list[FigureMention]
) -> Iterator[tuple[Decimal, Decimal, tuple[FigureMention, FigureMention]]]:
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
