"""The loop that every agent runs in."""

import asyncio
from typing import Any

from langchain_classic.agents import AgentExecutor
from langchain_core.agents import AgentAction, AgentFinish, AgentStep
from langchain_core.callbacks import AsyncCallbackManagerForChainRun
from langchain_core.runnables.config import ensure_config, get_async_callback_manager_for_config
from langchain_core.tools import BaseTool

from bot.agents.feedback import PlannedAction
from bot.agents.turn import Turn, current_turn


class TurnExecutor(AgentExecutor):
    """An `AgentExecutor` whose actions go through the turn's `ToolRunner`.

    The stock one knows no labels, runs a repeated action again, and aborts when a tool raises.
    """

    async def run_turn(self, turn: Turn) -> dict[str, Any]:
        """Announcing each run to callbacks costs a third of a turn, so it is skipped if none is listening.

        The agents and the tools are then given `callbacks=None`, and skip it too.
        """
        inputs: dict[str, Any] = {"turn": turn}
        if get_async_callback_manager_for_config(ensure_config()).handlers:
            return await self.ainvoke(inputs)
        return await self._acall(inputs)

    async def _atake_next_step(
        self,
        name_to_tool_map: dict[str, BaseTool],
        color_mapping: dict[str, str],
        inputs: dict[str, str],
        intermediate_steps: list[tuple[AgentAction, str]],
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> AgentFinish | list[tuple[AgentAction, str]]:
        """The stock step starts a task for every action. Only a model's parallel calls need one."""
        callbacks = run_manager.get_child() if run_manager else None
        move = await self._action_agent.aplan(intermediate_steps, callbacks, **inputs)
        if isinstance(move, AgentFinish):
            return move
        actions = move if isinstance(move, list) else [move]
        runs = (
            self._aperform_agent_action(name_to_tool_map, color_mapping, it, run_manager) for it in actions
        )
        if len(actions) > 1 and not all(isinstance(action, PlannedAction) for action in actions):
            steps = await asyncio.gather(*runs)
        else:
            steps = [await run for run in runs]
        return [(step.action, step.observation) for step in steps]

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
