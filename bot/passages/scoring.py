"""How well each statement of some passages answers a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import add

from bot.evidence import Source
from bot.passages.kinds import gives, has_figure
from bot.passages.question import Question, Term
from bot.passages.statements import Passage, Statement, read_passage

# A term counts in full in the statement itself, and for less the further away it stands.
_IN_HEADING, _IN_LEAD, _IN_ANSWER, _IN_TITLE, _ON_LINE, _IN_PASSAGE = 0.9, 0.9, 0.85, 0.55, 0.55, 0.4
_SHOWN_BY_FIGURE = 0.8
MENTIONED = 0.5
"""A term weaker than this is absent."""

_DOUBT = 0.12
_DIGIT_BONUS = 0.1
_IMPRECISE = 0.6
_UNANCHORED = 0.78
_SHORTLIST = 10
_KIND_BONUS, _PHRASING_BONUS, _SEARCH_BONUS = 0.6, 0.8, 0.3
_WITHOUT_REQUIRED_KIND, _WITHOUT_LIKELY_KIND = 0.45, 0.92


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
    support: float = 0.0
    """From 0 to 1, comparable between questions: how much of what was asked is here."""
    kind: float = 0.0
    """How surely it gives the expected kind of answer."""

    @property
    def statement(self) -> Statement:
        return self.passage.statements[self.place]

    @property
    def strengths(self) -> list[float]:
        return list(map(max, self.own, self.around))


def match_statements(question: Question, sources: Sequence[Source]) -> list[Match]:
    """Every statement, best first. Only the first few are examined for figures, which is slow."""
    best_search = max((source.score for source in sources), default=0) or 1
    matches = [
        match for source in sources for match in _by_words(question, source, source.score / best_search)
    ]
    matches.sort(key=lambda match: -match.rank)
    examined = sorted((_by_figures(question, match) for match in matches[:_SHORTLIST]), key=lambda m: -m.rank)
    return [
        replace(match, support=coverage(question.terms, match.strengths))
        for match in examined + matches[_SHORTLIST:]
    ]


def coverage(terms: Sequence[Term], strengths: Sequence[float]) -> float:
    """What was found, against what was wanted and not found."""
    found = missing = 0.0
    for term, strength in zip(terms, strengths, strict=True):
        found += term.weight * strength * (1 if term.need else 0.5)
        missing += (
            term.weight * (1 - strength) * (term.need if strength < MENTIONED else min(term.need, _IMPRECISE))
        )
    return found / (found + missing + _DOUBT)


def confidence(question: Question, match: Match) -> float:
    """Support, less the doubt that the text is about the right subject but lacks the fact."""
    support = match.support if _is_anchored(question, match) else match.support * _UNANCHORED
    if question.kind is None or match.kind:
        return support
    return support * (_WITHOUT_REQUIRED_KIND if question.kind.required else _WITHOUT_LIKELY_KIND)


def _is_anchored(question: Question, match: Match) -> bool:
    """Something that matters was found as such, and not only by way of a related idea."""
    weightiest = max((term.weight for term in question.terms if term.need), default=0)
    pairs = zip(question.terms, match.strengths, strict=True)
    return any(term.need and term.weight >= 0.6 * weightiest and strength >= 0.7 for term, strength in pairs)


def _by_words(question: Question, source: Source, search_share: float) -> Iterator[Match]:
    passage, terms = read_passage(source), question.terms
    table = [[term.strength(statement.spelt) for term in terms] for statement in passage.statements]
    headed = [_in_headings(term, passage, source) for term in terms]
    # A term that most statements have says little about which of them answers.
    telling = [max(1, sum(row[column] >= MENTIONED for row in table)) ** -0.5 for column in range(len(terms))]
    pairs = set(map(add, question.spelt, question.spelt[1:])) if " " not in question.spelt.strip() else set()
    for place, statement in enumerate(passage.statements):
        own = [strength * _IN_ANSWER for strength in table[place]] if source.kind == "faq" else table[place]
        around = list(map(max, headed, _in_neighbours(passage, table, place)))
        rank = _SEARCH_BONUS * search_share + _product_bonus(question, passage, statement) - 0.002 * place
        for term, here, near, tells in zip(terms, own, around, telling, strict=True):
            rank += term.weight * (
                max(here, near) - (1 - tells) * max(0, here - near) / 2 + 0.1 * min(here, near)
            )
        rank += _PHRASING_BONUS * sum(pair in statement.spelt for pair in pairs) / (len(pairs) + 4)
        if question.kind and any(map(str.isdigit, statement.text)):
            rank += _DIGIT_BONUS
        yield Match(source, passage, place, tuple(own), tuple(around), rank)


def _in_headings(term: Term, passage: Passage, source: Source) -> float:
    if source.kind == "faq":
        return term.strength(passage.spelt_heading)
    return max(
        _IN_HEADING * term.strength(passage.spelt_heading), _IN_TITLE * term.strength(passage.spelt_title)
    )


def _in_neighbours(passage: Passage, table: list[list[float]], place: int) -> list[float]:
    statement, near = passage.statements[place], [0.0] * len(table[place])
    for other_place, other in enumerate(passage.statements):
        if other_place == place or not any(table[other_place]):
            continue
        if other_place == statement.lead:
            share = _IN_LEAD
        elif other.line == statement.line:
            share = _ON_LINE
        else:
            # One row or item says nothing about the next.
            share = 0 if statement.shape in ("row", "item") else _IN_PASSAGE
        near = [max(best, share * strength) for best, strength in zip(near, table[other_place], strict=True)]
    return near


def _product_bonus(question: Question, passage: Passage, statement: Statement) -> float:
    products = question.products
    return products.weight * products.strength(statement.spelt + passage.spelt_heading) if products else 0.0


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
