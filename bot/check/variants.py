"""A size that the customer asked for, given as the product's own although its row has another."""

import re
from decimal import Decimal

from bot.check.clauses import grammar
from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.overlap import weight
from bot.check.sentence import FIGURE, NAME
from bot.check.values import in_units_of
from bot.check.vocabulary import cue, listed
from bot.language.figures import dimension, find_figures

_BOUGHT_IN_MULTIPLES = ("count", "weight", "volume", "duration")
_NAME_BEFORE = re.compile(f"{NAME}[ 的(（]*(?:有|是|为|(?:is|comes) (?:in |an? )?)?$")
_NAME_AFTER = re.compile(f"[ 的装款版]*{NAME}")


def variant_instead(claim: FigureMention, facts: EvidenceFacts) -> FigureMention | None:
    """The row's own figure, if the claim puts the customer's in its place."""
    if claim.figure.kind != "quantity" or not claim.figure.unit or claim.dimension == "money" or claim.hedge:
        return None
    row = [
        it
        for it in facts.mentions
        if it.products & claim.products and it.source and it.source.kind == "product"
    ]
    sizes = [it for it in row if it.figure.unit and in_units_of(claim, it, it.value)]
    if not sizes or cue("negation").within(f"{claim.leading} {claim.trailing}"):
        return None
    if any(_is_met(claim, it) for it in sizes):
        return None
    prices = {it.value for it in row if it.dimension == "money"}
    return next(
        (it for it in sizes if _takes_its_place(claim, it) or _takes_its_price(claim, it, prices)), None
    )


def _is_met(claim: FigureMention, size: FigureMention) -> bool:
    """The row has that figure or room for it, or the clause sets the row's own figure beside it."""
    low, top = (in_units_of(claim, size, it) or 0 for it in (size.value, size.figure.high or size.value))
    if size.hedge == "over":
        return claim.value >= low
    is_room = (
        size.hedge in ("within", "under")
        or size.dimension == "area"
        or cue("suffices").within(f"{claim.clause} {size.near}")
    )
    said = (it.value for it in find_figures(claim.quote) if it.unit == size.figure.unit)
    return low <= claim.value <= top or (is_room and claim.value <= top) or size.value in said


def _takes_its_place(claim: FigureMention, size: FigureMention) -> bool:
    """It has the size's label, or is part of the name, and the sentence does not go on to correct it."""
    words = claim.sentence
    if cue("negation").within(words) or grammar("only").within(words) or cue("reported").within(words):
        return False
    if weight(claim.near_terms & size.near_terms) and not cue("yours").within(claim.clause):
        return True
    is_in_the_name = _NAME_BEFORE.search(claim.leading) or _NAME_AFTER.match(claim.trailing)
    # Merely naming it, as in 8寸的请咨询门店, offers nothing.
    is_offered = words.count(FIGURE) > len(claim.figure.text) or any(
        listed(f"drafts.{it}").within(words) for it in ("stock.yes", "grammar.offering", "grammar.copula")
    )
    return (
        bool(is_in_the_name) and is_offered and claim.dimension not in (*_BOUGHT_IN_MULTIPLES, "area", "age")
    )


def _takes_its_price(claim: FigureMention, size: FigureMention, prices: set[Decimal]) -> bool:
    """Twice the amount may cost twice as much, but not the same."""
    if prices.isdisjoint(it.value for it in claim.neighbours if dimension(it.unit) == "money"):
        return False
    if claim.dimension not in _BOUGHT_IN_MULTIPLES:
        return True
    is_a_rate = cue("each").within(claim.clause) or len(claim.neighbours) > 1
    is_alike = claim.dimension not in ("count", "duration") or claim.figure.unit == size.figure.unit
    return is_alike and not is_a_rate
