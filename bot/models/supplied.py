"""A LangChain model that the caller supplied with `Bot(llm=…)`."""

import json
from collections.abc import AsyncGenerator
from typing import Any

from langchain_core.language_models import BaseLLM
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.runnables import Runnable

from bot.models.failures import ModelFailure, refusal
from bot.models.provider import Delta, ModelRequest, ToolCallPiece

_CUT_SHORT = ("length", "max_tokens")


class SuppliedProvider:
    def __init__(self, llm: Runnable[Any, Any]) -> None:
        self._llm = llm

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        prompt = request.as_text() if isinstance(self._llm, BaseLLM) else list(request.messages)
        # A plain function wrapped as a runnable takes no `stop`, and the parser copes without it.
        takes_stop = request.stop and hasattr(self._llm, "agenerate_prompt")
        options: dict[str, Any] = {"stop": list(request.stop)} if takes_stop else {}
        finish_reason, sent, received = "stop", 0, 0
        try:
            async for chunk in self._with_tools(request).astream(prompt, **options):
                if not isinstance(chunk, AIMessage):
                    yield Delta(str(chunk))
                    continue
                if usage := chunk.usage_metadata:
                    sent, received = sent + usage["input_tokens"], received + usage["output_tokens"]
                finish_reason = _finish_reason(chunk) or finish_reason
                yield Delta(str(chunk.text), _pieces(chunk))
        except Exception as error:
            raise _failure(error) from error
        yield Delta(finish_reason=finish_reason, tokens=(sent, received))

    def _with_tools(self, request: ModelRequest) -> Runnable[Any, Any]:
        if not request.tools:
            return self._llm
        try:
            bound: Runnable[Any, Any] = self._llm.bind_tools(list(request.tools))  # type: ignore[attr-defined]
        except (AttributeError, NotImplementedError):
            # It can still answer from the opening lookups.
            return self._llm
        return bound


def _finish_reason(message: AIMessage) -> str | None:
    metadata = message.response_metadata
    reason = metadata.get("finish_reason") or metadata.get("stop_reason") or metadata.get("done_reason")
    return "length" if str(reason).lower() in _CUT_SHORT else reason


def _pieces(message: AIMessage) -> list[ToolCallPiece]:
    if isinstance(message, AIMessageChunk):
        return [
            ToolCallPiece(
                position if call["index"] is None else call["index"], call["name"] or "", call["args"] or ""
            )
            for position, call in enumerate(message.tool_call_chunks)
        ]
    return [
        ToolCallPiece(position, call["name"], json.dumps(call["args"], ensure_ascii=False))
        for position, call in enumerate(message.tool_calls)
    ]


def _failure(error: Exception) -> ModelFailure:
    status = getattr(error, "status_code", None)
    if isinstance(status, int):
        return refusal(status, getattr(error, "code", ""), error)
    return ModelFailure("failed", f"{type(error).__name__}: {error}")
