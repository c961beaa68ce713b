"""Turns whatever a model wrote as a tool's input into that tool's named arguments."""

import json
import re
from typing import Any

from langchain_core.tools import BaseTool

ToolInput = str | dict[str, Any]

_SEPARATOR = re.compile(r"[,，;；\n]")
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*[=:：](.*)")
# LangChain's name for an argument that has none.
_UNNAMED = "__arg1"


def named_arguments(tool: BaseTool, given: ToolInput) -> dict[str, Any]:
    """What cannot be matched is left for the tool's own validation, whose error the model then reads."""
    names = list(tool.args)
    if not names:
        return {}
    if isinstance(given, dict) and _UNNAMED in given:
        given = str(given[_UNNAMED])
    if isinstance(given, str):
        return _from_text(given, names)
    if len(names) == 1 and given and tool.args[names[0]].get("type") == "string":
        return {names[0]: _as_text(tool, names[0], given)}
    if len(names) == 1 and len(given) == 1:
        return {names[0]: next(iter(given.values()))}
    return given


def _from_text(text: str, names: list[str]) -> dict[str, Any]:
    parts = [part for part in _SEPARATOR.split(text) if part.strip()]
    assignments = [match for part in parts if (match := _ASSIGNMENT.fullmatch(part)) and match[1] in names]
    if parts and len(assignments) == len(parts):
        return {match[1]: _unquoted(match[2]) for match in assignments}
    if len(names) > 1 and len(parts) <= len(names):
        return dict(zip(names, map(_unquoted, parts), strict=False))
    return {names[0]: text}


def _as_text(tool: BaseTool, name: str, given: dict[str, Any]) -> str:
    """Models rename a lone argument freely, or spread it over several."""
    if (tool.metadata or {}).get("takes_json") and not (
        list(given) == [name] and isinstance(given[name], str)
    ):
        return json.dumps(given[name] if list(given) == [name] else given, ensure_ascii=False, default=str)
    values = [given[name]] if name in given else list(given.values())
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return ", ".join(str(item) for item in items)


def _unquoted(text: str) -> str:
    return text.strip().strip("\"'“”")
