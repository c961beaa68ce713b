"""Dividing a clause into the words that carry its meaning, with typing slips mended."""

import re

from bot.documents.slips import mend_slips
from bot.documents.spelling import BREAK, atoms, chinese_words, part_of_speech
from bot.documents.thesaurus import asking_words
from bot.documents.vocabulary import Vocabulary
from bot.language.normalise import has_han

_LONGEST_PHRASE = 8
_YES_OR_NO = re.compile(r"(\S)[不没]\1")
# What a word costs, by who vouches for it. The cheapest division of a clause wins.
_LISTED, _PARTICLE, _FILLER, _LISTED_CHARACTER = 1.0, 1.01, 1.02, 1.03
_IN_BOTH, _SOLID, _WITH_A_FILLER, _PHRASE = 1.3, 1.9, 2.1, 3.6
_IN_FOLDER, _STRAY, _UNLISTED = 2.2, 2.5, 4.9


def content_words(clause: str, vocabulary: Vocabulary) -> list[str]:
    """`clause` is spelt by `spell`, and so are the words."""
    for between in asking_words("objects"):
        clause = clause.replace(between, "")
    clause = _YES_OR_NO.sub(lambda ask: ask[0] if vocabulary.has_meaning(ask[0]) else ask[1], clause)
    words = mend_slips(_without_premises(_divide(clause, vocabulary)), vocabulary)
    return _rejoin([word for word in words if word != BREAK and not vocabulary.is_filler(word)], vocabulary)


def halves(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The two known words that a compound is made of, if it is."""
    parts = atoms(word)
    for cut in range(len(parts) - 1, 0, -1):
        pair = "".join(parts[:cut]), "".join(parts[cut:])
        if all(vocabulary.has_meaning(half) for half in pair):
            return pair
    return ()


def _divide(clause: str, vocabulary: Vocabulary) -> list[str]:
    parts, dictionary = atoms(clause), chinese_words(clause) if has_han(clause) else frozenset()
    best: list[tuple[float, list[str]]] = [(0.0, [])]
    for end in range(1, len(parts) + 1):
        options = []
        for start in range(max(0, end - _LONGEST_PHRASE), end):
            word = "".join(parts[start:end])
            if cost := _cost(word, end - start, dictionary, vocabulary):
                options.append((best[start][0] + cost, start, word))
        total, start, word = min(options)
        best.append((total, [*best[start][1], word]))
    return best[-1][1]


def _cost(word: str, length: int, dictionary: frozenset[str], vocabulary: Vocabulary) -> float:
    if vocabulary.has_meaning(word):
        return _LISTED if len(word) > 1 else _LISTED_CHARACTER
    if vocabulary.is_filler(word):
        return _PARTICLE if part_of_speech(word).startswith(("u", "y")) else _FILLER
    if length == 1:
        return _STRAY
    if word in dictionary:
        return _cost_in_dictionary(word, vocabulary)
    if len(word) != 2 or BREAK in word:
        return 0
    if any(word in longer for longer in dictionary) and part_of_speech(word):
        return _IN_FOLDER
    if any(map(vocabulary.is_filler, word)):
        return 0
    # Two strays side by side are more likely a word that the dictionary lacks.
    return _IN_FOLDER if vocabulary.frequency(word) else _UNLISTED


def _cost_in_dictionary(word: str, vocabulary: Vocabulary) -> float:
    """The dictionary has many phrases, which are better taken apart if that bares a word of substance."""
    if vocabulary.frequency(word):
        return _IN_BOTH
    if len(word) == 2:
        return _WITH_A_FILLER if any(map(vocabulary.is_filler, word)) else _SOLID
    is_general = vocabulary.sections(word[:-1]) == {"general"} and part_of_speech(word).startswith("n")
    return _SOLID if is_general else _PHRASE


def _without_premises(words: list[str]) -> list[str]:
    yours = {place + 1 for place, word in enumerate(words) if word in asking_words("your")}
    premises = asking_words("premises")
    return [word for place, word in enumerate(words) if place not in yours or word not in premises]


def _rejoin(words: list[str], vocabulary: Vocabulary) -> list[str]:
    """Speech pulls compounds apart: 开个票, 货什么时候发."""
    joined: list[str] = []
    for word in words:
        previous = joined[-1] if joined else ""
        compounds = [previous + word, word + previous] if previous and len(previous + word) <= 3 else []
        if compound := next(filter(vocabulary.has_meaning, compounds), ""):
            joined[-1] = compound
        else:
            joined.append(word)
    return joined
