"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

from bot.settings import AGENTS

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The company's folder. Default: BOT_DATA, or the sample."),
]
Agent = Annotated[
    str | None,
    typer.Option(
        "--agent", metavar="NAME", help=f"{', '.join(AGENTS)}. Default: react with a model, else offline."
    ),
]
Verbosity = Annotated[
    int,
    typer.Option("--verbose", "-v", count=True, show_default=False, help="Show the trace; -vv adds prompts."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
