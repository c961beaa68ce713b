"""Normalising: text as atoms, the smallest pieces that a word can start or end on."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce

from bot.language.normalise import HAN, fold

_ATOM = re.compile(rf"[{HAN}]|\d+(?:\.\d+)?|[^\W\d_{HAN}]+(?:['’][a-z]{{1,2}}\b)?|[<>]=?|[≤≥+&%$¥€£√✓✔×✗]")
_PAUSE = re.compile(r"[,;!?。\n…]|\.(?:\s|$)|\s-\s")
_PLURAL = re.compile(r"(?<=[a-z]{2}[^siu'])s$|(?<=[a-z]{2}[^s])'s$|(?<=it)'s$")
_SIBILANT_PLURAL = re.compile(r"(?<=ch|sh|ss|[a-z]x)es$")
_SHORTEST_WORD = 3


@dataclass(frozen=True, slots=True)
class Atom:
    """One Han character, one word or one number."""

    text: str
    """Folded, and singular."""
    start: int
    end: int
    glued: bool
    """It continues a code, as the 1 of A1 does, so no word starts here."""
    pause: bool
    """Punctuation comes before it."""
    spaced: bool


@dataclass(frozen=True)
class Text:
    shown: str
    """Half-width, but otherwise as typed. It lines up with `folded`, character for character."""
    folded: str
    atoms: tuple[Atom, ...]


@lru_cache(maxsize=64)
def normalise(text: str) -> Text:
    folded = fold(text)
    shown = unicodedata.normalize("NFKC", text)
    return _from_folded(folded, shown if len(shown) == len(folded) else folded)


def _from_folded(folded: str, shown: str) -> Text:
    atoms: list[Atom] = []
    previous, position = "", 0
    for match in _ATOM.finditer(folded):
        word, gap = match.group(), folded[position : match.start()]
        glued = not gap and is_code_part(previous) and is_code_part(word)
        pause = bool(gap and _PAUSE.search(gap))
        atoms.append(
            Atom(singular(word), match.start(), match.end(), glued, pause, " " in gap or "、" in gap)
        )
        previous, position = word, match.end()
    return Text(shown, folded, tuple(atoms))


def words_of(folded: str) -> tuple[str, ...]:
    """The atoms' texts alone, for indexing."""
    return tuple(map(singular, _ATOM.findall(folded)))


def key_of(words: Iterable[str]) -> str:
    """One spelling whatever the spacing, except that two words, or two numbers, stay apart."""
    return reduce(extend, words, "")


def extend(key: str, word: str) -> str:
    last, first = key[-1:], word[0]
    if last.isdigit() and first.isdigit():
        return f"{key}_{word}"
    return f"{key} {word}" if "a" <= last <= "z" and "a" <= first <= "z" else key + word


def run_together(key: str) -> str:
    """People type names with and without their spaces."""
    return key.replace(" ", "")


def key(text: str) -> str:
    return key_of(words_of(fold(text)))


def fold_all(texts: Iterable[str]) -> list[str]:
    """`fold` for many texts in one call, which is far quicker."""
    lines = [text.replace("\n", " ") for text in texts]
    return fold("\n".join(lines)).split("\n") if lines else []


def is_han(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\ufaff"


def is_code_part(word: str) -> bool:
    return word.isascii() and (word[:1].isdigit() or (word.isalpha() and len(word) < _SHORTEST_WORD))


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """One form for a noun and its plural. It need not be a real word: cookie and cookies give "cooky"."""
    if len(word) < _SHORTEST_WORD:
        return word
    word = _PLURAL.sub("", _SIBILANT_PLURAL.sub("", word.replace("’", "'")))
    return word[:-2] + "y" if word.endswith("ie") and len(word) > _SHORTEST_WORD else word
