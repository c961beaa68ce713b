"""Answers with arithmetic. Every result comes from a calculator step."""

from dataclasses import dataclass, replace
from decimal import Decimal

from bot.answers import cells
from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.facts import answer_facts
from bot.answers.records import CALCULATOR
from bot.answers.terms import Quote, price_of, rule_for
from bot.evidence import Source
from bot.knowledge.catalog import Cell
from bot.language.figures import Figure, find_figures
from bot.tables.calculator import plain, result_of
from bot.understanding.requests import Arithmetic, Facts, Item, RowList, Sum


@dataclass(frozen=True)
class _Operation:
    phrase: str
    expression: str
    term: str = ""
    """The rate or the number of periods, as it was written."""


def answer_arithmetic(context: AnswerContext, request: Arithmetic) -> PartAnswer | None:
    result = context.find(CALCULATOR, request.expression)
    if result is None:
        return None
    return (
        PartAnswer(result.sources[0].text, sources=result.sources) if result.sources else context.not_found()
    )


def answer_sum(context: AnswerContext, request: Sum) -> PartAnswer | None:
    """The prices, then what the documents add to them, then the working."""
    prices = _prices(context, request)
    rule = rule_for(context, request) if request.rule else Quote()
    extra = price_of(context, request, request.extra) if request.extra else Quote()
    if rule is None or extra is None:
        return None
    if request.hoped_for and not any(_is_same(rate, request.hoped_for) for rate in rule.figures):
        refusal = context.say("sums.no_discount", term=request.hoped_for.text)
        is_a_rule = any(it.unit in ("折", "%") for it in find_figures(rule.text))
        quote = rule if is_a_rule else Quote()
        text = prices and context.join("sentences", [prices.text, quote.text or refusal])
        return prices and PartAnswer(text or "", prices.status, prices.sources + quote.sources)
    if request.rule and not rule.figures:
        return PartAnswer(rule.text, sources=rule.sources) if rule.text else context.not_found()
    if request.extra and not extra.figures:
        return prices and PartAnswer(
            context.say("sums.no_extra", facts=prices.text, extra=request.extra.name), "no_answer"
        )
    for rate in rule.figures:
        request = (
            replace(request, deposit=rate) if request.rule == "deposit" else replace(request, discount=rate)
        )
    working = _working(context, request, extra.figures)
    if prices is None or working is None or not prices.sources:
        return working and prices
    if len(request.items) > 1 and not working.text:
        return PartAnswer(context.say("sums.no_total", facts=prices.text), "no_answer")
    text = context.join("sentences", [prices.text, rule.text, extra.text, working.text])
    return PartAnswer(text, prices.status, prices.sources + rule.sources + extra.sources + working.sources)


def _is_same(rate: Figure, other: Figure) -> bool:
    return (rate.value, rate.unit) == (other.value, other.unit)


def _prices(context: AnswerContext, request: Sum) -> PartAnswer | None:
    """Each product with the columns that the sum takes from it, and no others."""
    rows_by_columns: dict[tuple[str, ...], RowList] = {}
    for row in dict.fromkeys(item.row for item in request.items):
        used = (*(item.column for item in request.items if item.row == row), request.sessions)
        columns = tuple(dict.fromkeys(filter(None, used)))
        rows_by_columns[columns] = (*rows_by_columns.get(columns, ()), row)
    answers = [answer_facts(context, Facts(rows, columns)) for columns, rows in rows_by_columns.items()]
    said = [answer for answer in answers if answer]
    if len(said) < len(answers):
        return None
    sources = tuple(source for answer in said for source in answer.sources)
    return PartAnswer(context.join("sentences", (answer.text for answer in said)), said[0].status, sources)


def _working(context: AnswerContext, request: Sum, extra: tuple[Figure, ...]) -> PartAnswer | None:
    """Empty if there is nothing sound to work out, as when a price is "on request"."""
    found = (context.index.products[item.row].cells.get(item.column) for item in request.items)
    prices = [cell for cell in found if cell is not None and cell.low is not None]
    if len(prices) < len(request.items) or len({cell.unit for cell in prices}) > 1:
        return PartAnswer("")
    steps = _steps(request, prices, extra)
    if count := context.index.products[request.items[0].row].cells.get(request.sessions):
        steps.append(_Operation("session", f"{_number(prices[0].low)} / {_number(count.low)}"))
    results = [context.find(CALCULATOR, step.expression) for step in steps]
    if None in results:
        return None
    calculations = tuple(result.sources[0] for result in results if result and result.sources)
    if not steps or len(calculations) < len(steps) or any(result_of(it) < 0 for it in calculations):
        return PartAnswer("")
    clauses = [_clause(context, request, *pair, prices[0]) for pair in zip(steps, calculations, strict=True)]
    ranged = any(cell.high != cell.low for cell in prices)
    basis = context.say("sums.from_top" if request.top else "sums.from_bottom") if ranged else ""
    return PartAnswer(context.sentence(basis + context.join("clauses", clauses)), sources=calculations)


def _steps(request: Sum, prices: list[Cell], extra: tuple[Figure, ...]) -> list[_Operation]:
    terms = [_term(item, cell, request.top) for item, cell in zip(request.items, prices, strict=True)]
    terms += [" * ".join(_number(figure.value) for figure in extra)] if extra else []
    owed = " + ".join(terms)
    steps = [_Operation("total", owed)] if " " in owed else []
    owed = f"({owed})" if len(terms) > 1 else owed
    if discount := request.discount:
        owed = _less(owed, discount)
        steps.append(_Operation("discount", owed, discount.text))
    if deposit := request.deposit:
        share = _Operation("deposit", f"{owed} * {_number(deposit.value)}%", deposit.text)
        owed = _less(owed, deposit)
        steps.append(share if deposit.unit == "%" else _Operation("balance", owed, deposit.text))
    if request.periods:
        steps.append(
            _Operation("instalment", f"{owed} / {_number(request.periods)}", _number(request.periods))
        )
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


def _clause(context: AnswerContext, request: Sum, step: _Operation, calculation: Source, like: Cell) -> str:
    result = result_of(calculation)
    amount = cells.amount(context, result, like)
    if cells.is_rounded(result):
        amount = context.say("sums.about", amount=amount)
    with_fees = request.extra or len({item.row for item in request.items}) < len(request.items)
    if step.phrase != "total" or with_fees or not any(item.factors for item in request.items):
        return context.say(f"sums.{step.phrase}", term=step.term, amount=amount)
    counts = [
        context.join("factors", (_count(context, factor) for factor in item.factors))
        for item in request.items
    ]
    if len(counts) > 1:
        names = context.names(item.row for item in request.items)
        pairs = zip(counts, names, strict=True)
        counts = [
            context.say("sums.item", count=count, name=name) if count else name for count, name in pairs
        ]
    return context.say("sums.total_for", term=context.join("items", counts), amount=amount)


def _count(context: AnswerContext, factor: Figure) -> str:
    measured = factor.unit or " " in factor.text
    return factor.text if measured else context.say("sums.count", count=_number(factor.value))
