"""The terms of a sum that the documents give: a discount, a deposit, the price of an extra.

Each is used only where the sentence that gives it can be read in one way.
"""

from dataclasses import dataclass

from bot.answers.context import AnswerContext
from bot.answers.documents import CLAUSE_END, dated, mentions, rows_spoken_of
from bot.answers.records import COMPANY_INFO
from bot.evidence import Source
from bot.language.figures import Figure, dimension, find_figures
from bot.language.sentences import sentences
from bot.language.text import keys_of
from bot.tables.cues import listed
from bot.understanding.quantities import NIGHTS
from bot.understanding.requests import Extra, Sum


@dataclass(frozen=True)
class Quote:
    """With no `text`, the documents do not say. With no `figures`, we cannot apply what they say."""

    text: str = ""
    sources: tuple[Source, ...] = ()
    figures: tuple[Figure, ...] = ()
    """A rate or an amount, and then whatever multiplies it."""


def rule_for(context: AnswerContext, request: Sum) -> Quote | None:
    term = _quoted(context, request.question)
    if term is None:
        return None
    if (text := dated(context, term.text)) != term.text:
        return Quote(text, term.sources)
    counts = [factor for item in request.items for factor in item.factors]
    rate = _rate(term.text, counts)
    if request.rule == "deposit":
        rate = rate if rate and rate.unit == "%" else None
    elif rate is None and len(request.items) == 1 and not counts:
        rate = _reduction(context, term.text, request.items[0].row)
    return Quote(term.text, term.sources, (rate,) if rate else ())


def price_of(context: AnswerContext, request: Sum, extra: Extra) -> Quote | None:
    term = _quoted(context, context.say("sums.extra_question", extra=extra.name), extra.name)
    if term is None or len(amounts := _money(term.text)) != 1 or amounts[0].high is not None:
        return term
    nightly = listed("measures.nightly").occurs_in(keys_of(term.text))
    nights = [factor for factor in request.items[0].factors if nightly and factor.unit == NIGHTS]
    count = [extra.count] if extra.count and extra.count.value != 1 else []
    return Quote(term.text, term.sources, (*amounts, *count, *nights))


def _quoted(context: AnswerContext, question: str, subject: str = "") -> Quote | None:
    evidence = context.find(COMPANY_INFO, question)
    if evidence is None:
        return None
    excerpt = context.reader.extract(question, evidence.sources)
    if excerpt is None or excerpt.certainty != "sure" or (subject and not mentions(excerpt, [subject])):
        return Quote()
    return Quote(excerpt.text, tuple(excerpt.sources))


def _money(text: str) -> list[Figure]:
    return [figure for figure in find_figures(text) if dimension(figure.unit) == "money"]


def _rate(rule: str, counts: list[Figure]) -> Figure | None:
    """In "10% off from 20 boxes, 20% off from 50", the last rate whose threshold the customer reaches."""
    giving = (it for it in sentences(rule) if any(figure.unit in ("折", "%") for figure in find_figures(it)))
    figures = [figure for figure in find_figures("\n".join(giving)) if figure.value and figure.value != 1]
    rates = [figure for figure in figures if figure.unit in ("折", "%")]
    thresholds = [figure for figure in figures if dimension(figure.unit) in ("count", "money")]
    thresholds = [figure for figure in thresholds if figure.unit != "期"]
    if not thresholds:
        return rates[0] if len(rates) == 1 else None
    comparable = len(counts) == 1 and all(threshold.unit == counts[0].unit for threshold in thresholds)
    if not comparable or len(thresholds) != len(rates):
        return None
    tiers = zip(thresholds, rates, strict=True)
    reached = [rate for threshold, rate in tiers if (threshold.value or 0) <= (counts[0].value or 0)]
    return reached[-1] if reached else None


def _reduction(context: AnswerContext, rule: str, row: int) -> Figure | None:
    """The one amount that the rule takes off, or the one in the clause about this kind of product."""
    applying = []
    for clause in filter(_money, CLAUSE_END.split(rule)):
        amount, *thresholds = _money(clause)
        if thresholds or not listed("words.reductions").occurs_in(keys_of(clause)):
            return None
        spoken_of = rows_spoken_of(context, clause)
        if not spoken_of or row in spoken_of:
            applying.append(amount)
    return applying[0] if len(applying) == 1 else None
