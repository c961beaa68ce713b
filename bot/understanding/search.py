"""A question, read as a search of one table."""

from dataclasses import dataclass
from functools import cached_property

from bot.tables.cues import ORDINALS, POINTERS, Cue
from bot.tables.links import NOUN, Link, beside, beside_plays
from bot.tables.table import Table
from bot.tables.wishes import Wishes
from bot.understanding.question import Question
from bot.understanding.subjects import MOST_UNASKED, Named, Subject

SEEKING = (Cue.FIND, Cue.LISTING, Cue.COUNT, Cue.WHICH, Cue.BUDGET, Cue.OTHER)
# What each sign adds to a table's claim on a question.
_KIND_NAMED = 3.0
_FIRM_WISH = 1.5
_HEADER_NAMED = 1.0
_WEAK_SIGN = 0.5
_UNDER_DISCUSSION = 0.25  # Only breaks a tie.
_INCIDENTAL = -0.75


@dataclass(frozen=True)
class Search:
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
        is_chosen_by = (self.describes and not self._is_a_remark()) or self.question.says(Cue.FIND, Cue.WHICH)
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
        if (order and order.extreme) or not all(map(self._asks_for_a_cell, question.where(*SEEKING))):
            return True
        # 面包里有头发 only tells us something.
        is_a_request = question.asks_outright or question.says(Cue.WANT)
        having = question.where(Cue.HAVE)
        return any(
            links[at].clause == links[head].clause and (is_a_request or at < head)
            for at in having
            for head in self.heads
        )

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

    @property
    def ends_in_a_description(self) -> bool:
        return any(self.question.links[at].plays(Cue.OF) for at in self.question.clause_ends)

    @property
    def is_described(self) -> bool:
        """A category is stated as a wish: 想听历史方面的."""
        question = self.question
        return (
            self.is_scoped
            and self.ends_in_a_description
            and question.says(Cue.WANT)
            and not question.asks_outright
        )

    @cached_property
    def narrows_a_list(self) -> bool:
        """Several rows have just been named, and the customer says what matters to them."""
        question, rows = self.question, self.question.in_focus
        if len(rows) < 2 or not self.table.holds_any(rows) or question.says(Cue.THEM, Cue.EACH, *ORDINALS):
            return False
        is_stated = not question.yes_or_no_clauses or (question.says(Cue.HAVE) and len(rows) > MOST_UNASKED)
        return is_stated and not question.open_clauses and any(wish.is_firm for wish in self.wishes.found)

    @cached_property
    def claim(self) -> float:
        """How much of the question the table explains."""
        links, table, wishes = self.question.links, self.table, self.wishes
        claim = sum(_FIRM_WISH if wish.is_firm else _WEAK_SIGN for wish in wishes.found)
        claim += _HEADER_NAMED * bool(wishes.order) - _WEAK_SIGN * len(wishes.unchecked)
        headers = ((*it.attribute.headers, *it.attribute.parts_of) for it in links if it.attribute)
        claim += _HEADER_NAMED * sum(not table.columns.keys().isdisjoint(names) for names in headers)
        heads = [links[at] for at in self.kinds]
        if any(table.number in it.kinds or (table.holds_any(it.category) and not it.values) for it in heads):
            claim += _KIND_NAMED
        elif any(table.holds_any(it.category) for it in heads):
            claim += _FIRM_WISH  # No more than the table where it is a value gets.
        elif any(it.word_class for it in heads) or any(table.holds_any(it.rows) for it in self.subject.named):
            claim += _WEAK_SIGN
        is_current = table.holds_any(self.question.in_focus[:1]) or self.question.last_search(
            table, latest=True
        )
        claim += _UNDER_DISCUSSION if is_current and not self.question.says(Cue.COMPANY) else 0
        return claim + _INCIDENTAL * table.is_incidental

    def _is_a_remark(self) -> bool:
        """In 挺划算的，去哪儿办, the adjective only praises the row under discussion."""
        question, order = self.question, self.wishes.order
        asking = question.open_clauses | question.yes_or_no_clauses
        if not (order and asking and question.in_focus) or question.says(Cue.HAVE, Cue.LISTING):
            return False
        return question.links[order.asked.first].clause not in asking

    def _is_a_head(self, link: Link) -> bool:
        is_like_the_kind = link.word_class == NOUN and self.table.number in self.question.index.kinds_like(
            link
        )
        return bool(link.kinds or link.category) or link.plays(Cue.THING) or is_like_the_kind

    def _asks_for_a_cell(self, at: int) -> bool:
        """As 哪个校区 and 有哪些颜色 do, and as other words that seek no rows."""
        links = self.question.links
        if links[at].plays(Cue.BUDGET):
            return not self.question.sets_a_budget
        if at in self.question.clause_ends and links[at].plays(Cue.FIND):
            return bool(self.question.open_clauses - {links[at].clause})  # 几点开场？我想去
        nouns = [item.first for item in self.wishes.asked if item.attribute.is_noun]
        return links[at].plays(Cue.WHICH, Cue.LISTING) and beside(links, at, 1) in nouns
