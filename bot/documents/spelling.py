"""One spelling in which a word, Chinese or English, is found by a plain substring test."""

import re
from functools import lru_cache
from operator import add

from bot.language.normalise import HAN, fold, has_han
from bot.language.text import search_terms

BREAK = "|"
_NOT_HAN = re.compile(f"[^{HAN}]+")
_HAN_RUN = re.compile(f"[{HAN}]+")
_ATOM = re.compile(r" \S+ |.")


def spell(text: str) -> str:
    """Simplified Han as it stands, and every other word stemmed between two spaces of its own."""
    return _NOT_HAN.sub(lambda run: _spell_words(run.group()), fold(text))


def atoms(spelt: str) -> list[str]:
    """The Han characters and the other words. Joined, they give back `spelt`."""
    return _ATOM.findall(spelt)


def index_terms(spelt: str) -> list[str]:
    """What the index must hold if a passage has this word."""
    terms: list[str] = []
    for piece in spelt.replace(BREAK, " ").split():
        terms += map(add, piece, piece[1:]) if len(piece) > 1 and has_han(piece) else [piece]
    return terms


@lru_cache(maxsize=4096)
def chinese_words(spelt: str) -> frozenset[str]:
    """The words of the Han text, as a general dictionary divides it."""
    import rjieba

    return frozenset(word for run in _HAN_RUN.findall(spelt) for word in rjieba.cut(run, False))


@lru_cache(maxsize=4096)
def part_of_speech(word: str) -> str:
    """Jieba's tag, such as `n` or `v`. Empty for a word that it does not know."""
    import rjieba

    tagged = rjieba.tag(word, False)
    return str(tagged[0][1]) if len(tagged) == 1 else ""


def usage(word: str) -> int:
    """How often a Chinese word occurs in the dictionary's corpus, of some 60 million words."""
    import rjieba

    return int(rjieba.suggest_freq(word))


@lru_cache(maxsize=4096)
def _spell_words(run: str) -> str:
    return "".join(f" {word} " for word in search_terms(run)) or BREAK
