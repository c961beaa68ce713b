"""What a customer says or asks of a row, and wants a yes or a no to: 有阳台吗, "it's $699, right?"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.language.text import Keys
from bot.tables.bounds import operator_at
from bot.tables.concepts import DESCRIPTION
from bot.tables.cues import Cue
from bot.tables.links import VERB, Link
from bot.tables.query import ANY_COLUMN, Condition
from bot.tables.resemblance import switches_like
from bot.tables.table import Table
from bot.tables.values import items_saying
from bot.tables.wish_reader import read_wishes
from bot.understanding.question import Question
from bot.understanding.requests import RowList

_MOST_ROWS = 3


def suppositions(question: Question, table: Table) -> dict[int, Condition]:
    """By the link that states each."""
    found = {}
    for wish in (
        read_wishes(question.index, table, question.links).found if question.yes_or_no_clauses else ()
    ):
        link = question.links[wish.at]
        is_asked = link.clause in question.yes_or_no_clauses and not link.name
        if is_asked and wish.is_firm and wish.condition.column != ANY_COLUMN:
            found[wish.at] = _as_meant(question, wish.at, wish.condition)
    return found


def features(question: Question, rows: RowList, table: Table) -> Iterator[tuple[int, Condition]]:
    """The unknown words that cells hold: the rows' own, or else other rows' in a column of values."""
    for at, link in enumerate(question.links):
        is_unlisted = link.attribute is not None and link.attribute.is_noun and not link.has_columns
        if (
            link.clause not in question.asking_clauses
            or len(link.text) < 2
            or link.name
            or not (link.word_class or link.is_value or is_unlisted)
        ):
            continue
        spellings = [link.keys, *question.index.synonyms_of(link.keys)]
        own = ((_own_column(table, rows, keys), keys) for keys in spellings)
        column, keys = next(((column, keys) for column, keys in own if column), ("", link.keys))
        if not column and link.clause in question.yes_or_no_clauses and link.word_class != VERB:
            usual = (
                name
                for name, values in table.values.items()
                if table.concept_of(name) != DESCRIPTION and values.mentions(keys)
            )
            column = next(usual, "")
        if column:
            yield at, Condition(column, "=", link.text if keys == link.keys else " ".join(keys))


def _own_column(table: Table, rows: RowList, keys: Keys) -> str:
    cells = (cell for row in rows[:_MOST_ROWS] for cell in table.products[row].cells.values())
    likely = (
        cell for cell in cells if keys[0][:-1] in cell.text.lower() and keys[-1][:1] in cell.text.lower()
    )
    return next((cell.column for cell in likely if items_saying(cell, keys)), "")


def _as_meant(question: Question, at: int, condition: Condition) -> Condition:
    """A figure that is asked about is meant exactly, and 不是白色的吗 supposes white."""
    figure = question.links[at].figure
    is_a_figure = not isinstance(condition.value, str) and not question.links[at].plays(Cue.FREE)
    if figure and figure.value is not None and is_a_figure and operator_at(question.links, at) is None:
        return replace(condition, operator="=", value=figure.value, high=figure.high)
    return replace(condition, operator="=") if condition.operator == "!=" else condition


def alike_columns(question: Question, table: Table, words: Sequence[Link]) -> tuple[list[str], bool]:
    """The column that unknown words share a character with, if only one does; and whether that is enough.

    It is for a yes or no (能养狗不), a choice (烧油还是用电) and a list (哪些电器). Otherwise it is a guess.
    """
    keys = tuple(key for word in words for key in word.keys)
    sides = [
        it for at in question.where(Cue.OR) for it in question.links[max(at - 1, 0) : at + 3] if it in words
    ]
    options = tuple(key for word in sides for key in word.keys) or keys
    signs = [
        (
            switches_like(table, words) if question.yes_or_no_clauses else [],
            True,
        ),
        (table.choices_like(options) if question.offers_a_choice else [], True),
        (
            [name for name in table.headers_like(keys) if table.is_list(name)]
            if question.says(Cue.LISTING)
            else [],
            True,
        ),
        (table.headers_like(keys), False),
    ]
    return next(((columns, is_enough) for columns, is_enough in signs if len(columns) == 1), ([], False))
