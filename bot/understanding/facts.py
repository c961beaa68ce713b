"""Questions about rows that are named or under discussion: their cells, a yes or a no, a comparison."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language.figures import dimension, find_figures
from bot.tables.asked import Asked, asked_in
from bot.tables.bounds import handful
from bot.tables.concepts import DESCRIPTION, SEATS, concepts, group
from bot.tables.cues import Cue
from bot.tables.links import beside
from bot.tables.ordering import Order
from bot.tables.table import Table
from bot.tables.wishes import read_wishes
from bot.understanding.quantities import is_periodic, pack_column
from bot.understanding.question import Question
from bot.understanding.requests import Choose, Decline, Documents, Facts, Request, RowList
from bot.understanding.subjects import Subject
from bot.understanding.suppositions import alike_columns, features, suppositions
from bot.understanding.unknown_words import (
    belongs_to_an_attribute,
    is_the_thing_asked_about,
    stands_for_what_is_known,
)

_AMOUNTS = ("weight", "volume")
_MOST_COLUMNS = 3  # For one word of the question, such as "size".


def read_facts(question: Question, subject: Subject, table: Table) -> list[Request]:
    """The table answers, unless an unknown word is the thing asked about, or it has no such column."""
    links, rows = question.links, subject.rows
    wishes = read_wishes(question.index, table, links)
    asked = [_in_prose(table, rows, it) for it in asked_in(table, links) if _is_asked(question, it)]
    supposed = suppositions(question, wishes)
    explained = {*supposed, *(at for item in asked for at in range(item.first, item.last + 1))}
    unknown = [
        at
        for at, it in enumerate(links)
        if it.word_class and it.clause in question.asking_clauses and at not in explained
    ]
    unknown = [at for at in unknown if not stands_for_what_is_known(question, subject, links[at], asked)]
    topics = [it.priced_thing for it in asked if it.priced_thing]
    topics += [links[at].text for at in unknown if is_the_thing_asked_about(question, subject, at, asked)]
    is_explicit = bool(subject.named) or subject.is_pointed_at
    is_priced = any(it.is_price and not (it.attribute.direction or it.attribute.is_vague) for it in asked)
    documents = Documents(question.text, rows, is_explicit, priced=is_priced)
    if topics:
        is_a_stranger = not is_explicit and not question.index.in_documents(topics[0])
        declined = replace(
            documents, must_mention=tuple(topics), otherwise=Decline(topics[0] if is_a_stranger else "")
        )
        return [declined if is_priced else _or_alike(question, subject, table, declined)]
    has_columns = any(item.columns for item in asked)
    if (
        rows
        and (not has_columns or (is_explicit and question.yes_or_no_clauses))
        and not question.says(Cue.WHY)
    ):
        supposed = dict(features(question, rows, table)) | supposed
        asked = [item for item in asked if item.columns or item.first not in supposed]
    words = [links[at].text for at in unknown if at not in supposed]
    facts = _facts(question, subject, table, asked, wishes.order)
    facts = replace(
        facts,
        columns=tuple(dict.fromkeys((*facts.columns, *(it.column for it in supposed.values())))),
        supposed=tuple(supposed.values()),
        version=subject.version,
        is_a_guess=any(belongs_to_an_attribute(question, at, asked) for at in unknown if at not in supposed),
    )
    lacking = [
        it
        for it in asked
        if not it.columns and not (facts.columns and (it.attribute.is_vague or it.attribute.direction))
    ]
    if not facts.columns or (
        question.says(Cue.WHY) and not (is_explicit and all(it.attribute.is_noun for it in asked))
    ):
        request = (
            _lacking(question, documents, lacking[0])
            if lacking
            else _overview(question, subject, documents, facts, bool(words))
        )
        return [_or_alike(question, subject, table, request)]
    request = _after_the_documents(
        question, documents, Choose(rows) if subject.is_ambiguous or not rows else facts, words, asked
    )
    return [request, *(_lacking(question, documents, item) for item in lacking[:1] if rows)]


def asks_for_a_difference(question: Question) -> bool:
    """差多少, 贵多少, 多几公里, "how much more"."""
    links = question.links
    if question.says(Cue.DIFFERENCE):
        return question.says(Cue.AMOUNT) or any(it.attribute for it in links)
    for at, link in enumerate(links):
        if link.is_adjective or (link.plays(Cue.MORE, Cue.LESS) and not link.is_chinese):
            other = beside(links, at, 1 if link.is_chinese else -1)
            attribute = None if other is None else links[other].attribute
            is_an_ask = attribute is not None and not (attribute.is_noun or attribute.direction)
            if is_an_ask or (other is not None and links[other].plays(Cue.AMOUNT)):
                return True
    return False


def _is_asked(question: Question, item: Asked) -> bool:
    """Not said in passing, as in "I am afraid it is dear"; nor a word that may be only a filler."""
    link = question.links[item.first]
    is_idle = item.first == item.last and link.plays(Cue.FILLER) and not link.plays(Cue.WHAT)
    return not is_idle and link.clause in question.asking_clauses


def _in_prose(table: Table, rows: RowList, item: Asked) -> Asked:
    """Where a row has no cell for a measure, its description may give it: 适合3-5人."""
    cells = table.products[rows[0]].cells if len(rows) == 1 else {}
    keys = [key for key in item.attribute.concepts if key in (*group("individual"), SEATS)]
    if item.attribute.is_vague or not keys or not cells.keys().isdisjoint(item.columns):
        return item
    measures = {concepts()[key].dimension for key in keys} - {"", "duration"}
    prose = (cells[name] for name in table.of_concept(DESCRIPTION) if name in cells)
    giving = (
        cell.column for cell in prose if any(dimension(it.unit) in measures for it in find_figures(cell.text))
    )
    return item._replace(columns=tuple(giving) or item.columns)


def _facts(
    question: Question, subject: Subject, table: Table, asked: Sequence[Asked], order: Order | None
) -> Facts:
    rows, is_a_difference = subject.rows, asks_for_a_difference(question)
    order = order if len(rows) > 1 else None
    others = [item for item in asked if order is None or item.first != order.asked.first]
    columns = [
        name
        for it in others
        for name in it.columns[: 1 if it.attribute.is_vague and not it.is_price else _MOST_COLUMNS]
    ]
    if order and columns and question.says(Cue.IT, Cue.THING) and not is_a_difference:
        # "What colours does the cheaper one have" is about that one.
        ranked = question.products.selector.ranked(table, rows, order.column, order.descending)
        return Facts(tuple(ranked[:1]), tuple(columns))
    columns = [order.column, *columns] if order else columns
    if not asked and is_a_difference and len(rows) > 1:
        columns = [name for name in question.focus.columns[:1] if name in table.columns] or list(
            table.prices[:1]
        )
    elif (
        not asked
        and subject.named
        and question.links[-1].plays(Cue.AMOUNT)
        and not any(it.word_class or it.attribute for it in question.links)
    ):
        columns = list(table.prices)
    packs = (
        pack_column(question, at, rows[0])
        for at, it in enumerate(question.links)
        if it.figure and rows and columns
    )
    columns += filter(None, packs)
    # 半斤多少钱 needs to be told how much the price is for.
    units = (it.figure.unit for it in question.links if it.figure and dimension(it.figure.unit) in _AMOUNTS)
    columns += [
        name
        for unit in units
        for name in table.in_unit(unit)[:1]
        if not set(columns).isdisjoint(table.prices)
    ]
    is_a_difference = (
        is_a_difference
        and bool(columns)
        and (len(rows) > 1 or not any(is_periodic(table, it) for it in columns))
    )
    return Facts(
        rows,
        tuple(dict.fromkeys(columns)),
        order=order,
        difference=is_a_difference,
        top=question.says(Cue.TOP),
    )


def _after_the_documents(
    question: Question,
    documents: Documents,
    request: Facts | Choose,
    words: Sequence[str],
    asked: Sequence[Asked],
) -> Request:
    """With no word for the subject, the question may be about the company, or go on to another topic."""
    if documents.named:
        return request
    written = tuple(filter(question.index.in_documents, words))
    if not documents.rows and words:
        is_a_column = any(item.attribute.is_noun and item.attribute.headers for item in asked)
        return replace(documents, otherwise=request if is_a_column and not written else Decline())
    is_a_policy = any(not group("policies").isdisjoint(item.attribute.concepts) for item in asked)
    is_general = is_a_policy or all(item.attribute.direction for item in asked)
    is_the_company_s = (is_a_policy and question.asks_of_the_company) or (is_general and not documents.rows)
    return (
        replace(documents, must_mention=written, otherwise=request)
        if written or is_the_company_s
        else request
    )


def _overview(
    question: Question, subject: Subject, documents: Documents, facts: Facts, has_other_words: bool
) -> Request:
    """No column is asked for."""
    is_wanted = question.says(Cue.OVERVIEW, Cue.WHICH, Cue.COMPARE, Cue.DIFFERENCE, Cue.THAN)
    if not facts.rows or not (subject.named or is_wanted) or question.says(Cue.WHY):
        return documents
    request = (
        Choose(facts.rows) if subject.is_ambiguous else replace(facts, columns=(), supposed=(), version="")
    )
    if has_other_words:
        is_in_passing = bool(subject.named) and not any(
            it.word_class
            for it in question.links[subject.named[0].at :]
            if it.clause == question.links[subject.named[0].at].clause
        )
        return (
            replace(documents, otherwise=request)
            if is_in_passing and question.says(Cue.OVERVIEW, Cue.FIND)
            else documents
        )
    is_bare = not any(
        (it.figure and not handful(it.figure))
        or it.plays(Cue.INSTALMENT, Cue.DEPOSIT, Cue.DISCOUNT, Cue.WHAT, Cue.FREE)
        for it in question.links
    )
    return (
        request
        if is_wanted or (is_bare and (question.says(Cue.HAVE) or not question.asks_outright))
        else documents
    )


def _or_alike(question: Question, subject: Subject, table: Table, request: Request) -> Request:
    """Rather than decline, give the cell whose header or value is like the question's words."""
    is_declined = isinstance(request, Documents) and isinstance(request.otherwise, Decline)
    if not (is_declined and len(subject.rows) == 1) or question.says(Cue.WHY):
        return request
    assert isinstance(request, Documents)
    words = [it for it in question.links if it.word_class or (it.attribute and not it.has_columns)]
    columns, is_enough = alike_columns(
        question, table, [it for it in words if it.clause in question.asking_clauses]
    )
    is_in_documents = any(len(it.text) > 1 and question.index.in_documents(it.text) for it in words)
    if not columns or (is_in_documents and not request.named):
        return request
    return replace(request, otherwise=Facts(subject.rows, tuple(columns), is_a_guess=not is_enough))


def _lacking(question: Question, documents: Documents, item: Asked) -> Documents:
    """The table has no such column. What differs from row to row, a passage must give for this row."""
    name = question.links[item.first].text if item.attribute.is_noun else ""
    is_individual = bool(item.attribute.concepts) and group("individual").issuperset(item.attribute.concepts)
    decline = Decline(attribute=name, rows=documents.rows if documents.named else ())
    return replace(documents, otherwise=decline, must_name=is_individual)
