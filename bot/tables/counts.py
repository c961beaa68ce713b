"""The figures of a question, with the loose ways in which customers count things and people."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from bot.language.figures import Figure, find_figures
from bot.language.numerals import parse_numeral
from bot.tables.atoms import Text, key_of
from bot.tables.lexicon import counted, listed

Span = tuple[int, int]
"""The indexes of the first atom and of the one after the last."""
PEOPLE, PIECES = "人", "个"
# Blanked before figures are read, or 周六两晚 would be 62 nights.
_WEEKDAY = re.compile("(?:周|星期|礼拜)[一二三四五六]")
_FOR_A_YEAR = re.compile(r"\b(?:for|over) (?P<span>(?:a|the) (?:full |whole )?year)\b")
_SMALL_NUMERALS = frozenset("一两二三四五六七八九十")


def figures_by_span(text: Text) -> dict[Span, Figure]:
    starts = {atom.start: index for index, atom in enumerate(text.atoms)}
    ends = {atom.end: index + 1 for index, atom in enumerate(text.atoms)}
    found = find_figures(_WEEKDAY.sub(lambda day: " " * len(day.group()), text.shown))
    taken = {position for figure in found for position in range(figure.start, figure.end)}
    taken.update(day.end() - 1 for day in _WEEKDAY.finditer(text.shown))
    figures = [*(it for it in _spoken_counts(text) if it.start not in taken), *found]
    spans = {
        (starts[figure.start], ends[figure.end]): figure
        for figure in figures
        if figure.kind == "quantity" and figure.start in starts and figure.end in ends
    }
    return spans | dict(_head_counts(text, spans))


def _spoken_counts(text: Text) -> Iterator[Figure]:
    """Counts too slight to be figures in an answer: "two", 俩, and a numeral with a rarer measure word."""
    for atom, following in zip(text.atoms, (*text.atoms[1:], None), strict=False):
        if atom.text in counted():
            yield Figure(atom.text, atom.start, atom.end, value=Decimal(counted()[atom.text]))
        elif following and atom.text in _SMALL_NUMERALS and following.text in listed("measures", "items"):
            written = text.shown[atom.start : following.end]
            yield Figure(written, atom.start, following.end, value=parse_numeral(atom.text), unit=PIECES)
    for match in _FOR_A_YEAR.finditer(text.folded):
        yield Figure(match["span"], match.start(), match.end(), value=Decimal(1), unit="year")


def _head_counts(text: Text, spans: dict[Span, Figure]) -> Iterator[tuple[Span, Figure]]:
    """A bare number counts people in "15 users" and in "a team of 15"."""
    words = [atom.text for atom in text.atoms]
    for (start, end), figure in spans.items():
        wider = [(start, end + extra) for extra in (1, 2, 3) if key_of(words[end : end + extra]) in _people()]
        if start > 1 and key_of(words[start - 2 : start]) in listed("measures", "parties"):
            wider.append((start - 2, end))
        if figure.unit in ("", "个", "口"):
            for first, last in ((first, last) for first, last in wider if last <= len(words)):
                written = text.shown[figure.start : text.atoms[last - 1].end]
                yield (first, last), replace(figure, text=written, unit=PEOPLE)


def _people() -> frozenset[str]:
    return listed("measures", "people")
