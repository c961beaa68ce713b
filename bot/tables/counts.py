"""The figures of a question, with the loose ways in which customers count things and people."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from bot.language.figures import Figure, find_figures
from bot.language.numerals import NUMBER_WORDS, parse_numeral
from bot.language.text import Text, is_number
from bot.tables.cues import Cue, cue_phrases, listed

PEOPLE = "人"
PIECES = "个"
POINTS = "分"
YEAR = "年"
# Blanked before figures are read, or 周六两晚 would be 62 nights.
_WEEKDAY = re.compile("(?:周|星期|礼拜)[一二三四五六](?=[一两二三四五六七八九十])")
_SMALL_NUMERALS = frozenset("一两二三四五六七八九十")


def figures_by_span(text: Text, measures: Set[str]) -> dict[tuple[int, int], Figure]:
    """By the first atom of each, and the one after its last. `measures` are the folder's own, such as 集."""
    readable = _WEEKDAY.sub(lambda day: " " * len(day.group()), text.shown)
    found = text.figures if readable == text.shown else find_figures(readable)
    starts = {atom.start: index for index, atom in enumerate(text.atoms)}
    stops = {atom.end: index + 1 for index, atom in enumerate(text.atoms)}
    spans = {(starts[it.start], stops[it.end]): it for it in found if it.start in starts and it.end in stops}
    spans = dict(_in_initials(text, measures)) | spans | dict(_in_spoken_initials(text, measures))
    taken = {at for start, stop in spans for at in range(start, stop)}
    spoken = {
        span: it for span, it in _spoken_counts(text) if span[0] not in taken and readable[it.start] != " "
    }
    return (
        spans
        | spoken
        | dict(_head_counts(text, spans | spoken))
        | dict(_in_own_measures(text, spans, measures))
    )


def _spoken_counts(text: Text) -> Iterator[tuple[tuple[int, int], Figure]]:
    """Counts too slight to be figures in an answer: "two", 俩, 三壶, and 四分 before a bound."""
    counted, keys = tuple(listed("measures.counted")), text.keys
    for at, atom in enumerate(text.atoms):
        word = text.folded[atom.start : atom.end]
        if value := NUMBER_WORDS.get(word, counted.index(word) + 2 if word in counted else 0):
            if value > 1:
                yield (at, at + 1), Figure(word, atom.start, atom.end, value=Decimal(value))
        elif word in _SMALL_NUMERALS and (unit := _unit_after(text, at)):
            written = text.written(at, at + 2)
            yield (
                (at, at + 2),
                Figure(written, atom.start, atom.end + 1, value=parse_numeral(keys[at]), unit=unit),
            )


def _unit_after(text: Text, at: int) -> str:
    following = text.keys[at + 1 : at + 2]
    if following == (POINTS,) and text.keys[at] != "十":
        after = cue_phrases().meanings(text.keys[at + 2 : at + 4]) or cue_phrases().meanings(
            text.keys[at + 2 : at + 3]
        )
        return POINTS if {Cue.OR_MORE, Cue.OR_LESS, Cue.AROUND, Cue.OF}.intersection(after) else ""
    return PIECES if following in listed("measures.items").keys else ""


def _head_counts(
    text: Text, spans: dict[tuple[int, int], Figure]
) -> Iterator[tuple[tuple[int, int], Figure]]:
    """A bare number counts things in "3 pairs", and people in "15 users" and "a team of 15"."""
    people, keys = listed("measures.people").keys, text.keys
    for (start, stop), figure in spans.items():
        if figure.kind != "quantity" or figure.unit not in ("", PIECES, "口"):
            continue
        wider = [
            (start, end) for end in range(stop + 1, min(stop + 3, len(keys)) + 1) if keys[stop:end] in people
        ]
        if start > 1 and keys[start - 2 : start] in listed("measures.parties").keys:
            wider.append((start - 2, stop))
        if not figure.unit and keys[stop : stop + 1] in listed("measures.items").keys:
            yield (start, stop + 1), replace(figure, text=text.written(start, stop + 1), unit=PIECES)
        for first, last in wider:
            yield (first, last), replace(figure, text=text.written(start, last), unit=PEOPLE)


def _in_initials(text: Text, measures: Set[str]) -> Iterator[tuple[tuple[int, int], Figure]]:
    for at, (number, letter) in enumerate(pairwise(text.atoms)):
        if letter.glued and letter.key in measures and is_number(number.key) and not number.glued:
            written = text.written(at, at + 2)
            yield (
                (at, at + 2),
                Figure(written, number.start, letter.end, value=Decimal(number.key), unit=letter.key),
            )


def _in_spoken_initials(text: Text, measures: Set[str]) -> Iterator[tuple[tuple[int, int], Figure]]:
    """10个G."""
    keys = text.keys
    for at in range(len(keys) - 2):
        if (
            keys[at + 1] == PIECES
            and keys[at + 2].isascii()
            and keys[at + 2] in measures
            and is_number(keys[at])
        ):
            first, last = text.atoms[at], text.atoms[at + 2]
            written = text.written(at, at + 3)
            yield (at, at + 3), Figure(written, first.start, last.end, value=Decimal(keys[at]), unit=last.key)


def _in_own_measures(
    text: Text, spans: dict[tuple[int, int], Figure], measures: Set[str]
) -> Iterator[tuple[tuple[int, int], Figure]]:
    for (start, stop), figure in spans.items():
        following = "".join(text.keys[stop : stop + 1])
        if figure.kind == "quantity" and not figure.unit and following in measures:
            yield (start, stop + 1), replace(figure, text=text.written(start, stop + 1), unit=following)
        elif figure.kind == "date" and figure.key.endswith("-?-?") and YEAR in measures:
            yield (start, stop), replace(figure, kind="quantity", value=Decimal(figure.key[:4]), unit=YEAR)


def counts_people(figure: Figure) -> bool:
    return figure.unit in (PEOPLE, "座", "位", "名", "口")
