"""Builds the Bot behind the prompt, since LangChain takes seconds to import."""

from __future__ import annotations

import os
import sys
import threading
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from bot.cli import terminal
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.api import Bot

_POLL_SECONDS = 0.05


class BotLoader:
    def __init__(self, settings: Settings) -> None:
        self.future: Future[Bot] = Future()
        self._settings = settings
        self._thread = threading.Thread(target=self._load, name="bot-loader", daemon=True)
        self._files_read = (0, 0)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def wait(self) -> Bot:
        self.start()
        with terminal.index_progress() as progress:
            while not wait([self.future], _POLL_SECONDS).done:
                progress(*self._files_read)
        return self.future.result()

    def finish(self) -> None:
        if self.future.done():
            self.future.result().close()
        elif self._thread.is_alive():
            # Python can crash if it shuts down under a thread that is importing, and nothing is unsaved.
            sys.stdout.flush()
            os._exit(0)

    def _load(self) -> None:
        try:
            from bot.api import Bot

            bot = Bot(settings=self._settings, progress=self._note_progress)
            bot.warm_up()
            self.future.set_result(bot)
        except Exception as error:
            self.future.set_exception(error)

    def _note_progress(self, done: int, total: int) -> None:
        self._files_read = (done, total)
