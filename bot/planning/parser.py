"""From one question to typed requests: who or what is it about, and so who should answer?"""

from dataclasses import replace
from itertools import pairwise

from bot.planning.leftovers import Weight, heaviest, to_be_mentioned, unexplained, weigh_for_product
from bot.planning.product_questions import about_products
from bot.planning.question import Question
from bot.planning.requests import Choose, Decline, Documents, Request, Rows
from bot.planning.search_questions import about_many, is_search
from bot.products.asked import Asked
from bot.products.concepts import POLICIES, PRICE, STOCK
from bot.products.lexicon import Role
from bot.products.tokens import playing
from bot.products.tools import MOST_ROWS

_COMPARING = (Role.THAN, Role.COMPARE, Role.DIFFERENCE)
_MOST_TO_COMPARE = 4


def parse(question: Question) -> list[Request]:
    priced = any(
        item.costed or (item.attribute.concept == PRICE and item.attribute.asks) for item in question.asked
    )
    return [replace(it, priced=priced) if isinstance(it, Documents) else it for it in _by_subject(question)]


def _by_subject(question: Question) -> list[Request]:
    if not question.sheet.products:
        return [_to_documents(question)]
    missing = [token for token in question.tokens if token.mention and token.mention.missing]
    if missing:
        return _with_missing(question, missing[0].text)
    if question.groups:
        return _about_groups(question)
    if question.named:
        return _about_named(question)
    return _with_no_name(question)


def _with_missing(question: Question, name: str) -> list[Request]:
    """Never the nearest product in place of one that does not exist."""
    relatives = next(mention.rows for mention in question.mentions if mention.missing)
    decline = Decline(product=name, rows=tuple(sorted(relatives)))
    in_documents = question.sheet.in_documents(name)
    lacking = Documents(question.text, must_mention=(name,), otherwise=decline) if in_documents else decline
    if not question.named or not question.asked or in_documents:
        return [lacking]
    return [*about_products(question, question.named), lacking]


def _about_groups(question: Question) -> list[Request]:
    rows = tuple(dict.fromkeys(row for group in question.groups for row in sorted(group.rows)))
    meant = tuple(row for row in question.in_focus if row in rows)
    if meant and question.says(Role.IT, Role.THEM) and not question.says(Role.MOST, Role.THAN):
        return about_products(question, (*question.named, *meant))
    alone = all(group.single for group in question.groups) and not is_search(question)
    together = question.named and len(rows) < MOST_ROWS and not question.says(Role.TOTAL, Role.PLUS)
    if (alone and not question.says(Role.HAVE, Role.LISTING)) or (together and not question.says(Role.OF)):
        return about_products(question, (*question.named, *rows))
    if question.says(Role.COMPARE, Role.DIFFERENCE) and len(rows) <= _MOST_TO_COMPARE:
        return about_products(question, rows)
    counted = [it for it in question.tokens if it.figure and it.figure.unit] and question.says(Role.TOTAL)
    if counted or (question.named and question.says(Role.TOTAL, Role.PLUS)):
        return [Choose(rows)]
    return [about_many(question)]


def _about_named(question: Question) -> list[Request]:
    rows = question.named
    if len(rows) > 1:
        return about_products(question, rows)
    browsing = question.says(Role.HAVE, Role.LISTING, Role.OF, Role.OTHER, Role.RECOMMEND)
    if browsing and question.says(Role.THAN, Role.OTHER) and is_search(question):
        return [about_many(question)]
    if other := _described_otherwise(question, rows[0]):
        return [Decline(product=other, rows=rows)]
    return about_products(question, _with_the_other(question, rows))


def _described_otherwise(question: Question, row: int) -> str:
    """The "linen sweater" is not our one sweater, if that is of wool."""
    sheet = question.sheet
    for token, name in pairwise(question.tokens):
        if token.plays(Role.VALUE) and token.value and name.mention and not name.mention.exact:
            cell = sheet.products[row].cells.get(token.value.column)
            if cell and token.clause == name.clause and not sheet.values.says(cell, token.value.text):
                return f"{token.text}{' ' * (name.start > token.end)}{name.text}"
    return ""


def _with_the_other(question: Question, rows: Rows) -> Rows:
    """In "is it dearer than the A1", the other one goes without saying."""
    others = tuple(row for row in question.in_focus if row not in rows)[:1]
    joined = question.says(Role.ALSO) and question.says(Role.IT, Role.WHICH)
    added = question.tokens[0].plays(Role.PLUS) or (question.says(Role.PLUS) and question.says(Role.IT))
    return (*others, *rows) if question.says(*_COMPARING) or joined or added else rows


def _with_no_name(question: Question) -> list[Request]:
    rows = question.pointed_at
    if _goes_on_with_the_documents(question):
        general = _to_documents(question)
        return [replace(general, otherwise=about_products(question, rows)[0] if rows else general.otherwise)]
    among = len(question.in_focus) > 1 and (
        question.says(Role.THEM) or not question.says(Role.THING, Role.FIGURE)
    )
    if question.says(Role.WHICH) and len(rows) > 1 and _is_about_those(question, among):
        return about_products(question, rows)
    described = any(
        it.plays(Role.VALUE) and after.plays(Role.OF, Role.THING) for it, after in pairwise(question.tokens)
    )
    described = described and (question.says(Role.THING) or not rows)
    if (
        is_search(question)
        or described
        or (not rows and question.says(Role.VALUE) and not question.says(Role.IT))
    ):
        return [_unless_nothing_asked(question, about_many(question))]
    on_the_sheet = any(item.columns for item in question.asked) or question.says(Role.VALUE)
    pointing = question.says(Role.IT, Role.THEM, Role.FIRST, Role.SECOND, Role.THIRD, Role.LAST, *_COMPARING)
    continuing = question.says(Role.FIGURE, Role.TOTAL, Role.ENTRY, Role.TOP, Role.OVERVIEW) or question.asked
    if rows and (on_the_sheet or pointing or continuing):
        if (
            len(rows) > 1
            and question.says(Role.IT)
            and on_the_sheet
            and not question.says(Role.OF, *_COMPARING)
        ):
            return [Choose(rows)]
        return about_products(question, rows)
    if on_the_sheet:
        return [_which_product(question)]
    if question.says(Role.HAVE) and question.says(Role.WHAT, Role.LISTING, Role.UNKNOWN, Role.FIGURE):
        return [_unless_nothing_asked(question, about_many(question))]
    return [_to_documents(question)]


def _goes_on_with_the_documents(question: Question) -> bool:
    """After "do you do repairs", "how much is it" asks about repairs and not about a product."""
    bare = not question.says(
        Role.UNKNOWN, Role.VALUE, Role.FIGURE, Role.THING, Role.WHICH, Role.MOST, Role.THEM
    )
    general = all(
        item.attribute.vague or (item.attribute.asks and item.attribute.concept == PRICE)
        for item in question.asked
    )
    return (
        bool(question.focus.topic)
        and bare
        and general
        and question.says(Role.WHAT)
        and not is_search(question)
    )


def _is_about_those(question: Question, among: bool) -> bool:
    if question.says(Role.THEM):
        return True
    if question.says(Role.MOST):
        return among and question.focus.about == "listing" and len(question.in_focus) < MOST_ROWS
    return among or not question.says(Role.THING, Role.FIGURE, Role.UNKNOWN, Role.VALUE, Role.HAVE)


def _unless_nothing_asked(question: Question, request: Request) -> Request:
    if isinstance(request, Documents) and request.otherwise == Decline():
        return replace(_to_documents(question), must_mention=request.must_mention)
    return _to_documents(question) if request == Decline() else request


def _which_product(question: Question) -> Request:
    leftovers = weigh_for_product(question, unexplained(question))
    lacking = any(not item.columns or item.costed for item in question.asked)
    if heaviest(leftovers) == Weight.DECISIVE or lacking:
        if question.says(Role.OF, Role.FIGURE):
            return _unless_nothing_asked(question, about_many(question))
        return replace(_to_documents(question), must_mention=to_be_mentioned(question, leftovers))
    if question.says(Role.EACH, Role.LISTING, Role.FIGURE):
        return _unless_nothing_asked(question, about_many(question))
    if not question.says(Role.IT) and (
        leftovers or any(_may_be_general(question, item) for item in question.asked)
    ):
        return Documents(question.text, otherwise=Choose())
    return Choose()


def _may_be_general(question: Question, item: Asked) -> bool:
    """Breakfast or the warranty may have a column, and the documents still say what holds for all."""
    sheet = question.sheet
    worded = not any(sheet.attributes.columns[name].numeric for name in item.columns)
    concept = item.attribute.concept
    return concept in POLICIES or (worded and concept not in (PRICE, STOCK) and sheet.in_documents(item.text))


def _to_documents(question: Question) -> Documents:
    """A short question may be the rest of the last one: "and to Alaska?", "how long does it take?"."""
    request = Documents(question.text, question.in_focus, question.says(Role.IT, Role.THEM))
    focus, words = question.focus, [token.text for token in playing(question.tokens, Role.UNKNOWN)]
    if focus.about != "documents":
        return request
    if len(words) == 1 and question.says(Role.AGAIN):
        again = f"{words[0]} {focus.before} {focus.after}".strip()
        return replace(request, otherwise=Documents(again, must_mention=tuple(words)))
    if _goes_on_with_the_documents(question):
        return Documents(f"{focus.topic} {question.text}", question.in_focus)
    return request
