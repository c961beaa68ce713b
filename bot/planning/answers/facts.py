"""Answers that quote the cells of named products, and compare them."""

from collections.abc import Sequence

from bot.knowledge.catalog import Cell, Product
from bot.planning.answers import cells
from bot.planning.answers.desk import Desk, Said
from bot.planning.records import CALCULATOR
from bot.planning.requests import Claim, Facts
from bot.products.calculator import plain, result_of
from bot.products.ordering import Order
from bot.products.table import Span, common_unit, sort_keys, spans
from bot.products.tools import MOST_ROWS
from bot.products.values import is_a_list
from bot.text.figures import dimension

_MOST_IN_AN_OVERVIEW = 8


def answer_facts(desk: Desk, request: Facts) -> Said | None:
    products = [desk.products.sheet.products[row] for row in request.rows[:MOST_ROWS]]
    rows = desk.find_rows(request.rows)
    compare = _difference if len(products) > 1 else _between_columns
    gap = compare(desk, request, products) if request.difference else Said("")
    if rows is None or gap is None:
        return None
    if not rows.sources:
        return desk.not_found()
    if not request.columns:
        return Said(_overview(desk, products), sources=rows.sources)
    text = _statements(desk, products, request)
    if not any(column in product.cells for product in products for column in request.columns):
        return Said(desk.say("decline.sorry", text=text), "no_answer")
    verdict = gap.text or (_winner(desk, products, request.order) if request.order else "")
    opening = _confirmation(desk, products[0], request.claim) if request.claim else ""
    return Said(desk.join("sentences", [opening, text, verdict]), sources=rows.sources + gap.sources)


def _statements(desk: Desk, products: Sequence[Product], request: Facts) -> str:
    sentences = []
    for product in products:
        filled = [product.cells[column] for column in request.columns if column in product.cells]
        clauses = [
            cells.statement(desk, cell, "" if index else product.name) for index, cell in enumerate(filled)
        ]
        if empty := [cells.label(desk, column) for column in request.columns if column not in product.cells]:
            clauses.append(desk.say("facts.empty", name=product.name, column=desk.join("items", empty)))
        elif request.absent and any(is_a_list(cell) for cell in filled):
            clauses.append(desk.say("facts.absent", wanted=desk.join("items", request.absent)))
        sentences.append(desk.sentence(desk.join("clauses", clauses), product.name))
    return desk.join("sentences", sentences)


def _overview(desk: Desk, products: Sequence[Product]) -> str:
    """The main cells of one product, or those in which several differ."""
    attributes = desk.products.sheet.attributes
    columns = [name for name, column in attributes.columns.items() if column.role != "code"]
    differing = [name for name in columns if len({_text(product, name) for product in products}) > 1]
    columns = sorted(differing or columns, key=lambda name: name not in attributes.prices)
    lines = []
    for product in products:
        filled = [product.cells[name] for name in columns if name in product.cells][:_MOST_IN_AN_OVERVIEW]
        pairs = (
            desk.say("facts.pair", column=cells.label(desk, it.column), value=cells.value(desk, it))
            for it in filled
        )
        lines.append(
            desk.sentence(
                desk.say("facts.overview", name=product.name, facts=desk.join("rows", pairs)), product.name
            )
        )
    return "\n".join(lines)


def _text(product: Product, column: str) -> str:
    return product.cells[column].text if column in product.cells else ""


def _confirmation(desk: Desk, product: Product, claim: Claim) -> str:
    cell, figure = product.cells.get(claim.column), claim.figure
    if cell is None or figure.value is None or figure.high is not None:
        return ""
    found = list(spans(cell, "" if dimension(figure.unit) == "money" and not cell.unit else figure.unit))
    if any(figure.value == low == high for low, high in found):
        return desk.say("facts.confirmed")
    return (
        ""
        if not found or any(low <= figure.value <= high for low, high in found)
        else desk.say("facts.corrected")
    )


def _winner(desk: Desk, products: list[Product], order: Order) -> str:
    keys = sort_keys(products, order.column, order.descending)
    known = [key for key in keys if key is not None]
    if len(known) < len(keys):
        return ""
    best = [product.name for product, key in zip(products, keys, strict=True) if key == min(known)]
    column = cells.label(desk, order.column)
    if len(best) == len(products):
        return desk.say("compare.same", column=column)
    degree = cells.degree(desk, order.column, order.descending, superlative=len(products) > 2)
    return desk.say("compare.winner", name=desk.join("items", best), column=column, degree=degree)


def _difference(desk: Desk, request: Facts, products: list[Product]) -> Said | None:
    column = request.order.column if request.order else request.columns[0]
    unit = common_unit(products, column)
    ends = [(span, product) for product in products if (span := _ends(product.cells.get(column), unit))]
    if len(ends) != 2:
        return Said("")
    ends.sort(key=lambda pair: pair[0][request.top])
    (low, smaller), (high, larger) = ((span[request.top], product) for span, product in ends)
    if low == high:
        return Said(desk.say("compare.same", column=cells.label(desk, column)))
    calculation = desk.find(CALCULATOR, f"{plain(high)} - {plain(low)}")
    if calculation is None or not calculation.sources:
        return None if calculation is None else Said("")
    like = next(it.cells[column] for it in products if it.cells[column].unit == unit or not unit)
    text = desk.say(
        "compare.dearer" if column in desk.products.sheet.attributes.prices else "compare.gap",
        larger=larger.name,
        smaller=smaller.name,
        column=cells.label(desk, column),
        amount=cells.amount(desk, result_of(calculation.sources[0]), like),
        degree=cells.degree(desk, column, high=True, superlative=False),
    )
    ranged = any(span[0] != span[1] for span, _ in ends)
    basis = desk.say("sums.from_top" if request.top else "sums.from_bottom") if ranged else ""
    return Said(basis + text, sources=calculation.sources)


def _between_columns(desk: Desk, request: Facts, products: list[Product]) -> Said | None:
    pair = [cell for name in request.columns if (cell := products[0].cells.get(name))]
    amounts = sorted(cell.low for cell in pair if cell.low is not None and cell.high in (None, cell.low))
    if len(amounts) != 2 or pair[0].unit != pair[1].unit:
        return Said("")
    calculation = desk.find(CALCULATOR, f"{plain(amounts[1])} - {plain(amounts[0])}")
    if calculation is None or not calculation.sources:
        return None if calculation is None else Said("")
    amount = cells.amount(desk, result_of(calculation.sources[0]), pair[0])
    return Said(desk.say("compare.apart", amount=amount), sources=calculation.sources)


def _ends(cell: Cell | None, unit: str) -> Span | None:
    return next(spans(cell, unit), None) if cell else None
