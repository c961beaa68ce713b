"""How well each statement of some passages answers a question."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.documents.kinds import gives, has_figure
from bot.documents.question import Question
from bot.documents.spelling import BREAK
from bot.documents.statements import Passage, Statement, read_passage
from bot.documents.terms import MENTIONED, Term
from bot.evidence import Source

# A term counts in full in the statement itself, and for less the further away it stands.
_IN_HEADING, _IN_LEAD, _IN_ANSWER, _IN_TITLE, _ON_LINE, _IN_PASSAGE = 0.9, 0.9, 0.85, 0.55, 0.45, 0.35
_SHOWN_BY_FIGURE, _SAID_TWICE = 0.8, 0.1
_KIND_BONUS, _PHRASING_BONUS, _SEARCH_BONUS, _DIGIT_BONUS, _LATENESS = 0.6, 0.8, 0.3, 0.1, 0.002
_PASSAGES_READ, _SHORTLIST = 6, 8
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Match:
    source: Source
    passage: Passage
    place: int
    own: tuple[float, ...]
    """The strength of each of the question's terms in the statement itself."""
    around: tuple[float, ...]
    """The same in its headings, its lead-in and its neighbours."""
    rank: float
    """Compares statements for one question."""
    trust: float = 1.0
    """Below 1 for an FAQ entry whose question is mostly about something else."""
    kind: float = 0.0
    """How surely it gives the expected kind of answer."""

    @property
    def statement(self) -> Statement:
        return self.passage.statements[self.place]

    @property
    def strengths(self) -> list[float]:
        return list(map(max, self.own, self.around))


def match_statements(question: Question, sources: Sequence[Source]) -> list[Match]:
    """The statements of the likeliest sources, best first. Each pass is slower, and looks at fewer."""
    best_search = max((source.score for source in sources), default=0) or 1
    glances = [_glance(question, source, _SEARCH_BONUS * source.score / best_search) for source in sources]
    likeliest = sorted(glances, key=lambda glance: -glance.promise)[:_PASSAGES_READ]
    matches = sorted((match for glance in likeliest for match in _by_words(question, glance)), key=_by_rank)
    examined = [_by_figures(question, match) for match in matches[:_SHORTLIST]]
    return sorted(examined, key=_by_rank) + matches[_SHORTLIST:]


def _by_rank(match: Match) -> float:
    return -match.rank


@dataclass(frozen=True)
class _Glance:
    """A passage taken as a whole."""

    source: Source
    passage: Passage
    in_body: list[float]
    in_headings: list[float]
    search_bonus: float
    promise: float


def _glance(question: Question, source: Source, search_bonus: float) -> _Glance:
    passage = read_passage(source)
    body = BREAK.join(statement.spelt for statement in passage.statements)
    in_body = [term.strength(body) for term in question.terms]
    headed = [_in_headings(term, passage, source) for term in question.terms]
    found = sum(
        term.weight * best for term, best in zip(question.terms, map(max, in_body, headed), strict=True)
    )
    return _Glance(source, passage, in_body, headed, search_bonus, found + 2 * search_bonus)


def _by_words(question: Question, glance: _Glance) -> Iterator[Match]:
    passage = glance.passage
    table = [_in_statement(question, glance, statement) for statement in passage.statements]
    mentions = [sum(own >= MENTIONED for own in column) for column in zip(*table, strict=True)]
    for place, near in enumerate(_in_neighbours(passage, table)):
        own, around = table[place], tuple(map(max, glance.in_headings, near))
        words = sum(map(_worth, question.terms, own, around, mentions))
        rank = words + glance.search_bonus + _bonus(question, passage, place)
        yield Match(glance.source, passage, place, tuple(own), around, rank)


def _worth(term: Term, own: float, around: float, mentions: int) -> float:
    # A term that many of a passage's statements mention says little about which of them answers.
    telling = (1 + math.sqrt(1 / max(1, mentions))) / 2
    found = around + telling * max(0, own - around) + _SAID_TWICE * min(own, around)
    # The thing itself outranks two things that are only related.
    return term.weight * found * math.sqrt(max(own, around))


def _in_statement(question: Question, glance: _Glance, statement: Statement) -> list[float]:
    share = _IN_ANSWER if statement.shape == "answer" else 1
    in_body = zip(question.terms, glance.in_body, strict=True)
    return [share * term.strength(statement.spelt) if is_held else 0 for term, is_held in in_body]


def _in_headings(term: Term, passage: Passage, source: Source) -> float:
    innermost = term.strength(passage.spelt_heading)
    if source.kind == "faq":
        return innermost
    return max(_IN_HEADING * innermost, _IN_TITLE * term.strength(passage.spelt_title))


def _in_neighbours(passage: Passage, table: list[list[float]]) -> Iterator[list[float]]:
    """For each statement, each term's strength in its lead-in, its line and its passage."""
    lines: dict[int, list[list[float]]] = {}
    for statement, strengths in zip(passage.statements, table, strict=True):
        lines.setdefault(statement.line, []).append(strengths)
    in_passage = _strongest(table, _IN_PASSAGE)
    on_line = {line: list(map(max, in_passage, _strongest(rows, _ON_LINE))) for line, rows in lines.items()}
    for statement, own in zip(passage.statements, table, strict=True):
        # One row or item says nothing about the next.
        stands_alone = statement.shape in ("row", "item")
        near = _strongest([own], _ON_LINE) if stands_alone else on_line[statement.line]
        if statement.lead is not None:
            near = list(map(max, near, _strongest([table[statement.lead]], _IN_LEAD)))
        yield near


def _strongest(rows: list[list[float]], share: float) -> list[float]:
    return [share * max(column) for column in zip(*rows, strict=True)]


def _bonus(question: Question, passage: Passage, place: int) -> float:
    """What breaks ties: the question's own turns of phrase, the product meant, a figure, coming first."""
    statement, pairs, products = passage.statements[place], question.pairs, question.products
    bonus = _PHRASING_BONUS * len([pair for pair in pairs if pair in statement.spelt]) / (len(pairs) + 4)
    if products:
        bonus += products.weight * products.strength(statement.spelt + passage.spelt_title)
    if question.kind and question.kind.figures and _DIGIT.search(statement.text):
        bonus += _DIGIT_BONUS
    return bonus - _LATENESS * place


def _by_figures(question: Question, match: Match) -> Match:
    statement, own, rank = match.statement, list(match.own), match.rank
    for column, term in enumerate(question.terms):
        if term.kind and own[column] < _SHOWN_BY_FIGURE and has_figure(term.kind, statement.text):
            rank += term.weight * max(0, _SHOWN_BY_FIGURE - match.strengths[column])
            own[column] = _SHOWN_BY_FIGURE
    if question.kind is None:
        return replace(match, own=tuple(own), rank=rank)
    governed = [other for other in match.passage.statements if other.lead == match.place]
    kind = max(gives(question.kind, each.text, each.spelt) for each in [statement, *governed])
    bonus = _KIND_BONUS * kind * (1 if question.kind.required else 0.5)
    return replace(match, own=tuple(own), rank=rank + bonus, kind=kind)
