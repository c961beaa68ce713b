"""Parsing a question over many rows: a budget, a superlative, a feature, or a name that fits several."""

from dataclasses import replace

from bot.language.figures import dimension
from bot.tables.atoms import key
from bot.tables.bounds import BOUNDS, counts_people
from bot.tables.concepts import SEATS
from bot.tables.criteria import is_ruled_out, read_criteria
from bot.tables.lexicon import Role
from bot.tables.synonyms import synonyms
from bot.tables.table import ANY_COLUMN, Condition, Query
from bot.tables.tokens import beside_plays
from bot.understanding.leftovers import Weight, heaviest, to_be_mentioned, unexplained, weigh_for_search
from bot.understanding.question import Question
from bot.understanding.requests import Choose, Decline, Documents, Listing, Request, Rows

_BROWSING = (Role.LISTING, Role.COUNT, Role.RECOMMEND, Role.WHICH, Role.EACH, Role.OTHER)
_MOST_ROWS_TO_READ = 2000


def is_search(question: Question) -> bool:
    """It asks for products by what they are like, and not about the ones already under discussion."""
    if question.says(Role.IT, Role.THEM) and not question.says(Role.THAN, Role.MOST):
        return False
    chooses = question.says(Role.WHICH, Role.COUNT, Role.RECOMMEND, Role.OTHER)
    browses = question.says(Role.HAVE, Role.LISTING) and question.says(Role.THING, Role.OF, Role.MORE)
    return chooses or browses or _asks_for_an_extreme(question) or _sets_a_limit(question)


def _asks_for_an_extreme(question: Question) -> bool:
    """The fastest one, as opposed to how fast it goes at most."""
    if not (question.says(Role.MOST, Role.LEAST) and question.says(Role.ATTRIBUTE)):
        return False
    of_the_last = question.in_focus and any(item.attribute.asks for item in question.asked)
    return not of_the_last or question.says(Role.THING, Role.OF)


def _sets_a_limit(question: Question) -> bool:
    """Under 500; what can I get for $50; what is there for a child of 5."""
    if not question.says(Role.FIGURE):
        return False
    if question.says(*BOUNDS):
        return True
    figures = [token.figure for token in question.tokens if token.figure]
    attributes = question.sheet.attributes
    party = attributes.of_concept(SEATS) and any(map(counts_people, figures))
    aged = any(dimension(it.unit) == "age" and attributes.in_unit(it.unit) for it in figures)
    plain = not (question.in_focus or question.says(Role.UNKNOWN, Role.DISCOUNT))
    if plain and (party or aged or any(figure.high for figure in figures)):
        return True
    if any(dimension(figure.unit) == "money" for figure in figures):
        return question.says(Role.WHAT, Role.LISTING, Role.HAVE) and not question.says(Role.CONFIRM)
    choosing = question.says(Role.LISTING) or (
        question.says(Role.WHAT) and question.says(Role.BUY, Role.THING)
    )
    return choosing and not (question.asked or question.says(Role.AMOUNT, Role.TOTAL))


def about_many(question: Question) -> Request:
    if question.says(Role.AVOID):
        # A sheet that does not mention an allergen does not say that there is none: we list nothing as safe.
        return Documents(question.text)
    query, open_words, features = _query(question)
    leftovers = weigh_for_search(question, open_words)
    rows = question.grouped
    if heaviest(leftovers) == Weight.DECISIVE and _is_plainly_shopping(question, query):
        ignored = tuple(it.text for it in leftovers if it.weight == Weight.DECISIVE)
        return Listing(
            replace(query, order=query.order or question.sheet.attributes.prices[0]), ignored=ignored
        )
    if (
        heaviest(leftovers) == Weight.DECISIVE
        or question.asks_beyond_the_sheet
        or _is_aimless(question, query)
    ):
        if _wants_goods_we_lack(question, query, open_words):
            return Decline()
        search = query if query.conditions or query.limit else None
        return Documents(question.text, rows, bool(rows), to_be_mentioned(question, leftovers), search=search)
    request = _listing_or_choice(question, query)
    if isinstance(request, Listing):
        figures = (it.text for it in leftovers if question.tokens[it.index].figure)
        request = replace(request, ignored=tuple(figures))
    doubts = [leftover.text for leftover in leftovers if leftover.weight == Weight.DOUBT]
    loose = [] if _clearly_browsing(question, query) else [*features, *_loose_words(question)]
    if loose or (doubts and not (query.limit or query.conditions)):
        return Documents(question.text, rows, bool(rows), (*doubts, *loose), request)
    return request


def _is_plainly_shopping(question: Question, query: Query) -> bool:
    """A kind of goods and a budget: no passage answers that, whatever other word it shares."""
    prices = question.sheet.attributes.prices
    budget = any(it.column in prices and it.operator.startswith("<") for it in query.conditions)
    names = question.where(Role.NAME)
    of_a_part = any(beside_plays(question.tokens, index, 1, Role.UNKNOWN) for index in names)
    bounded = question.says(*BOUNDS) and not question.asks_beyond_the_sheet
    return bool(names) and budget and bounded and not of_a_part


def _is_aimless(question: Question, query: Query) -> bool:
    """It sets no condition, and does not ask what is on sale either."""
    if query.names or query.conditions or query.order or question.says(Role.THING, Role.RECOMMEND):
        return False
    return question.says(Role.UNKNOWN) or not question.says(Role.HAVE, Role.OTHER, Role.COUNT, Role.EACH)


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
    """Invoices are all over the documents too, so the word must be for goods, or come with a condition."""
    specific = query.limit or query.conditions or key(word) in synonyms()
    return question.sheet.trade_named(word) if specific and not question.mentions else None


def _is_head_noun(question: Question, index: int) -> bool:
    """It stands where the goods that are wanted would: "the cheapest …", "which …", 500以内的…"""
    tokens = question.tokens
    before = tokens[max(index - 1, 0)]
    described = before.is_adjective or before.plays(Role.OF, Role.WHICH, Role.LISTING)
    chosen = beside_plays(
        tokens, index, 1, Role.WHICH, Role.LISTING, Role.MOST, Role.HAVE, Role.EACH, *BOUNDS
    )
    return tokens[index].plays(Role.UNKNOWN) and (described or chosen)


def _wants_goods_we_lack(question: Question, query: Query, open_words: list[int]) -> bool:
    """No passage says which dishwasher is cheapest, though one may speak of dishwashers."""
    prices = question.sheet.attributes.prices
    by_price = query.limit and query.order in prices
    within = any(it.column in prices for it in query.conditions) and question.says(Role.OR_LESS, Role.BELOW)
    return bool(by_price or within) and len(open_words) == 1 and _is_head_noun(question, open_words[0])


def _clearly_browsing(question: Question, query: Query) -> bool:
    if any(not isinstance(condition.value, str) for condition in query.conditions):
        return True
    if any(mention.whole for mention in question.mentions):
        return question.says(*_BROWSING, Role.MOST, Role.HAVE)
    listing = question.says(*_BROWSING) or (question.says(Role.HAVE) and question.says(Role.OF))
    described = question.says(Role.VALUE) and not question.says(Role.UNKNOWN)
    in_names = (question.sheet.names.holding(it.words) for it in question.tokens if it.value)
    alone = len(question.tokens) > 1 and sum(not token.idle for token in question.tokens) == 1
    if described and (alone or question.says(Role.THING) or any(len(rows) > 1 for rows in in_names)):
        return True
    if any(described or question.tokens[index - 1].plays(Role.OF) for index in question.where(Role.LISTING)):
        return True
    return question.says(Role.WHICH, Role.MOST) or (listing and question.says(Role.THING))


def _loose_words(question: Question) -> list[str]:
    """Words of the sheet that the documents may use in a sense of their own."""
    loose = (it for it in question.tokens if (not it.mention.whole if it.mention else it.value))
    return [token.text for token in loose if question.sheet.in_documents(token.text)]


def _is_feature(question: Question, index: int) -> bool:
    """An unknown word that some product in the scope is described with, used to choose among them."""
    sheet, token = question.sheet, question.tokens[index]
    if token.figure or not sheet.values.written_anywhere(token.text):
        return False
    describes = index + 1 < len(question.tokens) and question.tokens[index + 1].plays(Role.OF, Role.NAME)
    if not (describes or (len(token.text) > 1 and question.says(*_BROWSING, Role.HAVE, Role.MOST))):
        return False
    rows = question.grouped
    if not rows or len(rows) > _MOST_ROWS_TO_READ:
        return True
    cells = (cell for row in rows for cell in sheet.products[row].cells.values())
    return any(sheet.values.mentions(cell, token.text) for cell in cells)


def _wish(question: Question, index: int) -> Condition:
    unwanted = is_ruled_out(question.tokens, index)
    return Condition(ANY_COLUMN, "!=" if unwanted else "=", question.tokens[index].text)


def _in_context(question: Question, query: Query) -> Query:
    """Keeps "anything cheaper?" and "under 500?" within what was being looked at."""
    comparing = question.says(Role.MORE, Role.LESS, Role.THAN, Role.OTHER) or not query.limit
    anchors = () if question.says(Role.WITHOUT) else question.named or question.in_focus
    if query.order and comparing and len(anchors) == 1 and not question.says(Role.FIGURE):
        return _beyond(question, query, anchors[0])
    if question.mentions:
        return query
    if question.focus.about == "listing" and not question.says(Role.THING, Role.LISTING):
        return replace(query, names=question.focus.scope)
    if question.says(Role.AGAIN, Role.OTHER):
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
    how_many = question.says(Role.AMOUNT) and question.says(Role.THING, Role.NAME) and not question.asked
    counting = question.says(Role.COUNT) or (how_many and question.says(Role.HAVE))
    narrowed = query.conditions or query.order
    wants_all = counting or question.says(*_BROWSING, Role.COMPARE, Role.DIFFERENCE)
    wants_a_fact = question.asked or question.says(Role.FIGURE) or how_many
    if wants_a_fact and not (narrowed or wants_all or _all_alike(question, question.grouped, query.show)):
        return Choose(question.grouped)
    price = question.sheet.price_for(question.grouped)
    if price and not query.order and (query.conditions or query.names):
        query = replace(query, order=price)
    return Listing(query, counting)


def _all_alike(question: Question, rows: Rows, columns: tuple[str, ...]) -> bool:
    """There is no need to ask which, if the answer is the same for each."""
    products = (question.sheet.products[row] for row in rows)
    answers = ([cell.text for name in columns if (cell := product.cells.get(name))] for product in products)
    first = next(answers, [])
    return bool(first) and all(answer == first for answer in answers)
