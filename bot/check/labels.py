"""Whether a claim measures the same thing as the fact that has its value."""

from bot.check.mention import FigureMention
from bot.check.overlap import asked_about, overlap, without_price
from bot.check.rivals import TERSE, SupportContext, has_better_rival
from bot.check.values import in_units_of
from bot.check.vocabulary import attributes_asked, attributes_in, terms
from bot.language.figures import find_figures
from bot.language.normalise import squash
from bot.language.text import keys_of
from bot.language.thesaurus import general_thesaurus, related_concepts

# What the evidence calls by the general name, an answer may call by a particular one.
_COVERS = {
    "price": {"monthly_payment", "service_fee", "installation_fee", "original_price"},
    "size": {"length", "width", "height", "thickness"},
}


def is_mislabelled(claim: FigureMention, fact: FigureMention, context: SupportContext) -> bool:
    if _is_quoted(claim, fact):
        return False
    if fact.source and fact.source.kind == "table" and claim.dimension == fact.dimension == "count":
        return False  # the number of rows found, which has no label of its own
    if claim.figure.kind == "weekday" and _has_hours(claim) and _has_hours(fact):
        return False  # the hours are checked against their days
    return (
        _periods_clash(claim, fact)
        or claim.excludes(fact)
        or _attributes_clash(claim, fact, context.question)
        or _prices_something_else(claim, fact, context.question)
        or _takes_the_wrong_cell(claim, fact, context)
        or has_better_rival(claim, fact, context)
    )


def _is_quoted(claim: FigureMention, fact: FigureMention) -> bool:
    """It has the fact's own words: its sentence, its clause with a second figure, or its row and column."""
    if (
        claim.quote.startswith(fact.quote)
        and fact.sentence in claim.sentence
        and len(fact.all_terms & claim.all_terms) > TERSE
    ):
        return True
    if claim.beside and claim.beside == fact.beside and claim.quote.strip("，。,. ") in fact.quote:
        return True
    is_a_cell = fact.source is not None and fact.source.kind == "product"
    if is_a_cell and claim.products == fact.products and squash(claim.quote) == squash(fact.quote):
        return True
    is_its_cell = claim.named and is_a_cell
    has_a_label = bool(fact.near_terms)
    return (
        is_its_cell
        and has_a_label
        and claim.near_terms == fact.near_terms
        and claim.beside == fact.beside
        and claim.period == fact.period
    )


def _has_hours(day: FigureMention) -> bool:
    return any(figure.kind == "time" for figure in find_figures(day.quote))


def _periods_clash(claim: FigureMention, fact: FigureMention) -> bool:
    """A monthly fee given as a yearly one."""
    return bool(claim.period and fact.period) and claim.period != fact.period


def _attributes_clash(claim: FigureMention, fact: FigureMention, question: str) -> bool:
    """A deposit given as the price, or a warranty's kilometres as the range."""
    if not claim.attributes or any(f"#{it}" in fact.all_terms for it in claim.attributes - {"price"}):
        return False
    if any(claim.attributes & {it, *_COVERS.get(it, ())} for it in fact.attributes):
        return False
    if claim.attributes <= _COVERS.keys():  # "the price" may be that of whatever was being discussed
        in_play = {*attributes_in(f"{claim.wide} {question}", vague=True), *attributes_asked(question)}
        if "#other.member" in claim.all_terms | terms(question):
            in_play.add("member_price")
        fees = fact.attributes - _COVERS["price"] - _COVERS["size"]
        return bool(fees) and fees.isdisjoint(in_play)
    if fact.attributes:
        return True
    # The claim names an attribute, and the fact names none that it could be a measure of.
    if claim.dimension != "money":
        return bool(attributes_in(fact.near))
    same_script = claim.near.isascii() == fact.near.isascii()
    differs = same_script and bool(fact.near_terms) and not overlap(claim.near_terms, fact.all_terms)
    return differs and _concepts(claim.near).isdisjoint(_concepts(fact.near))


def _prices_something_else(claim: FigureMention, fact: FigureMention, question: str) -> bool:
    """A document's fee given for a thing that neither its sentence nor its headings mention."""
    if claim.dimension != "money" or fact.products or fact.source is None:
        return False
    if fact.source.kind not in ("passage", "faq") or claim.near.isascii() != fact.near.isascii():
        return False
    said, labelled = without_price(claim.near_terms), without_price(fact.all_terms)
    in_play = without_price(claim.all_terms | asked_about(question))
    if not (said and without_price(fact.near_terms)) or overlap(in_play, labelled):
        return False
    # A fee with a name of its own, such as a deposit, is not the price of whatever else its passage mentions.
    about = fact.near if fact.attributes - {"price"} else f"{fact.near} {fact.wide}"
    return _concepts(f"{claim.near} {claim.wide} {question}").isdisjoint(_concepts(about))


def _takes_the_wrong_cell(claim: FigureMention, fact: FigureMention, context: SupportContext) -> bool:
    """A row's lesser fee given as its price, or its bare number given in the unit of another cell."""
    if fact.source is None or fact.source.kind != "product" or claim.near.isascii() != fact.near.isascii():
        return False
    row = [it for it in context.facts.of_dimension(claim.dimension) if it.source is fact.source]
    if claim.dimension == "money":
        has_likelier = "price" not in fact.attributes and any("price" in it.attributes for it in row)
    else:
        has_likelier = not fact.dimension and any(
            it.figure.unit and in_units_of(claim, it, it.value) for it in row
        )
    label = without_price(fact.near_terms)
    return (
        has_likelier and bool(label) and not overlap(claim.all_terms | asked_about(context.question), label)
    )


def _concepts(text: str) -> set[str]:
    """With their neighbours in the thesaurus, so that postage meets delivery."""
    named = general_thesaurus().concepts_in(keys_of(text)) - {"price"}
    return named.union(*map(related_concepts, named)) - {"price"}
