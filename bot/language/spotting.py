"""Where the phrases of several word lists stand in a string, found in one pass."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.language.phrases import Phrases
from bot.language.text import Keys, marked_pieces

Span = tuple[int, int]


class SpottedPhrases(NamedTuple):
    keys: Keys
    """Of the atoms and the marks."""
    places: tuple[Span, ...]
    """Of each key, in characters."""
    found: Mapping[str, list[Span]]
    """By list, in characters: from left to right, the longer first, overlaps included."""


class Spotter:
    """A phrase may hold a mark, such as / or =, and never runs across one that it does not hold."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self._phrases = Phrases(
            (tuple(key for key, _, _ in marked_pieces(entry.lower())), name)
            for name, entries in lists.items()
            for entry in entries
        )

    def spot(self, folded: str) -> SpottedPhrases:
        pieces = marked_pieces(folded)
        keys, places = tuple([piece[0] for piece in pieces]), tuple([piece[1:] for piece in pieces])
        found: dict[str, list[Span]] = {}
        for start, stop, names in self._phrases.find_all(keys):
            span = places[start][0], places[stop - 1][1]
            for name in names:
                found.setdefault(name, []).append(span)
        return SpottedPhrases(keys, places, found)


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """From left to right, the longest at each place."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda it: (it[0], -it[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept
