"""The Overview tab: how many came each day, and how it went."""

import time
from dataclasses import asdict
from datetime import UTC, datetime

from fastapi import APIRouter, Response

from bot.api import Bot
from bot.server.wire import invalid, json_response, log_unavailable
from bot.store.records import DAY_SECONDS, DayCounts

_MOST_DAYS = 90


def overview_routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def by_day(days: int = 14, offset: int = 0) -> Response:
        """Days are the reader's own: `offset` is the seconds by which their clock is ahead of UTC."""
        if not 0 < days <= _MOST_DAYS or abs(offset) > DAY_SECONDS:
            raise invalid("days", f"Ask for up to {_MOST_DAYS} days, with an `offset` of under a day.")
        if bot.store is None:
            raise log_unavailable()
        first = int(time.time() + offset) // DAY_SECONDS - days + 1
        counts = bot.store.reports.by_day(first * DAY_SECONDS - offset)
        return json_response(
            [{"date": _date(first + day), **asdict(counts.get(day, DayCounts()))} for day in range(days)]
        )

    return router


def _date(day: int) -> str:
    return datetime.fromtimestamp(day * DAY_SECONDS, UTC).date().isoformat()
