"""Finding the evidence for one figure: by value, unit, product and attribute."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from bot.check.facts import EvidenceFacts
from bot.check.labels import is_mislabelled
from bot.check.mention import End, FigureMention
from bot.check.outcome import ABSENT, Outcome
from bot.check.products import Subjects
from bot.check.rivals import SupportContext
from bot.check.sentence import FIGURE
from bot.check.values import Agreement, compare, in_units_of, same_moment_or_contact
from bot.check.vocabulary import attributes_in, cue, terms
from bot.language.normalise import shorten
from bot.language.readable import readable

_QUOTE_LENGTH = 60
_PROPER_NOUN = re.compile(r"(?<=[^.!?]) ([A-Z][A-Za-z]{2,})")
# Failing support, the nearest miss makes the most useful reason.
_BEST_FIRST = ("stated", "rounded", "range_end", "attribute", "product", "outside")


@dataclass(frozen=True, slots=True)
class _Point:
    """One value that a claim states, for one product."""

    claim: FigureMention
    value: Decimal
    end: End
    subjects: Subjects


@lru_cache(maxsize=2048)
def find_support(claim: FigureMention, context: SupportContext) -> Outcome:
    """Both ends of a range must hold, and for every product that it is given for."""
    outcomes = [_support(point, context) for point in _points(claim, context.question)]
    if failure := next((outcome for outcome in outcomes if not outcome.supported), None):
        return failure
    sources = tuple(dict.fromkeys(source for outcome in outcomes for source in outcome.sources))
    return replace(outcomes[0], sources=sources)


def _points(claim: FigureMention, question: str) -> Iterator[_Point]:
    figure = claim.figure
    for subjects in claim.subjects or (frozenset(),):
        if figure.kind == "quantity" and figure.high is not None and not figure.loose:
            yield _Point(claim, claim.value, "start", subjects)
            yield _Point(claim, figure.high, "top", subjects)
        else:
            yield _Point(claim, claim.value, claim.end or _end_asked(claim, question), subjects)


def _end_asked(claim: FigureMention, question: str) -> End:
    """A lone figure in reply to "what does it start at?" is given as the start."""
    is_alone = claim.sentence.count(FIGURE) == len(claim.figure.text)
    if claim.figure.kind != "quantity" or not is_alone or len(claim.near_terms) > 3:
        return ""
    start, top = cue("start").within(question), cue("top").within(question)
    return "" if start == top else "start" if start else "top"


def _support(point: _Point, context: SupportContext) -> Outcome:
    claim = point.claim
    outcomes = [it for fact in _candidates(claim, context.facts) if (it := _judge(point, fact, context))]
    # A row that gives the value as a range's top cannot also vouch for it as the start.
    against = {it.sources for it in outcomes if it.why == "range_end" and it.sources[0].kind == "product"}
    against = against if claim.figure.kind == "quantity" else set()  # 10:00 may be said for 22:00.
    usable = [it for it in outcomes if not it.supported or it.sources not in against]
    return (
        min(usable, key=lambda it: _BEST_FIRST.index(it.why))
        if usable
        else _no_such_value(point, context.facts)
    )


def _candidates(claim: FigureMention, facts: EvidenceFacts) -> Iterable[FigureMention]:
    """A price can be passed over at once for anything but another price, or a bare number."""
    if claim.dimension == "money":
        return (it for it in facts.mentions if it.dimension in ("money", ""))
    return (it for it in facts.mentions if it.dimension != "money" or not claim.dimension)


def _no_such_value(point: _Point, facts: EvidenceFacts) -> Outcome:
    figure = point.claim.figure
    for fact in facts.mentions if figure.unit else ():
        if fact.figure.kind == "quantity" and point.value in (fact.figure.value, fact.figure.high):
            return Outcome(False, "unit", _quote(fact))
    return ABSENT


def _judge(point: _Point, fact: FigureMention, context: SupportContext) -> Outcome | None:
    """None if the fact has nothing to do with the claim."""
    claim = point.claim
    found = _same_value(point, fact)
    if found is None:
        return None
    match, end = found
    assert fact.source is not None
    if fact.source.kind == "outside" and _is_about_the_sheet(point, fact, context.facts):
        return Outcome(False, "outside")
    if _is_another_products(point, fact):
        return Outcome(False, "product", ", ".join(sorted(fact.products)))
    if is_mislabelled(claim, fact, context):
        return Outcome(False, "attribute", _quote(fact))
    if point.end and end and point.end != end:
        return Outcome(False, "range_end", _quote(fact), (fact.source,))
    return Outcome(True, match, fact.figure.text, (fact.source,), fact)


def _same_value(point: _Point, fact: FigureMention) -> tuple[Agreement, End] | None:
    """How the values agree, and which end of the fact's range that is."""
    claim, figure = point.claim, fact.figure
    if claim.figure.kind != "quantity" or figure.kind != "quantity":
        return ("stated", fact.end) if same_moment_or_contact(claim.figure, figure) else None
    ends: list[tuple[Decimal, End]] = [(fact.value, "")]
    if figure.high is not None and not figure.loose:
        ends = [(fact.value, "start"), (figure.high, "top")]
    for value, end in reversed(ends) if point.end == "top" else ends:
        true = in_units_of(claim, fact, value)
        if true is None:
            return None
        if match := compare(
            claim, point.value, true, converted=true != value and claim.dimension != "duration"
        ):
            # A bound on a lone figure says nothing of a range that the answer builds from several.
            return match, end or (fact.end if claim.figure.high is None else "")
    return None


def _is_another_products(point: _Point, fact: FigureMention) -> bool:
    if not point.subjects or not fact.products or not point.subjects.isdisjoint(fact.products):
        return False
    if point.claim.named:
        return True
    # The subject was only carried over, and the clause may call the other product by a short name.
    theirs, ours = (terms(readable(" ".join(sorted(it))).lower()) for it in (fact.products, point.subjects))
    return not any(len(term) > 1 for term in point.claim.all_terms & (theirs - ours))


def _is_about_the_sheet(point: _Point, fact: FigureMention, facts: EvidenceFacts) -> bool:
    """A subject that is only carried over gives way to another maker's name beside the figure."""
    claim, in_sheet = point.claim, facts.names.in_sheet
    if point.subjects.isdisjoint(in_sheet):
        return not point.subjects and fact.named and not fact.products.isdisjoint(in_sheet)
    if claim.named or (fact.named and not fact.products.isdisjoint(in_sheet)):
        return True
    if set(_PROPER_NOUN.findall(claim.quote)) & set(_PROPER_NOUN.findall(fact.quote)):
        return False
    shared = (term for term in terms(claim.leading) & fact.all_terms if len(term) == 2 and not term.isascii())
    return bool(fact.products) or not any("价" not in term and not attributes_in(term) for term in shared)


def _quote(fact: FigureMention) -> str:
    return shorten(fact.quote.strip(" :，；;。,."), _QUOTE_LENGTH)
