"""Answers that quote the cells of named products, and compare them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.answers import cells
from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.records import CALCULATOR
from bot.knowledge.catalog import Cell, Product
from bot.language.figures import find_figures
from bot.language.text import keys_of
from bot.tables.calculator import plain, result_of
from bot.tables.concepts import DESCRIPTION
from bot.tables.cues import listed
from bot.tables.ordering import Order
from bot.tables.query import YES, Condition, common_unit, sort_keys
from bot.tables.table import Table
from bot.tables.tools import MOST_ROWS
from bot.tables.values import Span, items_of, items_saying, spans
from bot.understanding.requests import Facts

_MOST_IN_AN_OVERVIEW = 8
_LONGEST_QUOTED_LIST = 40  # A longer list is not read out to say that something is in it, or is not.


def answer_facts(context: AnswerContext, request: Facts) -> PartAnswer | None:
    rows, table = request.rows[:MOST_ROWS], context.index.table_of(request.rows[0])
    products = [context.index.products[row] for row in rows]
    evidence = context.find_rows(rows)
    compare = _difference if len(products) > 1 else _between_columns
    gap = compare(context, table, request, products) if request.difference else PartAnswer("")
    if evidence is None or gap is None:
        return None
    if not evidence.sources:
        return context.not_found()
    if not request.columns:
        return PartAnswer("\n".join(_overview(context, rows)), sources=evidence.sources)
    text = context.join("sentences", (_statements(context, row, table, request) for row in rows))
    if not any(_cell(context, row, table, column) for row in rows for column in request.columns):
        return PartAnswer(context.say("decline.sorry", text=text), "no_answer")
    if request.is_a_guess:
        return PartAnswer(context.say("facts.guess", facts=text), "clarify", evidence.sources)
    if _lacks_the_version(context, request, products[0]):
        columns = context.join("items", (cells.label(context, table, name) for name in request.columns))
        sizes = (name for it in find_figures(request.version) for name in table.in_unit(it.unit))
        text = _statements(context, rows[0], table, replace(request, columns=(*request.columns, *sizes)))
        text = context.say(
            "facts.other_version", name=products[0].name, version=request.version, column=columns, facts=text
        )
        return PartAnswer(text, "no_answer", evidence.sources)
    verdict = gap.text or (_winner(context, table, products, request.order) if request.order else "")
    opening = _yes_or_no(context, table, rows[0], request.supposed) if len(rows) == 1 else ""
    return PartAnswer(
        context.join("sentences", [opening, text, verdict]), sources=evidence.sources + gap.sources
    )


def _cell(context: AnswerContext, row: int, table: Table, column: str) -> Cell | None:
    """A row of another table may head the same thing differently."""
    own, product = context.index.table_of(row), context.index.products[row]
    if column not in own.columns:
        column = next(iter(own.of_concept(table.concept_of(column))), column)
    return product.cells.get(column)


def _statements(context: AnswerContext, row: int, table: Table, request: Facts) -> str:
    name, own = context.index.products[row].name, context.index.table_of(row)
    clauses: list[str] = []
    empty = []
    for column in request.columns:
        if cell := _cell(context, row, table, column):
            wanted = [
                it.value for it in request.supposed if it.column == column and isinstance(it.value, str)
            ]
            is_sought = own.is_list(cell.column) and wanted and wanted != [YES]
            subject = "" if clauses else name
            clauses += (
                _in_a_list(context, own, cell, wanted, subject)
                if is_sought
                else [cells.statement(context, own, cell, subject)]
            )
        else:
            empty.append(cells.label(context, table, column))
    if empty:
        clauses.append(context.say("facts.empty", name=name, column=context.join("items", empty)))
    return context.sentence(context.join("clauses", clauses), name)


def _in_a_list(context: AnswerContext, table: Table, cell: Cell, wanted: list[str], name: str) -> list[str]:
    found = {text: items_saying(cell, keys_of(text)) for text in wanted}
    present = context.join("items", dict.fromkeys(item for items in found.values() for item in items[:3]))
    # A shade is sought by its character, and said as a word.
    said = {
        text: context.say("facts.shade", shade=text)
        for text in wanted
        if text in tuple(listed("cells.shades"))
    }
    absent = context.join("items", (said.get(text, text) for text, items in found.items() if not items))
    if len(cell.text) <= _LONGEST_QUOTED_LIST and (
        absent or len(items_of(cell.text)) == 1 or table.concept_of(cell.column) == DESCRIPTION
    ):
        return [
            cells.statement(context, table, cell, name),
            context.say("facts.absent", wanted=absent) if absent else "",
        ]
    column, clauses = cells.label(context, table, cell.column), list[str]()
    for phrase, items in (("in_list", present), ("not_in_list", absent)):
        if items:
            key = f"facts.{phrase}" if name and not clauses else f"facts.{phrase}_too"
            clauses.append(context.say(key, name=name, column=column, wanted=items))
    return clauses


def _lacks_the_version(context: AnswerContext, request: Facts, product: Product) -> bool:
    if not request.version:
        return False
    said = keys_of(request.version)
    stem = said[:-1] if said[-1:] in listed("words.versions").keys else ()
    spellings = ["".join(keys) for keys in (said, stem, *context.index.synonyms_of(said)) if keys]
    asked = [product.name, *(product.cells[name].text for name in request.columns if name in product.cells)]
    return not any(spelling in "".join(keys_of(text)) for text in asked for spelling in spellings)


def _overview(context: AnswerContext, rows: Sequence[int]) -> Iterator[str]:
    """The main cells of one row, or those in which several differ."""
    products = [context.index.products[row] for row in rows]
    for row, product in zip(rows, products, strict=True):
        table = context.index.table_of(row)
        shown = [cell for name, cell in product.cells.items() if table.columns[name].role != "code"]
        differing = [it for it in shown if any(_text(other, it.column) != it.text for other in products)]
        chosen = sorted(differing or shown, key=lambda cell: cell.column not in table.prices)
        pairs = context.join("rows", (cells.pair(context, table, it) for it in chosen[:_MOST_IN_AN_OVERVIEW]))
        yield context.sentence(context.say("facts.overview", name=product.name, facts=pairs), product.name)


def _text(product: Product, column: str) -> str:
    return product.cells[column].text if column in product.cells else ""


def _yes_or_no(context: AnswerContext, table: Table, row: int, supposed: Sequence[Condition]) -> str:
    """For one figure or one value. A list and a switch say their own yes or no."""
    condition = supposed[0] if len(supposed) == 1 else None
    cell = table.products[row].cells.get(condition.column) if condition else None
    if condition is None or cell is None or condition.value == YES:
        return ""
    holds = row in context.products.selector.meeting(table, condition)
    if isinstance(condition.value, str):
        is_a_choice = table.is_a_choice(cell.column) and table.values[cell.column].rows_with(
            keys_of(condition.value)
        )
        return context.say("facts.confirmed" if holds else "facts.denied") if is_a_choice else ""
    if not holds:
        return context.say("facts.corrected") if any(spans(cell, condition.unit)) else ""
    return context.say("facts.confirmed") if cell.low == cell.high else ""


def _winner(context: AnswerContext, table: Table, products: list[Product], order: Order) -> str:
    keys = sort_keys(products, order.column, order.descending)
    known = [key for key in keys if key is not None]
    if len(known) < len(keys):
        return ""
    best = [product.name for product, key in zip(products, keys, strict=True) if key == min(known)]
    column = cells.label(context, table, order.column)
    if len(best) == len(products):
        return context.say("compare.same", column=column)
    degree = cells.degree(context, table, order.column, order.descending, superlative=len(products) > 2)
    return context.say("compare.winner", name=context.join("items", best), column=column, degree=degree)


def _difference(
    context: AnswerContext, table: Table, request: Facts, products: list[Product]
) -> PartAnswer | None:
    column = request.order.column if request.order else request.columns[0]
    unit = common_unit(products, column)
    ends = [(span, product) for product in products if (span := _ends(product.cells.get(column), unit))]
    if len(ends) != 2:
        return PartAnswer("")
    ends.sort(key=lambda pair: pair[0][request.top])
    (low, smaller), (high, larger) = ((span[request.top], product) for span, product in ends)
    if low == high:
        return PartAnswer(context.say("compare.same", column=cells.label(context, table, column)))
    calculation = context.find(CALCULATOR, f"{plain(high)} - {plain(low)}")
    if calculation is None or not calculation.sources:
        return None if calculation is None else PartAnswer("")
    like = next(it.cells[column] for _, it in ends if it.cells[column].unit == unit or it is larger)
    text = context.say(
        "compare.dearer" if column in table.prices else "compare.gap",
        larger=larger.name,
        smaller=smaller.name,
        column=cells.label(context, table, column),
        amount=cells.amount(context, result_of(calculation.sources[0]), like),
        degree=cells.degree(context, table, column, high=True, superlative=False),
    )
    ranged = any(span[0] != span[1] for span, _ in ends)
    basis = context.say("sums.from_top" if request.top else "sums.from_bottom") if ranged else ""
    return PartAnswer(basis + text, sources=calculation.sources)


def _between_columns(
    context: AnswerContext, table: Table, request: Facts, products: list[Product]
) -> PartAnswer | None:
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
