"""The wishes of one message, and which of them stand once all are read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.tables.asked import Asked
from bot.tables.cues import Cue
from bot.tables.links import Link, any_plays
from bot.tables.ordering import Order
from bot.tables.query import ANY_COLUMN, EITHER, Condition
from bot.tables.table import Table


@dataclass(frozen=True)
class Wish:
    at: int
    """The link that states it."""
    condition: Condition
    is_firm: bool = True
    """The words are a whole value or a figure. Otherwise some cell merely holds them."""
    is_named: bool = False
    """The customer said which column."""


@dataclass
class Wishes:
    table: Table
    asked: list[Asked]
    """What is spoken of but is no part of a wish."""
    found: list[Wish] = field(default_factory=list)
    order: Order | None = None
    unchecked: list[int] = field(default_factory=list)
    """The links that read like wishes, and that the table says nothing of."""

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Two values for a column that holds one are a choice between them."""
        merged: dict[object, Condition] = {}
        for condition in (wish.condition for wish in self.found):
            column, value = condition.column, condition.value
            is_choice = condition.operator == "=" and isinstance(value, str) and column != ANY_COLUMN
            key = column if is_choice and not self.table.is_list(column) else condition
            known = merged.setdefault(key, condition)
            if known != condition:
                merged[key] = replace(known, value=f"{known.value}{EITHER}{value}")
        return tuple(merged.values())


def drop_the_chatter(wishes: Wishes, links: Sequence[Link]) -> None:
    """What comes before the first clause that asks for anything is a remark, and holds no wish."""
    asking = (it.clause for it in links if it.plays(Cue.FIND, Cue.WANT, Cue.LISTING, Cue.WHICH, Cue.WHETHER))
    first = min((*asking, *(links[wish.at].clause for wish in wishes.found if wish.is_firm)), default=0)
    wishes.unchecked = [at for at in wishes.unchecked if links[at].clause >= first]
    wishes.found = [wish for wish in wishes.found if links[wish.at].clause >= first]


def settle_conflicts(wishes: Wishes, links: Sequence[Link]) -> None:
    """Of two clauses about one column, the one that asks counts, or the later: 公立太挤，有民营的吗."""
    found = wishes.found
    asking = {it.clause for it in links if it.plays(Cue.FIND, Cue.LISTING, Cue.WHICH, Cue.HAVE)}
    for wish in [
        it for it in found if it.condition.operator == "=" and not wishes.table.is_list(it.condition.column)
    ]:
        column, clause = wish.condition.column, links[wish.at].clause
        rivals = [
            it
            for it in found
            if it.condition.column == column != ANY_COLUMN and it.condition.operator != "!="
        ]
        best = max((links[it.at].clause for it in rivals), key=lambda it: (it in asking, it), default=clause)
        if best != clause and not any_plays(
            links[min(it.at for it in rivals) : max(it.at for it in rivals)], Cue.ALSO
        ):
            found.remove(wish)
