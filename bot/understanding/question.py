"""One question of a message, with what is being talked about when it is asked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby

from bot.tables import Products
from bot.tables.cues import Cue, listed
from bot.tables.index import CatalogIndex
from bot.tables.links import Link, any_plays
from bot.tables.query import Query
from bot.tables.query_text import QueryError
from bot.tables.table import Table
from bot.understanding.focus import Focus
from bot.understanding.requests import RowList

ASKING = (Cue.WHAT, Cue.WHY, Cue.WHICH, Cue.LISTING, Cue.COUNT, Cue.OVERVIEW)


@dataclass(frozen=True)
class Question:
    products: Products
    text: str
    links: Sequence[Link]
    focus: Focus
    goes_on: bool = False
    """An earlier question of the same message said what it is about."""

    @property
    def index(self) -> CatalogIndex:
        return self.products.index

    @cached_property
    def cues(self) -> frozenset[Cue]:
        return frozenset().union(*(link.cues for link in self.links))

    @cached_property
    def in_focus(self) -> RowList:
        return self.index.rows_named(self.focus.products)

    @cached_property
    def earlier(self) -> RowList:
        """Latest first."""
        return self.index.rows_named(self.focus.earlier)

    @cached_property
    def asking_clauses(self) -> frozenset[int]:
        """Those that ask something. The rest is background; but if none asks, they all count."""
        asking = frozenset(clause[0].clause for clause in self._clauses if is_question(clause))
        return asking | self.yes_or_no_clauses or frozenset(link.clause for link in self.links)

    @cached_property
    def yes_or_no_clauses(self) -> frozenset[int]:
        """With the clause before a bare 对吧 or "right?", and a last one that ends in a question mark."""
        found: set[int] = set()
        for clause in (it for it in self._clauses if not any(map(_is_an_open_ask, it))):
            number = clause[0].clause
            if asks_outright(clause) or (clause is self._clauses[-1] and self._ends_in_a_mark):
                is_a_tag = all(link.is_idle or link.plays(Cue.CONFIRM, Cue.WHETHER) for link in clause)
                found.update((number - 1, number) if is_a_tag else (number,))
        return frozenset(found)

    @cached_property
    def open_clauses(self) -> frozenset[int]:
        """Those that want more than a yes or a no."""
        return frozenset(link.clause for link in self.links if _is_an_open_ask(link))

    @cached_property
    def clause_ends(self) -> list[int]:
        return list(accumulate(map(len, self._clauses), initial=-1))[1:]

    @cached_property
    def asks_of_the_company(self) -> bool:
        """你们店在哪, as opposed to 你知道地址吗."""
        return any(
            len(self.links[at].keys) > 1 or not self.links[at].is_chinese for at in self.where(Cue.COMPANY)
        )

    @cached_property
    def sets_a_budget(self) -> bool:
        """500能买到什么 does, and 网上能买到吗 does not."""
        has_a_figure = any(link.figure for link in self.links)
        return any(
            has_a_figure or self.links[at].clause not in self.yes_or_no_clauses
            for at in self.where(Cue.BUDGET)
        )

    @cached_property
    def asks_outright(self) -> bool:
        return self._ends_in_a_mark or any(map(asks_outright, self._clauses))

    @cached_property
    def _clauses(self) -> list[list[Link]]:
        return clauses(self.links)

    @property
    def _ends_in_a_mark(self) -> bool:
        return self.text.rstrip().endswith(("?", "？"))

    def without(self, places: range) -> "Question":
        """The links at these places keep their place, and mean nothing."""
        links = [Link(*it[:5]) if at in places else it for at, it in enumerate(self.links)]
        return replace(self, links=links)

    @cached_property
    def offers_a_choice(self) -> bool:
        """烧油还是用电, 累不累."""
        is_doubled = any(len(it.keys) == 3 and it.keys[0] == it.keys[2] for it in self.links if it.word_class)
        return is_doubled or any(map(_is_a_choice, self._clauses))

    def written(self, links: Sequence[Link]) -> str:
        return ("" if any(link.is_chinese for link in links) else " ").join(link.text for link in links)

    def last_search(self, table: Table, latest: bool = False) -> Query | None:
        """The wishes so far for a table. With `latest`, only if no other table has been searched since."""
        for written in self.focus.wishes[: 1 if latest else None]:
            # A column may have gone from the folder since.
            with suppress(QueryError):
                query = self.products.parse(written)[0]
                if self.products.selector.table_for(query) is table:
                    return query
        return None

    def says(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def where(self, *cues: Cue) -> list[int]:
        return [at for at, link in enumerate(self.links) if link.plays(*cues)]


def clauses(links: Sequence[Link]) -> list[list[Link]]:
    return [list(group) for _, group in groupby(links, key=lambda link: link.clause)]


def is_question(clause: Sequence[Link]) -> bool:
    return asks_outright(clause) or any(map(_names_an_attribute, clause))


def asks_outright(clause: Sequence[Link]) -> bool:
    last = next((link for link in reversed(clause) if not link.plays(Cue.FILLER)), clause[-1])
    if last.plays(Cue.WHETHER) or _is_a_choice(clause) or any(map(_is_an_open_ask, clause)):
        return True
    if last.plays(Cue.CONFIRM) and (len(last.text) > 1 or any_plays(clause, Cue.BE)):
        return True
    first, *rest = clause[1:] if len(clause) > 1 and clause[0].plays(Cue.ALSO) else clause
    is_doubled = any(len(link.keys) > 1 and link.plays(Cue.WHETHER, Cue.CONFIRM) for link in clause)
    return is_doubled or (bool(rest) and opens_a_question(first))


def _is_a_choice(clause: Sequence[Link]) -> bool:
    """还是 offers one only between two things."""
    at = next((at for at, link in enumerate(clause) if link.plays(Cue.OR)), 0)
    return any(link.is_linked or link.word_class for link in clause[:at])


def _names_an_attribute(link: Link) -> bool:
    attribute = link.attribute
    return attribute is not None and attribute.is_noun and bool(attribute.concepts or attribute.headers)


def _is_an_open_ask(link: Link) -> bool:
    """It wants more than a yes or a no."""
    return link.plays(*ASKING) or link.is_an_ask


def opens_a_question(link: Link) -> bool:
    return link.keys[:1] in listed("words.openers").keys
