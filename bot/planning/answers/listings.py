"""Answers from a search of the table."""

from collections.abc import Iterator
from dataclasses import replace

from bot.knowledge.catalog import Product
from bot.planning.answers import cells
from bot.planning.answers.desk import Desk, Said
from bot.planning.records import PRODUCT_TABLE
from bot.planning.requests import Listing
from bot.products.bounds import ENOUGH
from bot.products.table import ANY_COLUMN, Query
from bot.products.tools import MOST_ROWS

_MOST_CATEGORIES = 20


def answer_listing(desk: Desk, request: Listing) -> Said | None:
    said = _listing(desk, request)
    if said is None or said.status != "answered" or not request.ignored:
        return said
    words = desk.join("items", (desk.say("marks.quoted", text=word) for word in request.ignored))
    return replace(said, text=desk.join("sentences", [desk.say("listing.unsure", words=words), said.text]))


def _listing(desk: Desk, request: Listing) -> Said | None:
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
    """Nothing matches, so offer what comes closest."""
    for looser in _loosened(desk, query):
        if rows := desk.products.table.select(looser).rows:
            evidence = desk.find(PRODUCT_TABLE, str(looser))
            if evidence is None or not evidence.sources:
                return None if evidence is None else desk.not_found()
            return Said(
                desk.say("listing.nearest", entries=_entries(desk, looser, rows)),
                sources=evidence.sources[1:],
            )
    return Said(desk.say("listing.none"), "no_answer")


def _loosened(desk: Desk, query: Query) -> Iterator[Query]:
    """The query without the words that it guessed were features; a size up; without its one bound."""
    firm = tuple(it for it in query.conditions if it.column != ANY_COLUMN or it.operator == "!=")
    if firm and firm != query.conditions:
        yield replace(query, conditions=firm)
    for exact in (it for it in firm if it.operator == "=" and not isinstance(it.value, str)):
        if desk.products.sheet.attributes.concept_of(exact.column) in ENOUGH:
            ample = tuple(replace(it, operator=">=") if it == exact else it for it in firm)
            yield replace(query, conditions=ample, order=exact.column, descending=False, limit=1)
    bounds = [condition for condition in query.conditions if condition.operator not in ("=", "!=")]
    if len(bounds) == 1:
        others = tuple(condition for condition in query.conditions if condition not in bounds)
        descending = ">" in bounds[0].operator
        yield replace(query, conditions=others, order=bounds[0].column, descending=descending, limit=1)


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
