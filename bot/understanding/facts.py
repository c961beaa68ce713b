"""Whether the table or the documents answer a question about rows that are named or under discussion."""

from dataclasses import replace

from bot.tables.asked import Asked
from bot.tables.bounds import handful
from bot.tables.concepts import group
from bot.tables.cues import Cue
from bot.tables.links import NOUN, VERB, Link
from bot.tables.table import Table
from bot.understanding.columns import asked_of, facts_for
from bot.understanding.question import Question
from bot.understanding.requests import Choose, Decline, Documents, Facts, Request
from bot.understanding.subjects import MOST_UNASKED, Subject
from bot.understanding.suppositions import alike_columns, features, suppositions
from bot.understanding.unknown_words import (
    belongs_to_an_attribute,
    is_the_thing_asked_about,
    stands_for_what_is_known,
)

_COMPARING = (Cue.WHICH, Cue.COMPARE, Cue.DIFFERENCE, Cue.THAN)
_TOPICS = (Cue.INSTALMENT, Cue.DEPOSIT, Cue.DISCOUNT, Cue.WHAT, Cue.FREE)


def read_facts(question: Question, subject: Subject, table: Table) -> list[Request]:
    return _FactsReader(question, subject, table).read()


class _FactsReader:
    def __init__(self, question: Question, subject: Subject, table: Table) -> None:
        self._question, self._subject, self._table = question, subject, table
        self._links = question.links
        self._asked = asked_of(question, table, subject.rows)
        self._supposed = suppositions(question, table)
        self._unknown = [at for at in range(len(self._links)) if self._is_unknown(at)]
        is_priced = any(
            it.is_price and not (it.attribute.direction or it.attribute.is_vague) for it in self._asked
        )
        self._documents = Documents(question.text, subject.rows, subject.is_explicit, priced=is_priced)

    def read(self) -> list[Request]:
        """The table answers, unless an unknown word is the thing asked about, or it has no such column."""
        if other_topic := self._about_something_else():
            return [self._or_its_price(other_topic) if other_topic.priced else self._or_alike(other_topic)]
        self._read_features()
        facts = self._facts()
        lacking = [self._lacking(it) for it in self._asked if self._is_lacking(it, facts)]
        if not facts.columns or self._asks_how():
            return [self._or_alike(lacking[0] if lacking else self._without_columns(facts))]
        is_definite = bool(facts.rows) and (not self._subject.is_ambiguous or self._are_alike(facts))
        request = self._after_the_documents(facts if is_definite else Choose(facts.rows))
        return [request, *lacking[: bool(facts.rows)]]

    def _are_alike(self, facts: Facts) -> bool:
        """There is no need to ask which is meant, if the few that may be have the same cells."""
        cells = (self._question.index.products[row].cells for row in facts.rows)
        answers = (tuple(it[name].text if name in it else "" for name in facts.columns) for it in cells)
        return len(facts.rows) <= MOST_UNASKED and len(set(answers)) == 1

    def _is_unknown(self, at: int) -> bool:
        link = self._links[at]
        if not link.word_class or link.clause not in self._question.asking_clauses or at in self._supposed:
            return False
        is_asked = any(item.first <= at <= item.last for item in self._asked)
        return not (is_asked or stands_for_what_is_known(self._question, self._subject, link, self._asked))

    def _about_something_else(self) -> Documents | None:
        question, subject = self._question, self._subject
        words = [
            self._links[at]
            for at in self._unknown
            if is_the_thing_asked_about(question, subject, at, self._asked)
        ]
        topics = (*(it.priced_thing for it in self._asked if it.priced_thing), *(word.text for word in words))
        strangers = (
            it.text for it in words[:1] if it.word_class == NOUN and not question.index.in_documents(it.text)
        )
        decline = Decline("" if subject.is_explicit else next(strangers, ""))
        return replace(self._documents, must_mention=topics, otherwise=decline) if topics else None

    def _read_features(self) -> None:
        """Words that no header has may still be in the rows' cells."""
        question, subject = self._question, self._subject
        is_open = not any(item.columns for item in self._asked) or (
            subject.is_explicit and question.yes_or_no_clauses
        )
        if subject.rows and is_open and not question.says(Cue.WHY):
            self._supposed = dict(features(question, subject.rows, self._table)) | self._supposed
            self._asked = [item for item in self._asked if item.columns or item.first not in self._supposed]
            self._unknown = [at for at in self._unknown if at not in self._supposed]

    def _facts(self) -> Facts:
        facts = facts_for(self._question, self._subject, self._table, self._asked)
        supposed = tuple(self._supposed.values())
        owners = [it for it in self._asked if it.columns and not self._table.is_switch(it.columns[0])]
        return replace(
            facts,
            columns=tuple(dict.fromkeys((*facts.columns, *(it.column for it in supposed)))),
            supposed=supposed,
            version=self._subject.version,
            is_a_guess=any(belongs_to_an_attribute(self._question, at, owners) for at in self._unknown),
        )

    def _asks_how(self) -> bool:
        """会员怎么办 asks for a procedure, and 营业时间怎么安排的 only for a cell."""
        is_about_a_row = self._subject.is_explicit or (bool(self._subject.rows) and not self._unknown)
        asks_for_a_cell = is_about_a_row and all(item.attribute.is_noun for item in self._asked)
        return self._question.says(Cue.WHY) and not asks_for_a_cell

    @staticmethod
    def _is_lacking(item: Asked, facts: Facts) -> bool:
        only_colours_another = bool(facts.columns) and (
            item.attribute.is_vague or bool(item.attribute.direction)
        )
        return not (item.columns or only_colours_another)

    def _lacking(self, item: Asked) -> Documents:
        """The table has no such column. What differs from row to row, a passage must give for this row."""
        name, keys = self._links[item.first].text if item.attribute.is_noun else "", item.attribute.concepts
        decline = Decline(attribute=name, rows=self._subject.rows if self._subject.is_explicit else ())
        return replace(
            self._documents, otherwise=decline, must_name=bool(keys) and group("individual").issuperset(keys)
        )

    def _without_columns(self, facts: Facts) -> Request:
        """An overview, if that or nothing else is asked for."""
        question, subject = self._question, self._subject
        is_wanted = question.says(Cue.OVERVIEW, *_COMPARING)
        if not facts.rows or not (subject.named or is_wanted) or question.says(Cue.WHY):
            return self._documents
        overview = Choose(facts.rows) if subject.is_ambiguous else Facts(facts.rows)
        if self._unknown:
            is_welcome = question.says(Cue.OVERVIEW, Cue.FIND) and self._are_words_in_passing()
            return replace(self._documents, otherwise=overview) if is_welcome else self._documents
        is_bare = not any(map(_is_a_topic, self._links)) and (
            question.says(Cue.HAVE) or not question.asks_outright
        )
        return overview if is_wanted or is_bare else self._documents

    def _are_words_in_passing(self) -> bool:
        """No unknown word follows the name in its clause, as 除螨 does in A1除螨效果怎么样."""
        after = [self._links[name.at :] for name in self._subject.named[:1]]
        return any(not any(it.word_class and it.clause == rest[0].clause for it in rest) for rest in after)

    def _after_the_documents(self, request: Facts | Choose) -> Request:
        """With no word for the subject, the question may be about the company, or go on to another topic."""
        question, documents, attributes = (
            self._question,
            self._documents,
            [it.attribute for it in self._asked],
        )
        if self._subject.is_explicit:
            return request
        written = tuple(filter(question.index.in_documents, (self._links[at].text for at in self._unknown)))
        if self._unknown and not documents.rows:
            is_a_column = not written and any(it.is_noun and it.headers for it in attributes)
            return replace(documents, otherwise=request) if is_a_column else documents
        is_a_policy = any(not group("policies").isdisjoint(it.concepts) for it in attributes)
        is_general = not documents.rows and (is_a_policy or all(it.direction for it in attributes))
        may_be_ours = is_general or (is_a_policy and question.asks_of_the_company)
        return (
            replace(documents, must_mention=written, otherwise=request) if written or may_be_ours else request
        )

    def _or_its_price(self, request: Documents) -> Documents:
        """进去要多少钱 may ask the row's own price, and 安装多少钱 may not. No noun says which."""
        words = [self._links[at] for at in self._unknown]
        is_in_doubt = all(
            it.word_class == VERB and not self._question.index.in_documents(it.text) for it in words
        )
        if not (words and is_in_doubt and len(request.rows) == 1) or not all(
            it.is_price and it.columns for it in self._asked
        ):
            return request
        return replace(request, otherwise=replace(self._facts(), is_a_guess=True))

    def _or_alike(self, request: Request) -> Request:
        """Rather than decline, give the cell whose header or value is like the question's words."""
        question, rows = self._question, self._subject.rows
        if not (isinstance(request, Documents) and isinstance(request.otherwise, Decline) and len(rows) == 1):
            return request
        words = [it for it in self._links if it.word_class or (it.attribute and not it.has_columns)]
        is_elsewhere = not request.named and any(
            len(it.text) > 1 and question.index.in_documents(it.text) for it in words
        )
        columns, is_enough = alike_columns(
            question, self._table, [it for it in words if it.clause in question.asking_clauses]
        )
        is_said = question.goes_on and set(columns).issubset(question.focus.columns)
        if not columns or is_elsewhere or is_said or question.says(Cue.WHY):
            return request
        return replace(request, otherwise=Facts(rows, tuple(columns), is_a_guess=not is_enough))


def _is_a_topic(link: Link) -> bool:
    return (link.figure is not None and not handful(link.figure)) or link.plays(*_TOPICS)
