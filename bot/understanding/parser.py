"""From one question to typed requests. The first thing to settle is what it is about."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from bot.tables.concepts import concepts
from bot.tables.lexicon import Role
from bot.tables.tokens import Token, beside_plays, playing
from bot.tables.tools import MOST_ROWS
from bot.understanding.product_questions import about_products
from bot.understanding.question import COMPARING, Question
from bot.understanding.requests import Choose, Decline, Documents, Request, Rows
from bot.understanding.search_questions import about_many, is_search
from bot.understanding.unnamed_questions import for_the_documents, with_no_name

_MOST_TO_COMPARE = 4
_ALWAYS_MEASURED = ("battery_capacity", "voltage", "width", "thickness", "weight")


def parse(question: Question) -> list[Request]:
    measure = _measure(question)
    return [replace(it, measure=measure) if isinstance(it, Documents) else it for it in _by_subject(question)]


def _measure(question: Question) -> str:
    if any(item.costed or (item.is_price and item.attribute.asks) for item in question.asked):
        return "money"
    asked = (it.attribute for it in question.asked if it.attribute.asks and not it.attribute.vague)
    return next((concepts()[it.concept].dimension for it in asked if it.concept in _ALWAYS_MEASURED), "")


def _by_subject(question: Question) -> list[Request]:
    if not question.sheet.products:
        return [for_the_documents(question)]
    for token in question.tokens:
        if token.mention and token.mention.missing:
            return _with_missing(
                question, Decline(product=token.text, rows=tuple(sorted(token.mention.rows)))
            )
    if question.groups:
        return _about_groups(question)
    if len(question.named) == 1:
        return _about_one(question, question.named[0])
    return about_products(question, question.named) if question.named else with_no_name(question)


def _with_missing(question: Question, decline: Decline) -> list[Request]:
    """Never the nearest product in place of one that does not exist."""
    if question.sheet.in_documents(decline.product):
        return [Documents(question.text, must_mention=(decline.product,), otherwise=decline)]
    others = about_products(question, question.named) if question.named and question.asked else []
    return [*others, decline]


def _about_groups(question: Question) -> list[Request]:
    rows = question.grouped
    meant = tuple(row for row in question.in_focus if row in rows)
    if meant and question.says(Role.IT, Role.THEM) and not question.says(Role.MOST, Role.THAN):
        return about_products(question, (*question.named, *meant))
    if _means_each_of_them(question):
        return about_products(question, (*question.named, *rows))
    if question.says(Role.TOTAL, Role.PLUS) and (question.named or _totals_a_count(question)):
        return [Choose(rows)]
    return [about_many(question)]


def _means_each_of_them(question: Question) -> bool:
    """The group has one member, or stands beside a named product, or is to be compared."""
    size = len(question.grouped)
    if all(group.single for group in question.groups):
        return bool(question.named) or not (is_search(question) or question.says(Role.HAVE, Role.LISTING))
    if question.named:
        return size < MOST_ROWS and not question.says(Role.TOTAL, Role.PLUS, Role.OF)
    return size <= _MOST_TO_COMPARE and question.says(Role.COMPARE, Role.DIFFERENCE)


def _totals_a_count(question: Question) -> bool:
    return question.says(Role.TOTAL) and any(token.figure and token.figure.unit for token in question.tokens)


def _about_one(question: Question, row: int) -> list[Request]:
    browsing = question.says(Role.HAVE, Role.LISTING, Role.OF, Role.OTHER, Role.RECOMMEND)
    excepted = beside_plays(question.tokens, next(iter(question.where(Role.NAME)), 0), -1, Role.WITHOUT)
    if excepted or (browsing and question.says(Role.THAN, Role.OTHER) and is_search(question)):
        return [about_many(question)]
    if rival := _rival(question):
        decline = Decline(product=rival, rows=(row,), rival=True)
        return [Documents(question.text, (row,), must_mention=(rival,), otherwise=decline)]
    if name := _described_otherwise(question, row):
        return [Decline(product=name, rows=(row,))]
    return about_products(question, _with_the_other(question, row))


def _rival(question: Question) -> str:
    """The unknown words that our one product is compared with."""
    tokens, names = question.tokens, question.where(Role.NAME)
    if not names or not question.says(Role.WHICH, *COMPARING):
        return ""
    for link in question.where(Role.ALSO) or question.where(Role.THAN, Role.COMPARE):
        side = tokens[link + 1 :] if link > names[0] else tokens[:link][::-1]
        run = sorted(_trimmed(takewhile(_may_name_a_rival, side)), key=lambda token: token.start)
        if any(len(token.text) > 1 for token in playing(run, Role.UNKNOWN)):
            spaced = (" " * (it.start > last.end) + it.text for last, it in pairwise(run))
            return run[0].text + "".join(spaced)
    return ""


def _may_name_a_rival(token: Token) -> bool:
    """Any character may be a part of a brand, even the one for "than"."""
    slight = token.plays(Role.THAN, Role.FILLER) and len(token.words) == 1
    return slight or token.plays(Role.UNKNOWN, Role.FIGURE)


def _trimmed(tokens: Iterable[Token]) -> list[Token]:
    rest = list(dropwhile(lambda token: token.idle, tokens))
    return list(dropwhile(lambda token: token.idle, reversed(rest)))


def _described_otherwise(question: Question, row: int) -> str:
    """The "linen sweater" is not our one sweater, if that is of wool."""
    sheet = question.sheet
    for token, name in pairwise(question.tokens):
        if token.plays(Role.VALUE) and token.value and name.mention and not name.mention.exact:
            cell = sheet.products[row].cells.get(token.value.column)
            if cell and token.clause == name.clause and not sheet.values.says(cell, token.value.text):
                return (" " if name.start > token.end else "").join([token.text, name.text])
    return ""


def _with_the_other(question: Question, row: int) -> Rows:
    """In "is it dearer than the A1", the other one goes without saying."""
    others = [other for other in question.in_focus if other != row][:1]
    joined = question.says(Role.ALSO) and question.says(Role.IT, Role.WHICH)
    added = question.tokens[0].plays(Role.PLUS) or (question.says(Role.PLUS) and question.says(Role.IT))
    compared = question.says(*COMPARING) and len(question.prices_singled_out) < 2
    return (*others, row) if compared or joined or added else (row,)
