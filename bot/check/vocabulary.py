"""The check's word lists, as matchers. Chinese and English apply together, since answers mix them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from bot.language.figures import plain
from bot.language.normalise import HAN, LANGUAGES, fold, has_han
from bot.wording import word_lists

_HAN_RUN = re.compile(f"[{HAN}]+")
_LATIN_WORD = re.compile(r"(?:\b[a-z]-)?[a-z]{2,}\d*")  # an e-book is not a book
_NEGATED = re.compile("[未无非].")  # 未经审核 must not seem to hold 经审
_WITHIN = re.compile("(?<!以)内(?![胆存衣饰芯机])")  # 7天内 says nothing, and 内存 does
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|s|e)$|(?<=([bgmnpt]))\1(?:ing|ed)$")
_DECORATION = re.compile("(?<!\\*)\\*{2,3}(?!\\*)|__|[`\u00ad\u200b-\u200f\u2060\ufeff]")


class _Simplified(dict[int, str]):
    """A translation table that fills as characters are met. Unlike `fold`, it keeps every position."""

    def __missing__(self, code: int) -> str:
        character = plain(chr(code)).replace("’", "'")
        simple = fold(character) if has_han(character) else character
        self[code] = simple if len(simple) == 1 == len(character.lower()) else " "
        return self[code]


_SIMPLIFIED = _Simplified()


def readable(text: str) -> str:
    """Without Markdown emphasis, in half-width and simplified characters."""
    return _DECORATION.sub("", text).translate(_SIMPLIFIED)


class Phrases:
    """Finds any of some phrases in lower-case text, except inside a longer, misleading one."""

    def __init__(self, phrases: Iterable[str], misleading: Iterable[str] = ()) -> None:
        self.all = frozenset(phrases)
        self._endings = tuple(self.all)
        traps = {trap for trap in misleading if any(phrase in trap for phrase in self.all)} - self.all
        longest_first = sorted(self.all | traps, key=lambda phrase: (-len(phrase), phrase))
        self._pattern = re.compile("|".join(map(_whole_word, longest_first)), re.ASCII)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return (match for match in self._pattern.finditer(text) if match.group() in self.all)

    def within(self, text: str) -> bool:
        return self._pattern.search(text) is not None and any(self.matches(text))

    def last_end(self, text: str) -> int:
        """Where the last phrase ends, or -1."""
        if self._pattern.search(text) is None:
            return -1
        return max((match.end() for match in self.matches(text)), default=-1)

    def ends(self, text: str, slack: int = 0) -> bool:
        """Whether a phrase ends the text, but for at most `slack` characters."""
        text = text.rstrip()
        if not slack and not text.endswith(self._endings):
            return False
        return self.last_end(text) >= max(len(text) - slack, 0)

    def starts(self, text: str) -> bool:
        match = self._pattern.match(text.lstrip())
        return match is not None and match.group() in self.all

    def split(self, text: str) -> list[str]:
        return self._pattern.split(text)


def _whole_word(phrase: str) -> str:
    if not (phrase.isascii() and phrase[0].isalpha()):
        return re.escape(phrase)
    # The first letter leads, so that the regex engine can skip ahead to it.
    return rf"{phrase[0]}(?<![a-z].){re.escape(phrase[1:])}(?![a-z])"


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in word_lists("grounding", language)[name])


@cache
def cue(name: str) -> Phrases:
    phrases = [word for language in LANGUAGES for word in word_lists("grounding", language)["cues"][name]]
    return Phrases(phrases, listed("misleading"))


def attributes_in(text: str, *, vague: bool = False) -> list[str]:
    """The attributes that a text names, in order."""
    phrases, meanings = _attribute_words("names")
    found = (match.group() for match in phrases.matches(text))
    return [meanings[word] for word in found if vague or word not in listed("vague_attributes")]


def attributes_asked(text: str) -> list[str]:
    phrases, meanings = _attribute_words("asks")
    return [meanings[match.group()] for match in phrases.matches(text)]


@cache
def attribute_dimension(attribute: str) -> str:
    tables = (word_lists("attributes", language) for language in LANGUAGES)
    return next(str(table[attribute]["dimension"]) for table in tables if attribute in table)


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """What a text is about: pairs of Han characters, English stems, and `#keys` of attributes and topics."""
    phrases, topics = _topics()
    found = {f"#{topics[match.group()]}" for match in phrases.matches(text)}
    found.update(f"#{attribute}" for attribute in attributes_in(text, vague=True))
    stop_words = listed("stop_words")
    found.update(_ENDING.sub("", word) for word in _LATIN_WORD.findall(text) if word not in stop_words)
    spaced = _NEGATED.sub(r"\g<0> ", _WITHIN.sub(" ", text))
    for run in _HAN_RUN.findall(" ".join(_han_stop_words().split(spaced))):
        found.update(run[index : index + 2] for index in range(max(len(run) - 1, 1)))
    return frozenset(found)


def characters(some_terms: Iterable[str]) -> set[str]:
    return {character for term in some_terms if not term.isascii() for character in term}


@cache
def _han_stop_words() -> Phrases:
    return Phrases(word for word in listed("stop_words") if not word.isascii())


@cache
def _attribute_words(field: str) -> tuple[Phrases, dict[str, str]]:
    meanings = {
        word.lower(): attribute
        for language in LANGUAGES
        for attribute, table in word_lists("attributes", language).items()
        for word in table.get(field, ())
    }
    return Phrases(meanings, listed("misleading")), meanings


@cache
def _topics() -> tuple[Phrases, dict[str, str]]:
    meanings = {
        word: f"{group}.{topic}"
        for language in LANGUAGES
        for group, topics in word_lists("grounding", language)["topics"].items()
        for topic, words in topics.items()
        for word in words
    }
    return Phrases(meanings), meanings
