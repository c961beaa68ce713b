"""Keeping evidence short, since every character of it is sent to the model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.documents.scoring import Match
from bot.evidence import Source
from bot.language.normalise import has_han, shorten

_BUDGET, _FIRST_SOURCE, _LATER_SOURCE, _SMALLEST_SOURCE = 1200, 600, 300, 80


def within_budget(groups: Sequence[Sequence[Match]]) -> Iterator[Source]:
    """Each group is one source's statements, best first. The best FAQ entry is kept whole at any length."""
    room = _BUDGET
    for place, group in enumerate(groups):
        # Steps are of no use in part.
        first_share = _BUDGET if group[0].statement.shape in ("lead", "step") else _FIRST_SOURCE
        source = _trim(group, min(room, _LATER_SOURCE if place else first_share))
        if not place or len(source.text) <= room:
            room -= len(source.text)
            yield source
        if room < _SMALLEST_SOURCE:
            return


def _trim(matches: Sequence[Match], limit: int) -> Source:
    """One passage, cut down to its best statements and their surroundings."""
    source, statements = matches[0].source, matches[0].passage.statements
    if len(source.text) <= limit or source.kind == "faq":
        return source
    kept: set[int] = set()
    room = limit
    for place in _by_usefulness(matches):
        wanted = {place, statements[place].lead} - kept
        needed = {other for other in wanted if other is not None}
        size = sum(len(statements[other].text) + 1 for other in needed)
        if size <= room or not kept:
            kept |= needed
            room -= size
    lines = groupby((statements[place] for place in sorted(kept)), key=lambda statement: statement.line)
    space = "" if has_han(source.text) else " "
    text = "\n".join(space.join(statement.text for statement in line) for _, line in lines)
    return replace(source, text=shorten(text, limit))


def _by_usefulness(matches: Sequence[Match]) -> list[int]:
    best, statements = matches[0].place, matches[0].passage.statements
    governed = [place for place, statement in enumerate(statements) if statement.lead == best]
    # A lead-in comes with what it leads to, or it would seem to lead to whatever is kept next.
    ranked = [match.place for match in matches if match.statement.shape != "lead"]
    beside = [place for place in (best + 1, best - 1) if place in ranked]
    return [best, *governed, *ranked[1:2], *beside, *ranked[2:]]
