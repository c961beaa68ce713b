"""Conversations passed to a person, with what that person needs to know before replying."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from bot.language.normalise import one_line, shorten
from bot.store.records import CANCELLED, TurnFilter, TurnSummary
from bot.store.reports import Reports

_QUESTIONS_IN_A_SUMMARY = 6
_LONGEST_QUESTION = 80
_OUTCOMES = {"no_answer": "not answered", "clarify": "asked back", "handoff": "handed off"}


@dataclass(frozen=True)
class LoggedHandoff:
    id: str
    """The conversation's last turn that was handed off."""
    created: float
    session: str | None
    question: str
    turns: int
    summary: tuple[str, ...]
    """The customer's last questions in order, each with how it went. A phone number often comes last."""


def recent_handoffs(
    reports: Reports, wanted: TurnFilter, limit: int | None = None
) -> Iterator[LoggedHandoff]:
    """Newest first, and each conversation once."""
    return islice(_handoffs(reports, wanted), limit)


def _handoffs(reports: Reports, wanted: TurnFilter) -> Iterator[LoggedHandoff]:
    seen: set[str] = set()
    for turn in reports.turns(replace(wanted, status="handoff")):
        if turn.session is None:
            yield _handoff(turn, [turn])
        elif turn.session not in seen:
            seen.add(turn.session)
            yield _handoff(turn, reports.conversation(turn.session))


def _handoff(turn: TurnSummary, conversation: list[TurnSummary]) -> LoggedHandoff:
    summary = tuple(_outcome(said) for said in conversation[-_QUESTIONS_IN_A_SUMMARY:])
    return LoggedHandoff(turn.id, turn.created, turn.session, turn.question, len(conversation), summary)


def _outcome(turn: TurnSummary) -> str:
    outcome = CANCELLED if turn.fault == CANCELLED else _OUTCOMES.get(turn.status, turn.status)
    disliked = ", thumbs down" if turn.feedback == "down" else ""
    return f"{shorten(one_line(turn.question), _LONGEST_QUESTION)} ({outcome}{disliked})"
