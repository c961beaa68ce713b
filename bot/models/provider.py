"""What every way of reaching a model has in common."""

import json
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from bot.models.tape import Completion

REASONING = "reasoning_content"
CALL_EXTRAS = "call_extras"
"""Keys of a message's `additional_kwargs`: its reasoning, and each call's own fields, by the call's id."""
_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}


@dataclass(frozen=True)
class ModelRequest:
    messages: Sequence[BaseMessage]
    stop: Sequence[str] = ()
    tools: Sequence[dict[str, Any]] = ()
    """Function schemas, in OpenAI's shape."""

    def wire_messages(self) -> list[dict[str, Any]]:
        return [_wire_message(message) for message in self.messages]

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


def _wire_message(message: BaseMessage) -> dict[str, Any]:
    """LangChain's converter drops what DeepSeek and Gemini need back: the reasoning, and its signature."""
    wire: dict[str, Any] = {"role": _ROLES[message.type], "content": message.content}
    if isinstance(message, ToolMessage):
        wire["tool_call_id"] = message.tool_call_id
    if isinstance(message, AIMessage) and message.tool_calls:
        extras = message.additional_kwargs.get(CALL_EXTRAS, {})
        wire["tool_calls"] = [
            {
                "type": "function",
                "id": call["id"],
                "function": {"name": call["name"], "arguments": json.dumps(call["args"], ensure_ascii=False)},
                **extras.get(call["id"], {}),
            }
            for call in message.tool_calls
        ]
        if REASONING in message.additional_kwargs:
            wire[REASONING] = message.additional_kwargs[REASONING]
    return wire


@dataclass(frozen=True)
class ToolCallPiece:
    index: int | None
    """Gemini gives none."""
    name: str = ""
    arguments: str = ""
    id: str = ""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Fields to send back with the call."""


@dataclass
class PartialCall:
    name: str = ""
    arguments: str = ""
    id: str = ""
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Delta:
    """One piece of a streamed reply."""

    text: str = ""
    tool_calls: Sequence[ToolCallPiece] = ()
    finish_reason: str | None = None
    tokens: tuple[int, int] | None = None
    """Input and output tokens so far."""
    reasoning: str = ""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """A supplied model's `additional_kwargs`, to give back to it with the message."""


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
    tool_calls: list[PartialCall] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    _by_index: dict[int | None, PartialCall] = field(default_factory=dict)

    def add(self, delta: Delta) -> None:
        self.text += delta.text
        self.size += len(delta.text)
        self.finish_reason = delta.finish_reason or self.finish_reason
        self.tokens = delta.tokens or self.tokens
        if delta.reasoning:
            self.extras[REASONING] = self.extras.get(REASONING, "") + delta.reasoning
            self.size += len(delta.reasoning)
        self.extras.update(delta.extras)
        for piece in delta.tool_calls:
            call = self._call_of(piece)
            call.name, call.id = piece.name or call.name, piece.id or call.id
            call.arguments += piece.arguments
            call.extras.update(piece.extras)
            self.size += len(piece.arguments)

    def completion(self) -> Completion:
        calls = tuple({"name": call.name, "arguments": call.arguments} for call in self.tool_calls)
        return Completion(self.text, calls, *self.tokens)

    def _call_of(self, piece: ToolCallPiece) -> PartialCall:
        """Where the index does not tell calls apart, a new id does, or else a second name."""
        call = self._by_index.get(piece.index)
        is_same = call is not None and (
            piece.id == call.id
            if piece.id and call.id
            else not (piece.index is None and piece.name and call.name)
        )
        if call is None or not (is_same or (piece.index is not None and not piece.name)):
            call = self._by_index[piece.index] = PartialCall()
            self.tool_calls.append(call)
        return call
