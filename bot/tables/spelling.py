"""Mending typos in the words that the sheet knows: homophones in Chinese, slips of the hand in English.

Codes and numbers are never mended, since the nearest code is another product.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby, pairwise, product

from bot.tables.atoms import Text, is_han
from bot.tables.lexicon import Role
from bot.tables.tokens import Token

Words = tuple[str, ...]
_SHORTEST_MENDED = 4
# Below this length, one changed letter usually makes another real word: shirt, short, skirt.
_SHORTEST_WITH_A_WRONG_LETTER = 7
# Sounds that many accents, and so many people's typing, do not tell apart.
_ACCENT = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")


class Speller:
    def __init__(self, vocabulary: Callable[[], Iterable[Words]], is_real: Callable[[str], bool]) -> None:
        """`is_real` says whether the company's files use a word, which is then no typo."""
        self._vocabulary = vocabulary
        self._is_real = is_real

    def mend(self, text: Text, tokens: Sequence[Token]) -> Text | None:
        """The text with its likely typos mended, or None if there are none."""
        doubtful = {
            index
            for token in tokens
            if token.plays(Role.UNKNOWN)
            for index, atom in enumerate(text.atoms)
            if token.start <= atom.start < token.end
        }
        words = [atom.text for atom in text.atoms]
        mended = dict(self._homophones(words, doubtful)) | dict(self._slips(words, doubtful))
        if not mended:
            return None
        atoms = (replace(atom, text=mended.get(index, atom.text)) for index, atom in enumerate(text.atoms))
        return replace(text, atoms=tuple(atoms))

    def warm_up(self) -> None:
        _ = self._pairs_by_sound, self._latin_words

    def _homophones(self, words: list[str], doubtful: set[int]) -> Iterator[tuple[int, str]]:
        for index, pair in enumerate(pairwise(words)):
            if not {index, index + 1} & doubtful or not all(map(is_han, pair)) or pair in self._pairs:
                continue
            beside_code = any(word.isascii() for word in words[index + 2 : index + 3])
            if not (beside_code or self._characters.intersection(pair)) or self._is_real("".join(pair)):
                continue
            if index - 1 in doubtful and index in doubtful and is_a_noun(words[index - 1] + pair[0]):
                # 会员价 has no 原价 in it.
                continue
            readings = product(_sounds(pair[0]), _sounds(pair[1]))
            alike = [known for sound in readings for known in self._pairs_by_sound.get(sound, ())]
            close = [known for known in alike if known[0] == pair[0] or known[1] == pair[1]]
            if chosen := close or (alike if beside_code else []):
                yield from ((index + offset, chosen[0][offset]) for offset in (0, 1))

    def _slips(self, words: list[str], doubtful: set[int]) -> Iterator[tuple[int, str]]:
        for index in doubtful:
            word = words[index]
            if not (word.isascii() and word.isalpha()) or self._is_real(word):
                continue
            if known := self._meant(word):
                yield index, known
            elif index - 1 in doubtful:
                # A slip in the second half of a name that was typed as two words.
                first = words[index - 1]
                known = self._meant(first + word)
                if known and known.startswith(first):
                    yield index, known.removeprefix(first) or word

    def _meant(self, word: str) -> str | None:
        if len(word) < _SHORTEST_MENDED:
            return None
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        near = process.extract(word, self._latin_words, scorer=OSA.distance, score_cutoff=2)
        likely = [known for known, edits, _ in near if edits <= 1 and _is_slip(word, known)]
        likely = likely or [known for known, _, _ in near if _is_spelt_by_ear(word, known)]
        return likely[0] if len(likely) == 1 else None

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        pairs = {pair for words in self._vocabulary() for pair in pairwise(words)}
        return {pair for pair in pairs if is_han(pair[0]) and is_han(pair[1])}

    @cached_property
    def _characters(self) -> set[str]:
        return {character for pair in self._pairs for character in pair}

    @cached_property
    def _pairs_by_sound(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        found = defaultdict(list)
        for pair in sorted(self._pairs):
            found[_sounds(pair[0])[0], _sounds(pair[1])[0]].append(pair)
        return dict(found)

    @cached_property
    def _latin_words(self) -> list[str]:
        words = {word for words in self._vocabulary() for word in words}
        return sorted(word for word in words if len(word) >= _SHORTEST_MENDED and word.isalpha())


def is_a_noun(pair: str) -> bool:
    """A general dictionary has these two Chinese characters as one noun."""
    if len(pair) != 2 or not all(map(is_han, pair)):
        return False
    import rjieba

    return any(word == pair and tag.startswith("n") for word, tag in rjieba.tag(pair, False))


def _is_slip(typed: str, known: str) -> bool:
    if len(known) >= _SHORTEST_WITH_A_WRONG_LETTER or sorted(typed) == sorted(known):
        return True
    return len(typed) != len(known) and len(known) > _SHORTEST_MENDED and typed[0] == known[0]


def _is_spelt_by_ear(typed: str, known: str) -> bool:
    """A long word with its consonants right, and only its vowels and doubled letters wrong."""
    first, second = ([letter for letter, _ in groupby(it) if letter not in "aeiouy"] for it in (typed, known))
    return len(known) > _SHORTEST_WITH_A_WRONG_LETTER and typed[0] == known[0] and first == second


@cache
def _sounds(character: str) -> tuple[str, ...]:
    """Its commonest readings, without tones."""
    from pypinyin import Style, pinyin

    readings = pinyin(character, style=Style.NORMAL, heteronym=True)[0]
    return tuple(_ACCENT.sub("", reading) for reading in readings[:2])
