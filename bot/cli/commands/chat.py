from typing import Annotated

import typer

from bot.cli import options


def command(
    data: options.Data = None,
    agent: options.Agent = None,
    verbosity: options.Verbosity = 0,
    resume: Annotated[bool, typer.Option("--continue", "-c", help="Resume the last conversation.")] = False,
) -> None:
    """Chat in the terminal."""
    from bot.cli.chat.session import Chat
    from bot.settings import load_settings

    Chat(load_settings(data, agent), verbosity).run(resume=resume)
