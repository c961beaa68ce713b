"""What the wording around a figure says of its part in a sum."""

from decimal import Decimal

from bot.check.customer import CustomerFigures
from bot.check.mention import FigureMention
from bot.check.products import Subjects
from bot.check.sentence import FIGURE
from bot.check.vocabulary import attributes_in, cue, terms


def shows_working(claim: FigureMention) -> bool:
    """Whether the wording leaves no doubt that the figure is worked out, and not a misplaced quotation."""
    return any(cue(name).within(claim.clause) for name in ("total", "compared", "average", "deducting"))


def seems_worked_out(claim: FigureMention, customer: CustomerFigures) -> bool:
    """Whether a figure that nothing supports is more likely a sum than an invention."""
    if claim.figure.kind != "quantity":
        return False
    words = f"{claim.sentence} {customer.question}"
    has_quantity = any(it.dimension != claim.dimension for it in customer.own) and claim.dimension in (
        "money",
        "points",
    )
    return (
        has_quantity
        or announces_difference(claim)
        or any(cue(it).within(words) for it in ("total", "adding", "average"))
    )


def announces_difference(claim: FigureMention) -> bool:
    """The word must be next to the figure: 重 is "heavier" in 重2千克, and a label in 净重2千克."""
    is_money = claim.dimension == "money"
    cues = [cue("difference")] if is_money else [cue("difference"), cue("bigger")]
    leading = claim.leading.rstrip(" :")
    if cue("joiner").equals(leading.strip()):  # 还剩5年或7万公里
        leading = claim.clause.partition(FIGURE)[0]
    is_label = not is_money and bool(attributes_in(leading[-2:]))
    said_before = not is_label and any(it.ends(leading, slack=8 if leading.isascii() else 3) for it in cues)
    said_after = claim.trailing.isascii() and any(it.within(claim.trailing[:24]) for it in cues)
    return said_before or said_after or cue("deducting").within(claim.sentence)


def is_surcharge(fee: FigureMention) -> bool:
    return cue("each").within(fee.near) and cue("excess").within(fee.clause)


def allowance(limit: FigureMention) -> Decimal:
    """A fee "from the 4th floor" leaves three floors free."""
    is_first_charged = limit.dimension == "label" and (limit.end == "start" or limit.hedge == "over")
    return limit.value - 1 if is_first_charged else limit.value


def share_paid(rate: FigureMention) -> Decimal:
    return rate.value / 10 if rate.figure.unit == "折" else 1 - rate.value / 100


def is_discussed(fact: FigureMention, products: Subjects, words: str) -> bool:
    if fact.figure.kind != "quantity" or fact.source is None or fact.source.kind == "outside":
        return False
    if fact.products:
        return not fact.products.isdisjoint(products)
    return any(len(term) > 1 and term[0] != "#" for term in fact.all_terms & terms(words))


def is_amount(operand: FigureMention, claim: FigureMention) -> bool:
    if not operand.dimension:  # a customer leaves the unit off a budget
        return operand.source is None and not operand.counts_items
    return claim.dimension in (operand.dimension, "")
