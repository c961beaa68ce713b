"""What every way of reaching a model has in common."""

import json
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from langchain_core.messages import BaseMessage, convert_to_openai_messages

from bot.models.tape import Completion


@dataclass(frozen=True)
class ModelRequest:
    messages: Sequence[BaseMessage]
    stop: Sequence[str] = ()
    tools: Sequence[dict[str, Any]] = ()
    """Function schemas, in OpenAI's shape."""

    def wire_messages(self) -> list[dict[str, Any]]:
        return convert_to_openai_messages(list(self.messages))

    def as_text(self) -> str:
        """For traces, and as the key of a recording, so it leaves out the ids that servers make up."""
        if len(self.messages) == 1 and not self.tools:
            return str(self.messages[0].text)
        lines = [f"[tool] {json.dumps(tool['function'], ensure_ascii=False)}" for tool in self.tools]
        for message in self.wire_messages():
            lines.append(f"[{message['role']}] {message['content']}".rstrip())
            for call in message.get("tool_calls", ()):
                lines.append(f"[call] {call['function']['name']} {call['function']['arguments']}")
        return "\n".join(lines)


@dataclass(frozen=True)
class ToolCallPiece:
    index: int
    name: str = ""
    arguments: str = ""


@dataclass(frozen=True)
class Delta:
    """One piece of a streamed reply."""

    text: str = ""
    tool_calls: Sequence[ToolCallPiece] = ()
    finish_reason: str | None = None
    tokens: tuple[int, int] | None = None
    """Input and output tokens so far."""


class Provider(Protocol):
    def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        """Makes one attempt. Raises ModelFailure."""


@dataclass
class PartialReply:
    """The deltas of one reply, added up."""

    text: str = ""
    finish_reason: str | None = None
    tokens: tuple[int, int] = (0, 0)
    size: int = 0
    tool_calls: dict[int, dict[str, str]] = field(default_factory=dict)

    def add(self, delta: Delta) -> None:
        self.text += delta.text
        self.size += len(delta.text)
        self.finish_reason = delta.finish_reason or self.finish_reason
        self.tokens = delta.tokens or self.tokens
        for piece in delta.tool_calls:
            call = self.tool_calls.setdefault(piece.index, {"name": "", "arguments": ""})
            call["name"] = piece.name or call["name"]
            call["arguments"] += piece.arguments
            self.size += len(piece.arguments)

    def completion(self) -> Completion:
        return Completion(self.text, tuple(self.tool_calls.values()), *self.tokens)
