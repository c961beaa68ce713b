"""Answers from a search of the table."""

from dataclasses import replace

from bot.knowledge.catalog import Product
from bot.planning.answers import cells
from bot.planning.answers.desk import Desk, Said
from bot.planning.records import PRODUCT_TABLE
from bot.planning.requests import Listing
from bot.products.table import ANY_COLUMN, Query
from bot.products.tools import MOST_ROWS

_MOST_CATEGORIES = 20


def answer_listing(desk: Desk, request: Listing) -> Said | None:
    query = request.query
    evidence = desk.find(PRODUCT_TABLE, str(query))
    selection = desk.products.table.select(query)
    if not selection.rows:
        nearest = _nearest(desk, query)
        return None if evidence is None else nearest
    if evidence is None:
        return None
    if not evidence.sources:
        return desk.not_found()
    categories = desk.products.sheet.categories
    if query == Query() and selection.matched > MOST_ROWS and 1 < len(categories) < selection.matched:
        names = desk.join("items", categories[:_MOST_CATEGORIES])
        return Said(
            desk.say("listing.categories", count=selection.matched, names=names), sources=evidence.sources[:1]
        )
    entries = _entries(desk, query, selection.rows)
    if query.limit:
        degree = cells.degree(desk, query.order, query.descending, superlative=True)
        text = desk.say("listing.best", column=cells.label(desk, query.order), degree=degree, entries=entries)
        return Said(text, sources=evidence.sources[1:])
    if selection.matched == 1 and not request.count:
        return Said(desk.say("listing.one", entries=entries), sources=evidence.sources[1:])
    phrase = "listing.all" if selection.matched <= MOST_ROWS else "listing.some"
    return Said(desk.say(phrase, count=selection.matched, entries=entries), sources=evidence.sources)


def _nearest(desk: Desk, query: Query) -> Said | None:
    """Nothing matches. If one bound is to blame, offer what comes closest to it."""
    bounds = [condition for condition in query.conditions if condition.operator not in ("=", "!=")]
    if bounds:
        bound = bounds[-1]
        others = tuple(condition for condition in query.conditions if condition.column != bound.column)
        closest = replace(
            query, conditions=others, order=bound.column, descending=">" in bound.operator, limit=1
        )
        rows = desk.products.table.select(closest).rows
        if rows and sum(condition.column == bound.column for condition in bounds) == 1:
            evidence = desk.find(PRODUCT_TABLE, str(closest))
            if evidence is None:
                return None
            if evidence.sources:
                text = desk.say("listing.nearest", entries=_entries(desk, closest, rows))
                return Said(text, sources=evidence.sources[1:])
    return Said(desk.say("listing.none"), "no_answer")


def _entries(desk: Desk, query: Query, rows: tuple[int, ...]) -> str:
    products = (desk.products.sheet.products[row] for row in rows[:MOST_ROWS])
    return desk.join("rows", (_entry(desk, query, product) for product in products))


def _entry(desk: Desk, query: Query, product: Product) -> str:
    """A name, with the cells that it was chosen for and its price."""
    wishes = [condition for condition in query.conditions if condition.column == ANY_COLUMN]
    matched = [
        name
        for name, cell in product.cells.items()
        if any(desk.products.table.meets(cell, it) for it in wishes)
    ]
    columns = dict.fromkeys([*query.columns, *matched])
    if not set(columns) & set(prices := desk.products.sheet.attributes.prices):
        columns.update(dict.fromkeys(prices[:1]))
    filled = [product.cells[name] for name in columns if name in product.cells]
    pairs = [
        desk.say("facts.pair", column=cells.label(desk, it.column), value=cells.value(desk, it))
        for it in filled
    ]
    return (
        desk.say("listing.entry", name=product.name, facts=desk.join("clauses", pairs))
        if pairs
        else product.name
    )
