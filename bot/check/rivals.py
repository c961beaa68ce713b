"""Telling figures apart by contrast, since no word list covers every trade.

The claim is a figure of the answer, and the fact is the evidence's figure of the same value. A rival is any
other figure of the evidence. If the claim's words fit a rival clearly better, it quotes the wrong figure.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.overlap import Terms, asked_about, overlap, weight
from bot.check.vocabulary import characters, cue, terms
from bot.language.readable import readable

TERSE = 4
"""With no more terms of its own than this, a claim leans on the question."""
_MARGIN = 2
"""How much better a rival's label must fit: one word."""


@dataclass(frozen=True)
class SupportContext:
    facts: EvidenceFacts
    question: str = ""
    quoted: frozenset[tuple[object, ...]] = frozenset()
    """The `identity` of each figure that the answer has already given rightly, and so is no rival."""


@dataclass(frozen=True, slots=True)
class _Contrast:
    """The words around the fact and around the rival, and those that only one of them has."""

    fact: Terms
    rival: Terms
    for_fact: Terms
    for_rival: Terms


def has_better_rival(claim: FigureMention, fact: FigureMention, context: SupportContext) -> bool:
    return any(
        _goes_with(rival, fact, claim) or _fits_better(rival, fact, claim, context)
        for rival in _rivals(claim, fact, context)
    )


def _contrast(
    claim: FigureMention, fact: FigureMention, rival: FigureMention, facts: EvidenceFacts
) -> _Contrast:
    facts_words = fact.all_terms | _name_terms(fact, claim)
    rivals_words = rival.all_terms | _name_terms(rival, claim)
    for_rival = rivals_words - facts_words
    if fact.source is not rival.source:  # another document's headings are no evidence against this one
        for_rival &= rival.near_terms | _name_terms(rival, claim)
    if not fact.attributes:  # any figure in degrees is a temperature, whether it says so or not
        for_rival -= {f"#{claim.dimension}"}
    for_rival -= _mere_goods(claim, fact, for_rival & rival.near_terms, facts)
    return _Contrast(facts_words, rivals_words, facts_words - rivals_words, for_rival)


def _mere_goods(claim: FigureMention, fact: FigureMention, label: Terms, facts: EvidenceFacts) -> Terms:
    """A rule for this sort of goods displaces a general one only if the rest of its `label` applies too.

    With "10% off everything, and 15% off shoes in your birthday month", shoes are still 10% off.
    """
    if fact.products or not claim.products or not label:
        return frozenset()
    if not (cue("whole_range").within(fact.near) or fact.near_terms <= claim.all_terms):
        return frozenset()
    goods = terms(" ".join(f"{readable(it).lower()} {facts.categories.get(it, '')}" for it in claim.products))
    condition = frozenset(it for it in label - goods if characters([it]).isdisjoint(characters(goods)))
    return goods if weight(condition) >= _MARGIN else frozenset()


def _rivals(claim: FigureMention, fact: FigureMention, context: SupportContext) -> Iterator[FigureMention]:
    """Other figures that the claim could have been meant to quote."""
    taken = context.quoted | {fact.identity}
    for other in context.facts.of_dimension(claim.dimension or fact.dimension):
        if other.identity in taken or claim.excludes(other):
            continue
        # A price is no rival of a reduction, nor is the threshold in a fee's own clause the fee's.
        is_reduction = claim.role == fact.role == "reduction" != other.role
        if is_reduction or (other.role == "threshold" and not claim.role and fact.beside and not fact.role):
            continue
        if claim.figure.high and not other.figure.high and other.value in (fact.value, fact.figure.high):
            continue
        if not other.products or not claim.products or not other.products.isdisjoint(claim.products):
            yield other


def _goes_with(rival: FigureMention, fact: FigureMention, claim: FigureMention) -> bool:
    """One figure can label another: with 6寸168元 and 8寸238元, a 6寸 is not 238元."""
    for unit in claim.beside.keys() & fact.beside.keys() & rival.beside.keys():
        if claim.beside[unit].isdisjoint(fact.beside[unit]) and claim.beside[unit] <= rival.beside[unit]:
            return True
    return False


def _fits_better(
    rival: FigureMention, fact: FigureMention, claim: FigureMention, context: SupportContext
) -> bool:
    """Judged by the words that tell the two apart. The first test that prefers either one decides."""
    contrast = _contrast(claim, fact, rival, context.facts)
    if _differs_by_a_character(claim, contrast):
        return True
    if fact.sentence == rival.sentence and (meant := _meant_in_sentence(claim, fact, rival, contrast)):
        return meant is rival
    if fact.products and not rival.products:  # a product's own figure outweighs a word shared with a policy
        said = claim.near_terms if claim.named else claim.all_terms or asked_about(context.question)
        return weight(said & contrast.for_rival) - weight(said & contrast.for_fact) >= 2 * _MARGIN
    for said, for_fact in _words_to_weigh(claim, fact, rival, contrast, context):
        rivals_lead = weight(said & contrast.for_rival) - weight(said & for_fact)
        rivals_lead -= _shared_characters(said, for_fact, contrast.rival)
        if rivals_lead >= _MARGIN:
            return True
        if rivals_lead < 0:
            return False
    # Nothing else tells them apart, so "the price" means the figure that is labelled as one.
    is_price = "price" in claim.attributes & rival.attributes and "#price" not in contrast.fact
    return is_price and bool(contrast.fact) and not overlap(claim.all_terms, contrast.fact)


def _words_to_weigh(
    claim: FigureMention,
    fact: FigureMention,
    rival: FigureMention,
    contrast: _Contrast,
    context: SupportContext,
) -> Iterator[tuple[Terms, Terms]]:
    """The claim's own words, then its sentence's, then the question's; each with the fact's."""
    yield claim.near_terms, contrast.for_fact | (fact.near_terms - rival.near_terms)
    sorts = "" if fact.products else " ".join(context.facts.categories.get(it, "") for it in claim.products)
    yield claim.all_terms | terms(sorts), contrast.for_fact
    asked = asked_about(context.question)
    is_terse = len(claim.all_terms - contrast.fact) <= TERSE
    if (
        is_terse
        and not weight(asked & contrast.for_fact)
        and not _is_own_price(claim, fact, context.question)
    ):
        yield asked, contrast.for_fact


def _meant_in_sentence(
    claim: FigureMention, fact: FigureMention, rival: FigureMention, contrast: _Contrast
) -> FigureMention | None:
    """Which of two figures in one sentence the claim's words point to, if either.

    In "books ship for a flat $5, and maps for $8", the earlier one's words go for both, and so prove nothing.
    """
    earlier, later = sorted((fact, rival), key=lambda it: it.figure.start)
    own_words = later.near_terms - earlier.near_terms
    if weight(own_words):
        if own_words <= claim.near_terms:
            return later
    elif later.beside and later.beside == claim.beside != earlier.beside:
        return later
    elif later is fact and fact.figure.kind == "weekday":  # "open Monday 9am-5pm, Tuesday 9am-1pm"
        return fact
    # If the claim has words of both, the first are the sentence's subject and the last are the label.
    fact_at, rival_at = _last_place(claim, contrast.for_fact), _last_place(claim, contrast.for_rival)
    if min(fact_at, rival_at) < 0:
        return None
    if fact_at <= len(claim.leading) < rival_at and claim.near.startswith(claim.leading):
        return fact  # Words after the figure do not outweigh those that lead up to it.
    return rival if rival_at > fact_at else fact


def _last_place(claim: FigureMention, label: Terms) -> int:
    return max((claim.near.rfind(term) for term in label if weight(frozenset({term}))), default=-1)


def _is_own_price(claim: FigureMention, fact: FigureMention, question: str) -> bool:
    """A product's price stays its price, though the question also asks about an accessory."""
    if not (claim.named and fact.products and "price" in fact.attributes):
        return False
    return "price" in claim.attributes or cue("adding").within(question) or cue("total").within(question)


def _differs_by_a_character(claim: FigureMention, contrast: _Contrast) -> bool:
    """Each label is one character, as in 猫60元，狗90元."""
    if not contrast.for_fact or any(len(term) > 1 for term in contrast.for_fact | contrast.for_rival):
        return False
    said = characters(claim.near_terms)
    return said.isdisjoint(contrast.for_fact) and not said.isdisjoint(contrast.for_rival)


def _name_terms(fact: FigureMention, claim: FigureMention) -> Terms:
    """Unless the claim names its product outright, a word of a product's name points to it."""
    return frozenset() if claim.named else terms(readable(" ".join(sorted(fact.products))).lower())


def _shared_characters(said: Terms, for_fact: Terms, rivals: Terms) -> int:
    """A shared character, as in 更换 and 换新, speaks for the fact though the words differ."""
    shared = characters(said) & characters(for_fact)
    return min(len(shared - characters(rivals) - characters(said & for_fact)), _MARGIN)
