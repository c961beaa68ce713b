"""Which cells of particular products a question asks for: by attribute, by figure or by their own words."""

from collections.abc import Sequence

from bot.documents.spelling import BREAK, spell
from bot.documents.thesaurus import general_thesaurus
from bot.language.figures import canonical_unit, dimension
from bot.language.normalise import has_han
from bot.tables.asked import Asked
from bot.tables.attributes import TELLING_CONCEPTS
from bot.tables.bounds import BOUNDS, column_of, is_just_one
from bot.tables.concepts import DESCRIPTION, PRICE, concepts
from bot.tables.lexicon import Role
from bot.tables.table import amounts, spans
from bot.tables.tokens import beside_plays
from bot.understanding.quantities import columns_per, pack_column
from bot.understanding.question import Question
from bot.understanding.requests import Claim, Rows

_MOST_COLUMNS_FOR_A_WORD = 3
_YES_OR_NO = (Role.HAVE, Role.WHETHER, Role.CONFIRM)


def columns_asked(question: Question, rows: Rows) -> tuple[list[str], list[Asked]]:
    """The columns asked for, and the attributes that the sheet lacks."""
    products = [question.sheet.products[row] for row in rows]
    columns: list[str] = []
    lacking: list[Asked] = []
    for item in question.asked:
        filled = [name for name in item.columns if any(name in product.cells for product in products)]
        found = (
            _in_unit_asked(question, rows, item)
            or filled
            or _in_prose(question, rows, item)
            or item.columns[:1]
        )
        columns += found[:_MOST_COLUMNS_FOR_A_WORD]
        lacking += [] if found else [item]
    # A price "per pound" means little without the size of the pack.
    per = [token.figure.unit for token in question.tokens if token.figure and is_just_one(token)]
    sizes = [
        name
        for unit in per
        if dimension(unit) in ("weight", "volume")
        for name in question.sheet.attributes.in_unit(unit)
    ]
    return for_the_period(question, columns) + [
        name for name in sizes[:1] if columns and name in products[0].cells
    ], lacking


def prices_compared(question: Question, rows: Rows) -> tuple[str, ...]:
    """Two prices of one product, as in "how much less do members pay". The usual one may go unsaid."""
    named = question.prices_singled_out
    comparing = question.says(Role.THAN, Role.DIFFERENCE) or question.asks_for_a_margin
    if len(rows) != 1 or not named or not comparing:
        return ()
    cells = question.sheet.products[rows[0]].cells
    pair = tuple(dict.fromkeys([*named, *(it for it in question.sheet.attributes.prices if it in cells)]))[:2]
    return pair if len(pair) == 2 else ()


def for_the_period(question: Question, columns: Sequence[str]) -> list[str]:
    """Of the prices by the day and by the month, the one for the period that the question names."""
    units = (token.figure.unit for token in question.tokens if token.figure)
    named = [name for unit in units for name in columns_per(question, unit) if name in columns]
    return [
        name for name in columns if not named or name in named or name not in question.sheet.attributes.prices
    ]


def _in_unit_asked(question: Question, rows: Rows, item: Asked) -> tuple[str, ...]:
    """几匹 is answered by the cell that speaks of 匹, whichever column that is in."""
    unit = canonical_unit(question.tokens[item.last].words[-1]) if item.attribute.asks else None
    cells = question.sheet.products[rows[0]].cells
    if not unit or any(any(spans(cells[name], unit)) for name in item.columns if name in cells):
        return ()
    prose = (name for name, cell in cells.items() if cell.low is None and item.first == item.last)
    return tuple(name for name in prose if any(spans(cells[name], unit)))


def _in_prose(question: Question, rows: Rows, item: Asked) -> tuple[str, ...]:
    """The columns whose text speaks of an attribute, by its name or in its unit."""
    concept = concepts().get(item.attribute.concept)
    if concept is None or concept.key == PRICE:
        return ()
    words = [" ".join(name) for name in concept.names if len("".join(name)) > 1]
    columns = [name for word in words for name in columns_mentioning(question, rows, word)]
    if concept.key in TELLING_CONCEPTS:
        prose = (
            cell for row in rows for cell in question.sheet.products[row].cells.values() if cell.low is None
        )
        columns += [
            it.column
            for it in prose
            if any(dimension(unit) == concept.dimension for *_, unit in amounts(it.text))
        ]
    return tuple(dict.fromkeys(columns))


def columns_mentioning(question: Question, rows: Rows, word: str) -> list[str]:
    sheet = question.sheet
    cells = (cell for row in rows for cell in sheet.products[row].cells.values())
    return list(dict.fromkeys(cell.column for cell in cells if sheet.values.mentions(cell, word)))


def value_columns(question: Question, rows: Rows) -> list[str]:
    values = [token.value for token in question.tokens if token.value and not token.mention]
    return [name for it in values for name in columns_mentioning(question, rows, it.text) or [it.column]]


def own_words(question: Question, rows: Rows, indexes: list[int]) -> tuple[list[str], set[int]]:
    """The unknown words that the products' own cells use, and those cells' columns.

    A word just before the price is left out: "the liner" is in the description, but not its price.
    """
    prices = [item for item in question.asked if item.is_price]
    columns: list[str] = []
    found: set[int] = set()
    for index in indexes:
        token = question.tokens[index]
        if _says_what_it_is(question, rows, index):
            found.add(index)
            continue
        priced = any(question.tokens[item.first].clause == token.clause for item in prices)
        asking = question.says(*_YES_OR_NO) or beside_plays(question.tokens, index, -1, Role.WHAT)
        if priced or not (len(token.text) > 1 or (len(indexes) == 1 and asking)):
            continue
        mentioning = speaking_of(question, rows, token.text) or _in_other_words(question, rows, token.text)
        if mentioning:
            columns += mentioning
            found.add(index)
    return columns, found


def _says_what_it_is(question: Question, rows: Rows, index: int) -> bool:
    """In "A1 这个帐篷", the noun is only another word for a whole cell of that product, such as "Tents"."""
    if not (question.asked and beside_plays(question.tokens, index, -1, Role.IT)):
        return False
    meanings = general_thesaurus().concepts
    meant = set(meanings.get(spell(question.tokens[index].text).strip(BREAK), ()))
    cells = question.sheet.products[rows[0]].cells.values()
    return any(meant.intersection(meanings.get(spell(cell.text).strip(BREAK), ())) for cell in cells)


def speaking_of(question: Question, rows: Rows, word: str) -> list[str]:
    """A run of unknown Chinese may be a verb of one character and then the noun: 送路由器."""
    forms = [word, word[1:]] if has_han(word) and len(word) > 2 else [word]
    return [name for form in forms for name in columns_mentioning(question, rows, form)]


def _in_other_words(question: Question, rows: Rows, word: str) -> list[str]:
    """The columns whose cells or headers say the same: "cook" is answered by a kitchenette."""
    thesaurus = general_thesaurus()
    meanings = thesaurus.concepts.get(spell(word).strip(BREAK), ())
    others = [other for meaning in meanings for other in thesaurus.words[meaning]]
    cells = (cell for row in rows for cell in question.sheet.products[row].cells.values())
    written = ((cell.column, spell(f"{cell.column}, {cell.text}")) for cell in cells if others)
    return [column for column, text in written if any(other in text for other in others)]


def columns_of_others(question: Question, rows: Rows, word: str) -> tuple[str, ...]:
    """Where other products say "lithium", this one says what it has instead."""
    sheet = question.sheet
    if len(word) < 2 or not question.says(*_YES_OR_NO):
        return ()
    filled = (name for name in sheet.values.columns_using(word) if name in sheet.products[rows[0]].cells)
    return tuple(name for name in filled if sheet.attributes.concept_of(name) != DESCRIPTION)


def figures_stated(question: Question, rows: Rows) -> tuple[Claim | None, list[str], set[int]]:
    """The customer's figures: one to confirm, the columns that they speak of, and their indexes."""
    claim, columns, used = None, [], set()
    for index in question.where(Role.FIGURE):
        token = question.tokens[index]
        column = pack_column(question, index, rows[0])
        if not (column or is_just_one(token)):
            column = column_of(question.sheet, question.tokens, index, question.asked, rows)
        if column is None or token.figure is None:
            continue
        # With no attribute named, 90 kg may be the product's weight or its load: give both.
        unsaid = token.figure.unit and not question.asked and column not in question.sheet.attributes.prices
        alike = question.sheet.attributes.in_unit(token.figure.unit) if unsaid else ()
        columns += [column, *(name for name in alike if name in question.sheet.products[rows[0]].cells)]
        used.add(index)
        priced = column in question.sheet.attributes.prices and question.says(Role.WHETHER)
        if (
            len(rows) == 1
            and (priced or question.says(Role.CONFIRM, Role.HEARSAY))
            and not question.says(*BOUNDS, Role.BUY)
        ):
            claim = Claim(column, token.figure)
    return (claim if len(used) == 1 else None), columns, used
