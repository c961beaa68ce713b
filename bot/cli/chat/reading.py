"""Where the customer's lines come from: a terminal with line editing, or a pipe."""

import codecs
import locale
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bot.cli import terminal
from bot.cli.chat.loader import BotLoader

# Long enough for the prompt to be drawn before the loader competes for the interpreter.
_DRAW_SECONDS = 0.02
_WATCH_SECONDS = 0.1


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def typed_lines(label: str, commands: list[str], earlier: Iterable[str], loader: BotLoader) -> Iterator[str]:
    """History is kept in memory only, since customers type phone and ID numbers."""
    import asyncio

    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import InMemoryHistory
    from prompt_toolkit.patch_stdout import patch_stdout

    # Asking the terminal where its cursor is stalls, and warns, on those that do not reply.
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
    session: PromptSession[str] = PromptSession(
        [("bold ansicyan" if terminal.is_styled(sys.stdout) else "", label)],
        history=InMemoryHistory(list(earlier)),
        completer=WordCompleter(commands, sentence=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
    )

    async def load_behind_the_prompt() -> None:
        await asyncio.sleep(_DRAW_SECONDS)
        loader.start()
        while not loader.future.done():
            await asyncio.sleep(_WATCH_SECONDS)
        if (error := loader.future.exception()) and not session.app.is_done:
            session.app.exit(exception=error)

    def watch_loader() -> None:
        session.app.create_background_task(load_behind_the_prompt())

    while True:
        try:
            with patch_stdout(raw=True):
                line = session.prompt(pre_run=watch_loader)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        yield line


def piped_lines() -> Iterator[str]:
    """Bytes that cannot be decoded are kept as surrogates, so that only their own line is refused."""
    for raw in sys.stdin.buffer:
        yield _decode(raw.removeprefix(codecs.BOM_UTF8))


def _decode(raw: bytes) -> str:
    for encoding in ("utf-8", locale.getpreferredencoding(False)):
        with suppress(UnicodeDecodeError):
            return raw.decode(encoding)
    return raw.decode("utf-8", "surrogateescape")
