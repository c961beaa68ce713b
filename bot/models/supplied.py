"""A LangChain model that the caller supplied with `Bot(llm=…)`."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from langchain_core.language_models import BaseLLM
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.runnables import Runnable

from bot.models.failures import ModelFailure, is_moderation, refusal
from bot.models.parameters import AdaptiveParameters
from bot.models.provider import REASONING, Delta, ModelRequest, ToolCallPiece

_CUT_SHORT = ("length", "max_tokens")


class SuppliedProvider:
    def __init__(self, llm: Runnable[Any, Any]) -> None:
        self._llm = llm
        self._parameters = AdaptiveParameters({})

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        """The stop words are the only parameter that the bot adds, and so the only one that it can drop."""
        # A plain function wrapped as a runnable takes no `stop`, and the parser copes without it.
        takes_stop = request.stop and hasattr(self._llm, "agenerate_prompt")
        while True:
            options = self._parameters.applied_to({"stop": list(request.stop)} if takes_stop else {})
            try:
                async with aclosing(self._deltas(request, options)) as deltas:
                    async for delta in deltas:
                        yield delta
                return
            except ModelFailure as failure:
                if not self._parameters.learn_from(failure, options):
                    raise

    async def _deltas(self, request: ModelRequest, options: dict[str, Any]) -> AsyncGenerator[Delta, None]:
        prompt = request.as_text() if isinstance(self._llm, BaseLLM) else list(request.messages)
        finish_reason, sent, received = "stop", 0, 0
        try:
            async for chunk in self._with_tools(request).astream(prompt, **options):
                if not isinstance(chunk, AIMessage):
                    yield Delta(str(chunk))
                    continue
                if usage := chunk.usage_metadata:
                    sent, received = sent + usage["input_tokens"], received + usage["output_tokens"]
                finish_reason = _finish_reason(chunk) or finish_reason
                extras = dict(chunk.additional_kwargs)
                extras.pop("tool_calls", None)  # Fragments of what `_pieces` reads.
                reasoning = str(extras.pop(REASONING, None) or "")
                yield Delta(str(chunk.text), _pieces(chunk), reasoning=reasoning, extras=extras)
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
            ToolCallPiece(call["index"], call["name"] or "", call["args"] or "", call["id"] or "")
            for call in message.tool_call_chunks
        ]
    return [
        ToolCallPiece(position, call["name"], json.dumps(call["args"], ensure_ascii=False), call["id"] or "")
        for position, call in enumerate(message.tool_calls)
    ]


def _failure(error: Exception) -> ModelFailure:
    status = getattr(error, "status_code", None)
    if isinstance(status, int):
        return refusal(status, getattr(error, "code", ""), error)
    detail = f"{type(error).__name__}: {error}"
    return ModelFailure("moderation" if is_moderation(detail) else "failed", detail)
