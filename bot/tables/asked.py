"""Which columns of a table a question speaks of. Neighbouring words for one column count once: 电池多大."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.tables.attributes import Attribute
from bot.tables.concepts import ARRIVAL_TIME, DEPARTURE_TIME, PLACE, PRICE, group
from bot.tables.cues import GRADES, Cue, listed
from bot.tables.links import NOUN, Link, any_plays, beside_plays
from bot.tables.table import Table

_BETWEEN = (
    Cue.WHAT,
    Cue.WHICH,
    Cue.HAVE,
    Cue.WITH,
    Cue.LISTING,
    Cue.THING,
    Cue.WHETHER,
    Cue.ENTRY,
    Cue.TOTAL,
    *GRADES,
)
_FURTHEST = 4  # Links between two words for one column.
_MOST_ASKED = 24  # More than any real question has. It bounds the work on one that repeats itself.


class Asked(NamedTuple):
    """The links from `first` to `last`, and their columns, best first. None if the table lacks it."""

    first: int
    last: int
    attribute: Attribute
    columns: tuple[str, ...]
    priced_thing: str = ""
    """The price of this is asked, and not the row's: the 早餐 of 早餐多少钱."""

    @property
    def is_price(self) -> bool:
        return PRICE in self.attribute.concepts


def asked_in(table: Table, links: Sequence[Link]) -> list[Asked]:
    found: list[Asked] = []
    for at, link in enumerate(links):
        new = _asked(table, links, at) if link.attribute or link.word_class or link.plays(Cue.THING) else None
        if new is None:
            continue
        is_joined = bool(found) and _are_neighbours(links, found[-1], at)
        if is_joined and (merged := _merged(table, links, found[-1], new)):
            found[-1] = merged
        elif len(found) < _MOST_ASKED:
            found.append(new)
    return _with_prices_chosen(table, links, found)


def _asked(table: Table, links: Sequence[Link], at: int) -> Asked | None:
    link = links[at]
    if at and links[at - 1].name and link.plays(Cue.THING):
        return None  # "Piano lessons" names the row, and does not ask how many lessons it has.
    if link.attribute and link.plays(Cue.OVERVIEW) and (link.plays(Cue.FIND) or not link.has_columns):
        return None  # 介绍 asks for the whole row, and not for a column of that name.
    if link.attribute and DEPARTURE_TIME in link.attribute.concepts and link.attribute.is_vague:
        before = (it for it in links[:at] if it.clause == link.clause)
        if table.of_concept(ARRIVAL_TIME) and any(
            it.keys[:1] in listed("routes.arriving").keys for it in before
        ):
            return Asked(at, at, link.attribute, table.of_concept(ARRIVAL_TIME))  # 到南站是几点
    if link.attribute:
        return Asked(at, at, link.attribute, table.columns_for(link.attribute))
    columns = table.columns_like(link.keys) if link.is_chinese and _is_asked_for(links, at) else ()
    if link.plays(Cue.THING):  # 在哪家店 asks for the 所在门店, but 哪个班 not for the 班级人数.
        columns = tuple(name for name in columns if table.headers[name][-1:] == link.keys)
    return Asked(at, at, Attribute(parts_of=columns, is_noun=True), columns) if columns else None


def _is_asked_for(links: Sequence[Link], at: int) -> bool:
    """The unknown word is what a question word asks about: 几驱, 有哪些好吃的菜, 屏多大, 门是啥样的."""
    if any_plays(links[max(at - 1, 0) : at], Cue.LISTING, Cue.WHAT, Cue.WHICH):
        return True
    if links[at].word_class != NOUN or any_plays(links[max(at - 1, 0) : at], Cue.IT):
        return False
    before = (it for it in links[max(at - _FURTHEST, 0) : at] if it.clause == links[at].clause)
    following = links[at + 1].attribute if at + 1 < len(links) else None
    is_measured = following is not None and following.is_vague and not following.direction
    is_followed = beside_plays(links, at, 1, Cue.LISTING, Cue.OVERVIEW, Cue.WHAT) and not beside_plays(
        links, at, 1, Cue.AMOUNT
    )
    return is_measured or is_followed or any_plays(before, Cue.LISTING)


def _are_neighbours(links: Sequence[Link], old: Asked, at: int) -> bool:
    """In "how much does the A1 weigh", even the name may stand between."""
    between = links[old.last + 1 : at]
    if links[old.last].clause != links[at].clause or len(between) > _FURTHEST:
        return False
    is_open = old.attribute.is_vague and not links[at].is_chinese
    return all(
        not it.plays(Cue.ALSO) and (it.is_idle or it.plays(*_BETWEEN) or (is_open and bool(it.name)))
        for it in between
    )


def _merged(table: Table, links: Sequence[Link], old: Asked, new: Asked) -> Asked | None:
    """The two as one, if one only says more exactly what the other asks."""
    noun, other = (old, new) if old.attribute.is_noun or not new.attribute.is_noun else (new, old)
    both = noun._replace(first=old.first, last=new.last)
    if shared := tuple(name for name in noun.columns if name in other.columns):
        return both._replace(columns=shared, attribute=other.attribute if other.is_price else noun.attribute)
    if _asks_past_the_noun(table, noun, other):
        return other._replace(first=old.first, last=new.last)
    if other.attribute.is_vague or (other.attribute.direction and not other.columns):
        return both if noun.columns or noun.attribute.is_noun else both._replace(columns=other.columns)
    if noun.attribute.is_vague:
        return other._replace(first=old.first, last=new.last)
    is_graded = other.attribute.direction and (other is old or new.first > old.last + 1)
    if other.is_price and noun.attribute.is_noun and not (other.attribute.is_noun or is_graded):
        if noun.columns and all(table.tells_of_cost(name) for name in noun.columns):
            return both
        return Asked(old.first, new.last, other.attribute, (), links[noun.first].text)
    # 过户的手续费 and 教室在几楼 ask for the second thing, which the table lacks.
    is_owned = any_plays(links[old.last + 1 : new.first], Cue.OF) or not (
        new.attribute.is_noun or old.attribute.is_of_a_header
    )
    if is_owned and noun is old and new.attribute.concepts and not new.columns:
        return new
    # A header, or a part of one, and then a general word for it: 充电功率, 加热功能.
    is_compound = new.first == old.last + 1 and bool(old.columns) and not old.attribute.concepts
    if (is_compound or not other.attribute.is_noun) and not other.columns:
        return both
    # In 周几上课, the question word knows the column better than the part of a header does.
    is_a_part = not (
        noun.attribute.concepts
        or noun.attribute.headers
        or other.attribute.is_noun
        or other.attribute.direction
    )
    return other._replace(first=old.first, last=new.last) if is_a_part else None


def _asks_past_the_noun(table: Table, noun: Asked, other: Asked) -> bool:
    """The noun's column cannot answer: a time does not say 在哪儿上班, nor a yes 宽带是多少兆."""
    if not noun.columns or other.attribute.is_noun or other.attribute.direction or other.is_price:
        return False
    if table.is_switch(noun.columns[0]):
        return noun.last < other.first and bool(other.attribute.unit or not other.attribute.is_vague)
    is_a_time = table.concept_of(noun.columns[0]) in group("timed") and not noun.attribute.headers
    return is_a_time and other.attribute.concepts == (PLACE,) and bool(other.columns)


def _with_prices_chosen(table: Table, links: Sequence[Link], found: list[Asked]) -> list[Asked]:
    """ "I am a member" chooses between the prices, wherever it stands; "not a member" chooses the others."""
    choosing = [
        it for it in found if it.attribute.is_qualifier and it.columns and it.columns[0] in table.prices
    ]
    prices = [it for it in found if it.is_price and len(it.columns) > 1]
    if not choosing or not prices:
        return found
    denied = {
        name for it in choosing if beside_plays(links, it.first, -1, Cue.WITHOUT) for name in it.columns
    }
    wanted = [name for it in choosing for name in it.columns if name not in denied]
    columns = tuple(dict.fromkeys(wanted or [name for name in table.prices if name not in denied]))
    return [it._replace(columns=columns) if it in prices else it for it in found if it not in choosing]
