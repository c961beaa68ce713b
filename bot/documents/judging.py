"""Whether the best statement is good enough: relevant for a model, or an answer for a customer."""

from collections.abc import Iterable, Sequence

from bot.documents.question import Question
from bot.documents.roles import SUBJECT
from bot.documents.scoring import Match
from bot.documents.spelling import index_terms
from bot.documents.terms import MENTIONED, Term

UNSURE, SURE = 0.45, 0.54
"""The confidence from which a statement is offered as a candidate, and given as the answer."""

AS_GOOD = 0.9
"""The share of the best rank from which another statement is its rival."""

_WORDY, _WELL_BEHIND, _ENOUGH_ALONE = 3, 0.7, 0.35
_BEYOND_RIVALRY, _SAME_FACT = 0.78, 0.4
_TOUCHED_ON, _AS_SUCH = 0.3, 0.7
_RELEVANT_WITH_TOPIC, _RELEVANT_WITHOUT = 0.1, 0.35
_NEED_WHEN_IMPRECISE = 0.6
_DOUBT, _DOUBT_WITHOUT_KIND = 0.12, 0.97
_WITHOUT_REQUIRED_KIND = 0.6
_WEIGHTY, _UNANCHORED = 0.6, 0.78


def coverage(found: Iterable[tuple[Term, float]], doubt: float = _DOUBT) -> float:
    """From 0 to 1: what was found, against what was wanted and not found."""
    present = missing = 0.0
    for term, strength in found:
        need = term.need if strength < MENTIONED else min(term.need, _NEED_WHEN_IMPRECISE)
        present += term.weight * strength * (1 if term.need else 0.5)
        missing += term.weight * (1 - strength) * need
    return present / (present + missing + doubt)


def is_relevant(question: Question, match: Match) -> bool:
    """Generous: a model can see an answer in text that shares little more than a topic with the question."""
    found = _found(question, match)
    has_topic = any(term.is_topic and strength >= _TOUCHED_ON for term, strength in found)
    return match.trust * coverage(found) >= (_RELEVANT_WITH_TOPIC if has_topic else _RELEVANT_WITHOUT)


def confidence(question: Question, match: Match) -> float:
    """Coverage, less the doubt that the text is about the right subject but lacks the fact."""
    trust, kind = match.trust * _anchoring(question, match), question.kind
    if kind is None or match.kind or not kind.can_be_spotted:
        return trust * coverage(_found(question, match))
    trust *= _WITHOUT_REQUIRED_KIND if kind.required else 1
    return trust * coverage(_found(question, match), _DOUBT_WITHOUT_KIND)


def stands_out(question: Question, leaders: Sequence[Match]) -> bool:
    """One source alone has a rare word of a wordy question. The rest is likely the customer's story."""
    best = leaders[0]
    if sum(term.need > 0 for term in question.terms) < _WORDY or (question.kind and question.kind.required):
        return False
    has_something_rare = any(
        term.is_topic and not term.is_attribute and term.weight >= _WEIGHTY and strength > _AS_SUCH
        for term, strength in _found(question, best)
    )
    is_alone = all(other.rank < _WELL_BEHIND * best.rank for other in leaders[1:])
    return has_something_rare and is_alone and confidence(question, best) >= _ENOUGH_ALONE


def is_close_call(question: Question, leaders: Sequence[Match], score: float) -> bool:
    """A partial match, with another source that says something else doing about as well."""
    if len(leaders) < 2 or score >= _BEYOND_RIVALRY or leaders[1].rank < AS_GOOD * leaders[0].rank:
        return False
    if all(strength >= _AS_SUCH for term, strength in _found(question, leaders[0]) if term.need):
        return False
    first, second = (set(index_terms(match.statement.spelt)) for match in leaders[:2])
    return len(first & second) < _SAME_FACT * min(len(first), len(second))


def lacks_key_word(question: Question, match: Match) -> bool:
    """The question turns on a word that the folder never uses, in any wording."""
    return any(
        term.need >= SUBJECT.need and strength < _TOUCHED_ON for term, strength in _found(question, match)
    )


def _anchoring(question: Question, match: Match) -> float:
    """1 if something that matters was found as such, and not only by way of a related idea."""
    if not any(term.is_topic for term in question.terms):
        # General words are found anywhere, so only a heading can show that a text is about them.
        return 1 if max(match.around, default=0) >= _AS_SUCH else _UNANCHORED**2
    needed = [(term.weight, strength) for term, strength in _found(question, match) if term.need]
    least = _WEIGHTY * max(needed)[0]
    return 1 if any(weight >= least and strength >= _AS_SUCH for weight, strength in needed) else _UNANCHORED


def _found(question: Question, match: Match) -> list[tuple[Term, float]]:
    return list(zip(question.terms, match.strengths, strict=True))
