"""The loop that every agent runs in."""

from langchain_classic.agents import AgentExecutor
from langchain_core.agents import AgentAction, AgentStep
from langchain_core.callbacks import AsyncCallbackManagerForChainRun
from langchain_core.tools import BaseTool

from bot.agents.turn import current_turn


class TurnExecutor(AgentExecutor):
    """An `AgentExecutor` whose actions go through the turn's `ToolRunner`.

    The stock one knows no labels, runs a repeated action again, and aborts when a tool raises.
    """

    async def _aperform_agent_action(
        self,
        name_to_tool_map: dict[str, BaseTool],
        color_mapping: dict[str, str],
        agent_action: AgentAction,
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> AgentStep:
        callbacks = None
        if run_manager:
            await run_manager.on_agent_action(agent_action)
            callbacks = run_manager.get_child()
        evidence = await current_turn().runner.perform(agent_action, callbacks)
        return AgentStep(action=agent_action, observation=evidence)
