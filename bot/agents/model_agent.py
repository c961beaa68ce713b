"""What each kind of model agent gives the supervisor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from langchain_core.agents import AgentAction, AgentFinish

Decision = AgentAction | list[AgentAction] | AgentFinish


class Planning(Protocol):
    """The async half of LangChain's agent interface."""

    async def aplan(self, intermediate_steps: Any, callbacks: Any = None, **kwargs: Any) -> Decision: ...


@dataclass(frozen=True)
class ModelAgent:
    name: str
    agent: Planning
    read_draft: Callable[[str], str] | None
    """Finds the answer in an unfinished reply. None: nothing is shown until the draft is complete."""
    labels_answer: bool = True
    """False where text may turn out to be the preamble to a tool call."""
