"""Wishes for a time of day, of a table that says when each row starts or arrives: 九点以后, 下午的."""

from collections.abc import Sequence
from decimal import Decimal

from bot.tables.asked import Asked
from bot.tables.bounds import operator_at
from bot.tables.concepts import ARRIVAL_TIME
from bot.tables.cues import Cue, listed
from bot.tables.links import Link, any_plays
from bot.tables.positions import is_in_wish_position, is_ruled_out
from bot.tables.query import Condition, Operator
from bot.tables.table import Table
from bot.tables.values import CLOCK

_HOUR = 60
_HALF_DAY = Decimal(12 * _HOUR)
_PARTS_OF_THE_DAY = {"morning": (0, 12), "noon": (11, 14), "afternoon": (12, 18), "evening": (18, 24)}
_AROUND = 30  # Minutes either side of a time that is given with no bound.
_EARLIEST_HOUR = 6  # With no word for the half of the day, 两点 is in the afternoon.


def time_wished(table: Table, links: Sequence[Link], at: int, asked: Sequence[Asked]) -> Condition | None:
    time = _time_of(links[at])
    if time is None:
        return _part_of_the_day(table, links, at, asked)
    column = _column(table, links, at, asked)
    ends = [it for near in links[max(at - 2, 0) : at + 3] if (it := _time_of(near)) is not None]
    if len(ends) == 2:  # 八点到十点. Both ends state the same wish.
        start, end = ends
        return Condition(
            column, "=", start, CLOCK, end if start < end else min(end + _HALF_DAY, 2 * _HALF_DAY)
        )
    if way := operator_at(links, at) or _bound_before(links, at):
        return Condition(column, way, time, CLOCK)
    return Condition(column, "=", max(time - _AROUND, Decimal(0)), CLOCK, time + _AROUND)


def _time_of(link: Link) -> Decimal | None:
    figure = link.figure
    if figure is None or figure.kind != "time" or figure.value is None:
        return None
    return figure.value + _HALF_DAY * (figure.loose and figure.value < _EARLIEST_HOUR * _HOUR)


def _part_of_the_day(
    table: Table, links: Sequence[Link], at: int, asked: Sequence[Asked]
) -> Condition | None:
    link = links[at]
    name = next((it for it in _PARTS_OF_THE_DAY if link.keys in listed(f"day.{it}").keys), "")
    # In 上午有事，要两点以后的, the morning is only the reason.
    if not name or any(_time_of(it) is not None for it in links):
        return None
    clause = (it for it in links if it.clause == link.clause)
    is_asked = any_plays(clause, Cue.WANT, Cue.FIND, Cue.WHETHER, Cue.LISTING) or not link.is_chinese
    if not (is_asked or is_in_wish_position(links, at)):
        return None
    start, end = (Decimal(hour * _HOUR) for hour in _PARTS_OF_THE_DAY[name])
    column = _column(table, links, at, asked)
    return Condition(column, "!=" if is_ruled_out(links, at) else "=", start, CLOCK, end - 1)


def _bound_before(links: Sequence[Link], at: int) -> Operator | None:
    word = links[at - 1].keys if at else ()
    return ">=" if word in listed("day.after").keys else "<=" if word in listed("day.before").keys else None


def _column(table: Table, links: Sequence[Link], at: int, asked: Sequence[Asked]) -> str:
    """The one that the clause names; or the arrival if "arrive" follows the time; or else the start."""
    clause = links[at].clause
    last = max(
        (place for place in range(at, min(at + 3, len(links))) if _time_of(links[place]) is not None),
        default=at,
    )
    named = (it for it in asked if links[it.first].clause == clause and not it.attribute.is_vague)
    arrives = any(
        it.keys[-1:] in listed("routes.arriving").keys for it in links[last + 1 :] if it.clause == clause
    )
    ends = [name for name in table.clocks if table.concept_of(name) == ARRIVAL_TIME]
    starts = [name for name in table.clocks if name not in ends]
    usual = [*ends, *starts] if arrives else [*starts, *ends]
    return next((name for it in named for name in it.columns if name in table.clocks), usual[0])
