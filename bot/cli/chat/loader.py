"""Builds the Bot behind the prompt, since LangChain takes seconds to import."""

from __future__ import annotations

import os
import sys
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from bot.settings import Settings

if TYPE_CHECKING:
    from bot.api import Bot


class BotLoader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._future: Future[Bot] = Future()
        self._thread = threading.Thread(target=self._load, name="bot-loader", daemon=True)

    @property
    def is_ready(self) -> bool:
        return self._future.done()

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def wait(self) -> Bot:
        self.start()
        return self._future.result()

    def finish(self) -> None:
        if self._future.done():
            self._future.result().close()
        elif self._thread.is_alive():
            # Python can crash if it shuts down under a thread that is importing, and nothing is unsaved.
            sys.stdout.flush()
            os._exit(0)

    def _load(self) -> None:
        try:
            from bot.api import Bot

            bot = Bot(settings=self._settings)
            bot.warm_up()
            self._future.set_result(bot)
        except Exception as error:
            self._future.set_exception(error)
