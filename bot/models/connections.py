"""Connection pools. An async pool works only on the event loop that opened it."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Generic, TypeVar

Pool = TypeVar("Pool")


class PerLoop(Generic[Pool]):
    """Opens one pool for each event loop, and closes it when that loop shuts down."""

    def __init__(self, open_pool: Callable[[], AbstractAsyncContextManager[Pool]]) -> None:
        self._open_pool = open_pool
        self._pools: dict[asyncio.AbstractEventLoop, tuple[Pool, AsyncGenerator[Pool, None]]] = {}

    async def get(self) -> Pool:
        loop = asyncio.get_running_loop()
        if loop not in self._pools:
            holder = self._hold(loop)
            self._pools[loop] = (await anext(holder), holder)
        return self._pools[loop][0]

    async def _hold(self, loop: asyncio.AbstractEventLoop) -> AsyncGenerator[Pool, None]:
        # A loop closes its unfinished async generators as it shuts down; it offers no other hook.
        try:
            async with self._open_pool() as pool:
                yield pool
        finally:
            self._pools.pop(loop, None)
