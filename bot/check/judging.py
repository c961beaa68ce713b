"""Each figure of an answer, in order, tried against each way of being supported."""

from collections.abc import Iterator
from dataclasses import replace

from bot.check.arithmetic import derived, in_scale_of_result
from bot.check.calculations import audit, calculated
from bot.check.counts import assumed_quantity, counted
from bot.check.customer import CustomerFigures, repeated_from_customer
from bot.check.dates import DateReckoner
from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.operands import seems_worked_out, shows_working
from bot.check.outcome import Outcome
from bot.check.reading import ParsedText
from bot.check.rivals import SupportContext
from bot.check.support import find_support
from bot.check.vocabulary import cue
from bot.check.weekdays import days_of

_EXACT = ("stated", "calculated", "derived", "assumed")
_FEW = 2
"""With so few rows in the evidence, a comparison is between them, by whatever names."""
_UNINFORMATIVE = ("absent", "unit")


def judge(
    answer: ParsedText, facts: EvidenceFacts, customer: CustomerFigures
) -> Iterator[tuple[FigureMention, Outcome]]:
    judging = _Judging(answer, facts, customer)
    return ((claim, judging.decide(claim)) for claim in answer.mentions)


class _Judging:
    """Keeps what has passed so far, which later figures may build on."""

    def __init__(self, answer: ParsedText, facts: EvidenceFacts, customer: CustomerFigures) -> None:
        self._facts = facts
        self._customer = customer
        self._products_named = len(set(answer.named)) or len(customer.topic)
        self._discussed = frozenset[str]().union(*answer.named, *customer.topic)
        rows = [source.title for source in facts.sources if source.kind == "product"]
        self._discussed |= frozenset(rows if len(rows) <= _FEW else ())
        self._days = customer.days
        self._shown: list[FigureMention] = []
        self._quoted: frozenset[tuple[object, ...]] = frozenset()

    @property
    def _dates(self) -> DateReckoner:
        return DateReckoner(self._facts, self._customer, self._shown)

    def decide(self, claim: FigureMention) -> Outcome:
        claim = self._on_the_day_asked(claim)
        outcome = self._try(claim)
        if not outcome.supported and (scaled := in_scale_of_result(claim)):
            claim, outcome = scaled, self._try(scaled)
        if outcome.why in _EXACT:
            self._shown.append(claim)
        if outcome.quoted:
            self._quoted |= {outcome.quoted.identity}
            self._discussed |= outcome.quoted.products
        return outcome

    def _on_the_day_asked(self, claim: FigureMention) -> FigureMention:
        """Until the answer names another day, its hours are those of the day in the question."""
        if claim.figure.kind == "weekday" and not days_of(claim.figure) <= self._days:
            self._days = frozenset()
        if claim.figure.kind != "time" or claim.days or cue("any_day").within(claim.clause):
            return claim
        has_hours = any(it.days & self._days for it in self._facts.of_dimension("time"))
        return replace(claim, days=self._days) if has_hours else claim

    def _try(self, claim: FigureMention) -> Outcome:
        if dated := self._dates.weekday_of_date(claim):
            return dated
        outcome = find_support(claim, SupportContext(self._facts, self._customer.question, self._quoted))
        return outcome if outcome.supported else self._try_other_grounds(claim, outcome)

    def _try_other_grounds(self, claim: FigureMention, miss: Outcome) -> Outcome:
        for other in filter(None, self._other_grounds(claim, miss)):
            if other.supported:
                return other
            if miss.why in _UNINFORMATIVE:
                miss = other
        is_worked_out = miss.why == "absent" and seems_worked_out(claim, self._customer)
        return Outcome(False, "underived") if is_worked_out else miss

    def _other_grounds(self, claim: FigureMention, miss: Outcome) -> Iterator[Outcome | None]:
        facts, customer = self._facts, self._customer
        yield calculated(claim, audit(facts, customer.own))
        yield repeated_from_customer(claim, customer, facts)
        if miss.why in _UNINFORMATIVE or claim.figure.kind == "weekday":
            yield self._dates.derived(claim)
        yield counted(claim, facts, customer.question, self._products_named)
        yield assumed_quantity(claim, customer.own)
        if miss.why != "attribute" or shows_working(claim):
            yield derived(claim, self._shown, customer, facts, self._discussed)
