"""Wraps every agent: the opening lookups, the check of each draft, the deadline and the fallback."""

import asyncio
from dataclasses import replace
from typing import Any

from langchain_classic.agents import BaseMultiActionAgent
from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.callbacks import Callbacks
from langchain_core.exceptions import OutputParserException
from pydantic import ConfigDict, SkipValidation

from bot import background
from bot.agents.feedback import ANSWER_CHECK, FORMAT_CHECK, Feedback
from bot.agents.model_agent import ModelAgent
from bot.agents.offline import OFFLINE, OfflineAgent, as_actions, finish
from bot.agents.quoting import quote
from bot.agents.resources import Resources
from bot.agents.review import Judgement
from bot.agents.turn import Turn
from bot.answers import Answer
from bot.events import Review
from bot.models.failures import ModelFailure
from bot.models.health import ModelHealth

Move = list[AgentAction] | AgentFinish


class Supervisor(BaseMultiActionAgent):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    resources: Resources
    model_agent: SkipValidation[ModelAgent | None]
    """The model agent, if there is one."""
    offline: OfflineAgent
    health: ModelHealth

    @property
    def input_keys(self) -> list[str]:
        return ["turn"]

    def plan(self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any) -> Move:
        return background.run(self.aplan(intermediate_steps, callbacks, **kwargs))

    async def aplan(self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any) -> Move:
        turn: Turn = kwargs["turn"]
        prefetch = self.resources.settings.prefetch
        if self.model_agent is None or turn.record.fault or (prefetch and not turn.needs_model):
            return self._offline_move(turn)
        if prefetch and turn.plan.lookups and not intermediate_steps:
            return as_actions(turn.plan.lookups)
        try:
            return await self._model_move(self.model_agent, turn, intermediate_steps, callbacks)
        except ModelFailure as failure:
            turn.record.fault = failure.as_fault()
            self.health.failed(failure)
            return self._offline_move(turn)

    async def _model_move(
        self, model_agent: ModelAgent, turn: Turn, steps: Any, callbacks: Callbacks
    ) -> Move:
        if turn.calls == 0:
            self.health.admit()
        try:
            async with asyncio.timeout(turn.time_left()):
                decision = await model_agent.agent.aplan(steps, callbacks, turn=turn)
        except OutputParserException as error:
            return [
                Feedback(FORMAT_CHECK, self.resources.say("agent.feedback.malformed"), error.llm_output or "")
            ]
        except TimeoutError as error:
            raise ModelFailure("timeout", f"{self.resources.settings.timeout:g} s") from error
        except ModelFailure:
            raise
        except Exception as error:
            raise ModelFailure("failed", self.resources.settings.redact(repr(error))) from error
        if isinstance(decision, AgentFinish):
            return self._review(decision, turn, model_agent.name)
        return decision if isinstance(decision, list) else [decision]

    def _review(self, finished: AgentFinish, turn: Turn, agent: str) -> Move:
        draft, started = finished.return_values["output"], turn.elapsed()
        judgement = turn.stream.judge(finished)
        objection = judgement.objection
        turn.record.add(
            Review(draft, not objection, objection, judgement.figures, started, turn.elapsed() - started)
        )
        if not objection:
            self.health.succeeded()
            return finish(self._accepted(judgement, turn), agent)
        if turn.runner.feedback_from(ANSWER_CHECK):
            raise ModelFailure("rejected")
        message = self.resources.say("agent.feedback.rejected", reason=objection)
        if turn.record.shown:
            message += " " + self.resources.say(
                "agent.feedback.already_shown", shown=quote(turn.record.shown)
            )
        return [Feedback(ANSWER_CHECK, message, finished.log)]

    def _accepted(self, judgement: Judgement, turn: Turn) -> Answer:
        text, contact = judgement.text, self.resources.knowledge.profile.contact
        if judgement.status == "handoff" and contact and contact not in text:
            text += "\n" + self.resources.wording.say(
                turn.plan.language, "agent.customer.contact", contact=contact
            )
        focus = self.resources.planner.focus_after(turn.plan, text, judgement.status)
        return Answer(text, judgement.status, judgement.sources, focus=focus)

    def _offline_move(self, turn: Turn) -> Move:
        move = self.offline.plan(turn.runner.steps, turn=turn)
        if not isinstance(move, AgentFinish):
            return move
        answer: Answer = move.return_values["answer"]
        if answer.sources:
            # It only quotes, so it is never rejected. The check is run to trace each figure to its source.
            started = turn.elapsed()
            figures = turn.reviewer.check_figures(answer.text).figures
            turn.record.add(Review(answer.text, True, "", figures, started, turn.elapsed() - started))
        return finish(replace(answer, text=turn.stream.continued_by(answer.text)), OFFLINE)
