"""The parameters of a request, which adapt to what the server turns out to refuse."""

import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from bot.language.normalise import squash
from bot.models.failures import ModelFailure

_OLLAMA_PORT = 11434
# What the bot can do without. Tools and messages it cannot.
_OPTIONAL = (
    "max_tokens",
    "max_completion_tokens",
    "temperature",
    "stop",
    "stream_options",
    "parallel_tool_calls",
    "enable_thinking",
    "reasoning_effort",
    "thinking",
)

logger = logging.getLogger(__name__)


def without_thinking(base_url: str) -> dict[str, Any]:
    """How each known server is told not to think, which is slow and can run into a stop word."""
    address = urlsplit(base_url)
    if "/compatible-mode/" in address.path:
        return {"enable_thinking": False}
    if address.hostname == "api.deepseek.com":
        return {"thinking": {"type": "disabled"}}
    return {"reasoning_effort": "none"} if address.port == _OLLAMA_PORT else {}


def overridden(parameters: Mapping[str, Any], chosen: Mapping[str, Any]) -> dict[str, Any]:
    """With the operator's own choices, of which a null removes the parameter."""
    return {name: value for name, value in {**parameters, **chosen}.items() if value is not None}


def names_a_parameter(failure: ModelFailure) -> bool:
    return any(squash(name) in squash(failure.detail) for name in _OPTIONAL)


class AdaptiveParameters:
    """What one turn learns holds for all later ones. The operator's choices are never changed."""

    def __init__(self, chosen: Mapping[str, Any]) -> None:
        self._chosen = chosen
        self._learnt: dict[str, Any] = {}

    def applied_to(self, body: Mapping[str, Any]) -> dict[str, Any]:
        return overridden(body, {**self._learnt, **self._chosen})

    def learn_from(self, failure: ModelFailure, body: Mapping[str, Any]) -> bool:
        """Whether the refusal names a parameter of `body`, so that the next request will differ."""
        named = squash(failure.detail) if failure.kind == "bad_request" else ""
        for name in _OPTIONAL:
            if name in body and name not in self._chosen and squash(name) in named:
                if name == "max_tokens" and "maxcompletiontokens" in named:
                    self._learnt["max_completion_tokens"] = body[name]
                self._learnt[name] = None
                logger.info("The model's server refuses %s, so it is no longer sent.", name)
                return True
        return False

    def learn_that_it_thinks(self, body: Mapping[str, Any]) -> bool:
        """After a stop word has ended the reasoning. Whether the next request will differ."""
        if "stop" not in body or "stop" in self._chosen:
            return False
        self._learnt["stop"] = None
        self._learnt.setdefault("reasoning_effort", "none")
        return True
