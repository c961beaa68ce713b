"""From one question to the requests that answer it."""

from dataclasses import replace

from bot.tables.cues import Cue
from bot.tables.table import Table
from bot.understanding.columns import asks_for_a_difference
from bot.understanding.facts import read_facts
from bot.understanding.listings import listings_for
from bot.understanding.question import Question
from bot.understanding.requests import Decline, Documents, Request, RowList
from bot.understanding.searches import searches_in
from bot.understanding.subjects import Subject, with_names_linked
from bot.understanding.sums import read_sum
from bot.understanding.unknown_words import rival_named, version_named


def parse(question: Question, subject: Subject) -> list[Request]:
    if not question.index.tables:
        return [Documents(question.text)]
    question = with_names_linked(question, subject)
    if unknown := subject.missing or rival_named(question, subject):
        is_a_rival = bool(subject.named)
        decline = Decline(unknown, rows=subject.rows if is_a_rival else subject.relatives, rival=is_a_rival)
        return [Documents(question.text, must_mention=(unknown,), otherwise=decline)]
    if version := version_named(question, subject):
        subject = replace(subject, version=question.written(question.links[version.start : version.stop]))
        question = question.without(version)
    elif searches := searches_in(question, subject):
        return listings_for(searches)
    subject = replace(subject, rows=_rows_meant(question, subject))
    table = question.index.table_of(subject.rows[0]) if subject.rows else _likeliest_table(question)
    is_definite = bool(subject.rows) and not (subject.is_ambiguous or subject.version)
    total = read_sum(question, subject, table) if is_definite else None
    return [total] if total else read_facts(question, subject, table)


def _rows_meant(question: Question, subject: Subject) -> RowList:
    """A comparison takes in the row before; and an unspoken subject is the last row to have the column."""
    rows, index = subject.rows, question.index
    is_compared = question.says(Cue.THAN, Cue.COMPARE, Cue.DIFFERENCE) or asks_for_a_difference(question)
    if len(rows) == 1 and is_compared and not _compares_columns(question, index.table_of(rows[0])):
        before = question.in_focus if subject.named else question.earlier
        return (*(row for row in before[:1] if row != rows[0] and row in index.table_of(rows[0]).rows), *rows)
    headers = [it.attribute for it in question.links if it.attribute and it.attribute.is_of_a_header]
    is_loose = not subject.named and (not subject.is_pointed_at or question.says(Cue.RECALL))
    if rows and headers and is_loose:
        having = (
            row for row in (rows[0], *question.earlier) if any(map(index.table_of(row).columns_for, headers))
        )
        return rows if (row := next(having, rows[0])) == rows[0] else (row,)
    return rows


def _compares_columns(question: Question, table: Table) -> bool:
    attributes = (link.attribute for link in question.links if link.attribute)
    named = {table.columns_for(it) for it in attributes if it.is_noun or it.is_qualifier}
    return len(named - {()}) > 1


def _likeliest_table(question: Question) -> Table:
    attributes = [link.attribute for link in question.links if link.attribute]
    return max(question.index.tables, key=lambda it: sum(bool(it.columns_for(one)) for one in attributes))
