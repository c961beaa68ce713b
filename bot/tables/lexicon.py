"""The general words of questions, from the word lists of every language."""

from collections import defaultdict
from enum import StrEnum, auto
from functools import cache
from typing import Any

from bot.language.normalise import LANGUAGES
from bot.tables.atoms import key_of, words_of
from bot.wording import word_lists


class Role(StrEnum):
    """The part that a word plays. All but the first group are lists in `words/questions.toml`."""

    NAME = auto()
    ATTRIBUTE = auto()
    VALUE = auto()
    FIGURE = auto()
    UNKNOWN = auto()

    FILLER = auto()
    THING = auto()
    OF = auto()
    IT = auto()
    THEM = auto()
    FIRST = auto()
    SECOND = auto()
    THIRD = auto()
    LAST = auto()
    AGAIN = auto()
    ALSO = auto()

    WHAT = auto()
    AMOUNT = auto()
    HOW = auto()
    WHY = auto()
    WHICH = auto()
    WHETHER = auto()
    CONFIRM = auto()
    HEARSAY = auto()
    HAVE = auto()
    LISTING = auto()
    COUNT = auto()
    RECOMMEND = auto()
    OVERVIEW = auto()

    COMPARE = auto()
    DIFFERENCE = auto()
    THAN = auto()
    MOST = auto()
    LEAST = auto()
    MORE = auto()
    LESS = auto()
    EACH = auto()
    OTHER = auto()
    WITHOUT = auto()
    AVOID = auto()

    AT_MOST = auto()
    BELOW = auto()
    AT_LEAST = auto()
    ABOVE = auto()
    OR_LESS = auto()
    OR_MORE = auto()
    AROUND = auto()
    BUDGET = auto()

    BUY = auto()
    TOTAL = auto()
    PLUS = auto()
    DEPOSIT = auto()
    INSTALMENT = auto()
    MONTHLY = auto()
    DISCOUNT = auto()
    ENTRY = auto()
    TOP = auto()
    PLAIN = auto()


def phrase_key(phrase: str) -> str:
    """The key of a word-list entry, which is already folded."""
    return key_of(words_of(phrase))


def entries(file: str, table: str, name: str) -> list[Any]:
    """One entry of a word list, from each language that has it."""
    tables = (word_lists(file, language).get(table, {}) for language in LANGUAGES)
    return [found[name] for found in tables if name in found]


@cache
def listed(table: str, name: str, file: str = "questions") -> frozenset[str]:
    """The keys of one list, in every language."""
    return frozenset(phrase_key(word) for words in entries(file, table, name) for word in words.split())


@cache
def roles() -> dict[str, frozenset[Role]]:
    found: dict[str, set[Role]] = defaultdict(set)
    for language in LANGUAGES:
        for name, words in word_lists("questions", language).items():
            if isinstance(words, str):
                for word in words.split():
                    found[phrase_key(word)].add(Role(name))
    return {word: frozenset(parts) for word, parts in found.items()}


@cache
def counted() -> dict[str, int]:
    """Numerals that are a count with no unit after them."""
    tables = entries("questions", "measures", "counted")
    return {phrase_key(word): number for table in tables for word, number in table.items()}
