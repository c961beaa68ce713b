"""Whether a figure in the answer measures the same thing as its twin in the evidence."""

from collections.abc import Iterable

from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.vocabulary import attributes_asked, attributes_in, characters, readable, terms

# What the evidence calls by the general name, an answer may call by a particular one.
_COVERS = {
    "price": {"monthly_payment", "service_fee", "installation_fee", "original_price"},
    "size": {"length", "width", "height", "thickness"},
}
_MARGIN = 2
"""How much better another figure's label must fit: one word."""


def is_mislabelled(claim: Mention, fact: Mention, facts: Facts, question: str) -> bool:
    return _attributes_clash(claim, fact, question) or any(
        _fits_better(rival, fact, claim, facts, question) for rival in _rivals(claim, fact, facts)
    )


def _attributes_clash(claim: Mention, fact: Mention, question: str) -> bool:
    """A deposit given as the price, or a warranty's kilometres as the range."""
    if not claim.attributes or any(f"#{it}" in fact.all_terms for it in claim.attributes - {"price"}):
        return False
    if not claim.attributes.isdisjoint(fact.attributes):
        return False
    if any(claim.attributes & _COVERS.get(it, set()) for it in fact.attributes):
        return False
    if claim.attributes <= _COVERS.keys():  # "the price" may be that of whatever was being discussed
        in_play = {*attributes_in(f"{claim.wide} {question}", vague=True), *attributes_asked(question)}
        fees = fact.attributes - _COVERS["price"]
        return bool(fees) and fees.isdisjoint(in_play)
    if fact.attributes:
        return True
    if claim.dimension != "money":
        return bool(attributes_in(fact.near))
    same_script = claim.near.isascii() == fact.near.isascii()
    return same_script and bool(fact.near_terms) and not _overlap(claim.near_terms, fact.all_terms)


def _rivals(claim: Mention, fact: Mention, facts: Facts) -> Iterable[Mention]:
    """Other figures that the claim could have been quoting."""
    for other in facts.mentions:
        if other.dimension != fact.dimension or _same_value(other, fact) or other.source is None:
            continue
        elsewhere = other.products and claim.products and other.products.isdisjoint(claim.products)
        if not elsewhere and other.source.kind != "outside":
            yield other


def _same_value(one: Mention, other: Mention) -> bool:
    first, second = one.figure, other.figure
    return (first.value, first.high, first.key) == (second.value, second.high, second.key)


def _fits_better(rival: Mention, fact: Mention, claim: Mention, facts: Facts, question: str) -> bool:
    """Judged by the words that tell the two apart, the closest to the claim first."""
    ours, theirs = _label(fact, claim), _label(rival, claim)
    for_fact, for_rival = ours - theirs, theirs - ours
    if fact.source is not rival.source:  # another document's headings are no evidence against this one
        for_rival &= rival.near_terms | _name_terms(rival, claim)
    sorts = " ".join(facts.categories.get(name, "") for name in claim.products)
    settings = [claim.near_terms, claim.all_terms | terms(sorts)]
    if len(claim.all_terms - ours) <= 2:  # a terse answer leans on the question
        settings.append(terms(question))
    for said in settings:
        lead = _weight(said & for_rival) - _weight(said & for_fact) - _hints(said, for_fact, theirs)
        if lead >= _MARGIN or lead < 0:
            return lead > 0
    # Nothing else tells them apart, so "the price" means the figure that is labelled as one.
    return (
        "price" in claim.attributes & rival.attributes
        and "#price" not in ours
        and _is_plain_price(claim, ours)
    )


def _label(fact: Mention, claim: Mention) -> frozenset[str]:
    return fact.all_terms | _name_terms(fact, claim)


def _name_terms(fact: Mention, claim: Mention) -> frozenset[str]:
    """Unless the claim names its product outright, a word of a product's name points to it."""
    return frozenset() if claim.named else terms(readable(" ".join(sorted(fact.products))).lower())


def _weight(shared: frozenset[str]) -> int:
    """A word counts two, so a Han character counts one. "Price" goes with anything, and counts nothing."""
    pairs = [
        term for term in shared if not term.isascii() and len(term) > 1 and term not in _price_words(shared)
    ]
    words = [
        term for term in shared if term.isascii() and term not in _price_words(shared) and term != "#price"
    ]
    return len(characters(pairs)) + 2 * len(words)


def _price_words(some_terms: frozenset[str]) -> set[str]:
    return {it for it in some_terms if "价" in it or it in ("pric", "cost", "费用", "收费", "起售", "start")}


def _hints(said: frozenset[str], for_fact: frozenset[str], theirs: frozenset[str]) -> int:
    """A shared character, as in 更换 and 换新, speaks for the fact though the words differ."""
    matched = characters(said & for_fact)
    return min(len((characters(said) & characters(for_fact)) - characters(theirs) - matched), _MARGIN)


def _is_plain_price(claim: Mention, label: frozenset[str]) -> bool:
    return bool(label) and not _overlap(claim.all_terms, label)


def _overlap(one: frozenset[str], other: frozenset[str]) -> bool:
    return not one.isdisjoint(other) or not characters(one).isdisjoint(characters(other))
