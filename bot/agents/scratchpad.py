"""How a turn's steps are written back to the model, within a fixed size."""

import json
from collections.abc import Callable

from bot.agents.feedback import PlannedAction
from bot.agents.quoting import defuse
from bot.agents.tool_runner import Steps
from bot.evidence import Evidence, Source
from bot.language.normalise import one_line, shorten
from bot.tools.arguments import ToolInput

OBSERVATION_LIMIT = 2400
MODEL_TEXT_LIMIT = 600
_ALL_OBSERVATIONS_LIMIT = 7200
_LOOKUP_INPUT_LIMIT = 120  # It mostly repeats the question, which the model has just read.


def observations(steps: Steps, say: Callable[..., str]) -> list[str]:
    """A source that an earlier step has shown is left out."""
    texts = _observations(steps, OBSERVATION_LIMIT, say)
    if sum(map(len, texts)) > _ALL_OBSERVATIONS_LIMIT:
        texts = _observations(steps, _ALL_OBSERVATIONS_LIMIT // len(texts), say)
    return texts


def _observations(steps: Steps, limit: int, say: Callable[..., str]) -> list[str]:
    seen: set[tuple[str, str]] = set()
    texts = []
    for _, evidence in steps:
        kept: list[Source] = []
        room = limit - len(evidence.note)
        for source in evidence.sources:
            size = len(source.citation) + len(source.text) + len("[] \n")
            if (source.citation, source.text) not in seen and (size <= room or not kept):
                seen.add((source.citation, source.text))
                kept.append(source)
                room -= size
        texts.append(shorten(str(Evidence(tuple(kept), evidence.note)), limit) or say("agent.as_above"))
    return texts


def lookup_text(action: PlannedAction, observation: str, say: Callable[..., str]) -> str:
    """A lookup that code guessed at. Its input may hold the customer's own words."""
    given = defuse(shorten(one_line(str(action.tool_input)), _LOOKUP_INPUT_LIMIT))
    return f"{say('agent.lookup', tool=action.tool, input=given)}\nObservation: {defuse(observation)}"


def action_text(dialect: str, tool: str, tool_input: ToolInput) -> str:
    """A tool call as the chosen dialect writes it."""
    if dialect == "json":
        blob = json.dumps({"action": tool, "action_input": tool_input}, ensure_ascii=False)
        return f"Action:\n```json\n{blob}\n```"
    if dialect == "bracket":
        return f"Action: {tool}[{json.dumps(tool_input, ensure_ascii=False)}]"
    return f"Action: {tool}\nAction Input: {tool_input}"
