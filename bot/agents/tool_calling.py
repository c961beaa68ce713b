"""Native function calling, parallel calls included."""

from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.language_models import BaseChatModel

from bot.agents.messages import prose_so_far, read_text, requested_actions, turn_messages
from bot.agents.model_agent import Decision, ModelAgent
from bot.agents.resources import Resources


class ToolCallingAgent:
    def __init__(self, resources: Resources, model: BaseChatModel) -> None:
        self._resources = resources
        self._model = model.bind_tools(resources.toolbox.tools)

    async def aplan(self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any) -> Decision:
        messages = turn_messages(self._resources, kwargs["turn"], intermediate_steps)
        reply = await self._model.ainvoke(messages, {"callbacks": callbacks})
        return requested_actions(reply) or read_text(reply.text)


def build(resources: Resources, model: BaseChatModel) -> ModelAgent:
    return ModelAgent(
        "tool-calling", ToolCallingAgent(resources, model), read_draft=prose_so_far, labels_answer=False
    )
