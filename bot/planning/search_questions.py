"""Parsing a question over many rows: a budget, a superlative, a feature, or a name that fits several."""

from dataclasses import replace

from bot.planning.leftovers import Weight, heaviest, to_be_mentioned, unexplained, weigh_for_search
from bot.planning.question import Question
from bot.planning.requests import Choose, Decline, Documents, Listing, Request, Rows
from bot.products.criteria import BOUNDS, read_criteria
from bot.products.lexicon import Role
from bot.products.table import ANY_COLUMN, Condition, Query
from bot.products.tokens import beside_plays
from bot.text.figures import dimension

_BROWSING = (Role.LISTING, Role.COUNT, Role.RECOMMEND, Role.WHICH, Role.EACH, Role.OTHER)
_MOST_ROWS_TO_READ = 2000


def is_search(question: Question) -> bool:
    """It asks for products by what they are like, and not about the ones already under discussion."""
    if question.says(Role.IT, Role.THEM) and not question.says(Role.THAN, Role.MOST):
        return False
    if question.says(Role.WHICH, Role.COUNT, Role.RECOMMEND, Role.OTHER):
        return True
    graded = question.says(Role.MOST, Role.LEAST) and question.says(Role.ATTRIBUTE)
    if graded and question.in_focus and any(item.attribute.asks for item in question.asked):
        graded = question.says(Role.THING, Role.OF)
    wanted = question.says(Role.HAVE, Role.LISTING) and question.says(Role.THING, Role.OF, Role.MORE)
    money = any(token.figure and dimension(token.figure.unit) == "money" for token in question.tokens)
    spending = money and question.says(Role.WHAT, Role.LISTING, Role.HAVE) and not question.says(Role.CONFIRM)
    choosing = question.says(Role.LISTING, Role.BUY, Role.THING) and question.says(Role.WHAT, Role.LISTING)
    fitting = (
        choosing
        and question.says(Role.FIGURE)
        and not (question.asked or question.says(Role.AMOUNT, Role.TOTAL))
    )
    return graded or wanted or spending or fitting or (question.says(*BOUNDS) and question.says(Role.FIGURE))


def about_many(question: Question) -> Request:
    criteria = read_criteria(question.sheet, question.tokens, question.asked)
    query = _in_context(question, criteria.query)
    used = set(question.where(Role.FIGURE)) - set(criteria.unused)
    open_words = sorted({*unexplained(question, used), *criteria.unused})
    features = [index for index in open_words if _is_feature(question, index)]
    wishes = tuple(_wish(question, index) for index in features)
    query = replace(query, conditions=query.conditions + wishes)
    leftovers = weigh_for_search(question, [index for index in open_words if index not in features])
    request = _listing_or_choice(question, query)
    rows = _rows(question)
    weight = heaviest(leftovers)
    aimless = weight > Weight.NONE and query == Query() and not question.says(Role.THING, Role.RECOMMEND)
    if (
        weight == Weight.DECISIVE
        or aimless
        or any(not item.columns or item.costed for item in question.asked)
    ):
        return Documents(question.text, rows, bool(rows), to_be_mentioned(question, leftovers))
    loose = [question.tokens[index].text for index in features] + _loose_words(question)
    if weight == Weight.DOUBT or (loose and not _clearly_browsing(question)):
        words = (*(leftover.text for leftover in leftovers if leftover.weight == Weight.DOUBT), *loose)
        return Documents(question.text, rows, bool(rows), words, request)
    return request


def _rows(question: Question) -> Rows:
    return tuple(sorted({row for group in question.groups for row in group.rows}))


def _clearly_browsing(question: Question) -> bool:
    named = any(mention.whole for mention in question.mentions)
    choosing = question.says(*_BROWSING, Role.MOST) or (
        question.says(Role.HAVE) and (named or question.says(Role.OF))
    )
    return choosing and (named or question.says(Role.WHICH, Role.THING, Role.MOST))


def _loose_words(question: Question) -> list[str]:
    """Words of the sheet that the documents may use in a sense of their own."""
    loose = (
        token
        for token in question.tokens
        if (token.mention and not token.mention.whole) or (token.value and not token.mention)
    )
    return [token.text for token in loose if question.sheet.in_documents(token.text)]


def _is_feature(question: Question, index: int) -> bool:
    """An unknown word that some product in the scope is described with, used to choose among them."""
    sheet, token = question.sheet, question.tokens[index]
    if len(token.text) < 2 or token.figure or not sheet.values.written_anywhere(token.text):
        return False
    describes = index + 1 < len(question.tokens) and question.tokens[index + 1].plays(Role.OF, Role.NAME)
    if not (describes or question.says(*_BROWSING, Role.HAVE, Role.MOST)):
        return False
    rows = _rows(question)
    if not rows or len(rows) > _MOST_ROWS_TO_READ:
        return True
    cells = (cell for row in rows for cell in sheet.products[row].cells.values())
    return any(sheet.values.mentions(cell, token.text) for cell in cells)


def _wish(question: Question, index: int) -> Condition:
    unwanted = beside_plays(question.tokens, index, -1, Role.WITHOUT)
    return Condition(ANY_COLUMN, "!=" if unwanted else "=", question.tokens[index].text)


def _in_context(question: Question, query: Query) -> Query:
    """ "Anything cheaper?" and "under 500?" stay within what was being looked at."""
    comparing = question.says(Role.MORE, Role.LESS, Role.THAN, Role.OTHER) or not query.limit
    anchors = question.named or question.in_focus
    if query.order and comparing and len(anchors) == 1 and not question.says(Role.FIGURE):
        return _beyond(question, query, anchors[0])
    if (
        not question.mentions
        and question.focus.about == "listing"
        and not question.says(Role.THING, Role.LISTING)
    ):
        return replace(query, names=question.focus.scope)
    if not question.mentions and question.says(Role.AGAIN, Role.OTHER):
        return replace(query, names=question.focus.scope or _category(question, anchors))
    return query


def _beyond(question: Question, query: Query, row: int) -> Query:
    cell = question.sheet.products[row].cells.get(query.order)
    if cell is None or cell.low is None or any(row not in group.rows for group in question.groups):
        return query
    bound = (
        Condition(query.order, ">", cell.high or cell.low)
        if query.descending
        else Condition(query.order, "<", cell.low)
    )
    kinds = tuple(token.text for token in question.tokens if token.mention and token.mention.kind)
    names = kinds or _category(question, (row,))
    return replace(query, names=names, conditions=(*query.conditions, bound), limit=None)


def _category(question: Question, rows: Rows) -> tuple[str, ...]:
    column = question.sheet.catalog.category_column
    cells = (question.sheet.products[row].cells.get(column.name) for row in rows) if column else ()
    return tuple(dict.fromkeys(cell.text for cell in cells if cell))


def _listing_or_choice(question: Question, query: Query) -> Request:
    narrowed = bool(query.conditions or query.order)
    counting = question.says(Role.COUNT) or (
        question.says(Role.AMOUNT) and question.says(Role.THING) and not question.asked
    )
    if (
        not narrowed
        and not question.mentions
        and not question.says(Role.THING, Role.HAVE, Role.RECOMMEND, Role.OTHER, Role.COUNT)
    ):
        return Decline()
    if not narrowed and not question.says(*_BROWSING, Role.COMPARE, Role.DIFFERENCE) and not counting:
        rows = _rows(question)
        if (question.asked or question.says(Role.FIGURE)) and not _all_alike(question, rows, query.show):
            return Choose(rows)
    price = question.sheet.catalog.price_column
    if price and not query.order and (query.conditions or query.names):
        query = replace(query, order=price.name)
    return Listing(query, counting)


def _all_alike(question: Question, rows: Rows, columns: tuple[str, ...]) -> bool:
    """There is no need to ask which, if the answer is the same for each."""
    products = [question.sheet.products[row] for row in rows]
    answers = {tuple(cell.text for name in columns if (cell := it.cells.get(name))) for it in products}
    return len(answers) == 1 and () not in answers
