"""Choosing what to quote around the best statement."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.documents.layout import LONGEST_LIST, SHORT_ANSWER, fitting, opening, set_out, size, with_heading
from bot.documents.question import Question
from bot.documents.scoring import Match
from bot.documents.spelling import chinese_words, spell
from bot.documents.statements import LISTED, Passage, Statement
from bot.documents.terms import MENTIONED
from bot.documents.thesaurus import asking_words
from bot.language.normalise import has_han, shorten

_RIVAL, _PLAINLY, _NEARLY_THE_SAME = 0.7, 0.85, 0.9
_WORTH_ADDING, _PER_SENTENCE_AWAY, _A_TIE = 0.3, 0.05, 0.1
_SHORT_SECTION, _MOST_SENTENCES = 130, 4
_CLAUSE = re.compile(r".+?(?:[，；]|[,;]\s|$)", re.DOTALL)
_FIRST_PHRASE = re.compile(r"[，。！,.!]")


def quote(question: Question, matches: Sequence[Match]) -> str:
    """`matches` are one passage's, best first."""
    best, passage = matches[0], matches[0].passage
    if best.statement.shape == "answer":
        return _faq_answer(question, best)
    if best.statement.shape != "sentence":
        text = _from_list(question, matches)
        return with_heading(passage, text) if _needs_heading(question, passage, text) else text
    text = set_out(passage, _from_prose(question, matches))
    if size(text) > SHORT_ANSWER:
        return _best_clauses(question, best.statement.shown)
    headed = with_heading(passage, text)
    return headed if size(headed) <= SHORT_ANSWER and _needs_heading(question, passage, text) else text


def _faq_answer(question: Question, match: Match) -> str:
    """A bare "yes" comes with its own question, unless that is the one the customer asked."""
    answer = match.statement.text
    is_verdict = spell(_FIRST_PHRASE.split(answer, maxsplit=1)[0]) in asking_words("verdicts")
    is_another_question = question.kind is not None or match.trust < _NEARLY_THE_SAME
    return f"{match.passage.heading}\n{answer}" if is_verdict and is_another_question else answer


def label(match: Match) -> str:
    """A few words that, asked as a question, bring this statement back."""
    passage = match.passage
    if passage.heading and (match.statement.shape == "answer" or match.statement.shown in opening(passage)):
        return passage.heading
    return match.statement.shown.rstrip("。.")


def _from_list(question: Question, matches: Sequence[Match]) -> str:
    """The items that the question singles out, or else the whole list, under its lead-in."""
    best, passage = matches[0], matches[0].passage
    first = min(best.place + (best.statement.shape == "lead"), len(passage.statements) - 1)
    shape, lead = passage.statements[first].shape, passage.statements[first].lead
    wanted = _siblings(passage, first)
    is_procedure = shape == "step" and (lead is not None or _asks_only_heading(question, best))
    if shape in LISTED and not is_procedure:
        standing = {match.place: _standing(question, match) for match in matches if match.place in wanted}
        wanted = [place for place in wanted if standing[place] >= max(standing.values()) - _A_TIE]
    shown = fitting(passage, wanted, LONGEST_LIST)
    text = set_out(passage, shown if lead is None else [lead, *shown])
    return text if shown == wanted else f"{text}\n…"


def _siblings(passage: Passage, place: int) -> list[int]:
    """The unbroken run of statements like the one at `place`."""
    likeness = [(statement.shape, statement.lead) for statement in passage.statements]
    runs = (list(run) for _, run in groupby(range(len(likeness)), key=likeness.__getitem__))
    return next(run for run in runs if place in run)


def _standing(question: Question, match: Match) -> float:
    """How much of the question points at this item rather than at its whole list."""
    named = question.products.strength(match.statement.spelt) if question.products else 0
    found = zip(question.terms, match.own, match.around, strict=True)
    return named + sum(term.weight * own for term, own, around in found if own >= MENTIONED > around)


def _from_prose(question: Question, matches: Sequence[Match]) -> list[int]:
    best, passage = matches[0], matches[0].passage
    if best.statement.lead is not None:
        wanted = [best.statement.lead, *_siblings(passage, best.place)]
        return fitting(passage, [best.place, *wanted], SHORT_ANSWER)
    # While part of the question is unaccounted for, any sentence that speaks to it may be the answer.
    rivals = [
        match.place for match in matches if match.statement.shape == "sentence" and _said(question, match)
    ]
    if _has_gap(question, best) and len(rivals) > 2 and size(best.source.text) <= _SHORT_SECTION:
        return rivals[:_MOST_SENTENCES]
    for companion in _companions(question, matches):
        if len(places := fitting(passage, [best.place, companion], SHORT_ANSWER)) > 1:
            return places
    return [best.place]


def _has_gap(question: Question, match: Match) -> bool:
    pairs = zip(question.terms, match.strengths, strict=True)
    return any(term.need and strength < _PLAINLY for term, strength in pairs)


def _companions(question: Question, matches: Sequence[Match]) -> Iterable[int]:
    """Second sentences worth adding, most useful first."""
    best, statements = matches[0], matches[0].passage.statements
    others = [match for match in matches[1:] if match.statement.shape == "sentence"]
    gains = {match.place: _gain(question, best, match) for match in others}
    if max(gains.values(), default=0) >= _WORTH_ADDING:
        yield max(gains, key=lambda place: gains[place] - _PER_SENTENCE_AWAY * abs(place - best.place))
    on_line = {place for place in gains if statements[place].line == best.statement.line}
    before, after = best.place - 1, best.place + 1
    is_general = _asks_only_heading(question, best)
    if before in on_line and (_leans_back(best.statement) or (before == 0 and is_general and not best.kind)):
        yield before
    if after in on_line and _qualifies(statements[after]):
        yield after
    least = _RIVAL * _said(question, best)
    yield from (match.place for match in others[:2] if _said(question, match) >= least > 0)
    has_its_figure = best.kind and question.kind and question.kind.figures
    if after in on_line and (
        is_general or (not has_its_figure and _share_a_word(best.statement, statements[after]))
    ):
        yield after


def _said(question: Question, match: Match) -> float:
    """How much of the question the statement itself speaks to."""
    pairs = zip(question.terms, match.own, strict=True)
    return match.kind / 2 + sum(term.weight * own for term, own in pairs if own >= MENTIONED)


def _share_a_word(first: Statement, second: Statement) -> bool:
    shared = chinese_words(first.spelt) & chinese_words(second.spelt)
    return any(len(word) > 1 for word in shared - asking_words("fillers"))


def _gain(question: Question, best: Match, other: Match) -> float:
    """The weight of what `other` says about the question and `best` does not."""
    heading = best.passage.spelt_heading
    return sum(
        term.weight * there
        for term, here, there in zip(question.terms, best.own, other.own, strict=True)
        if here < MENTIONED <= there and term.strength(heading) < MENTIONED
    )


def _leans_back(statement: Statement) -> bool:
    return statement.spelt.startswith(tuple(asking_words("back_references")))


def _qualifies(statement: Statement) -> bool:
    return _leans_back(statement) or any(word in statement.spelt for word in asking_words("exceptions"))


def _asks_only_heading(question: Question, match: Match) -> bool:
    heading = match.passage.spelt_heading
    return all(term.strength(heading) >= MENTIONED for term in question.terms if term.substance >= 1)


def _needs_heading(question: Question, passage: Passage, text: str) -> bool:
    if any(word in passage.spelt_heading for word in asking_words("negations")):
        return True
    spelt = spell(text)
    in_heading = [(term.strength(passage.spelt_heading), term.strength(spelt)) for term in question.terms]
    return any(there >= MENTIONED and here < min(there, _PLAINLY) for there, here in in_heading)


def _best_clauses(question: Question, sentence: str) -> str:
    """The run of whole clauses, from an overlong sentence, that has most of the question."""
    clauses = _CLAUSE.findall(sentence)
    worth = [sum(term.weight * term.strength(spell(clause)) for term in question.terms) for clause in clauses]
    start = max(range(len(clauses)), key=lambda place: worth[place] + sum(worth[place + 1 : place + 3]) / 2)
    end = start + 1
    while end < len(clauses) and size("".join(clauses[start : end + 1])) < SHORT_ANSWER - 1:
        end += 1
    while start and size("".join(clauses[start - 1 : end])) < SHORT_ANSWER - 1:
        start -= 1
    text = "".join(clauses[start:end]).rstrip("，；,; ")
    text = ("…" if start else "") + text + ("…" if end < len(clauses) else "")
    return shorten(text, SHORT_ANSWER if has_han(text) else 2 * SHORT_ANSWER)
