"""A PDF page's characters as a reader sees them, grouped into lines by their positions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

from bot.knowledge.blocks import Grid
from bot.knowledge.formats.runs import Look, Run, joined
from bot.knowledge.marks import with_link
from bot.language.normalise import has_han

_UNMAPPED = re.compile(r"\(cid:\d+\)|[\x00-\x08\ue000-\uefff\uf100-\uf8ff\ufffd]")
# Distances are shares of the size of the type.
_SAME_LINE = 0.55
_WORD_GAP = 0.16
_CELL_GAP = 0.8
_RAISED_BY = 0.2
_RAISED_SIZE = 0.9
_LOWEST_STRIKE = 0.15
_HIGHEST_STRIKE = 0.6
_OVERPRINT = 0.4  # Of a character's width: a copy this near only makes it bold.
_THICKEST_RULE = 2.5  # Points.


@dataclass(slots=True)
class Glyph:
    """Positions are in points from the top left."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    struck: bool = False
    link: str = ""


@dataclass
class Segment:
    """Text with no wide gap in it, or a ruled table."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    grid: Grid | None = None


Line = list[Segment]


def glyphs_of(page: Any) -> list[Glyph]:
    """Empty if the page's fonts do not say what their characters are."""
    characters = [one for one in page.chars if abs(one["matrix"][1]) < 0.1 * abs(one["matrix"][0])]
    if 2 * len(characters) < len(page.chars):  # Otherwise slanted text is a watermark.
        characters = page.chars
    known = [one for one in characters if one["text"] and not _UNMAPPED.search(one["text"])]
    if len(known) < 0.75 * len(characters):
        return []
    glyphs = [
        Glyph(one["text"], one["x0"], one["x1"], _baseline(one), one["size"] or 1, str(one["fontname"]))
        for one in known
    ]
    glyphs.sort(key=lambda glyph: glyph.baseline)
    _mark(glyphs, page)
    return glyphs


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    """From the top down, each from the left."""
    rows: list[list[Glyph]] = []
    largest = None
    for glyph in sorted(glyphs, key=lambda glyph: glyph.baseline):
        if largest is None or glyph.baseline - largest.baseline > _SAME_LINE * max(glyph.size, largest.size):
            rows.append([])
            largest = glyph
        elif glyph.size > largest.size:
            largest = glyph
        rows[-1].append(glyph)
    lines = ([_segment(group) for group in _groups(row)] for row in rows)
    return [filled for line in lines if (filled := [segment for segment in line if segment.text])]


def _baseline(character: dict[str, Any]) -> float:
    """Fonts differ in how far they hang below it. Text that is raised by a setting keeps its matrix."""
    descent = character["matrix"][5] - character["y0"]
    return float(
        character["bottom"]
        - (descent if 0 <= descent <= 0.5 * character["size"] else 0.2 * character["size"])
    )


def _mark(glyphs: list[Glyph], page: Any) -> None:
    """Notes which characters a line runs through, and which lie under a link."""
    baselines = [glyph.baseline for glyph in glyphs]
    largest = max((glyph.size for glyph in glyphs), default=0)

    def within(box: dict[str, Any], depth: float) -> Iterator[Glyph]:
        near = glyphs[bisect_left(baselines, box["top"]) : bisect_right(baselines, box["bottom"] + depth)]
        return (glyph for glyph in near if box["x0"] <= (glyph.left + glyph.right) / 2 <= box["x1"])

    for rule in (*page.lines, *page.rects, *page.curves):
        if rule["bottom"] - rule["top"] <= _THICKEST_RULE:
            middle = (rule["top"] + rule["bottom"]) / 2
            for glyph in within(rule, largest):
                glyph.struck |= _LOWEST_STRIKE <= (glyph.baseline - middle) / glyph.size <= _HIGHEST_STRIKE
    for note in _annotations(page):
        for glyph in within(note, 1):
            glyph.link = note["uri"] or glyph.link
            glyph.struck |= "StrikeOut" in str(note["data"].get("Subtype"))


def _annotations(page: Any) -> list[dict[str, Any]]:
    try:
        return list(page.annots)
    except (KeyError, TypeError, ValueError):  # A malformed comment must not cost the text.
        return []


def _groups(row: list[Glyph]) -> list[list[Glyph]]:
    groups: list[list[Glyph]] = []
    printed: dict[str, float] = {}
    end = None
    for glyph in sorted(row, key=lambda glyph: glyph.left):
        if glyph.left - printed.get(glyph.text, -1e9) < _OVERPRINT * (glyph.right - glyph.left):
            continue
        printed[glyph.text] = glyph.left
        if not glyph.text.isspace():
            if end is None or glyph.left - end > _CELL_GAP * glyph.size:
                groups.append([])
            end = glyph.right
        if groups:
            groups[-1].append(glyph)
    return groups


def _segment(glyphs: list[Glyph]) -> Segment:
    inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
    size = median(glyph.size for glyph in inked)
    baseline = median(glyph.baseline for glyph in inked if glyph.size >= size)
    runs: list[Run] = []
    body, linked = glyphs[0], ""
    for at, glyph in enumerate(glyphs):
        before = glyphs[at - 1] if at else glyph
        if glyph.left - before.right > _WORD_GAP * glyph.size and not has_han(before.text + glyph.text):
            runs.append((" ", Look()))
        is_raised = (
            glyph.size < _RAISED_SIZE * body.size and body.baseline - glyph.baseline > _RAISED_BY * body.size
        )
        body = body if is_raised else glyph
        runs.append((glyph.text, Look(glyph.struck, is_raised, glyph.font)))
        linked = linked + glyph.text if glyph.link else ""
        if glyph.link and (at + 1 == len(glyphs) or glyphs[at + 1].link != glyph.link):
            # A long address that is written out wraps, and each line of it is a link.
            is_written_out = len(linked) > 8 and linked.strip() in glyph.link
            runs.append(
                ("" if is_written_out else with_link(linked, glyph.link)[len(linked) :], Look(glyph.struck))
            )
            linked = ""
    return Segment(" ".join(joined(runs).split()), inked[0].left, inked[-1].right, baseline, size)
