from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli import options, terminal


def command(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="What the customer asks.")],
    data: options.Data = None,
    agent: options.Agent = None,
    verbosity: options.Verbosity = 0,
    as_json: options.Json = False,
) -> None:
    """Answer one question."""
    from bot.api import Bot
    from bot.cli.answer_view import AnswerView, announce_offline, traced

    text = Bot.check_question(" ".join(question))
    with terminal.index_progress() as progress:
        bot = Bot(data, agent, progress=progress)
    with bot:
        announce_offline(bot.settings)
        events = bot.stream(text, trace=True)
        if as_json:
            terminal.print_json(asdict(traced(events, verbosity)))
        else:
            AnswerView(bot.wording, bot.knowledge.language, verbosity).show(events)
