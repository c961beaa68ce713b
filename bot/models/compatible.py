"""Any OpenAI-compatible endpoint: DashScope's compatible mode, Ollama, vLLM, llama-server."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import httpx2
import openai

from bot.models.connections import PerLoop
from bot.models.failures import ModelFailure, refusal
from bot.models.provider import Delta, ModelRequest, ToolCallPiece

# The default pool's work grows with the square of its open connections.
_pools = PerLoop(openai.DefaultAioHttpClient)


class CompatibleProvider:
    def __init__(self, base_url: str, api_key: str, model: str, max_tokens: int) -> None:
        self._base_url = base_url
        self._api_key = api_key
        self._client: tuple[object, openai.AsyncOpenAI] | None = None
        self._parameters: dict[str, Any] = {"model": model, "temperature": 0, "max_tokens": max_tokens}
        if "/compatible-mode/" in base_url:
            # A stop word inside Qwen's reasoning can end the reply before it starts.
            self._parameters["enable_thinking"] = False

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        try:
            async with aclosing(self._chunks(request)) as chunks:
                async for chunk in chunks:
                    yield _delta(chunk)
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ReadError):
                raise ModelFailure("broken_reply", str(error.__cause__)) from error
            raise ModelFailure("connection", str(error.__cause__ or error)) from error
        except openai.APIError as error:
            raise _refusal(error) from error
        except (httpx2.TransportError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelFailure("broken_reply", repr(error)) from error

    async def _chunks(self, request: ModelRequest) -> AsyncGenerator[Any, None]:
        try:
            response = await self._post(request)
        except openai.BadRequestError as error:
            if "enable_thinking" not in error.message:
                raise
            # This model always thinks.
            self._parameters.pop("enable_thinking", None)
            response = await self._post(request)
        async with response:
            async for chunk in response:
                yield chunk

    async def _post(self, request: ModelRequest) -> openai.AsyncStream[object]:
        body = {
            **self._parameters,
            "messages": request.wire_messages(),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if request.stop:
            body["stop"] = list(request.stop)
        if request.tools:
            body.update(tools=list(request.tools), parallel_tool_calls=True)
        # `post` yields plain dicts. Building the SDK's typed chunks costs more than the rest of a turn.
        client = await self._connect()
        return await client.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
        )

    async def _connect(self) -> openai.AsyncOpenAI:
        pool = await _pools.get()
        if self._client is None or self._client[0] is not pool:
            # The turn owns the deadline and the retries.
            client = openai.AsyncOpenAI(
                base_url=self._base_url, api_key=self._api_key, http_client=pool, max_retries=0, timeout=None
            )
            self._client = (pool, client)
            return client
        return self._client[1]


def _delta(chunk: dict[str, Any]) -> Delta:
    usage = chunk.get("usage")
    choice = (chunk.get("choices") or [{}])[0]
    change = choice.get("delta") or {}
    return Delta(
        text=change.get("content") or "",
        tool_calls=[_piece(call, position) for position, call in enumerate(change.get("tool_calls") or ())],
        finish_reason=choice.get("finish_reason"),
        tokens=(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0) if usage else None,
    )


def _piece(call: dict[str, Any], position: int) -> ToolCallPiece:
    function = call.get("function") or {}
    return ToolCallPiece(
        call.get("index", position), function.get("name") or "", function.get("arguments") or ""
    )


def _refusal(error: openai.APIError) -> ModelFailure:
    message = error.body.get("message") if isinstance(error.body, dict) else error.body
    code = (
        f"{error.code or ''} {error.type if error.type != error.code else ''}" if error.type else error.code
    )
    return refusal(getattr(error, "status_code", None), code, message or error.message)
