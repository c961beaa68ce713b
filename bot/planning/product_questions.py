"""Parsing a question about particular products: their facts, a comparison or a sum."""

from dataclasses import replace

from bot.planning.leftovers import Leftover, Weight, heaviest, to_be_mentioned, unexplained, weigh_for_product
from bot.planning.question import Question
from bot.planning.requests import Claim, Decline, Documents, Facts, Request, Rows
from bot.planning.sums import read_sum
from bot.products.asked import Asked
from bot.products.concepts import PRICE, concepts
from bot.products.criteria import BOUNDS, column_of, is_just_one, read_order
from bot.products.lexicon import Role
from bot.products.table import spans
from bot.text.figures import canonical_unit

_MOST_COLUMNS_FOR_A_WORD = 3


def about_products(question: Question, rows: Rows) -> list[Request]:
    if reading := read_sum(question, rows):
        leftovers = weigh_for_product(question, unexplained(question, reading.used))
        lacking = [item for item in question.asked if not item.columns and item.last not in reading.used]
        doubted = [
            *leftovers,
            *(Leftover(it.first, it.text, Weight.DECISIVE) for it in lacking if it.first not in reading.used),
        ]
        return [_guarded(question, rows, reading.request, doubted)]
    columns, lacking = _columns(question, rows)
    claim, figure_columns, figures = _figures(question, rows)
    open_words = unexplained(question, figures)
    quoted, found = _own_words(question, rows, open_words)
    columns = list(dict.fromkeys([*columns, *figure_columns, *_value_columns(question, rows), *quoted]))
    leftovers = weigh_for_product(question, [index for index in open_words if index not in found])
    facts = _facts(question, rows, tuple(columns), claim)
    if lacking:
        missing = _documents(question, rows, Decline(attribute=_noun(lacking[0]), rows=rows))
        separate = columns and not leftovers and question.says(Role.ALSO)
        return [facts, replace(missing, question=lacking[0].text)] if separate else [missing]
    if costed := [item for item in question.asked if item.costed]:
        return [_documents(question, rows, facts, costed[0].text)]
    if found and not question.asked and heaviest(leftovers) > Weight.BACKGROUND:
        lost = sum(len(leftover.text) for leftover in leftovers)
        covered = lost <= sum(len(question.tokens[index].text) for index in found) / 2
        return [_documents(question, rows, facts if covered else Decline(rows=rows))]
    if found and not leftovers and question.says(Role.WHAT):
        return [_documents(question, rows, facts, *(question.tokens[index].text for index in found))]
    return [_guarded(question, rows, facts, leftovers)]


def _guarded(question: Question, rows: Rows, request: Request, leftovers: list[Leftover]) -> Request:
    """The sheet's answer, unless the words that it leaves unexplained say otherwise."""
    weight = heaviest(leftovers)
    words = [leftover.text for leftover in leftovers if leftover.weight == weight]
    if weight == Weight.DECISIVE:
        return _documents(question, rows, Decline(rows=rows), *to_be_mentioned(question, leftovers))
    if weight == Weight.DOUBT:
        return _documents(question, rows, request, *words)
    weak = [token.text for token in question.tokens if token.mention and not token.mention.whole]
    if weak and question.sheet.in_documents(weak[0]):
        return _documents(question, rows, request, weak[0])
    return request


def _documents(question: Question, rows: Rows, otherwise: Request, *words: str) -> Documents:
    named = question.says(Role.NAME, Role.IT, Role.THEM, Role.AGAIN) or bool(question.asked)
    return Documents(question.text, rows, named, words, otherwise)


def _noun(item: Asked) -> str:
    return "" if item.attribute.asks or item.attribute.direction else item.text


def _columns(question: Question, rows: Rows) -> tuple[list[str], list[Asked]]:
    """The columns asked for, and the attributes that the sheet lacks."""
    products = [question.sheet.products[row] for row in rows]
    columns: list[str] = []
    lacking: list[Asked] = []
    for item in question.asked:
        candidates = _in_unit_asked(question, rows, item) or item.columns or _in_prose(question, rows, item)
        filled = [name for name in candidates if any(name in product.cells for product in products)]
        if not candidates:
            lacking.append(item)
        columns += filled[:_MOST_COLUMNS_FOR_A_WORD] or candidates[:1]
    return columns, lacking


def _in_unit_asked(question: Question, rows: Rows, item: Asked) -> tuple[str, ...]:
    """几匹 is answered by the cell that speaks of 匹, whichever column that is in."""
    unit = canonical_unit(question.tokens[item.last].words[-1]) if item.attribute.asks else None
    cells = question.sheet.products[rows[0]].cells
    if not unit or any(any(spans(cells[name], unit)) for name in item.columns if name in cells):
        return ()
    prose = (name for name, cell in cells.items() if cell.low is None and item.first == item.last)
    return tuple(name for name in prose if any(spans(cells[name], unit)))


def _in_prose(question: Question, rows: Rows, item: Asked) -> tuple[str, ...]:
    """The columns whose text speaks of an attribute that has no column of its own."""
    concept = concepts().get(item.attribute.concept)
    words = [" ".join(name) for name in concept.names if len("".join(name)) > 1] if concept else []
    return tuple(dict.fromkeys(name for word in words for name in _mentioning(question, rows, word)))


def _mentioning(question: Question, rows: Rows, word: str) -> list[str]:
    sheet = question.sheet
    cells = (cell for row in rows for cell in sheet.products[row].cells.values())
    return list(dict.fromkeys(cell.column for cell in cells if sheet.values.mentions(cell, word)))


def _value_columns(question: Question, rows: Rows) -> list[str]:
    values = [token.value for token in question.tokens if token.value and not token.mention]
    return [name for it in values for name in _mentioning(question, rows, it.text) or [it.column]]


def _own_words(question: Question, rows: Rows, indexes: list[int]) -> tuple[list[str], set[int]]:
    """The unknown words that the products' own cells use, and those cells' columns.

    A word just before the price is left out: "the liner" is in the description, but not its price.
    """
    prices = [item for item in question.asked if item.attribute.concept == PRICE]
    columns: list[str] = []
    found: set[int] = set()
    for index in indexes:
        token = question.tokens[index]
        priced = any(question.tokens[item.first].clause == token.clause for item in prices)
        telling = len(token.text) > 1 or (len(indexes) == 1 and question.says(Role.HAVE, Role.WHETHER))
        if not priced and telling and (mentioning := _mentioning(question, rows, token.text)):
            columns += mentioning
            found.add(index)
    return columns, found


def _figures(question: Question, rows: Rows) -> tuple[Claim | None, list[str], set[int]]:
    """The customer's figures: one to confirm, the columns that they speak of, and their indexes."""
    claim, columns, used = None, [], set()
    for index in question.where(Role.FIGURE):
        token = question.tokens[index]
        column = (
            None
            if is_just_one(token)
            else column_of(question.sheet, question.tokens, index, question.asked, rows)
        )
        if column is None or token.figure is None:
            continue
        columns.append(column)
        used.add(index)
        if len(rows) == 1 and question.says(Role.CONFIRM, Role.HEARSAY) and not question.says(*BOUNDS):
            claim = Claim(column, token.figure)
    return (claim if len(used) == 1 else None), columns, used


def _facts(question: Question, rows: Rows, columns: tuple[str, ...], claim: Claim | None) -> Facts:
    sheet = question.sheet
    order = read_order(sheet, question.tokens, question.asked, rows) if len(rows) > 1 else None
    if order and order.column not in columns:
        columns = (order.column, *columns)
    by_how_much = question.says(Role.DIFFERENCE) and not question.says(Role.COMPARE)
    graded = order is not None and question.says(Role.WHAT) and not question.says(Role.WHICH)
    difference = len(rows) == 2 and (
        by_how_much or graded or (question.says(Role.THAN) and question.says(Role.WHAT))
    )
    if not columns and (difference or question.says(Role.ENTRY, Role.TOP)):
        remembered = [name for name in question.focus.columns if name in sheet.attributes.columns]
        columns = tuple(remembered if difference else ()) or sheet.attributes.prices[:1]
    if not columns and len(rows) == 1 and question.says(Role.WHAT) and not question.says(Role.OVERVIEW):
        columns = _plain_ask(question)
    wanted = (token for token in question.tokens if token.value and not token.mention and len(rows) == 1)
    absent = tuple(it.text for it in wanted if it.value and not _mentioning(question, rows, it.value.text))
    return Facts(rows, columns, claim, order, difference and bool(columns), question.says(Role.TOP), absent)


def _plain_ask(question: Question) -> tuple[str, ...]:
    """A bare 多少 after a name asks its price; "what is it" asks for an overview."""
    amounts = [token for token in question.tokens if token.plays(Role.AMOUNT)]
    return question.sheet.attributes.prices[:1] if amounts else ()
