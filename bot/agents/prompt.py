"""The ReAct prompt. Its text is in `prompts/<language>/react.txt` and `rules.txt`."""

from typing import Any

from langchain_core.prompts import StringPromptTemplate
from pydantic import Field

from bot.agents.feedback import PlannedAction
from bot.agents.quoting import defuse, history_text, quote
from bot.agents.resources import Resources
from bot.agents.scratchpad import MODEL_TEXT_LIMIT, action_text, lookup_text, observations
from bot.agents.tool_runner import Steps
from bot.agents.turn import Turn
from bot.language.normalise import shorten


class ReActPromptTemplate(StringPromptTemplate):
    """What never changes comes first, so that the provider can cache it."""

    resources: Resources
    input_variables: list[str] = Field(default=["turn", "intermediate_steps"])

    def format(self, **kwargs: Any) -> str:
        resources, turn = self.resources, kwargs["turn"]
        return resources.say(
            "react",
            rules=resources.rules,
            tools=resources.tool_list,
            action_format=self._action(resources.say("agent.tool_name"), resources.say("agent.tool_input")),
            history=f"{turn.today.text}\n{history_text(turn.conversation, resources.say)}",
            question=self._question(turn),
            # It does not end in "Thought:": the model's unlabelled thought would then read as an answer.
            scratchpad=self._scratchpad(kwargs["intermediate_steps"]),
        )

    def _question(self, turn: Turn) -> str:
        return f"{quote(turn.plan.question)} {self.resources.say(f'agent.answer_in.{turn.plan.language}')}"

    def _scratchpad(self, steps: Steps) -> str:
        say = self.resources.say
        lines = [say("agent.guesses")] if steps and isinstance(steps[0][0], PlannedAction) else []
        for (action, _), observation in zip(steps, observations(steps, say), strict=True):
            if isinstance(action, PlannedAction):
                lines.append(lookup_text(action, observation, say))
            else:
                lines += [
                    shorten(action.log.strip(), MODEL_TEXT_LIMIT),
                    f"Observation: {defuse(observation)}",
                ]
        return "".join(f"{line}\n" for line in lines if line)

    def _action(self, tool: str, tool_input: str) -> str:
        return action_text(self.resources.settings.dialect, tool, tool_input)
