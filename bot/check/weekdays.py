"""Which days of the week an opening hour or a price is given for."""

from collections.abc import Sequence
from itertools import groupby

from bot.language.figures import Figure

Days = frozenset[int]
"""Monday is 1."""

WEEK: Days = frozenset(range(1, 8))
_WEEKEND: Days = frozenset({6, 7})


def days_of(*weekdays: Figure) -> Days:
    """A span may run over the week's end, as Friday to Monday does."""
    days: set[int] = set()
    for figure in weekdays:
        first = int(figure.value or 0)
        length = (int(figure.high or first) - first) % 7 + 1
        days.update((first + step - 1) % 7 + 1 for step in range(length))
    return frozenset(days)


def days_for(figure: Figure, clause: Sequence[Figure]) -> Days:
    """`clause` holds its weekdays and the figures of this kind. Days lead in all of its pairs, or follow."""
    runs = [list(run) for _, run in groupby(clause, key=lambda it: it.kind == "weekday")]
    place = next(index for index, run in enumerate(runs) if figure in run)
    before = runs[place - 1] if place else []
    after = runs[place + 1] if place + 1 < len(runs) else []
    if runs[0][0].kind == "weekday":
        return days_of(*before)
    if runs[-1][0].kind == "weekday":
        return days_of(*after)
    # Figures at both ends, as in 平日9:00、周六10:00, so only days that touch them can be trusted.
    return days_of(*before) if before and runs[place][0].start - before[-1].end <= 2 else frozenset()


def part_of_week(days: Days) -> str:
    """The word for these days, so that 周六 meets 周末."""
    if not days:
        return ""
    if days <= _WEEKEND:
        return "weekend"
    return "weekday" if days.isdisjoint(_WEEKEND) else ""
