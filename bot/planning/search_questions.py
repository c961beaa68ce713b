"""Parsing a question over many rows: a budget, a superlative, a feature, or a name that fits several."""

from dataclasses import replace

from bot.planning.leftovers import Weight, heaviest, to_be_mentioned, unexplained, weigh_for_search
from bot.planning.question import Question
from bot.planning.requests import Choose, Decline, Documents, Listing, Request, Rows
from bot.products.atoms import key
from bot.products.criteria import BOUNDS, read_criteria
from bot.products.lexicon import Role
from bot.products.synonyms import synonyms
from bot.products.table import ANY_COLUMN, Condition, Query
from bot.products.tokens import beside, beside_plays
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
    query, open_words, features = _query(question)
    leftovers = weigh_for_search(question, open_words)
    weight, rows = heaviest(leftovers), _rows(question)
    aimless = weight > Weight.NONE and query == Query() and not question.says(Role.THING, Role.RECOMMEND)
    if (
        weight == Weight.DECISIVE
        or aimless
        or any(not item.columns or item.costed for item in question.asked)
    ):
        if _wants_goods_we_lack(question, query, open_words):
            return Decline()
        return Documents(question.text, rows, bool(rows), to_be_mentioned(question, leftovers))
    request = _listing_or_choice(question, query)
    doubts = [leftover.text for leftover in leftovers if leftover.weight == Weight.DOUBT]
    bounded = any(not isinstance(condition.value, str) for condition in query.conditions)
    loose = [] if bounded or _clearly_browsing(question) else [*features, *_loose_words(question)]
    if loose or (doubts and not (query.limit or query.conditions)):
        return Documents(question.text, rows, bool(rows), (*doubts, *loose), request)
    return request


def _query(question: Question) -> tuple[Query, list[int], list[str]]:
    """The query, the indexes of the tokens that it leaves unexplained, and the features that it looks for."""
    criteria = read_criteria(question.sheet, question.tokens, question.asked)
    query = _in_context(question, criteria.query)
    used = set(question.where(Role.FIGURE)) - set(criteria.unused)
    choosing = bool(query.order or query.conditions) or question.says(
        Role.LISTING, Role.RECOMMEND, Role.COUNT
    )
    open_words, features = [], []
    for index in sorted({*unexplained(question, used), *criteria.unused}):
        word = question.tokens[index].text
        if _is_feature(question, index):
            features.append(word)
            query = replace(query, conditions=(*query.conditions, _wish(question, index)))
        elif (
            choosing
            and _is_head_noun(question, index)
            and (kinds := _trade(question, word, query)) is not None
        ):
            query = replace(query, names=kinds)
        else:
            open_words.append(index)
    return query, open_words, features


def _trade(question: Question, word: str, query: Query) -> tuple[str, ...] | None:
    """ "Which invoices are there" is about a word all over the documents too, so it takes more to say so."""
    specific = query.limit or query.conditions or key(word) in synonyms()
    return question.sheet.trade_named(word) if specific and not question.mentions else None


def _is_head_noun(question: Question, index: int) -> bool:
    """It stands where the goods that are wanted would: "the cheapest …", "which …", 500以内的…"""
    tokens = question.tokens
    before, after = tokens[max(index - 1, 0)], beside(tokens, index, 1)
    described = before.plays(Role.OF, Role.WHICH, Role.LISTING) or (
        before.attribute and before.attribute.direction
    )
    chosen = after is not None and after.plays(
        Role.WHICH, Role.LISTING, Role.MOST, Role.HAVE, Role.EACH, *BOUNDS
    )
    return tokens[index].plays(Role.UNKNOWN) and bool(described or chosen)


def _wants_goods_we_lack(question: Question, query: Query, open_words: list[int]) -> bool:
    """No passage says which dishwasher is cheapest, though one may speak of dishwashers."""
    prices = question.sheet.attributes.prices
    by_price = query.limit and query.order in prices
    within = any(it.column in prices for it in query.conditions) and question.says(Role.OR_LESS, Role.BELOW)
    return bool(by_price or within) and len(open_words) == 1 and _is_head_noun(question, open_words[0])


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
    if token.figure or not sheet.values.written_anywhere(token.text):
        return False
    describes = index + 1 < len(question.tokens) and question.tokens[index + 1].plays(Role.OF, Role.NAME)
    if not (describes or (len(token.text) > 1 and question.says(*_BROWSING, Role.HAVE, Role.MOST))):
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
        return replace(query, names=question.focus.scope or tuple(question.sheet.categories_of(anchors)))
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
    names = kinds or tuple(question.sheet.categories_of([row]))
    return replace(query, names=names, conditions=(*query.conditions, bound), limit=None)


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
    products = (question.sheet.products[row] for row in rows)
    answers = ([cell.text for name in columns if (cell := product.cells.get(name))] for product in products)
    first = next(answers, [])
    return bool(first) and all(answer == first for answer in answers)
