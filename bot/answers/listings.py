"""Answers from a search of the table."""

from collections.abc import Iterator
from dataclasses import replace

from bot.answers import cells
from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.records import PRODUCT_TABLE
from bot.knowledge.catalog import Product
from bot.tables.bounds import ENOUGH
from bot.tables.table import ANY_COLUMN, Query
from bot.tables.tools import MOST_ROWS
from bot.understanding.requests import Listing

_MOST_CATEGORIES = 20


def answer_listing(context: AnswerContext, request: Listing) -> PartAnswer | None:
    said = _listing(context, request)
    if said is None or said.status != "answered" or not request.ignored:
        return said
    words = context.join("items", (context.say("marks.quoted", text=word) for word in request.ignored))
    return replace(
        said, text=context.join("sentences", [context.say("listing.unsure", words=words), said.text])
    )


def _listing(context: AnswerContext, request: Listing) -> PartAnswer | None:
    query = request.query
    evidence = context.find(PRODUCT_TABLE, str(query))
    selection = context.products.table.select(query)
    if not selection.rows:
        nearest = _nearest(context, query)
        return None if evidence is None else nearest
    if evidence is None:
        return None
    if not evidence.sources:
        return context.not_found()
    categories = context.products.sheet.categories
    if query == Query() and selection.matched > MOST_ROWS and 1 < len(categories) < selection.matched:
        names = context.join("items", categories[:_MOST_CATEGORIES])
        return PartAnswer(
            context.say("listing.categories", count=selection.matched, names=names),
            sources=evidence.sources[:1],
        )
    entries = _entries(context, query, selection.rows)
    if query.limit:
        degree = cells.degree(context, query.order, query.descending, superlative=True)
        text = context.say(
            "listing.best", column=cells.label(context, query.order), degree=degree, entries=entries
        )
        return PartAnswer(text, sources=evidence.sources[1:])
    if selection.matched == 1 and not request.count:
        return PartAnswer(context.say("listing.one", entries=entries), sources=evidence.sources[1:])
    phrase = "listing.all" if selection.matched <= MOST_ROWS else "listing.some"
    return PartAnswer(context.say(phrase, count=selection.matched, entries=entries), sources=evidence.sources)


def _nearest(context: AnswerContext, query: Query) -> PartAnswer | None:
    """Nothing matches, so offer what comes closest."""
    for looser in _loosened(context, query):
        if rows := context.products.table.select(looser).rows:
            evidence = context.find(PRODUCT_TABLE, str(looser))
            if evidence is None or not evidence.sources:
                return None if evidence is None else context.not_found()
            return PartAnswer(
                context.say("listing.nearest", entries=_entries(context, looser, rows)),
                sources=evidence.sources[1:],
            )
    return PartAnswer(context.say("listing.none"), "no_answer")


def _loosened(context: AnswerContext, query: Query) -> Iterator[Query]:
    """The query without the words that it guessed were features; a size up; without its one bound."""
    firm = tuple(it for it in query.conditions if it.column != ANY_COLUMN or it.operator == "!=")
    if firm and firm != query.conditions:
        yield replace(query, conditions=firm)
    for exact in (it for it in firm if it.operator == "=" and not isinstance(it.value, str)):
        if context.products.sheet.attributes.concept_of(exact.column) in ENOUGH:
            ample = tuple(replace(it, operator=">=") if it == exact else it for it in firm)
            yield replace(query, conditions=ample, order=exact.column, descending=False, limit=1)
    bounds = [condition for condition in query.conditions if condition.operator not in ("=", "!=")]
    if len(bounds) == 1:
        others = tuple(condition for condition in query.conditions if condition not in bounds)
        descending = ">" in bounds[0].operator
        yield replace(query, conditions=others, order=bounds[0].column, descending=descending, limit=1)


def _entries(context: AnswerContext, query: Query, rows: tuple[int, ...]) -> str:
    products = (context.products.sheet.products[row] for row in rows[:MOST_ROWS])
    return context.join("rows", (_entry(context, query, product) for product in products))


def _entry(context: AnswerContext, query: Query, product: Product) -> str:
    """A name, with the cells that it was chosen for and its price."""
    wishes = [condition for condition in query.conditions if condition.column == ANY_COLUMN]
    matched = [
        name
        for name, cell in product.cells.items()
        if any(context.products.table.meets(cell, it) for it in wishes)
    ]
    columns = dict.fromkeys([*query.columns, *matched])
    if not set(columns) & set(prices := context.products.sheet.attributes.prices):
        columns.update(dict.fromkeys(prices[:1]))
    filled = [product.cells[name] for name in columns if name in product.cells]
    pairs = [
        context.say("facts.pair", column=cells.label(context, it.column), value=cells.value(context, it))
        for it in filled
    ]
    return (
        context.say("listing.entry", name=product.name, facts=context.join("clauses", pairs))
        if pairs
        else product.name
    )
