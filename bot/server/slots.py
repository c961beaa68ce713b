"""The turns in flight: in all, for each client, and in each conversation."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bot.server.wire import Refusal

MAX_IN_LINE = 4
_SOON = {"Retry-After": "1"}


class Slots:
    def __init__(self, total: int, per_client: int) -> None:
        self._free = total
        self._per_client = per_client
        self._by_client: Counter[str] = Counter()
        self._in_line: Counter[str] = Counter()
        self._locks: dict[str, asyncio.Lock] = {}

    @contextmanager
    def taken(self, client: str, session: str | None = None) -> Iterator[asyncio.Lock]:
        """Raises Refusal, or yields a lock that has a conversation's turns run one after another."""
        if not self._free:
            raise Refusal(503, "server_busy", "The server is busy. Try again.", headers=_SOON)
        self._free -= 1
        try:
            with _counted(self._by_client, client, self._per_client), self._place_in_line(session) as lock:
                yield lock
        finally:
            self._free += 1

    @contextmanager
    def _place_in_line(self, session: str | None) -> Iterator[asyncio.Lock]:
        if session is None:
            yield asyncio.Lock()
            return
        try:
            with _counted(self._in_line, session, MAX_IN_LINE):
                yield self._locks.setdefault(session, asyncio.Lock())
        finally:
            if session not in self._in_line:
                del self._locks[session]


@contextmanager
def _counted(counts: Counter[str], holder: str, limit: int) -> Iterator[None]:
    if counts[holder] >= limit:
        raise Refusal(429, "too_many_turns", "Too many questions at once. Wait for an answer.", headers=_SOON)
    counts[holder] += 1
    try:
        yield
    finally:
        counts[holder] -= 1
        if not counts[holder]:
            del counts[holder]
