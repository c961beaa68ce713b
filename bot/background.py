"""Runs async code for synchronous callers, so that a turn is written only once."""

import asyncio
import atexit
import os
import queue
import threading
from collections.abc import AsyncGenerator, Coroutine, Generator
from concurrent.futures import wait
from contextlib import aclosing, suppress
from typing import Any, TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}
_lock = threading.Lock()
_END = object()
# On Windows an endless wait cannot be interrupted by Ctrl-C.
_POLL_SECONDS = 0.2


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Wait for a coroutine. Interrupting the wait cancels it."""
    future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    try:
        while not wait([future], _POLL_SECONDS).done:
            continue
        return future.result()
    finally:
        future.cancel()


def iterate(source: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    """Yield an async generator's items. Closing or interrupting the iteration cancels it."""
    items: queue.SimpleQueue[Any] = queue.SimpleQueue()

    async def pump() -> None:
        async with aclosing(source):
            async for item in source:
                items.put(item)

    future = asyncio.run_coroutine_threadsafe(pump(), _loop())
    future.add_done_callback(lambda _: items.put(_END))
    try:
        while (item := _take(items)) is not _END:
            yield item
        future.result()
    finally:
        future.cancel()


def _take(items: queue.SimpleQueue[Any]) -> Any:
    while True:
        try:
            return items.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue


def _loop() -> asyncio.AbstractEventLoop:
    # Keyed by process, because a forked child inherits the loop without its thread.
    process = os.getpid()
    with _lock:
        if process not in _loops:
            _loops[process] = asyncio.new_event_loop()
            threading.Thread(target=_loops[process].run_forever, name="bot-turns", daemon=True).start()
            atexit.register(_close_connections)
        return _loops[process]


def _close_connections() -> None:
    if loop := _loops.get(os.getpid()):
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result(timeout=1)
