"""Keeping a company's internal columns, and its records of people, away from customers."""

from bot.knowledge.contents import stem
from bot.knowledge.problems import Problem
from bot.knowledge.profile import Profile
from bot.knowledge.sheets.headers import is_price
from bot.knowledge.sheets.table import SheetTable
from bot.knowledge.vocabulary import means


def reason_to_withhold(table: SheetTable, file: str) -> str:
    """Why the whole table seems not to be for customers; empty if it does not."""
    for at in table.columns_meaning("private"):
        return f'"{table.headers[at].name}" suggests records of people'
    titles = (stem(file), table.sheet, table.title)
    return next((f'"{title}" looks internal' for title in titles if means(title, "titles.internal")), "")


def without_hidden_columns(
    table: SheetTable, profile: Profile, file: str
) -> tuple[SheetTable, list[Problem]]:
    hidden = {at for name in profile.hide_columns for at in table.columns_called(name)}
    shown = {at for name in profile.show_columns for at in table.columns_called(name)}
    internal = _internal_columns(table) - hidden - shown
    doubtful = set(table.columns_meaning("doubtful")) - hidden - shown - internal
    pictures = {at for at in table.columns_meaning("picture") if _holds_paths(table, at)} - shown
    problems = []
    for at, header in enumerate(table.headers):
        column = f'column "{header.name}"'
        if at in hidden:
            problems.append(Problem(file, f"{column} is hidden by bot.toml.", "note", table.sheet))
        elif at in pictures:
            problems.append(Problem(file, f"{column} holds pictures, and is left out.", "note", table.sheet))
        elif at in internal:
            remedy = "List it in bot.toml under hide_columns to confirm, or show_columns to show it."
            problems.append(
                Problem(file, f"{column} looks internal and is hidden. {remedy}", "warning", table.sheet)
            )
        elif at in doubtful:
            remedy = "List it in bot.toml under hide_columns, or show_columns if that is meant."
            problems.append(Problem(file, f"customers can see {column}. {remedy}", "warning", table.sheet))
    return table.keeping(
        [at for at in range(len(table.headers)) if at not in hidden | internal | pictures]
    ), problems


def _holds_paths(table: SheetTable, column: int) -> bool:
    return all("." in value or "DISPIMG" in value for value in table.values(column))


def _internal_columns(table: SheetTable) -> set[int]:
    internal, costs = set(table.columns_meaning("internal")), set(table.columns_meaning("cost"))
    others = (header for at, header in enumerate(table.headers) if at not in internal | costs)
    return internal | costs if any(is_price(header.name) for header in others) else internal
