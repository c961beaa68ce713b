"""Stands between a customer's message and the agents."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.agents.engine import Engine
from bot.agents.offline import OFFLINE
from bot.agents.record import TurnRecord
from bot.answers import Answer, Plan
from bot.conversation import Conversation
from bot.events import Reply
from bot.handover.numbers import LeftNumber, left_number, may_hold_number
from bot.handover.phrasing import HandoverPhrases
from bot.language.normalise import LANGUAGES
from bot.memory import Memory
from bot.understanding.requests import HandOver

if TYPE_CHECKING:
    from bot.store import TurnStore
    from bot.store.inbox_records import Channel, InboxEntry, MessageKind, Reason, StaffPassage

PAGE_PREFIX = "web-"
PAGE_SESSION = re.compile(PAGE_PREFIX + "[0-9a-f]{32}")
"""The ids that a server issues to its chat page."""
STAFF = "staff"
"""The `agent` of the empty reply to a message that went to a person."""

_TERMINAL_PREFIX = "chat-"
_REASONS: dict[str, Reason] = {"person": "person", "incident": "incident"}


class HandoverDesk:
    """For one turn. With neither a staff page nor alerts, it only takes numbers."""

    def __init__(
        self,
        engine: Engine,
        memory: Memory,
        record: TurnRecord,
        session: str | None,
        *,
        has_tools: bool,
    ) -> None:
        self._engine = engine
        self._memory = memory
        self._settings = engine.resources.settings
        self._record = record
        self._session = session
        self._has_tools = has_tools
        self._channel = _channel(session)
        self._is_live = self._settings.has_staff_page and self._channel == "page"
        self._entry: InboxEntry | None = None
        self._passages: list[StaffPassage] = []

    async def pass_to_staff(self) -> Reply | None:
        """If a person has the conversation, the message goes to them, and the bot says nothing."""
        if not self._is_live:
            return None
        session, question = self._session or "", self._record.question

        def pass_on(store: TurnStore) -> Reply | None:
            entry = store.inbox_reader.latest(session)
            if entry and entry.state == "taken":
                reply = self._record.reply(Answer("", "handoff"), STAFF)
                left = left_number(question, invited=True, has_other_use=False, ours=[self._contact])
                if store.inbox.pass_to_staff(session, reply.id, question, left.phone if left else ""):
                    return reply
            if entry:
                self._entry = entry if entry.state != "done" else None
                self._passages = store.inbox_reader.staff_passages(session)
            return None

        return await self._memory.use_store(pass_on)

    async def answer(self, conversation: Conversation) -> tuple[Answer, str]:
        if self._passages:
            from bot.handover.following import with_passages

            conversation = with_passages(conversation, self._passages, self._engine.resources.planner)
        if left := self._left_number(conversation):
            return await self._take_number(conversation, left)
        answer, agent = await self._engine.answer(conversation, self._record)
        if answer.status == "handoff" and (self._settings.has_staff_page or self._settings.alert_url):
            answer = await self._hand_over(conversation, answer, agent)
        return answer, agent

    @property
    def _contact(self) -> str:
        return self._engine.resources.knowledge.profile.contact

    def _left_number(self, conversation: Conversation) -> LeftNumber | None:
        if not may_hold_number(self._record.question):
            return None
        last = conversation.exchanges[-1:]
        asked_back = any(exchange.status == "clarify" for exchange in last)
        was_referred = any(it.status == "handoff" for it in last) or self._was_handed_over(Conversation(last))
        invited = not asked_back and (self._entry is not None or was_referred)
        quoted = (source for exchange in conversation.exchanges for source in exchange.sources)
        ours = [self._contact, *(source.text for source in quoted if source.kind != "tool")]
        return left_number(
            self._record.question, invited=invited, has_other_use=self._has_tools or asked_back, ours=ours
        )

    def _was_handed_over(self, conversation: Conversation) -> bool:
        """A client's history has no statuses of ours, but it has our words."""
        wording = self._engine.resources.wording
        offer = "handover.leave_number" if self._settings.has_staff_page else "replies.handoff.contact"
        keys = (offer, "handover.number.kept", "handover.number.only_logged")
        openings = [wording.template(it, key).partition("{")[0] for it in LANGUAGES for key in keys]
        return any(opening in it.answer for it in conversation.exchanges for opening in openings if opening)

    async def _hand_over(self, conversation: Conversation, answer: Answer, agent: str) -> Answer:
        plan = self._plan(self._record.question, conversation)
        phrases = self._phrases(plan)
        reason = _reason(plan) or ("unanswered" if agent == OFFLINE else "model")
        is_anyone_there = await self._add_to_inbox(conversation, reason)
        if is_anyone_there is None or not self._settings.has_staff_page:
            return answer
        if not self._is_live:
            return phrases.with_invitation(answer)
        nobody = "nobody_with_number" if self._entry and self._entry.phone else "nobody"
        return phrases.in_the_queue(answer, "queued" if is_anyone_there else nobody, self._record.shown)

    async def _take_number(self, conversation: Conversation, left: LeftNumber) -> tuple[Answer, str]:
        plan = self._plan(self._record.question, conversation)
        reason = _reason(self._plan(left.rest, conversation)) if left.rest else None
        is_kept = await self._add_to_inbox(conversation, reason or "number", left.phone) is not None
        outcome = "not_kept" if not is_kept else "kept" if self._settings.has_staff_page else "only_logged"
        text = self._phrases(plan).about_number(outcome, left.phone)
        if left.rest_asks or reason == "incident":
            answer, agent = await self._answer_the_rest(conversation, left.rest)
            if self._record.shown or answer.status == "answered" or reason == "incident":
                return replace(answer, text=f"{answer.text}\n{text}", status="handoff"), agent
        self._record.language = self._engine.resources.knowledge.language
        return Answer(text, "handoff", focus=conversation.focus), OFFLINE

    async def _answer_the_rest(self, conversation: Conversation, rest: str) -> tuple[Answer, str]:
        """The agents would read the number as a question about ours. The log keeps the whole message."""
        whole, self._record.question = self._record.question, rest
        try:
            return await self._engine.answer(conversation, self._record)
        finally:
            self._record.question = whole

    async def _add_to_inbox(self, conversation: Conversation, reason: Reason, phone: str = "") -> bool | None:
        """Whether anyone is there to take it; None if it could not be stored."""
        from bot.store.inbox_records import NewEntry

        history: list[tuple[MessageKind, str]] = []
        alert = bool(self._settings.alert_url)
        if self._session is None:
            for exchange in conversation.exchanges:
                history += [("customer", exchange.question), ("bot", exchange.answer)]
            history.append(("customer", self._record.question))
            alert = alert and (
                not self._was_handed_over(conversation) or self._escalates(conversation, reason)
            )
        new = NewEntry(
            self._session, self._channel, reason, self._record.question, phone, alert, tuple(history)
        )

        def add(store: TurnStore) -> bool:
            store.inbox.add(new)
            return self._is_live and store.inbox_reader.is_anyone_available()

        return await self._memory.use_store(add)

    def _escalates(self, conversation: Conversation, reason: Reason) -> bool:
        from bot.store.inbox_records import GRAVITY

        earlier = (_reason(self._plan(it.question, Conversation())) for it in conversation.exchanges)
        return GRAVITY.get(reason, 0) > max((GRAVITY.get(it, 0) for it in earlier if it), default=0)

    def _plan(self, question: str, conversation: Conversation) -> Plan:
        return self._engine.resources.planner.plan(question, conversation)

    def _phrases(self, plan: Plan) -> HandoverPhrases:
        return HandoverPhrases(self._engine.resources.wording, plan.language, self._contact)


def _channel(session: str | None) -> Channel:
    if session and PAGE_SESSION.fullmatch(session):
        return "page"
    return "terminal" if session and session.startswith(_TERMINAL_PREFIX) else "api"


def _reason(plan: Plan) -> Reason | None:
    asked = (part.request.reason for part in plan.parts if isinstance(part.request, HandOver))
    return next((_REASONS.get(reason, "complaint") for reason in asked), None)
