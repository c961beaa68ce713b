"""Whether a question wants rows chosen, and from which table."""

from dataclasses import dataclass
from functools import cached_property

from bot.tables.concepts import COLOUR, STOCK
from bot.tables.cues import BOUNDS, POINTERS, Cue
from bot.tables.links import NOUN, VERB, Link, any_plays, beside, beside_plays
from bot.tables.ordering import Order
from bot.tables.query import YES
from bot.tables.table import Table
from bot.tables.tools import MOST_ROWS
from bot.tables.wishes import Wishes, read_wishes
from bot.understanding.question import Question
from bot.understanding.subjects import Named, Subject

_SEEKING = (Cue.FIND, Cue.LISTING, Cue.COUNT, Cue.WHICH, Cue.BUDGET, Cue.OTHER)
_MOST_TABLES = 3
# What each sign adds to a table's claim on a question.
_KIND_NAMED = 3.0
_FIRM_WISH = 1.5
_HEADER_NAMED = 1.0
_WEAK_SIGN = 0.5
_UNDER_DISCUSSION = 0.25  # Only breaks a tie.
_INCIDENTAL = -0.75


@dataclass(frozen=True)
class Search:
    """A question, read as a search of one table."""

    question: Question
    subject: Subject
    wishes: Wishes

    @property
    def table(self) -> Table:
        return self.wishes.table

    @cached_property
    def placed(self) -> frozenset[int]:
        """The links that state wishes."""
        return frozenset(wish.at for wish in self.wishes.found)

    @cached_property
    def heads(self) -> list[int]:
        """The words for what is sought: a kind, a category, or a general noun such as 产品."""
        links = self.question.links
        nouns = (at for at, link in enumerate(links) if self._is_a_head(link))
        return [
            at
            for at in nouns
            if not beside_plays(links, at, -1, *POINTERS) and not (at and links[at - 1].name)
        ]

    @cached_property
    def kinds(self) -> list[int]:
        """The heads that say more than "thing"."""
        return [
            at for at in self.heads if self.question.links[at].is_linked or self.question.links[at].word_class
        ]

    @property
    def is_scoped(self) -> bool:
        return any(self.question.links[at].category for at in self.heads)

    @cached_property
    def named(self) -> list[Named]:
        """Not a name that follows "than", nor one that cells hold too where rows are sought."""
        others = (
            it for it in self.subject.named if not beside_plays(self.question.links, it.at, -1, Cue.THAN)
        )
        return [it for it in others if not (it.at in self.placed and self.is_sought)]

    @property
    def has_wishes(self) -> bool:
        """A plain adjective is one only if it describes rows: 便宜的, but not 报两门便宜吗."""
        order = self.wishes.order
        is_chosen_by = self.describes or self.question.says(Cue.FIND, Cue.WHICH)
        return bool(self.wishes.found or (order and (order.extreme or order.comparative or is_chosen_by)))

    @cached_property
    def other_words(self) -> list[int]:
        """The unknown words of the asking clauses that are neither a wish nor a head."""
        links, known = self.question.links, self.placed.union(self.heads)
        unknown = (at for at, it in enumerate(links) if it.word_class or it.plays(Cue.WHY, Cue.PLUS))
        spoken = (
            at for at in unknown if at not in known and links[at].clause in self.question.asking_clauses
        )
        return [at for at in spoken if len(links[at].keys) > 1 or not (at and links[at - 1].category)]

    @cached_property
    def is_sought(self) -> bool:
        """A word asks for a choice, or "have" is said of a kind: 有乌龙茶吗."""
        question, links, order = self.question, self.question.links, self.wishes.order
        if (order and order.extreme) or not all(map(self._asks_for_a_cell, question.where(*_SEEKING))):
            return True
        having = {links[at].clause for at in question.where(Cue.HAVE)}
        return any(links[at].clause in having for at in self.heads)

    @cached_property
    def describes(self) -> bool:
        """A wish stands before 的 or a kind: 带浴缸的, 五百以内的电饭煲, "steel bikes"."""
        links, order = self.question.links, self.wishes.order
        places = [*(wish.at for wish in self.wishes.found), *([order.asked.last] if order else [])]
        following = (
            next_at
            for at in places
            for next_at in range(at + 1, min(at + 4, len(links)))
            if links[next_at].clause == links[at].clause
        )
        return any(at in self.heads or (links[at].is_chinese and links[at].plays(Cue.OF)) for at in following)

    @cached_property
    def claim(self) -> float:
        """How much of the question the table explains."""
        links, table, wishes = self.question.links, self.table, self.wishes
        claim = sum(_FIRM_WISH if wish.is_firm else _WEAK_SIGN for wish in wishes.found)
        claim += _HEADER_NAMED * bool(wishes.order) - _WEAK_SIGN * len(wishes.unchecked)
        headers = ((*it.attribute.headers, *it.attribute.parts_of) for it in links if it.attribute)
        claim += _HEADER_NAMED * sum(not table.columns.keys().isdisjoint(names) for names in headers)
        heads = [links[at] for at in self.kinds]
        if any(table.number in it.kinds or table.holds_any(it.category) for it in heads):
            claim += _KIND_NAMED
        elif any(it.word_class for it in heads) or any(table.holds_any(it.rows) for it in self.subject.named):
            claim += _WEAK_SIGN
        is_current = table.holds_any(self.question.in_focus[:1]) or self.question.last_search(
            table, latest=True
        )
        claim += _UNDER_DISCUSSION if is_current and not self.question.says(Cue.COMPANY) else 0
        return claim + _INCIDENTAL * table.is_incidental

    def _is_a_head(self, link: Link) -> bool:
        is_like_the_kind = link.word_class == NOUN and self.table.number in self.question.index.kinds_like(
            link
        )
        return bool(link.kinds or link.category) or link.plays(Cue.THING) or is_like_the_kind

    def _asks_for_a_cell(self, at: int) -> bool:
        """As 哪个校区 and 有哪些颜色 do."""
        links = self.question.links
        nouns = [item.first for item in self.wishes.asked if item.attribute.is_noun]
        return links[at].plays(Cue.WHICH, Cue.LISTING) and beside(links, at, 1) in nouns


def searches_in(question: Question, subject: Subject) -> list[Search]:
    """Empty if the question is no search. Several, if it is as much about one table as about another."""
    if any(len(name.rows) == 1 for name in subject.named) and not question.says(
        *_SEEKING, Cue.THAN, Cue.HAVE
    ):
        return []
    index = question.index
    searches = [
        Search(question, subject, read_wishes(index, table, question.links)) for table in index.tables
    ]
    if len(searches) > 1:
        best = max(search.claim for search in searches)
        searches = [search for search in searches if search.claim == best][:_MOST_TABLES]
    return searches if _is_a_search(searches[0]) else []


def _is_a_search(search: Search) -> bool:
    question, named = search.question, search.named
    if any(len(name.rows) == 1 for name in named):
        # A row that is named is the subject, unless rows of a kind are plainly sought after it.
        is_kind_after = any(at > named[-1].at for at in search.kinds)
        return search.has_wishes and is_kind_after and question.says(Cue.FIND, Cue.LISTING)
    if search.has_wishes:
        return (bool(named) or not _is_about_the_focus(search)) and _wants_rows(search)
    is_of_a_row = bool(named) or (search.subject.is_pointed_at and question.says(Cue.IT, Cue.THEM))
    if search.wishes.unchecked and search.kinds and search.is_sought and not is_of_a_row:
        return True
    if search.wishes.asked:
        return not named and _asks_for_a_column_of_all(search)
    return bool(named) and question.says(*_SEEKING) if is_of_a_row else _asks_what_there_is(search)


def _asks_for_a_column_of_all(search: Search) -> bool:
    """电饭煲多少钱, or 套餐多少钱 where there are few."""
    is_plain = not any(link.word_class for link in search.question.links)
    is_small = bool(search.kinds) and not search.subject.rows and len(search.table.rows) <= MOST_ROWS
    return (search.is_scoped or is_small) and is_plain and all(item.columns for item in search.wishes.asked)


def _asks_what_there_is(search: Search) -> bool:
    question = search.question
    if not search.heads:
        return question.says(Cue.FIND, Cue.LISTING, Cue.OTHER) and not search.other_words
    # With a row under discussion, 去哪些地方 asks about that row.
    if search.subject.rows and not (
        search.kinds or question.says(Cue.COMPANY, Cue.OTHER, Cue.HAVE, Cue.FIND)
    ):
        return False
    if all(question.links[at].word_class for at in search.heads) and not question.says(Cue.FIND, Cue.BUY):
        return False  # 有货车吗 only shares a character with what we have.
    is_wanted = question.says(Cue.BUY) and not question.asks_outright
    return search.is_sought or is_wanted or (search.is_scoped and not search.other_words)


def _wants_rows(search: Search) -> bool:
    """Wishes alone are a search; but beside a question about something else they are only its setting."""
    if _asks_about_something_else(search):
        return False
    if search.is_sought or _states_firm_wishes(search):
        return True
    is_a_feature = search.question.open_clauses and all(
        it.condition.value == YES for it in search.wishes.found
    )
    return not search.other_words and (
        search.describes or not (is_a_feature or search.question.says(Cue.WHAT))
    )


def _asks_about_something_else(search: Search) -> bool:
    """预售的多久发货 asks for what no column has, and 本田飞度油耗多少 about one model of the make."""
    question, links = search.question, search.question.links
    asked = [it for it in search.wishes.asked if links[it.first].clause in question.open_clauses]
    is_lacking = any(
        not (it.columns or it.attribute.is_vague or it.attribute.direction or STOCK in it.attribute.concepts)
        for it in asked
    )
    goes_on = any(it.word_class == NOUN for at in search.placed for it in links[at + 1 : at + 2])
    return (is_lacking and not question.says(*_SEEKING)) or (bool(asked) and goes_on and not search.is_sought)


def _states_firm_wishes(search: Search) -> bool:
    question, links = search.question, search.question.links
    firm = [wish for wish in search.wishes.found if wish.is_firm]
    if not firm:
        return False
    stating = {links[wish.at].clause for wish in firm}
    is_had = any(links[at].clause in stating for at in question.where(Cue.HAVE))
    is_of_a_kind = any(links[at].is_linked for at in search.kinds)
    asks_where = any("place" in item.attribute.concepts for item in search.wishes.asked)
    if asks_where or (search.describes and (is_of_a_kind or (is_had and not question.says(Cue.WHY)))):
        return True
    asking = question.open_clauses | question.yes_or_no_clauses
    others = (links[at] for at in search.other_words if links[at].clause in asking)
    if any(it.word_class != VERB or it.clause in stating for it in others):
        return False
    ends_in_a_wish = any(links[at].plays(Cue.OF) for at in question.clause_ends)
    return ends_in_a_wish or question.says(Cue.WANT, Cue.HAVE, Cue.WITHOUT, *BOUNDS)


def _is_about_the_focus(search: Search) -> bool:
    """ "Does it have a gym" and "which is cheaper" are about the rows under discussion."""
    question, links, wishes, rows = search.question, search.question.links, search.wishes, search.subject.rows
    if question.says(Cue.FIND, Cue.OTHER, Cue.BUDGET) or (
        search.kinds and (search.is_sought or search.describes)
    ):
        return False
    stating = {links[wish.at].clause for wish in wishes.found}
    asking = {links[item.first].clause for item in wishes.asked if item.attribute.is_noun}
    pointing = {link.clause for link in links if link.plays(*POINTERS)}
    is_elsewhere = not search.table.holds_any(rows) and any(
        wish.is_firm and not wish.is_named for wish in wishes.found
    )
    is_asked_of_it = bool(rows) and not pointing.isdisjoint(
        question.open_clauses | question.yes_or_no_clauses
    )
    if is_asked_of_it and not (is_elsewhere or _picks_among_them(search)):
        return True
    if wishes.order and not wishes.found:
        return _orders_the_focus(search, wishes.order)
    is_yes_or_no = not stating.isdisjoint(question.yes_or_no_clauses)
    is_wanted = any(links[at].clause in stating - question.open_clauses for at in question.where(Cue.WANT))
    if not _picks_among_them(search) and (pointing & asking or (pointing & stating and not is_wanted)):
        return True
    if search.is_sought or (is_wanted and not is_yes_or_no):
        return False
    if not search.table.holds_any(rows):
        return bool(rows and asking)
    is_an_option = all(_is_an_option(search.table, wish.condition.column) for wish in wishes.found)
    asks_for_others = search.describes and question.says(Cue.HAVE) and not is_an_option
    return (is_yes_or_no and not asks_for_others) or (bool(asking) and not search.describes)


def _picks_among_them(search: Search) -> bool:
    """The pointer only says where to look: 这里面有带泳池的吗, 有比它便宜的吗."""
    question = search.question
    return search.describes and question.says(Cue.HAVE) and question.says(Cue.THEM, Cue.THAN)


def _orders_the_focus(search: Search, order: Order) -> bool:
    """哪个便宜 compares the rows just listed, and 它的最低价 asks about one; 最轻的呢 searches again."""
    question = search.question
    is_afresh = question.says(Cue.HAVE) or (
        order.extreme and question.says(Cue.AGAIN, Cue.COMPANY, Cue.THING)
    )
    is_of_one = any_plays(question.links[: order.asked.first], *POINTERS) and not order.comparative
    return is_of_one or (len(search.subject.rows) > 1 and not is_afresh)


def _is_an_option(table: Table, column: str) -> bool:
    """One row comes in each of the column's values, as it does in colours."""
    return table.is_list(column) and table.concept_of(column) in (COLOUR, "size")
