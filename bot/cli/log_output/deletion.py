"""Deleting turns from the command line."""

import sys
from contextlib import nullcontext

import typer

from bot.cli import terminal
from bot.cli.log_output.empty import nothing_found
from bot.cli.log_output.listing import counted
from bot.settings import Settings
from bot.store import TurnFilter, open_existing_store


def delete(settings: Settings, session: str | None, before: float, *, yes: bool, as_json: bool) -> None:
    """Delete the conversation if one is given, or else the turns before the moment."""
    deleted = 0
    with open_existing_store(settings) or nullcontext() as log:
        if log:
            if not yes and sys.stdin.isatty():
                _confirm(log.reports.count(TurnFilter(session=session), before=before))
            deleted = log.delete_before(before) if session is None else log.delete_session(session)
        if not deleted:
            terminal.print_notice(nothing_found("matching turns", log.reports if log else None, settings))
    if as_json:
        terminal.print_json({"deleted": deleted})
    else:
        print(f"Deleted {counted(deleted, 'turn')}.")


def _confirm(count: int) -> None:
    if count and not typer.confirm(f"Delete {counted(count, 'turn')} for good?", err=True):
        terminal.print_notice("Nothing was deleted.")
        raise typer.Exit
