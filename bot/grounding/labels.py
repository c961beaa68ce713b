"""Whether a figure in the answer measures the same thing as its twin in the evidence.

No list covers every trade's words, so most of this is contrast: a figure is mislabelled when the words
around it fit another figure of the evidence, a rival, clearly better.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.vocabulary import attributes_asked, attributes_in, characters, cue, readable, terms
from bot.passages.spelling import spell
from bot.passages.thesaurus import general_thesaurus

Terms = frozenset[str]

# What the evidence calls by the general name, an answer may call by a particular one.
_COVERS = {
    "price": {"monthly_payment", "service_fee", "installation_fee", "original_price"},
    "size": {"length", "width", "height", "thickness"},
}
_GENERAL = ("price", "duration", "size")
_PRICE_TERMS = frozenset({"#price", "pric", "cost", "start", "费用", "收费", "起售"})
_TERSE = 4
"""With no more terms of its own than this, a claim leans on the question."""
_MARGIN = 2
"""How much better a rival's label must fit: one word."""


@dataclass(frozen=True)
class Context:
    facts: Facts
    question: str = ""
    quoted: frozenset[tuple[object, ...]] = frozenset()
    """The `identity` of each figure that the answer has already given rightly, and so is no rival."""


def is_mislabelled(claim: Mention, fact: Mention, context: Context) -> bool:
    if claim.sentence == fact.sentence and claim.quote == fact.quote and len(claim.near_terms) > _TERSE:
        return False  # quoted word for word
    if claim.period and fact.period and claim.period != fact.period:
        return True
    if _attributes_clash(claim, fact, context.question) or _topics_clash(claim, fact):
        return True
    if _prices_something_else(claim, fact, context.question):
        return True
    if _takes_the_wrong_cell(claim, fact, context):
        return True
    rivals = _rivals(claim, fact, context)
    return any(
        _goes_with(rival, fact, claim) or _fits_better(rival, fact, claim, context) for rival in rivals
    )


def _attributes_clash(claim: Mention, fact: Mention, question: str) -> bool:
    """A deposit given as the price, or a warranty's kilometres as the range."""
    if not claim.attributes or any(f"#{it}" in fact.all_terms for it in claim.attributes - {"price"}):
        return False
    if any(claim.attributes & {it, *_COVERS.get(it, ())} for it in fact.attributes):
        return False
    if claim.attributes <= _COVERS.keys():  # "the price" may be that of whatever was being discussed
        in_play = {*attributes_in(f"{claim.wide} {question}", vague=True), *attributes_asked(question)}
        fees = fact.attributes - _COVERS["price"] - _COVERS["size"]
        return bool(fees) and fees.isdisjoint(in_play)
    if fact.attributes:
        return True
    if claim.dimension != "money":
        return bool(attributes_in(fact.near))
    same_script = claim.near.isascii() == fact.near.isascii()
    differs = same_script and bool(fact.near_terms) and not _overlap(claim.near_terms, fact.all_terms)
    return differs and _concepts(claim.near).isdisjoint(_concepts(fact.near))


def _prices_something_else(claim: Mention, fact: Mention, question: str) -> bool:
    """A document's fee given for a thing that neither its sentence nor its headings mention."""
    if claim.dimension != "money" or fact.products or fact.source is None:
        return False
    if fact.source.kind not in ("passage", "faq") or claim.near.isascii() != fact.near.isascii():
        return False
    said, labelled = _subject_terms(claim.near_terms), _subject_terms(fact.all_terms)
    in_play = _subject_terms(claim.all_terms | _asked(question))
    if not (said and _subject_terms(fact.near_terms)) or _overlap(in_play, labelled):
        return False
    return _concepts(f"{claim.near} {claim.wide} {question}").isdisjoint(
        _concepts(f"{fact.near} {fact.wide}")
    )


def _takes_the_wrong_cell(claim: Mention, fact: Mention, context: Context) -> bool:
    """A row's lesser fee given as its price, or its bare number given in the unit of another cell."""
    if fact.source is None or fact.source.kind != "product" or claim.near.isascii() != fact.near.isascii():
        return False
    row = [it for it in context.facts.of_dimension(claim.dimension) if it.source is fact.source]
    if claim.dimension == "money":
        has_likelier = "price" not in fact.attributes and any("price" in it.attributes for it in row)
    else:
        has_likelier = not fact.dimension and any(it.figure.unit == claim.figure.unit != "" for it in row)
    label = _subject_terms(fact.near_terms)
    return has_likelier and bool(label) and not _overlap(claim.all_terms | _asked(context.question), label)


def _concepts(text: str) -> set[str]:
    """With their neighbours in the thesaurus, so that postage meets delivery."""
    thesaurus, spelt = general_thesaurus(), spell(text)
    named = {it for word, concepts in thesaurus.concepts.items() if word in spelt for it in concepts} - {
        "price"
    }
    return named.union(*(thesaurus.neighbours.get(it, ()) for it in named)) - {"price"}


def _subject_terms(words: Terms) -> Terms:
    return frozenset(term for term in words if "价" not in term and term not in _PRICE_TERMS)


def _topics_clash(one: Mention, other: Mention) -> bool:
    """The adult's price given for a child, or Sunday's hours for Saturday."""
    if one.days and other.days and one.days.isdisjoint(other.days):
        return True
    return any(
        one.topics[group].isdisjoint(other.topics[group]) for group in one.topics.keys() & other.topics
    )


def _rivals(claim: Mention, fact: Mention, context: Context) -> Iterable[Mention]:
    """Other figures that the claim could have been meant to quote."""
    taken = context.quoted | {fact.identity}
    for other in context.facts.of_dimension(claim.dimension or fact.dimension):
        if other.identity in taken or _topics_clash(claim, other):
            continue
        if claim.figure.high and not other.figure.high and other.value in (fact.value, fact.figure.high):
            continue
        if not other.products or not claim.products or not other.products.isdisjoint(claim.products):
            yield other


def _goes_with(rival: Mention, fact: Mention, claim: Mention) -> bool:
    """One figure can label another: with 6寸168元 and 8寸238元, a 6寸 is not 238元."""
    for unit in claim.beside.keys() & fact.beside.keys() & rival.beside.keys():
        if claim.beside[unit].isdisjoint(fact.beside[unit]) and claim.beside[unit] <= rival.beside[unit]:
            return True
    return False


def _fits_better(rival: Mention, fact: Mention, claim: Mention, context: Context) -> bool:
    """Judged by the words that tell the two apart, those closest to the claim first."""
    ours, theirs = _label(fact, claim), _label(rival, claim)
    for_fact, for_rival = ours - theirs, theirs - ours
    if fact.source is not rival.source:  # another document's headings are no evidence against this one
        for_rival &= rival.near_terms | _name_terms(rival, claim)
    if not fact.attributes:  # any figure in degrees is a temperature, whether it says so or not
        for_rival -= {f"#{claim.dimension}"}
    if _differs_by_a_character(claim, for_fact, for_rival):
        return True
    if fact.sentence == rival.sentence and (later := _later_named(claim, fact, rival)):
        return later is rival
    if fact.sentence == rival.sentence and (nearer := _nearer(claim, for_fact, for_rival)):
        return nearer is for_rival
    if fact.products and not rival.products:  # a product's own figure outweighs a word shared with a policy
        said = claim.near_terms if claim.named else claim.all_terms or _asked(context.question)
        return _weight(said & for_rival) - _weight(said & for_fact) >= 2 * _MARGIN
    sorts = "" if fact.products else " ".join(context.facts.categories.get(it, "") for it in claim.products)
    rounds = [(claim.near_terms, for_fact | (fact.near_terms - rival.near_terms))]
    rounds.append((claim.all_terms | terms(sorts), for_fact))
    asked = _asked(context.question)
    is_terse = len(claim.all_terms - ours) <= _TERSE and not _is_own_price(claim, fact, context.question)
    if is_terse and not _weight(asked & for_fact):
        rounds.append((asked, for_fact))
    for said, defence in rounds:
        lead = _weight(said & for_rival) - _weight(said & defence) - _hints(said, defence, theirs)
        if lead >= _MARGIN or lead < 0:
            return lead > 0
    # Nothing else tells them apart, so "the price" means the figure that is labelled as one.
    is_price = "price" in claim.attributes & rival.attributes and "#price" not in ours
    return is_price and bool(ours) and not _overlap(claim.all_terms, ours)


def _later_named(claim: Mention, *pair: Mention) -> Mention | None:
    """The later of two figures in a sentence, if the claim has all that sets it apart.

    In "books ship for a flat $5, and maps for $8", the earlier one's words go for both, and so prove nothing.
    """
    earlier, later = sorted(pair, key=lambda it: it.figure.start)
    own = later.near_terms - earlier.near_terms
    if _weight(own):
        return later if own <= claim.near_terms else None
    shares_figures = later.beside and later.beside == claim.beside != earlier.beside
    return later if shares_figures else None


def _is_own_price(claim: Mention, fact: Mention, question: str) -> bool:
    """A product's price stays its price, though the question also asks about an accessory."""
    if not (claim.named and fact.products and "price" in fact.attributes):
        return False
    return "price" in claim.attributes or cue("adding").within(question) or cue("total").within(question)


def _differs_by_a_character(claim: Mention, for_fact: Terms, for_rival: Terms) -> bool:
    """Each label is one character, as in 猫60元，狗90元."""
    if not for_fact or any(len(term) > 1 for term in for_fact | for_rival):
        return False
    said = characters(claim.near_terms)
    return said.isdisjoint(for_fact) and not said.isdisjoint(for_rival)


def _nearer(claim: Mention, *labels: Terms) -> Terms | None:
    """If the claim has words of both, the earlier are the sentence's subject and the later the label."""
    places = [
        max((claim.near.rfind(term) for term in label if _weight(frozenset({term}))), default=-1)
        for label in labels
    ]
    return labels[places.index(max(places))] if min(places) >= 0 else None


def _asked(question: str) -> Terms:
    return terms(question) | {f"#{it}" for it in attributes_asked(question) if it not in _GENERAL}


def _label(fact: Mention, claim: Mention) -> Terms:
    return fact.all_terms | _name_terms(fact, claim)


def _name_terms(fact: Mention, claim: Mention) -> Terms:
    """Unless the claim names its product outright, a word of a product's name points to it."""
    return frozenset() if claim.named else terms(readable(" ".join(sorted(fact.products))).lower())


def _weight(shared: Terms) -> int:
    """A word counts two, so a Han character counts one. "Price" goes with anything, and counts nothing."""
    telling = [term for term in shared if len(term) > 1 and "价" not in term and term not in _PRICE_TERMS]
    return len(characters(telling)) + 2 * sum(term.isascii() for term in telling)


def _hints(said: Terms, for_fact: Terms, theirs: Terms) -> int:
    """A shared character, as in 更换 and 换新, speaks for the fact though the words differ."""
    shared = characters(said) & characters(for_fact)
    return min(len(shared - characters(theirs) - characters(said & for_fact)), _MARGIN)


def _overlap(one: Terms, other: Terms) -> bool:
    return not one.isdisjoint(other) or not characters(one).isdisjoint(characters(other))
