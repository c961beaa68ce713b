"""Each client's rate, as token buckets in bounded memory."""

import time
from collections import OrderedDict
from collections.abc import Callable

MAX_CLIENTS = 20_000
_BURST_SECONDS = 3
_SMALLEST_BURST = 20


class RateLimiter:
    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_minute / 60
        self._burst = max(self._per_second * _BURST_SECONDS, min(per_minute, _SMALLEST_BURST))
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, client: str) -> float:
        """Count one request. Returns 0 if it may go ahead, or else the seconds until one may."""
        now = self._clock()
        tokens, counted = self._buckets.pop(client, (self._burst, now))
        tokens = min(self._burst, tokens + (now - counted) * self._per_second)
        allowed = tokens >= 1
        self._buckets[client] = (tokens - 1 if allowed else tokens, now)
        if len(self._buckets) > MAX_CLIENTS:
            # The client that has been quiet longest, and so never the one that is flooding.
            self._buckets.popitem(last=False)
        return 0.0 if allowed else (1 - tokens) / self._per_second
