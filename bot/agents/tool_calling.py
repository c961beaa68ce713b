"""Native function calling, parallel calls included."""

from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.language_models import BaseChatModel

from bot.agents.kit import Kit
from bot.agents.messages import opening_messages, prose_so_far, read_text, requested_actions, step_messages
from bot.agents.style import Decision, Style


class ToolCallingAgent:
    def __init__(self, kit: Kit, model: BaseChatModel) -> None:
        self._kit = kit
        self._model = model.bind_tools(kit.toolbox.tools)

    async def aplan(self, intermediate_steps: Any, callbacks: Callbacks = None, **kwargs: Any) -> Decision:
        messages = opening_messages(self._kit, kwargs["turn"]) + step_messages(self._kit, intermediate_steps)
        reply = await self._model.ainvoke(messages, {"callbacks": callbacks})
        return requested_actions(reply) or read_text(reply.text)


def build(kit: Kit, model: BaseChatModel) -> Style:
    return Style("tool-calling", ToolCallingAgent(kit, model), read_draft=prose_so_far, labels_answer=False)
