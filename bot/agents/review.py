"""Decides whether a model's draft may be shown. Plain code, with no model call."""

from dataclasses import dataclass

from bot.agents import drafts
from bot.agents.resources import Resources
from bot.agents.tool_runner import ToolRunner
from bot.answers import PRODUCT_LOOKUP, Answer, Plan
from bot.check import Doubt, Verdict, gives_figures
from bot.conversation import Conversation
from bot.events import FigureCheck, Status
from bot.evidence import Source
from bot.language.normalise import has_han, squash
from bot.language.sentences import sentences

# Shorter runs of the prompt's words also occur in honest answers.
_RECITAL_LENGTH = 14
_RESULT_KINDS = ("tool", "outside", "table")
_QUOTED_KINDS = ("passage", "faq")


@dataclass(frozen=True)
class Judgement:
    text: str
    objection: str
    """Why the text may not be shown; empty if it may."""
    status: Status
    figures: tuple[FigureCheck, ...]
    sources: tuple[Source, ...]
    doubts: tuple[Doubt, ...]
    settled: bool
    """All that it asserts was found in the evidence, so nothing said later can contradict it."""


class Reviewer:
    def __init__(
        self, resources: Resources, plan: Plan, conversation: Conversation, runner: ToolRunner, today: Source
    ) -> None:
        self._resources = resources
        self._plan = plan
        self._conversation = conversation
        self._runner = runner
        self._standing = [*resources.standing_evidence, today]
        self.names_in = resources.names_in
        self._latest: tuple[object, Judgement] | None = None

    def check(self, text: str) -> Verdict:
        earlier = tuple(exchange.question for exchange in self._conversation.exchanges)
        return self._resources.check(
            text, tuple(self._evidence()), (*earlier, self._plan.question), self._looked_up()
        )

    def check_offline(self, text: str, cited: tuple[Source, ...]) -> Verdict:
        """The offline agent names what it speaks of, and of this turn's passages uses only those it cites.

        So questions matter only for their figures, and a common answer is checked once for all customers.
        """
        questions = (*(exchange.question for exchange in self._conversation.exchanges), self._plan.question)
        with_figures = tuple(question for question in questions if gives_figures(question))
        cited_places = {source.citation for source in cited}
        used = (
            it for it in self._runner.sources if it.kind not in _QUOTED_KINDS or it.citation in cited_places
        )
        evidence = (*used, *self._standing)
        asked = with_figures if self._plan.question in with_figures else (*with_figures, "")
        return self._resources.check(text, evidence, asked, self._looked_up())

    def _looked_up(self) -> tuple[str, ...]:
        return tuple(lookup.input for lookup in self._plan.lookups if lookup.tool == PRODUCT_LOOKUP)

    def judge(self, text: str, declared: Status | None) -> Judgement:
        # The finished draft is mostly the text that was judged last while it streamed.
        case = (text, declared, len(self._runner.steps))
        if self._latest is None or self._latest[0] != case:
            self._latest = (case, self._judge(text, declared))
        return self._latest[1]

    def _judge(self, text: str, declared: Status | None) -> Judgement:
        verdict = self.check(text)
        status = declared or self._apparent_status(text, verdict)
        # Repeating the greeting or the company's name is no use of the files.
        used = tuple(source for source in verdict.sources if source not in self._standing)
        # A tag says that the draft is no factual answer.
        is_loose_claim = not (used or declared) and any(map(self._needs_a_source, drafts.claims(text)))
        objection = verdict.reason or self._objection(text, is_loose_claim)
        sources = self._likely_sources() if is_loose_claim and not objection else used
        return Judgement(text, objection, status, verdict.figures, sources, verdict.doubts, verdict.settled)

    def _apparent_status(self, text: str, verdict: Verdict) -> Status:
        cited = {figure.source for figure in verdict.figures} - {None, *self._standing}
        status = drafts.apparent_status(text, cites_figures=bool(cited))
        # "How can I help?" is small talk.
        return "answered" if status == "clarify" and not self._plan.needs_model else status

    def _objection(self, text: str, is_loose_claim: bool) -> str:
        if not any(map(str.isalnum, text)):
            return self._resources.say("agent.feedback.empty")
        if self._recites(text) or drafts.is_reasoning(text):
            return self._resources.say("agent.feedback.recital")
        if is_loose_claim and not self._may_rest_on_findings(text):
            return self._resources.say("agent.feedback.no_evidence")
        return ""

    def _needs_a_source(self, clause: str) -> bool:
        """Not a contact or a day that the check has passed, or "we have none" of what was not found."""
        if drafts.gives_a_contact(clause):
            return False
        if drafts.gives_a_day(clause) and drafts.asks_about_a_day(self._plan.question):
            return False
        return not (drafts.says_we_have_none(clause) and self._runner.findings and not self.names_in(clause))

    def _recites(self, text: str) -> bool:
        if any(name in text for name in self._resources.internal_names):
            return True
        keys = [squash(sentence) for sentence in sentences(text) if len(sentence) >= _RECITAL_LENGTH]
        return any(len(key) >= _RECITAL_LENGTH and key in self._resources.instructions for key in keys)

    def _may_rest_on_findings(self, text: str) -> bool:
        """Where an answer can draw on what was found yet share no words with it."""
        found = self._runner.sources
        if found and drafts.is_yes_or_no(text):
            return True
        named, is_chinese = self._resources.products_in(sentences(text)), has_han(text)
        return any(
            source.kind in _RESULT_KINDS or source.title in named or has_han(source.text) != is_chinese
            for source in found
        )

    def _likely_sources(self) -> tuple[Source, ...]:
        """For such an answer: the tools' results, or else what the offline agent would cite."""
        if results := tuple(source for source in self._runner.sources if source.kind in _RESULT_KINDS):
            return results
        offline = self._resources.planner.advance(self._plan, self._runner.findings)
        return offline.sources if isinstance(offline, Answer) and offline.status == "answered" else ()

    def _evidence(self) -> list[Source]:
        earlier = self._conversation.evidence(self._resources.knowledge.version)
        return [*self._runner.sources, *earlier, *self._standing]
