"""Keeping evidence short, since every character of it is sent to the model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from bot.evidence import Source
from bot.passages.scoring import Match
from bot.text.normalise import has_han, shorten


def trim(matches: Sequence[Match], limit: int) -> Source:
    """One passage, cut down to its best statements and their surroundings. `matches` are best first."""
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
    beside = [place for place in (best + 1, best - 1) if 0 <= place < len(statements)]
    ranked = [match.place for match in matches]
    return [best, *governed, *ranked[1:2], *beside, *ranked[2:]]
