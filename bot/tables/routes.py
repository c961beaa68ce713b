"""In a timetable one place is a start, an end and a stop. The words beside it say which is meant."""

from collections.abc import Sequence

from bot.tables.concepts import ARRIVAL, DEPARTURE, STOPS
from bot.tables.cues import listed
from bot.tables.links import Link
from bot.tables.table import Table


def route_column(table: Table, links: Sequence[Link], at: int) -> str:
    """The column for the place at this link. Empty if it is no place on a route, or nothing says."""
    columns = {key: table.of_concept(key)[:1] for key in (DEPARTURE, ARRIVAL, STOPS)}
    ends = {*columns[DEPARTURE], *columns[ARRIVAL]}
    if len(ends) < 2 or not _is_in(table, links[at], {*ends, *columns[STOPS]}):
        return ""
    clause = links[at].clause
    before = [it for it in links[max(at - 1, 0) : at] if it.clause == clause]
    after = [it for it in links[at + 1 : at + 2] if it.clause == clause]
    if columns[STOPS] and (_say(before, "through") or _say(after, "stopping")):
        return columns[STOPS][0]
    if _say(before, "to") or any(_is_in(table, it, ends) for it in before):
        return columns[ARRIVAL][0]
    goes_on = _say(after, "to") or _say(after, "leaving") or any(_is_in(table, it, ends) for it in after)
    return columns[DEPARTURE][0] if _say(before, "from") or goes_on else ""


def _is_in(table: Table, link: Link, columns: set[str]) -> bool:
    return any(it.table == table.number and it.column in columns for it in link.values)


def _say(links: Sequence[Link], name: str) -> bool:
    """The dictionary joins such a word to its neighbour, as in 想去 and 要回."""
    words = listed(f"routes.{name}").keys
    return any(it.keys in words or (not it.is_value and it.keys[-1:] in words) for it in links)
