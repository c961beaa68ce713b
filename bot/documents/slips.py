"""Mending typing slips in words that the folder has something to say about."""

from functools import cache, lru_cache

from bot.documents.spelling import BREAK, usage
from bot.documents.thesaurus import general_thesaurus
from bot.documents.vocabulary import Vocabulary
from bot.language.normalise import has_han

_SHORTEST_MENDABLE, _USAGE_OF_A_SLIP = 5, 150


def mend_slips(words: list[str], vocabulary: Vocabulary) -> list[str]:
    mended: list[str] = []
    for word in words:
        previous = mended[-1] if mended else ""
        if len(previous) == len(word) == 1 and (meant := _homophone(previous + word, vocabulary)):
            mended[-1] = meant
        elif _is_a_word(word, vocabulary):
            mended.append(word)
        else:
            mend = _homophone if has_han(word) else _near_spelling
            mended.append(mend(word, vocabulary) or word)
    return mended


def _is_a_word(typed: str, vocabulary: Vocabulary) -> bool:
    is_known = vocabulary.has_meaning(typed) or vocabulary.is_filler(typed) or vocabulary.frequency(typed) > 0
    return is_known or (has_han(typed) and usage(typed) > _USAGE_OF_A_SLIP)


def _homophone(typed: str, vocabulary: Vocabulary) -> str:
    """A word of the folder's subjects that differs in one character of the same sound."""
    if len(typed) < 2 or BREAK in typed or vocabulary.frequency(typed):
        return ""
    is_known = [vocabulary.has_meaning(part) or vocabulary.is_filler(part) for part in typed]
    if all(is_known) or vocabulary.is_filler(typed[0]):
        return ""
    for place, character in enumerate(typed):
        for word in _by_clue().get(_blanked(typed, place), ()):
            if vocabulary.has_same(word) and _sound(word[place]) == _sound(character):
                return word
    return ""


def _near_spelling(typed: str, vocabulary: Vocabulary) -> str:
    from rapidfuzz.distance import OSA

    if len(typed.strip()) < _SHORTEST_MENDABLE or not typed.strip().isalpha():
        return ""
    alike = (word for word in _by_clue().get(typed[:2], ()) if OSA.distance(word, typed) == 1)
    return next(filter(vocabulary.has_same, alike), "")


@cache
def _by_clue() -> dict[str, list[str]]:
    """Listed words by what a slip leaves intact: an English initial, or all Han characters but one."""
    words: dict[str, list[str]] = {}
    for word in general_thesaurus().concepts:
        clues = [word[:2]] if " " in word else [_blanked(word, place) for place in range(len(word))]
        for clue in clues:
            words.setdefault(clue, []).append(word)
    return words


def _blanked(word: str, place: int) -> str:
    return f"{word[:place]}_{word[place + 1 :]}"


@lru_cache(maxsize=4096)
def _sound(character: str) -> str:
    from pypinyin import lazy_pinyin

    return str(lazy_pinyin(character)[0])
