"""Reading an order out of a customer's words: "cheaper", "the longest range"."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.tables.asked import Asked
from bot.tables.bounds import handful
from bot.tables.concepts import concepts, group
from bot.tables.cues import GRADES, Cue
from bot.tables.links import Link, any_plays, beside_plays, is_denied_before
from bot.tables.table import Table


class Order(NamedTuple):
    column: str
    descending: bool
    extreme: bool
    """The cheapest, rather than just cheap."""
    comparative: bool
    """Cheaper than something."""
    asked: Asked


def read_order(table: Table, links: Sequence[Link], asked: Sequence[Asked]) -> Order | None:
    """The first graded adjective that a column of amounts goes with, or else the first plain one."""
    places = [(at, it) for it in asked for at in range(it.first, it.last + 1) if _ranks(links, at, it)]
    for at, item in sorted(places, key=lambda place: not is_graded(links, place[0])):
        attribute = links[at].attribute
        column = next((name for name in _columns(item, asked) if _can_be_sorted(table, name)), None)
        if column is None or attribute is None:
            continue
        direction = _direction(table, links[at], column) or attribute.direction or 1
        is_denied = beside_plays(
            links, at, -1, Cue.LEAST, Cue.LESS, Cue.WITHOUT, Cue.TOO
        ) or is_denied_before(links, at)
        is_extreme = attribute.degree == 2 or beside_plays(links, at, -1, Cue.MOST, Cue.LEAST)
        # "The second cheapest" gets the rows in order.
        is_runner_up = any_plays(links[max(at - 2, 0) : at], Cue.SECOND, Cue.THIRD)
        is_comparative = (is_graded(links, at) or any_plays(links, Cue.THAN)) and not is_extreme
        return Order(
            column, (direction > 0) != is_denied, is_extreme and not is_runner_up, is_comparative, item
        )
    return next(filter(None, (_by_goodness(table, links, item) for item in asked)), None)


def is_praised(links: Sequence[Link], item: Asked) -> bool:
    """As in 续航好点, 评价最好 and "a good rating"."""
    following = links[item.last + 1 : item.last + 3]
    is_direct = any_plays(following[:1], Cue.GOOD) or (
        any_plays(following[:1], *GRADES, Cue.COMPARE) and any_plays(following[1:], Cue.GOOD)
    )
    is_led = not links[item.first].is_chinese and any_plays(
        links[max(item.first - 1, 0) : item.first], Cue.GOOD
    )
    return item.attribute.is_noun and (is_direct or is_led)


def _by_goodness(table: Table, links: Sequence[Link], item: Asked) -> Order | None:
    columns = (name for name in item.columns if table.concept_of(name) in group("higher_is_better"))
    column = next((name for name in columns if _can_be_sorted(table, name)), "")
    return Order(column, True, False, False, item) if column and is_praised(links, item) else None


def is_graded(links: Sequence[Link], at: int) -> bool:
    attribute = links[at].attribute
    is_followed = attribute and attribute.direction and any_plays(links[at + 1 : at + 2], Cue.MORE)
    return (
        bool(attribute and attribute.degree)
        or bool(is_followed)
        or any_plays(links[max(at - 1, 0) : at], *GRADES)
    )


def sets_a_bound(links: Sequence[Link], at: int) -> bool:
    """The 多 of 最多两千五."""
    following = links[at + 1].figure if at + 1 < len(links) else None
    return at > 0 and links[at - 1].plays(Cue.MOST) and following is not None and not handful(following)


def _ranks(links: Sequence[Link], at: int, item: Asked) -> bool:
    """An adjective, unless it says what a figure measured (4个月大); or a noun, as in "the most storage"."""
    if links[at].is_adjective:
        return not (
            sets_a_bound(links, at) or (at and (figure := links[at - 1].figure) and figure.value != 1)
        )
    return (
        at == item.first
        and any_plays(links[max(at - 1, 0) : at], Cue.MOST, Cue.LEAST)
        and not links[at].is_chinese
    )


def _columns(item: Asked, asked: Sequence[Asked]) -> list[str]:
    """A vague adjective is about what the rest of the question names."""
    if not item.attribute.is_vague:
        return list(item.columns)
    named = [name for other in asked if other is not item for name in other.columns]
    return [*(name for name in item.columns if name in named), *item.columns, *named]


def _can_be_sorted(table: Table, column: str) -> bool:
    if column in table.clocks:
        return True
    return (table.columns[column].numeric or not table.is_list(column)) and table.has_amounts(column)


def _direction(table: Table, adjective: Link, column: str) -> int:
    """Fast means a high speed, but a low time. 0 if the adjective says nothing special of the column."""
    concept = concepts().get(table.concept_of(column))
    return next((way for keys, way, _ in concept.adjectives() if keys == adjective.keys), 0) if concept else 0
