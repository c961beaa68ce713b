"""Conversations between turns: in the log when it works, and in this process when it does not."""

from __future__ import annotations

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from bot.conversation import Conversation, Exchange
from bot.errors import StoreError
from bot.events import Reply
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.store import TurnStore

T = TypeVar("T")

CONVERSATIONS_IN_PROCESS = 2000
# After a failure the log rests for this many times as long as the failure took, so that a
# database that hangs delays few answers while one that fails at once is tried on every turn.
_REST_FACTOR = 5

logger = logging.getLogger(__name__)


class Memory:
    def __init__(self, settings: Settings, *, log: bool) -> None:
        self.logs = log
        self.store: TurnStore | None = None
        self._settings = settings
        self._lock = threading.Lock()
        self._recent: OrderedDict[str, Conversation] = OrderedDict()
        self._unsaved: set[str] = set()
        self._resting_until = 0.0
        self._last_error = ""
        self._use_store(lambda store: None)

    def recall(self, session: str) -> Conversation:
        # The log comes first, since another process may have taken the last turn.
        stored = (
            None if session in self._unsaved else self._use_store(lambda store: store.conversation(session))
        )
        return stored or self._recent.get(session, Conversation())

    def keep(self, reply: Reply, earlier: Conversation, exchange: Exchange | None) -> None:
        def save(store: TurnStore) -> bool:
            store.save(reply, exchange)
            self._last_error = ""
            return True

        saved = self._use_store(save)
        if reply.session is None or exchange is None:
            return
        with self._lock:
            self._recent[reply.session] = earlier.followed_by(exchange)
            self._recent.move_to_end(reply.session)
            (self._unsaved.discard if saved else self._unsaved.add)(reply.session)
            if len(self._recent) > CONVERSATIONS_IN_PROCESS:
                self._unsaved.discard(self._recent.popitem(last=False)[0])

    def close(self) -> None:
        self.logs = False
        if self.store is not None:
            self.store.close()

    def _use_store(self, work: Callable[[TurnStore], T]) -> T | None:
        started = time.monotonic()
        if not self.logs or started < self._resting_until:
            return None
        try:
            return work(self.store or self._open())
        except StoreError as error:
            took = time.monotonic() - started
            self._resting_until = time.monotonic() + _REST_FACTOR * took if took > 1 else 0.0
            if str(error) != self._last_error:
                self._last_error = str(error)
                logger.warning("%s Answers go on, but are not logged.", error)
            return None

    def _open(self) -> TurnStore:
        from bot.store import open_store

        with self._lock:
            self.store = self.store or open_store(self._settings)
            return self.store
