"""The one value that a Chinese word is like, when no cell holds the word itself."""

from collections.abc import Sequence

from bot.language.figures import format_number
from bot.language.numerals import MAGNITUDES, parse_numeral
from bot.language.text import Keys, is_han, is_number
from bot.tables.cues import listed
from bot.tables.links import NOUN, Link
from bot.tables.query import YES
from bot.tables.table import Table, telling_characters

ColumnAndValue = tuple[str, str]


def value_sharing_a_character(table: Table, columns: Sequence[str], word: Link) -> ColumnAndValue | None:
    """Of the columns that the customer named: 中等 for 价位适中."""
    choices = (name for name in columns if word.is_chinese and table.is_a_choice(name))
    values = ((name, keys, text) for name in choices for keys, text in table.values[name].written.items())
    return _only([(name, text) for name, keys, text in values if not set(keys).isdisjoint(word.keys)])


def value_in_short(table: Table, word: Link) -> ColumnAndValue | None:
    """A sheet writes in one character what people say in two: 女 for 女士, and 南 under 朝向 for 朝南."""
    if len(word.keys) != 2 or not word.is_chinese:
        return None
    choices = (name for name in table.values if table.is_a_choice(name) and not table.is_switch(name))
    first, second = word.keys
    return _only(
        [
            (name, value)
            for name in choices
            for value in (first, *[second] * (first in table.headers[name]))
            if (value,) in table.values[name].written
        ]
    )


def value_for_none(table: Table, column: str) -> str:
    """How a column of a few values says that a row has no such thing: 无合约."""
    values = table.values[column].written if column in table.values and not table.is_list(column) else {}
    return next((text for keys, text in values.items() if keys[:1] in listed("cells.denials").keys), "")


def as_cells_write_it(word: Link) -> list[Keys]:
    """The word; and as it is with digits and with no padding: 3室 for 三居室, and 5月 for 五月份."""
    digits = tuple(
        format_number(number)
        if is_han(key) and key not in MAGNITUDES and (number := parse_numeral(key))
        else key
        for key in word.keys
    )
    is_counted = len(digits) == 3 and is_number(digits[0])
    is_a_month = is_counted and word.figure is not None and word.figure.kind == "date"
    shorter = [digits[:2] if is_a_month else digits[::2]] if is_counted else []
    return list(dict.fromkeys([word.keys, digits, *shorter]))


def switch_alike(table: Table, word: Link) -> ColumnAndValue | None:
    return _only([(name, YES) for name in switches_like(table, [word])])


def switches_like(table: Table, words: Sequence[Link]) -> list[str]:
    """The columns of yes and no whose header has a character of a verb, or all those of a noun.

    能养狗 is like 允许养宠物, but 学生票 is not like 可退票, nor 大屏 like 触摸屏.
    """
    verbs = telling_characters(tuple(key for it in words if it.word_class != NOUN for key in it.keys))
    nouns = [telling for it in words if it.word_class == NOUN and (telling := telling_characters(it.keys))]
    headers = ((name, set(table.headers[name])) for name in table.values if table.is_switch(name))
    return [name for name, header in headers if verbs & header or any(noun <= header for noun in nouns)]


def _only(found: list[ColumnAndValue]) -> ColumnAndValue | None:
    return found[0] if len(found) == 1 else None
