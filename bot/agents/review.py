"""Decides whether a model's draft may be shown. Plain code, with no model call."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bot.agents.drafts import apparent_status, states_facts
from bot.agents.kit import Kit
from bot.conversation import Conversation
from bot.events import FigureCheck, Status
from bot.evidence import Evidence, Source
from bot.grounding import Verdict, check_answer
from bot.planning import Plan
from bot.text.normalise import has_han, squash
from bot.text.sentences import sentences

# Shorter runs of the prompt's words also occur in honest answers.
_RECITAL_LENGTH = 14


@dataclass(frozen=True)
class Judgement:
    objection: str
    """Why the text may not be shown; empty if it may."""
    status: Status
    figures: tuple[FigureCheck, ...]
    sources: tuple[Source, ...]


class Reviewer:
    def __init__(self, kit: Kit, plan: Plan, conversation: Conversation) -> None:
        self._kit = kit
        self._plan = plan
        self._conversation = conversation
        # A streamed draft is checked again at every sentence, but each is searched for names only once.
        self._names_in = cache(kit.products.names_in)

    def check_figures(self, text: str, found: Sequence[Evidence]) -> Verdict:
        earlier = self._conversation.evidence(self._kit.knowledge.version)
        return check_answer(
            text,
            [*found, *earlier, *self._kit.standing_evidence],
            self._plan.question,
            earlier_questions=[exchange.question for exchange in self._conversation.exchanges],
            language=self._kit.language,
            products=self._products_in(text),
            wording=self._kit.wording,
        )

    def judge(self, text: str, declared: Status | None, found: Sequence[Evidence]) -> Judgement:
        verdict = self.check_figures(text, found)
        cites_figures = any(figure.source for figure in verdict.figures)
        status = declared or apparent_status(text, cites_figures=cites_figures)
        if not declared and status == "clarify" and not self._plan.needs_model:
            status = "answered"  # "How can I help?" is small talk.
        sources = verdict.sources or (_translated_sources(text, found) if status == "answered" else ())
        may_lack_evidence = declared not in (None, "answered") or not states_facts(text)
        objection = self._objection(text, verdict, has_grounds=bool(sources) or may_lack_evidence)
        return Judgement(objection, status, verdict.figures, sources)

    def _products_in(self, text: str) -> list[str]:
        names = [name for part in (self._plan.question, *sentences(text)) for name in self._names_in(part)]
        return list(dict.fromkeys(names))

    def _objection(self, text: str, verdict: Verdict, *, has_grounds: bool) -> str:
        if not verdict.supported:
            return verdict.reason
        if not squash(text):
            return self._kit.say("agent.feedback.empty")
        if self._recites(text):
            return self._kit.say("agent.feedback.recital")
        return "" if has_grounds else self._kit.say("agent.feedback.no_evidence")

    def _recites(self, text: str) -> bool:
        if any(name in text for name in self._kit.internal_names):
            return True
        keys = [squash(sentence) for sentence in sentences(text)]
        return any(len(key) >= _RECITAL_LENGTH and key in self._kit.instructions for key in keys)


def _translated_sources(text: str, found: Sequence[Evidence]) -> tuple[Source, ...]:
    """Shared words cannot show use of evidence in another language, or of a tool's raw result."""
    best = [evidence.sources[0] for evidence in found if evidence.sources]
    return tuple(
        source
        for source in best
        if source.kind in ("tool", "outside") or has_han(source.text) != has_han(text)
    )
