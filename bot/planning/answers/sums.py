"""Answers with arithmetic. Every result comes from a calculator step."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.evidence import Source
from bot.knowledge.catalog import Cell
from bot.planning.answers import cells
from bot.planning.answers.desk import Desk, Said
from bot.planning.answers.documents import mentions
from bot.planning.answers.facts import answer_facts
from bot.planning.records import CALCULATOR, COMPANY_INFO
from bot.planning.requests import Facts, Item, Sum
from bot.products.atoms import key
from bot.products.calculator import plain, result_of
from bot.products.lexicon import listed
from bot.text.figures import Figure, dimension, find_figures

_CLAUSE_END = re.compile(r"[，；。\n]|[,;.] ")


@dataclass(frozen=True)
class _Step:
    phrase: str
    expression: str
    term: str = ""
    """The customer's own figure for it, as they wrote it."""


@dataclass(frozen=True)
class _Extra:
    price: Figure | None
    sources: tuple[Source, ...] = ()


def answer_sum(desk: Desk, request: Sum) -> Said | None:
    return _by_rule(desk, request) if request.rule else _worked_out(desk, request)


def _by_rule(desk: Desk, request: Sum) -> Said | None:
    """Quotes the documents' discount or deposit, and applies it if the customer's rate is plain."""
    evidence = desk.find(COMPANY_INFO, request.question)
    without = _worked_out(desk, request)
    if evidence is None or without is None:
        return None
    rule = desk.reader.extract(request.question, evidence.sources)
    if rule is None or rule.certainty != "sure":
        return desk.not_found()
    rate = _rate(rule.text, [factor for item in request.items for factor in item.factors])
    if (
        rate is None
        and request.rule == "discount"
        and len(request.items) == 1
        and not request.items[0].factors
    ):
        rate = _reduction(desk, rule.text, request.items[0].row)
    if rate is None or (request.rule == "deposit" and rate.unit != "%"):
        return Said(rule.text, sources=rule.sources)
    with_rate = (
        replace(request, deposit=rate) if request.rule == "deposit" else replace(request, discount=rate)
    )
    worked = _worked_out(desk, with_rate)
    return worked and Said(f"{rule.text}\n{worked.text}", worked.status, rule.sources + worked.sources)


def _rate(rule: str, counts: list[Figure]) -> Figure | None:
    """In "10% off from 20 boxes, 20% off from 50", the last rate whose threshold the customer reaches."""
    figures = [figure for figure in find_figures(rule) if figure.value]
    rates = [figure for figure in figures if figure.unit in ("折", "%")]
    thresholds = [
        figure for figure in figures if dimension(figure.unit) in ("count", "money") and figure.value != 1
    ]
    if not thresholds:
        return rates[0] if len(rates) == 1 else None
    if (
        len(thresholds) != len(rates)
        or len(counts) != 1
        or any(it.unit != counts[0].unit for it in thresholds)
    ):
        return None
    tiers = zip(thresholds, rates, strict=True)
    reached = [rate for threshold, rate in tiers if (threshold.value or 0) <= (counts[0].value or 0)]
    return reached[-1] if reached else None


def _reduction(desk: Desk, rule: str, row: int) -> Figure | None:
    """The one amount that the rule takes off, or the one in the clause about this kind of product."""
    found: list[tuple[Figure, bool]] = []
    for clause in _CLAUSE_END.split(rule):
        money = [figure for figure in find_figures(clause) if dimension(figure.unit) == "money"]
        if len(money) == 1 and any(word in key(clause) for word in listed("answers", "reductions")):
            kinds = [token.mention for token in desk.products.sheet.read(clause) if token.mention]
            found.append((money[0], not kinds or any(row in mention.rows for mention in kinds)))
    applying = [figure for figure, applies in found if applies]
    unconditional = len(found) == sum(dimension(figure.unit) == "money" for figure in find_figures(rule))
    return applying[0] if len(applying) == 1 and unconditional else None


def _worked_out(desk: Desk, request: Sum) -> Said | None:
    rows = tuple(item.row for item in request.items)
    products = [desk.products.sheet.products[row] for row in rows]
    prices = [product.cells.get(item.column) for product, item in zip(products, request.items, strict=True)]
    known = [cell for cell in prices if cell is not None and cell.low is not None]
    plain_facts = Facts(
        tuple(dict.fromkeys(rows)), tuple(dict.fromkeys(item.column for item in request.items))
    )
    if len(known) < len(prices) or len({cell.unit for cell in known}) > 1:
        return answer_facts(desk, plain_facts)
    quoted = answer_facts(desk, plain_facts)
    extra = _extra(desk, request.extra) if request.extra else _Extra(None)
    if extra is None:
        return None
    if request.extra and extra.price is None:
        return quoted and Said(desk.say("sums.no_extra", facts=quoted.text, extra=request.extra), "no_answer")
    steps = _steps(request, known, extra.price)
    results = [desk.find(CALCULATOR, step.expression) for step in steps]
    if quoted is None or None in results:
        return None
    calculations = tuple(result.sources[0] for result in results if result and result.sources)
    if not steps or len(calculations) < len(steps) or any(result_of(it) < 0 for it in calculations):
        return quoted
    clauses = [_clause(desk, request, *pair, known[0]) for pair in zip(steps, calculations, strict=True)]
    ranged = any(cell.high != cell.low for cell in known)
    basis = desk.say("sums.from_top" if request.top else "sums.from_bottom") if ranged else ""
    added = desk.say("sums.extra", extra=request.extra, amount=extra.price.text) if extra.price else ""
    worked = basis + desk.join("clauses", clauses)
    text = desk.join("sentences", [quoted.text, added, desk.sentence(worked)])
    return Said(text, sources=quoted.sources + extra.sources + calculations)


def _extra(desk: Desk, name: str) -> _Extra | None:
    """The first amount of money after the name, in the sentence that the documents answer with."""
    question = desk.say("sums.extra_question", extra=name)
    evidence = desk.find(COMPANY_INFO, question)
    if evidence is None:
        return None
    excerpt = desk.reader.extract(question, evidence.sources)
    if excerpt is None or excerpt.certainty != "sure" or not mentions(excerpt, [name]):
        return _Extra(None)
    amounts = [it for it in find_figures(excerpt.text) if dimension(it.unit) == "money" and it.high is None]
    return _Extra(amounts[0], tuple(excerpt.sources)) if len(amounts) == 1 else _Extra(None)


def _steps(request: Sum, prices: list[Cell], extra: Figure | None) -> list[_Step]:
    terms = [_term(item, cell, request.top) for item, cell in zip(request.items, prices, strict=True)]
    terms += [_number(extra.value)] if extra else []
    owed = " + ".join(terms)
    steps = [_Step("total", owed)] if " " in owed else []
    owed = f"({owed})" if len(terms) > 1 else owed
    if discount := request.discount:
        owed = _less(owed, discount)
        steps.append(_Step("discount", owed, discount.text))
    if deposit := request.deposit:
        share = _Step("deposit", f"{owed} * {_number(deposit.value)}%", deposit.text)
        owed = _less(owed, deposit)
        steps.append(share if deposit.unit == "%" else _Step("balance", owed, deposit.text))
    if request.periods:
        steps.append(_Step("instalment", f"{owed} / {_number(request.periods)}", _number(request.periods)))
    return steps


def _less(owed: str, part: Figure) -> str:
    """What is left after 八折, 20% or a fixed amount."""
    if part.unit == "折":
        return f"{owed} * {_number(part.value and part.value * 10)}%"
    return (
        f"{owed} * (1 - {_number(part.value)}%)" if part.unit == "%" else f"({owed} - {_number(part.value)})"
    )


def _term(item: Item, price: Cell, top: bool) -> str:
    numbers = [(price.high or price.low) if top else price.low, *(factor.value for factor in item.factors)]
    return " * ".join(map(_number, numbers))


def _number(value: Decimal | None) -> str:
    return plain(value or Decimal(0))


def _clause(desk: Desk, request: Sum, step: _Step, calculation: Source, like: Cell) -> str:
    result = result_of(calculation)
    amount = cells.amount(result, like)
    if cells.is_rounded(result):
        amount = desk.say("sums.about", amount=amount)
    if step.phrase != "total" or not any(item.factors for item in request.items):
        return desk.say(f"sums.{step.phrase}", term=step.term, amount=amount)
    counts = [
        desk.join("factors", (_count(desk, factor) for factor in item.factors)) for item in request.items
    ]
    if len(counts) > 1:
        names = desk.names(item.row for item in request.items)
        pairs = zip(counts, names, strict=True)
        counts = [desk.say("sums.item", count=count, name=name) if count else name for count, name in pairs]
    return desk.say("sums.total_for", term=desk.join("items", counts), amount=amount)


def _count(desk: Desk, factor: Figure) -> str:
    measured = factor.unit or " " in factor.text
    return factor.text if measured else desk.say("sums.count", count=_number(factor.value))
