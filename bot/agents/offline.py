"""The agent that needs no model: it plans from the data and quotes it."""

from collections.abc import Iterable
from typing import Any

from langchain_classic.agents import BaseMultiActionAgent
from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.callbacks import Callbacks
from pydantic import ConfigDict

from bot.agents.feedback import PlannedAction
from bot.agents.turn import Turn
from bot.answers import Answer, Lookup, Planner

OFFLINE = "offline"


class OfflineAgent(BaseMultiActionAgent):
    """Reads typed findings, never a prompt, so a customer cannot forge an Observation for it."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    planner: Planner

    @property
    def input_keys(self) -> list[str]:
        return ["turn"]

    def plan(
        self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any
    ) -> list[AgentAction] | AgentFinish:
        turn: Turn = kwargs["turn"]
        outcome = self.planner.advance(turn.plan, turn.runner.findings)
        return finish(outcome, OFFLINE) if isinstance(outcome, Answer) else as_actions(outcome)

    async def aplan(
        self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any
    ) -> list[AgentAction] | AgentFinish:
        return self.plan(intermediate_steps, callbacks, **kwargs)


def as_actions(lookups: Iterable[Lookup]) -> list[AgentAction]:
    return [PlannedAction(lookup.tool, lookup.input, lookup.thought) for lookup in lookups]


def finish(answer: Answer, agent: str) -> AgentFinish:
    return AgentFinish({"output": answer.text, "answer": answer, "agent": agent}, answer.text)
