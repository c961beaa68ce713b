"""The one value that a Chinese word is like, when no cell holds the word itself."""

from collections.abc import Sequence

from bot.tables.links import Link
from bot.tables.query import YES
from bot.tables.table import Table

ColumnAndValue = tuple[str, str]


def value_sharing_a_character(table: Table, columns: Sequence[str], word: Link) -> ColumnAndValue | None:
    """Of the columns that the customer named: 中等 for 价位适中."""
    choices = (name for name in columns if word.is_chinese and table.is_a_choice(name))
    values = ((name, keys, text) for name in choices for keys, text in table.values[name].written.items())
    return _only([(name, text) for name, keys, text in values if not set(keys).isdisjoint(word.keys)])


def value_in_short(table: Table, word: Link) -> ColumnAndValue | None:
    """A sheet writes in one character what people say in two: 女 for 女士."""
    if len(word.keys) != 2 or not word.is_chinese:
        return None
    choices = (name for name in table.values if table.is_a_choice(name) and not table.is_switch(name))
    return _only([(name, word.text[0]) for name in choices if word.keys[:1] in table.values[name].written])


def switch_alike(table: Table, word: Link) -> ColumnAndValue | None:
    return _only([(name, YES) for name in table.switches_like(word.keys[-1:])])


def _only(found: list[ColumnAndValue]) -> ColumnAndValue | None:
    return found[0] if len(found) == 1 else None
