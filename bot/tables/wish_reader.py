"""What a message wishes of a table's rows: values, bounds, an order, and what could not be checked."""

from collections.abc import Sequence
from decimal import Decimal

from bot.language.text import Keys
from bot.tables.asked import Asked, asked_in
from bot.tables.bounds import column_of, condition_at, handful, is_a_rate, operator_at
from bot.tables.clock import time_wished
from bot.tables.concepts import COLOUR, STOCK
from bot.tables.cues import Cue
from bot.tables.index import CatalogIndex
from bot.tables.links import NOUN, Link, any_plays, beside_plays
from bot.tables.naming import occurs_by_chance
from bot.tables.ordering import is_graded, is_praised, read_order, sets_a_bound
from bot.tables.positions import (
    follows_a_header,
    is_a_setting,
    is_an_object,
    is_in_wish_position,
    is_ruled_out,
)
from bot.tables.query import ANY_COLUMN, YES, Condition, Operator
from bot.tables.resemblance import (
    as_cells_write_it,
    switch_alike,
    value_for_none,
    value_in_short,
    value_sharing_a_character,
)
from bot.tables.routes import route_column
from bot.tables.table import Table
from bot.tables.wishes import Wish, Wishes, drop_the_chatter, settle_conflicts

_MOST_WISHES = 12  # More than any real question has. It bounds the work on one that repeats itself.
_MOST_COLUMNS = 3  # A word that more columns than this use says nothing of any one of them.


def read_wishes(index: CatalogIndex, table: Table, links: Sequence[Link]) -> Wishes:
    return _WishReader(index, table, links).read()


class _WishReader:
    def __init__(self, index: CatalogIndex, table: Table, links: Sequence[Link]) -> None:
        self._index, self._table, self._links = index, table, links
        self._asked = asked_in(table, links)
        self._wishes = Wishes(table, list(self._asked))

    def read(self) -> Wishes:
        for at, link in enumerate(self._links):
            if len(self._wishes.found) + len(self._wishes.unchecked) >= _MOST_WISHES:
                break
            if link.values and self._read_value(at):
                continue
            if self._table.clocks and (time := time_wished(self._table, self._links, at, self._asked)):
                self._add(at, time, self._naming(at, [time.column]))
            elif link.figure and not (link.attribute and link.attribute.parts_of):  # 5G heads a column.
                self._read_figure(at)
            elif link.name and not link.name.exact and len(link.name.rows) > 1:
                self._read_as_a_choice(at)
            elif link.plays(Cue.FREE):
                self._read_free(at)
            elif link.word_class or link.is_value or is_a_setting(self._links, at):
                self._read_word(at)
        self._read_switches()
        self._read_adjectives()
        praised = [it for it in self._wishes.asked if is_praised(self._links, it)]
        self._wishes.unchecked += [it.first for it in praised if not it.columns]
        lacking = (
            it.first
            for it in self._wishes.asked
            if it.attribute.is_noun and not it.columns and it not in praised
        )
        self._wishes.unchecked += [
            at for at in lacking if is_in_wish_position(self._links, at) and not self._links[at].cues
        ]
        drop_the_chatter(self._wishes, self._links)
        settle_conflicts(self._wishes, self._links)
        return self._wishes

    def _add(self, at: int, condition: Condition, named_by: Asked | None, is_firm: bool = True) -> None:
        self._wishes.found.append(Wish(at, condition, is_firm, named_by is not None))
        self._use(named_by)

    def _use(self, item: Asked | None) -> None:
        if item in self._wishes.asked:
            self._wishes.asked.remove(item)

    def _naming(self, at: int, columns: Sequence[str]) -> Asked | None:
        """The nearest words of the clause that name one of the columns."""
        clause = self._links[at].clause
        named = (it for it in self._asked if self._links[it.first].clause == clause)
        fitting = (it for it in named if not set(it.columns).isdisjoint(columns))
        return min(fitting, key=lambda it: (abs(it.first - at), it.first > at), default=None)

    def _equality(self, at: int) -> Operator:
        return "!=" if is_ruled_out(self._links, at) else "="

    def _read_value(self, at: int) -> bool:
        link, table = self._links[at], self._table
        values = {it.column: it for it in link.values if it.table == table.number}
        is_extreme = link.is_adjective and beside_plays(self._links, at, -1, Cue.MOST)
        if not values or (is_extreme and self._is_sortable(link)):
            return False
        if leg := route_column(table, self._links, at):
            text = next(iter(values.values())).text
            self._add(at, Condition(leg, self._equality(at), text), self._naming(at, [leg]))
            return True
        item = self._naming(at, list(values))
        is_doubtful = (
            (link.name and link.name.exact)
            or link.figure
            or link.has_columns
            or all(it.by_chance for it in values.values())
        )
        if is_doubtful and not (
            item or is_in_wish_position(self._links, at) or is_an_object(self._links, at)
        ):
            return False
        # With nothing to say which, the column with the fewest values is the one to choose by.
        named = [name for name in (item.columns if item else ()) if name in values]
        column = (
            named[0]
            if named
            else min(values, key=lambda name: len(table.values[name].written) if name in table.values else 0)
        )
        self._add(at, Condition(column, self._equality(at), values[column].text), item)
        self._use(next((it for it in self._asked if it.first <= at <= it.last), None))
        return True

    def _is_sortable(self, link: Link) -> bool:
        return link.attribute is not None and any(
            map(self._table.has_amounts, self._table.columns_for(link.attribute))
        )

    def _read_figure(self, at: int) -> None:
        link = self._links[at]
        if is_a_rate(self._links, at):
            return
        column, item = column_of(
            self._table,
            self._links,
            at,
            self._asked,
            [it for it in self._asked if it not in self._wishes.asked],
        )
        if column:
            self._add(at, condition_at(self._table, self._links, at, column), item)
        elif handful(link.figure) and operator_at(self._links, at) is None:
            return
        elif (
            not any(self._read_held(at, keys, is_firm=True) for keys in as_cells_write_it(link))
            and link.figure
            and (
                link.figure.kind == "quantity"
                or operator_at(self._links, at)
                or is_in_wish_position(self._links, at)
            )
        ):
            self._wishes.unchecked.append(at)

    def _read_free(self, at: int) -> None:
        prices = self._table.prices
        if prices and any(cell.low == 0 for cell in self._table.sample(prices[0])):
            following = self._links[at + 1 : at + 2]
            # Free parking is not a free row.
            if not any(
                (it.word_class == NOUN and not self._index.kinds_like(it)) or it.is_value for it in following
            ):
                self._add(at, Condition(prices[0], "=", Decimal(0)), self._naming(at, prices))

    def _read_word(self, at: int) -> None:
        link = self._links[at]
        if len(link.keys) == 1 and at and self._links[at - 1].is_adjective:
            return  # The 屏 of 大屏 is no wish of its own.
        is_pointed_at = beside_plays(self._links, at, -1, Cue.IT)
        if not link.is_value and (is_pointed_at or self._table.number in self._index.kinds_like(link)):
            return
        is_wished = is_in_wish_position(self._links, at) or follows_a_header(self._links, at)
        is_rare = len(link.keys) > 1 and (
            link.is_value
            or (is_an_object(self._links, at) and not occurs_by_chance(link.text, len(self._table.rows)))
        )
        if not (is_wished or is_rare or not link.is_chinese):
            return
        spellings = (*as_cells_write_it(link), *self._index.synonyms_of(link.keys))
        is_read = any(self._read_held(at, keys) for keys in spellings) or self._read_alike(at, is_wished)
        if (
            not is_read
            and is_wished
            and (len(link.text) > 1 or beside_plays(self._links, at, -1, Cue.WITH, Cue.WITHOUT))
        ):
            self._wishes.unchecked.append(at)

    def _read_held(self, at: int, keys: Keys, is_firm: bool = False) -> bool:
        """Wish for the rows whose cells, or names, hold the words. False if none does."""
        table = self._table
        if len("".join(keys)) == 1:
            shades = [name for name in table.of_concept(COLOUR) if name in table.values]
            columns = [name for name in shades if table.values[name].mentions(keys)]
        else:
            columns = [name for name, values in table.values.items() if values.mentions(keys)]
        item = self._naming(at, columns)
        in_names = len("".join(keys)) > 1 and any(
            row in table.rows for row in self._index.names.holding(keys)
        )
        if not (columns or in_names) or (len(columns) > _MOST_COLUMNS and not item):
            return False
        named = [name for name in (item.columns if item else ()) if name in columns]
        column = named[0] if named else columns[0] if len(columns) == 1 and not in_names else ANY_COLUMN
        text = (
            self._links[at].text
            if keys == self._links[at].keys
            else ("" if keys[0] > "\u3000" else " ").join(keys)
        )
        self._add(at, Condition(column, self._equality(at), text), item, is_firm and column != ANY_COLUMN)
        return True

    def _read_as_a_choice(self, at: int) -> None:
        """A word of some rows' names is the value that other rows have too: the 移动 of 中国移动."""
        table, link = self._table, self._links[at]
        choices = (name for name in table.values if table.is_a_choice(name) and name != table.category)
        holding = ((name, table.values[name].rows_saying(link.keys)) for name in choices)
        column = next((name for name, rows in holding if link.name and link.name.rows <= rows), "")
        if column and is_in_wish_position(self._links, at):
            self._add(at, Condition(column, self._equality(at), link.text), None)

    def _read_alike(self, at: int, is_wished: bool) -> bool:
        table, link = self._table, self._links[at]
        beside = (
            it for it in self._wishes.asked if at in (it.first - 1, it.last + 1) and it.attribute.is_noun
        )
        item = next(beside, None)
        if item and (value := value_sharing_a_character(table, item.columns, link)):
            self._add(at, Condition(value[0], self._equality(at), value[1]), item)
        elif value := (value_in_short(table, link) or switch_alike(table, link)) if is_wished else None:
            self._add(at, Condition(value[0], self._equality(at), value[1]), None, is_firm=False)
        return value is not None

    def _read_switches(self) -> None:
        """In "which are in stock" or "with breakfast", the attribute is itself the wish."""
        for item in self._wishes.asked[::-1]:
            column = item.columns[0] if item.columns else ""
            is_stock = column and self._table.concept_of(column) == STOCK
            is_bounded = any(wish.condition.column == column for wish in self._wishes.found)
            if (
                column
                and (self._table.is_switch(column) or is_stock)
                and not (self._is_ranked(item) or is_bounded)
            ):
                self._add(item.first, Condition(column, self._equality(item.first), YES), item)
            elif (
                column
                and is_ruled_out(self._links, item.first)
                and (none := value_for_none(self._table, column))
            ):
                self._add(item.first, Condition(column, "=", none), item)

    def _is_ranked(self, item: Asked) -> bool:
        return any(it.is_adjective for it in self._links[item.first : item.last + 1])

    def _read_adjectives(self) -> None:
        """An adjective is a value if a column of grades has it, as 偏贵 has 贵; or else an order."""
        wishes, links = self._wishes, self._links
        for item, at in self._adjectives():
            choices = (
                name
                for name in self._table.values
                if self._table.is_a_choice(name) and (name in item.columns or len(links[at].keys) > 1)
            )
            column = next((name for name in choices if self._table.values[name].mentions(links[at].keys)), "")
            if (
                column
                and not beside_plays(links, at, -1, Cue.MOST, Cue.THAN)
                and not any_plays(links, Cue.THAN)
            ):
                self._add(at, Condition(column, self._equality(at), links[at].text), item)
        wishes.order = read_order(self._table, links, wishes.asked)
        self._use(wishes.order.asked if wishes.order else None)
        for item, at in self._adjectives():
            if not self._read_held(at, links[at].keys) and (
                is_graded(links, at) or is_in_wish_position(links, at)
            ):
                wishes.unchecked.append(item.first)
                self._use(item)

    def _adjectives(self) -> list[tuple[Asked, int]]:
        spans = ((it, range(it.first, it.last + 1)) for it in self._wishes.asked)
        return [
            (item, at)
            for item, span in spans
            for at in span
            if self._links[at].is_adjective and not sets_a_bound(self._links, at)
        ]
