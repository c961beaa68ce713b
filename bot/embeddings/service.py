"""A provider's embedding model: DashScope's own API, or any OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import httpx
import numpy as np

from bot.embeddings.embedder import EmbeddingFailure
from bot.language.normalise import one_line, shorten
from bot.proxies import proxy_for
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.embeddings.embedder import Matrix

_DASHSCOPE = "https://dashscope.aliyuncs.com/api/v1"
_NATIVE_PATH = "/services/embeddings/text-embedding/text-embedding"
_SHARE_OF_A_TURN = 0.1  # Of BOT_TIMEOUT, for a question: the model needs the rest.
_PAUSES = (0.5, 2.0)  # Seconds between the tries for a batch of passages, when the service is busy.
_BUSY = (429, 500, 502, 503, 504)
_MOST_AT_ONCE = 32


class ServiceEmbedder:
    batch_size = 10  # The most that text-embedding-v3 and v4 take.

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_native = not settings.base_url
        native = (settings.dashscope_url or _DASHSCOPE) + _NATIVE_PATH
        self._url = native if self._is_native else f"{settings.base_url}/embeddings"
        key = settings.dashscope_key if self._is_native else settings.endpoint_key
        self.name = f"{self._url} {settings.embeddings}"
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            proxy=proxy_for(self._url),
            trust_env=False,
            verify=httpx.create_ssl_context(),
        )
        self._threads = ThreadPoolExecutor(_MOST_AT_ONCE, "bot-embeddings")

    def embed(self, texts: Sequence[str], *, is_question: bool = False) -> "Matrix":
        response = self._post(texts, is_question)
        for pause in () if is_question else _PAUSES:
            if response.status_code in _BUSY:
                time.sleep(pause)
                response = self._post(texts, is_question)
        if response.status_code != httpx.codes.OK:
            raise self._failure(f"HTTP {response.status_code} {response.text}")
        try:
            return self._vectors(response.json(), len(texts))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise self._failure("its reply holds no vectors") from error

    def _post(self, texts: Sequence[str], is_question: bool) -> httpx.Response:
        body: dict[str, Any] = {"model": self._settings.embeddings}
        if self._is_native:
            kind = "query" if is_question else "document"
            body.update(input={"texts": list(texts)}, parameters={"text_type": kind})
        else:
            body.update(input=list(texts), encoding_format="float")
        seconds = self._settings.timeout * (_SHARE_OF_A_TURN if is_question else 1)
        try:
            # httpx's own timeout is for each read, so a reply that trickles in would outlast it.
            return self._threads.submit(self._client.post, self._url, json=body, timeout=seconds).result(
                seconds
            )
        except (TimeoutError, httpx.TimeoutException) as error:
            raise self._failure(f"no reply within {seconds:g} s") from error
        except httpx.HTTPError as error:
            raise self._failure(str(error) or type(error).__name__) from error

    def _vectors(self, reply: Any, count: int) -> "Matrix":
        rows, index = (
            (reply["output"]["embeddings"], "text_index") if self._is_native else (reply["data"], "index")
        )
        vectors = np.array(
            [row["embedding"] for row in sorted(rows, key=lambda it: it.get(index, 0))], np.float32
        )
        if vectors.ndim != 2 or len(vectors) != count or not (vectors.size and np.isfinite(vectors).all()):
            raise ValueError("not one vector for each text")
        return vectors

    def _failure(self, cause: str) -> EmbeddingFailure:
        return EmbeddingFailure(
            f"the embedding model {self._settings.embeddings} failed "
            f"({shorten(one_line(self._settings.redact(cause)), 200)}). "
            "Check BOT_EMBEDDINGS, the key and the service's address."
        )
