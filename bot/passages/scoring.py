"""How well each statement of some passages answers a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.evidence import Source
from bot.passages.kinds import gives, has_figure
from bot.passages.question import Question, Term
from bot.passages.roles import SUBJECT
from bot.passages.spelling import BREAK
from bot.passages.statements import Passage, Statement, read_passage

# A term counts in full in the statement itself, and for less the further away it stands.
_IN_HEADING, _IN_LEAD, _IN_ANSWER, _IN_TITLE, _ON_LINE, _IN_PASSAGE = 0.9, 0.9, 0.85, 0.55, 0.45, 0.35
_SHOWN_BY_FIGURE = 0.8
MENTIONED = 0.5
"""A term weaker than this is absent."""

_TOUCHED_ON = 0.3
_RELEVANT_WITH_TOPIC, _RELEVANT_WITHOUT = 0.1, 0.35
_DOUBT = 0.12
_DIGIT_BONUS = 0.1
_IMPRECISE = 0.6
_AS_SUCH, _WEIGHTY, _UNANCHORED = 0.7, 0.6, 0.78
_PASSAGES_READ, _SHORTLIST = 6, 8
_TWICE, _LATENESS = 0.1, 0.002
_DIGIT = re.compile(r"\d")
_KIND_BONUS, _PHRASING_BONUS, _SEARCH_BONUS = 0.6, 0.8, 0.3
_WITHOUT_REQUIRED_KIND, _DOUBT_WITHOUT_KIND = 0.6, 0.85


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


def support(question: Question, match: Match) -> float:
    """From 0 to 1, comparable between questions: how much of what was asked is here."""
    return match.trust * coverage(question.terms, match.strengths)


def coverage(terms: Sequence[Term], strengths: Sequence[float], doubt: float = _DOUBT) -> float:
    """What was found, against what was wanted and not found."""
    found = missing = 0.0
    for term, strength in zip(terms, strengths, strict=True):
        found += term.weight * strength * (1 if term.need else 0.5)
        missing += (
            term.weight * (1 - strength) * (term.need if strength < MENTIONED else min(term.need, _IMPRECISE))
        )
    return found / (found + missing + doubt)


def confidence(question: Question, match: Match) -> float:
    """Support, less the doubt that the text is about the right subject but lacks the fact."""
    trust = match.trust * _anchoring(question, match)
    if question.kind is None or match.kind or not question.kind.can_be_spotted:
        return trust * coverage(question.terms, match.strengths)
    trust *= _WITHOUT_REQUIRED_KIND if question.kind.required else 1
    return trust * coverage(question.terms, match.strengths, _DOUBT + _DOUBT_WITHOUT_KIND)


def is_relevant(question: Question, match: Match) -> bool:
    """Generous: a model can see an answer in text that shares little more than a topic with the question."""
    pairs = zip(question.terms, match.strengths, strict=True)
    has_topic = any(term.is_topic and strength >= _TOUCHED_ON for term, strength in pairs)
    return support(question, match) >= (_RELEVANT_WITH_TOPIC if has_topic else _RELEVANT_WITHOUT)


def lacks_key_word(question: Question, match: Match) -> bool:
    """The question turns on a word that the folder never uses, in any wording."""
    pairs = zip(question.terms, match.strengths, strict=True)
    return any(term.need >= SUBJECT.need and strength < _TOUCHED_ON for term, strength in pairs)


def _anchoring(question: Question, match: Match) -> float:
    """1 if something that matters was found as such, and not only by way of a related idea."""
    found = list(zip(question.terms, match.strengths, strict=True))
    if not any(term.is_topic for term in question.terms):
        # General words are found anywhere, so only a heading can show that a text is about them.
        return 1 if max(match.around, default=0) >= _AS_SUCH else _UNANCHORED**2
    least = _WEIGHTY * max(term.weight for term in question.terms if term.need)
    return (
        1
        if any(term.need and term.weight >= least and own >= _AS_SUCH for term, own in found)
        else _UNANCHORED
    )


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
    passage, terms = glance.passage, question.terms
    share = _IN_ANSWER if glance.source.kind == "faq" else 1
    table = [
        [
            held and share * term.strength(statement.spelt)
            for term, held in zip(terms, glance.in_body, strict=True)
        ]
        for statement in passage.statements
    ]
    # A term that most statements have says little about which of them answers.
    commonness = [
        1 - max(1, sum(own >= MENTIONED for own in column)) ** -0.5 for column in zip(*table, strict=True)
    ]
    for place, near in enumerate(_in_neighbours(passage, table)):
        around = tuple(map(max, glance.in_headings, near))
        rank = glance.search_bonus + _bonus(question, passage, place)
        for term, own, close, common in zip(terms, table[place], around, commonness, strict=True):
            rank += term.weight * (
                max(own, close) - common * max(0, own - close) / 2 + _TWICE * min(own, close)
            )
        yield Match(glance.source, passage, place, tuple(table[place]), around, rank)


def _in_headings(term: Term, passage: Passage, source: Source) -> float:
    if source.kind == "faq":
        return term.strength(passage.spelt_heading)
    return max(
        _IN_HEADING * term.strength(passage.spelt_heading), _IN_TITLE * term.strength(passage.spelt_title)
    )


def _in_neighbours(passage: Passage, table: list[list[float]]) -> Iterator[list[float]]:
    """For each statement, each term's strength in its lead-in, its line and its passage."""
    lines: dict[int, list[list[float]]] = {}
    for statement, strengths in zip(passage.statements, table, strict=True):
        lines.setdefault(statement.line, []).append(strengths)
    in_passage = _strongest(table, _IN_PASSAGE)
    on_line = {line: list(map(max, in_passage, _strongest(rows, _ON_LINE))) for line, rows in lines.items()}
    for statement, own in zip(passage.statements, table, strict=True):
        # One row or item says nothing about the next.
        near = (
            [_ON_LINE * each for each in own]
            if statement.shape in ("row", "item")
            else on_line[statement.line]
        )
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
        bonus += products.weight * products.strength(statement.spelt + passage.spelt_heading)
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
