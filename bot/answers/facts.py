"""Answers that quote the cells of named products, and compare them."""

from collections.abc import Sequence

from bot.answers import cells
from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.records import CALCULATOR
from bot.knowledge.catalog import Cell, Product
from bot.language.figures import dimension
from bot.tables.calculator import plain, result_of
from bot.tables.ordering import Order
from bot.tables.table import Span, common_unit, sort_keys, spans
from bot.tables.tools import MOST_ROWS
from bot.tables.values import is_a_list
from bot.understanding.requests import Claim, Facts

_MOST_IN_AN_OVERVIEW = 8


def answer_facts(context: AnswerContext, request: Facts) -> PartAnswer | None:
    products = [context.products.sheet.products[row] for row in request.rows[:MOST_ROWS]]
    rows = context.find_rows(request.rows)
    compare = _difference if len(products) > 1 else _between_columns
    gap = compare(context, request, products) if request.difference else PartAnswer("")
    if rows is None or gap is None:
        return None
    if not rows.sources:
        return context.not_found()
    if not request.columns:
        return PartAnswer(_overview(context, products), sources=rows.sources)
    text = _statements(context, products, request)
    if not any(column in product.cells for product in products for column in request.columns):
        return PartAnswer(context.say("decline.sorry", text=text), "no_answer")
    verdict = gap.text or (_winner(context, products, request.order) if request.order else "")
    opening = _confirmation(context, products[0], request.claim) if request.claim else ""
    return PartAnswer(context.join("sentences", [opening, text, verdict]), sources=rows.sources + gap.sources)


def _statements(context: AnswerContext, products: Sequence[Product], request: Facts) -> str:
    sentences = []
    for product in products:
        filled = [product.cells[column] for column in request.columns if column in product.cells]
        clauses = [
            cells.statement(context, cell, "" if index else product.name) for index, cell in enumerate(filled)
        ]
        if empty := [
            cells.label(context, column) for column in request.columns if column not in product.cells
        ]:
            clauses.append(context.say("facts.empty", name=product.name, column=context.join("items", empty)))
        elif request.absent and any(is_a_list(cell) for cell in filled):
            clauses.append(context.say("facts.absent", wanted=context.join("items", request.absent)))
        sentences.append(context.sentence(context.join("clauses", clauses), product.name))
    return context.join("sentences", sentences)


def _overview(context: AnswerContext, products: Sequence[Product]) -> str:
    """The main cells of one product, or those in which several differ."""
    attributes = context.products.sheet.attributes
    columns = [name for name, column in attributes.columns.items() if column.role != "code"]
    differing = [name for name in columns if len({_text(product, name) for product in products}) > 1]
    columns = sorted(differing or columns, key=lambda name: name not in attributes.prices)
    lines = []
    for product in products:
        filled = [product.cells[name] for name in columns if name in product.cells][:_MOST_IN_AN_OVERVIEW]
        pairs = (
            context.say("facts.pair", column=cells.label(context, it.column), value=cells.value(context, it))
            for it in filled
        )
        lines.append(
            context.sentence(
                context.say("facts.overview", name=product.name, facts=context.join("rows", pairs)),
                product.name,
            )
        )
    return "\n".join(lines)


def _text(product: Product, column: str) -> str:
    return product.cells[column].text if column in product.cells else ""


def _confirmation(context: AnswerContext, product: Product, claim: Claim) -> str:
    cell, figure = product.cells.get(claim.column), claim.figure
    if cell is None or figure.value is None or figure.high is not None:
        return ""
    found = list(spans(cell, "" if dimension(figure.unit) == "money" and not cell.unit else figure.unit))
    if any(figure.value == low == high for low, high in found):
        return context.say("facts.confirmed")
    return (
        ""
        if not found or any(low <= figure.value <= high for low, high in found)
        else context.say("facts.corrected")
    )


def _winner(context: AnswerContext, products: list[Product], order: Order) -> str:
    keys = sort_keys(products, order.column, order.descending)
    known = [key for key in keys if key is not None]
    if len(known) < len(keys):
        return ""
    best = [product.name for product, key in zip(products, keys, strict=True) if key == min(known)]
    column = cells.label(context, order.column)
    if len(best) == len(products):
        return context.say("compare.same", column=column)
    degree = cells.degree(context, order.column, order.descending, superlative=len(products) > 2)
    return context.say("compare.winner", name=context.join("items", best), column=column, degree=degree)


def _difference(context: AnswerContext, request: Facts, products: list[Product]) -> PartAnswer | None:
    column = request.order.column if request.order else request.columns[0]
    unit = common_unit(products, column)
    ends = [(span, product) for product in products if (span := _ends(product.cells.get(column), unit))]
    if len(ends) != 2:
        return PartAnswer("")
    ends.sort(key=lambda pair: pair[0][request.top])
    (low, smaller), (high, larger) = ((span[request.top], product) for span, product in ends)
    if low == high:
        return PartAnswer(context.say("compare.same", column=cells.label(context, column)))
    calculation = context.find(CALCULATOR, f"{plain(high)} - {plain(low)}")
    if calculation is None or not calculation.sources:
        return None if calculation is None else PartAnswer("")
    like = next(it.cells[column] for it in products if it.cells[column].unit == unit or not unit)
    text = context.say(
        "compare.dearer" if column in context.products.sheet.attributes.prices else "compare.gap",
        larger=larger.name,
        smaller=smaller.name,
        column=cells.label(context, column),
        amount=cells.amount(context, result_of(calculation.sources[0]), like),
        degree=cells.degree(context, column, high=True, superlative=False),
    )
    ranged = any(span[0] != span[1] for span, _ in ends)
    basis = context.say("sums.from_top" if request.top else "sums.from_bottom") if ranged else ""
    return PartAnswer(basis + text, sources=calculation.sources)


def _between_columns(context: AnswerContext, request: Facts, products: list[Product]) -> PartAnswer | None:
    pair = [cell for name in request.columns if (cell := products[0].cells.get(name))]
    amounts = sorted(cell.low for cell in pair if cell.low is not None and cell.high in (None, cell.low))
    if len(amounts) != 2 or pair[0].unit != pair[1].unit:
        return PartAnswer("")
    calculation = context.find(CALCULATOR, f"{plain(amounts[1])} - {plain(amounts[0])}")
    if calculation is None or not calculation.sources:
        return None if calculation is None else PartAnswer("")
    amount = cells.amount(context, result_of(calculation.sources[0]), pair[0])
    return PartAnswer(context.say("compare.apart", amount=amount), sources=calculation.sources)


def _ends(cell: Cell | None, unit: str) -> Span | None:
    return next(spans(cell, unit), None) if cell else None
