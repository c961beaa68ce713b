"""Plans the lookups for a question, and words the answer from what they found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.answers import fixed_replies
from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.documents import answer_documents, answer_faq
from bot.answers.facts import answer_facts
from bot.answers.listings import answer_listing
from bot.answers.records import COMPANY_INFO, Answer, Finding, Lookup, Plan
from bot.answers.sums import answer_arithmetic, answer_sum
from bot.conversation import Conversation
from bot.documents import DocumentReader
from bot.events import Status
from bot.knowledge import Knowledge
from bot.language.normalise import Language
from bot.tables import Products
from bot.understanding import requests
from bot.understanding.focus import Focus
from bot.understanding.question import rows_named
from bot.understanding.reading import read_message, talking_about
from bot.wording import Wording

MISSES_BEFORE_HANDOFF = 2
_WITHOUT_A_MODEL = (requests.SmallTalk, requests.Handoff, requests.Faq)
# An answer in several parts takes the first of these that any part has.
_STATUS_ORDER: tuple[Status, ...] = ("handoff", "clarify", "answered", "no_answer")


class Planner:
    """Thread-safe: it keeps nothing between calls."""

    def __init__(
        self, knowledge: Knowledge, products: Products, reader: DocumentReader, wording: Wording
    ) -> None:
        self._knowledge = knowledge
        self._products = products
        self._reader = reader
        self._wording = wording

    def plan(self, question: str, conversation: Conversation) -> Plan:
        reading = read_message(self._knowledge, self._products, question, Focus.read(conversation.focus))
        # The opening lookups are whatever a first attempt at the answer finds itself without.
        context = self._context(reading.language)
        for part in reading.parts:
            _answer(context, part.request)
            if part.unsure and not isinstance(part.request, requests.Documents):
                context.find(COMPANY_INFO, part.unsure)
        needs_model = not isinstance(reading.parts[0].request, _WITHOUT_A_MODEL)
        return Plan(question, reading.language, tuple(context.wanted.values()), needs_model, reading.parts)

    def advance(self, plan: Plan, findings: Sequence[Finding]) -> list[Lookup] | Answer:
        """The lookups that the answer still needs, or else the answer."""
        context = self._context(plan.language, findings)
        parts = [_answer(context, part.request) for part in plan.parts]
        finished = [said for said in parts if said is not None]
        said = _together(context, finished) if len(finished) == len(parts) else None
        if said and said.status == "no_answer" and plan.parts[-1].focus.misses + 1 >= MISSES_BEFORE_HANDOFF:
            said = fixed_replies.with_contact(context, said.text)
        if said is None:
            return list(context.wanted.values())
        focus = _after(plan, plan.parts[-1].focus, said.status, said.candidates)
        return Answer(said.text, said.status, said.sources, said.candidates, focus)

    def focus_after(self, plan: Plan, answer: str, status: Status) -> Mapping[str, Any]:
        """The focus when someone else wrote the answer: the products that it names, if it names any."""
        request, focus = plan.parts[-1].request, plan.parts[-1].focus
        if status != "clarify" and isinstance(request, (requests.Facts, requests.Sum, *_WITHOUT_A_MODEL)):
            return _after(plan, focus, status, ())
        names = tuple(self._products.names_in(answer))
        if status == "clarify" or (isinstance(request, requests.Choose) and len(names) != 1):
            return _after(plan, focus, "clarify", names)
        if names and status == "answered":
            focus = talking_about(self._products, focus, rows_named(self._products.sheet, names))
        return _after(plan, focus, status, ())

    def _context(self, language: Language, findings: Sequence[Finding] = ()) -> AnswerContext:
        return AnswerContext(self._knowledge, self._products, self._reader, self._wording, language, findings)


def _answer(context: AnswerContext, request: requests.Request) -> PartAnswer | None:
    """None until the context has the findings that it takes."""
    if isinstance(request, requests.Documents):
        return answer_documents(context, request, _answer)
    return _ANSWERERS[type(request)](context, request)


_ANSWERERS: dict[type, Callable[[AnswerContext, Any], PartAnswer | None]] = {
    requests.SmallTalk: fixed_replies.answer_small_talk,
    requests.Handoff: fixed_replies.answer_handoff,
    requests.Choose: fixed_replies.answer_choose,
    requests.Decline: fixed_replies.answer_decline,
    requests.Faq: answer_faq,
    requests.Facts: answer_facts,
    requests.Listing: answer_listing,
    requests.Sum: answer_sum,
    requests.Arithmetic: answer_arithmetic,
}


def _together(context: AnswerContext, parts: list[PartAnswer]) -> PartAnswer:
    status = next(status for status in _STATUS_ORDER if any(said.status == status for said in parts))
    if status != "no_answer":
        parts = [
            replace(it, text=context.say("decline.the_rest")) if it == context.not_found() else it
            for it in parts
        ]
        parts.sort(key=lambda said: said.status != "answered")
    text = "\n".join(dict.fromkeys(said.text for said in parts))
    sources = tuple(dict.fromkeys(source for said in parts for source in said.sources))
    return PartAnswer(text, status, sources, next((said.candidates for said in parts if said.candidates), ()))


def _after(plan: Plan, focus: Focus, status: Status, offered: tuple[str, ...]) -> dict[str, Any]:
    misses = {"no_answer": focus.misses + 1, "clarify": focus.misses}.get(status, 0)
    waiting = status == "clarify"
    focus = focus if status == "answered" else replace(focus, topic="")
    return replace(focus, offered=offered, waiting=waiting, misses=misses, language=plan.language).stored()
