"""Parsing a question that names no product: a follow-up, a search, or one for the documents."""

from dataclasses import replace
from itertools import pairwise

from bot.tables.asked import Asked
from bot.tables.concepts import POLICIES, PRICE, STOCK
from bot.tables.lexicon import Role
from bot.tables.tokens import playing
from bot.tables.tools import MOST_ROWS
from bot.understanding.columns import speaking_of
from bot.understanding.leftovers import Weight, heaviest, to_be_mentioned, unexplained, weigh_for_product
from bot.understanding.product_questions import about_products
from bot.understanding.question import COMPARING, ORDINALS, Question
from bot.understanding.requests import Choose, Decline, Documents, Request, Rows
from bot.understanding.search_questions import about_many, is_search

_POINTING = (Role.IT, Role.THEM, *ORDINALS, *COMPARING)
_CONTINUING = (Role.VALUE, Role.FIGURE, Role.TOTAL, Role.ENTRY, Role.TOP, Role.OVERVIEW)
_NEW_SUBJECT = (Role.UNKNOWN, Role.VALUE, Role.FIGURE, Role.THING)


def with_no_name(question: Question) -> list[Request]:
    rows = question.pointed_at
    if _goes_on_with_the_documents(question):
        otherwise = about_products(question, rows)[0] if rows else Decline()
        return [replace(for_the_documents(question), otherwise=otherwise)]
    if len(rows) > 1 and question.says(Role.WHICH, Role.MOST) and _chooses_among_those(question):
        return about_products(question, rows)
    if len(rows) > 1 and question.picks_by_degree and _asks_more_than_the_degree(question):
        return about_products(question, rows)
    if is_search(question) or _describes_a_product(question):
        return [_search(question)]
    if rows and (question.asked or question.says(*_POINTING, *_CONTINUING)):
        return [Choose(rows)] if _means_one_of_several(question) else about_products(question, rows)
    if len(rows) == 1 and _is_in_its_cells(question, rows):
        return about_products(question, rows)
    if question.asks_the_sheet or question.says(Role.VALUE):
        return [_which_product(question)]
    if question.says(Role.HAVE) and question.says(Role.WHAT, Role.LISTING, Role.UNKNOWN, Role.FIGURE):
        return [_search(question)]
    return [for_the_documents(question)]


def for_the_documents(question: Question) -> Documents:
    """A short question may be the rest of the last one: "and to Alaska?", "how long does it take?"."""
    focus = question.focus
    if _goes_on_with_the_documents(question):
        return Documents(f"{focus.topic} {question.text}", question.in_focus)
    named = question.says(Role.IT, Role.THEM)
    request = Documents(question.text, question.in_focus, named)
    words = tuple(token.text for token in playing(question.tokens, Role.UNKNOWN))
    if focus.about == "documents" and len(words) == 1 and question.says(Role.AGAIN):
        again = f"{words[0]} {focus.before} {focus.after}".strip()
        return replace(request, otherwise=Documents(again, must_mention=words))
    return request


def _goes_on_with_the_documents(question: Question) -> bool:
    """After "do you do repairs", "how much?" asks about repairs and not about a product."""
    if not question.focus.topic or not question.says(Role.WHAT):
        return False
    if question.says(*_NEW_SUBJECT, Role.THEM) or is_search(question):
        return False
    if question.in_focus and question.says(Role.IT) and question.asks_the_sheet:
        return False
    return all(item.attribute.vague or (item.is_price and item.attribute.asks) for item in question.asked)


def _chooses_among_those(question: Question) -> bool:
    """Which is cheaper, of those just discussed; but "the cheapest" is of everything, except after a list."""
    if question.says(Role.THEM):
        return True
    among = len(question.in_focus) > 1 and not question.says(Role.THING, Role.FIGURE)
    if question.says(Role.MOST):
        return among and question.focus.about == "listing" and len(question.in_focus) < MOST_ROWS
    return among or not question.says(*_NEW_SUBJECT, Role.HAVE)


def _asks_more_than_the_degree(question: Question) -> bool:
    """ "What beds has the cheaper one" is of those just listed; "have you a cheaper one" is a new search."""
    return any(item.columns and not item.attribute.direction for item in question.asked)


def _describes_a_product(question: Question) -> bool:
    """As in 带浴缸的房间, or "anything in pink"."""
    pairs = pairwise(question.tokens)
    described = any(token.plays(Role.VALUE) and after.plays(Role.OF, Role.THING) for token, after in pairs)
    if question.pointed_at:
        return described and question.says(Role.THING)
    return described or (question.says(Role.VALUE) and not question.says(Role.IT))


def _is_in_its_cells(question: Question, rows: Rows) -> bool:
    """Straight after a product, a question in the words of that product's own row is about it."""
    words = [token.text for token in playing(question.tokens, Role.UNKNOWN)]
    said = (len(word) > 1 and speaking_of(question, rows, word) for word in words)
    return question.focus.about == "facts" and bool(words) and all(said)


def _means_one_of_several(question: Question) -> bool:
    singular = question.says(Role.IT) and not (
        question.says(Role.OF, *COMPARING) or question.asks_for_a_margin
    )
    return len(question.pointed_at) > 1 and singular and question.asks_the_sheet


def _search(question: Question) -> Request:
    """A search of the table, unless it turns out to ask the table nothing."""
    request = about_many(question)
    if isinstance(request, Documents) and request.otherwise == Decline():
        return replace(for_the_documents(question), must_mention=request.must_mention, search=request.search)
    return request


def _which_product(question: Question) -> Request:
    leftovers = weigh_for_product(question, unexplained(question))
    if heaviest(leftovers) == Weight.DECISIVE or question.asks_beyond_the_sheet:
        if question.says(Role.OF, Role.FIGURE):
            return _search(question)
        return replace(for_the_documents(question), must_mention=to_be_mentioned(question, leftovers))
    if question.says(Role.EACH, Role.LISTING, Role.FIGURE):
        return _search(question)
    general = leftovers or any(_may_be_general(question, item) for item in question.asked)
    return (
        Documents(question.text, otherwise=Choose()) if general and not question.says(Role.IT) else Choose()
    )


def _may_be_general(question: Question, item: Asked) -> bool:
    """Breakfast or the warranty may have a column, and the documents still say what holds for all."""
    sheet, concept = question.sheet, item.attribute.concept
    worded = not any(sheet.attributes.columns[name].numeric for name in item.columns)
    return concept in POLICIES or (worded and concept not in (PRICE, STOCK) and sheet.in_documents(item.text))
