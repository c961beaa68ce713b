"""Output that never reads text as markup or escape codes. Results: stdout. Notices: stderr."""

from __future__ import annotations

import io
import json
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, TextIO

from bot.language.normalise import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

# JSON leaves these as they are, yet a terminal obeys some and UTF-8 cannot hold others.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 160
_FILES_WORTH_A_BAR = 20


def prepare() -> None:
    """Make Chinese printable in any locale, and show the package's notices."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if _holds_chinese(stream) else "utf-8", errors="replace"
            )
    logger = logging.getLogger("bot")
    logger.handlers = [_NoticeHandler(logging.WARNING)]
    logger.propagate = False


def is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(*, stderr: bool = False) -> Console:
    """Give it text from customers, files or models only through `plain`."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    return Console(
        stderr=stderr,
        force_terminal=is_styled(stream),
        width=None if stream.isatty() else _PIPE_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )


def plain(text: str, style: str = "") -> Text:
    from rich.text import Text

    return Text(printable(text), style=style)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2, default=str)
    print(_RAW_IN_JSON.sub(lambda match: f"\\u{ord(match.group()):04x}", text))


def print_notice(message: str) -> None:
    console(stderr=True).print(plain(one_line(message), "yellow"), soft_wrap=True)


def print_error(message: str) -> None:
    console(stderr=True).print(plain(f"Error: {one_line(message)}", "red"), soft_wrap=True)


@contextmanager
def index_progress() -> Iterator[Callable[[int, int], None]]:
    """A `progress(done, total)` callback, which draws a bar once there is enough to wait for."""
    with ExitStack() as drawn:

        @cache
        def bar() -> Callable[..., None]:
            from rich.progress import Progress

            progress = drawn.enter_context(Progress(console=console(stderr=True), transient=True))
            return partial(progress.update, progress.add_task("Indexing"))

        def report(done: int, total: int) -> None:
            if total >= _FILES_WORTH_A_BAR and is_styled(sys.stderr):
                bar()(completed=done, total=total)

        yield report


class _NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_notice(record.getMessage())


def _holds_chinese(stream: io.TextIOWrapper) -> bool:
    try:
        "你好".encode(stream.encoding)
    except UnicodeEncodeError:
        return False
    return True
