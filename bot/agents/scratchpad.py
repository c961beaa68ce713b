"""How a turn's steps are written back to the model, within a fixed size."""

import json
from collections.abc import Sequence

from bot.agents.tool_runner import Steps
from bot.language.normalise import shorten
from bot.tools.arguments import ToolInput

OBSERVATION_LIMIT = 2400
MODEL_TEXT_LIMIT = 600
_ALL_OBSERVATIONS_LIMIT = 7200


def observations(steps: Steps) -> Sequence[str]:
    texts = [shorten(str(evidence), OBSERVATION_LIMIT) for _, evidence in steps]
    if sum(map(len, texts)) <= _ALL_OBSERVATIONS_LIMIT:
        return texts
    return [shorten(text, _ALL_OBSERVATIONS_LIMIT // len(texts)) for text in texts]


def action_text(dialect: str, tool: str, tool_input: ToolInput) -> str:
    """A tool call as the chosen dialect writes it."""
    if dialect == "json":
        blob = json.dumps({"action": tool, "action_input": tool_input}, ensure_ascii=False)
        return f"Action:\n```json\n{blob}\n```"
    if dialect == "bracket":
        return f"Action: {tool}[{json.dumps(tool_input, ensure_ascii=False)}]"
    return f"Action: {tool}\nAction Input: {tool_input}"
