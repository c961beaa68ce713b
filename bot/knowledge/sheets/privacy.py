"""Keeping a company's internal columns, and its records of people, away from customers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.knowledge.contents import stem
from bot.knowledge.costs import PUBLISH, is_lower_price, is_selling_price, may_be_cost, may_undercut
from bot.knowledge.problems import Problem
from bot.knowledge.profile import Profile
from bot.knowledge.sheets.cells import read_cell
from bot.knowledge.sheets.headers import is_money, is_price, parse_header
from bot.knowledge.sheets.people import sign_of_people
from bot.knowledge.sheets.table import SheetTable
from bot.knowledge.sheets.transposed import turned
from bot.knowledge.vocabulary import is_header_word, means
from bot.language.figures import dimension

_ROWS_COMPARED = 200
_PRICES_COMPARED = 5
_MOST_LABELS = 300


def reason_to_withhold(table: SheetTable, file: str, is_sheet: bool) -> str:
    """Why the whole table seems not to be for customers; empty if it does not."""
    titles = (stem(file), table.sheet, table.title, table.place)
    # A document may well explain a field such as the order number, so there only the cells count.
    for at in table.columns_meaning("private") if is_sheet else ():
        return f'"{table.headers[at].name}" suggests records of people'
    if sign := sign_of_people(table, titles):
        return f"{sign} suggests records of people"
    internal = (title for title in titles if is_sheet and means(title, "titles.internal"))
    return next((f'"{title}" looks internal' for title in internal), "")


def without_hidden_columns(
    table: SheetTable, profile: Profile, held_back: Mapping[str, str], file: str
) -> tuple[SheetTable, list[Problem]]:
    """`held_back` gives the reason for each column that the rest of the folder shows to be private."""
    hidden = {at for name in profile.hide_columns for at in table.columns_called(name)}
    shown = {at for name in profile.show_columns for at in table.columns_called(name)}
    suspects = {at: reason for name, reason in held_back.items() for at in table.columns_called(name)}
    suspects = {at: reason for at, reason in (suspects | _suspects(table)).items() if at not in shown}
    pictures = {at for at in table.columns_meaning("picture") if _holds_paths(table, at)} - shown
    doubtful = set(table.columns_meaning("doubtful")) - shown
    problems = []
    for at, header in enumerate(table.headers):
        column = f'column "{header.name or at + 1}"'
        if at in hidden:
            problems.append(Problem(file, f"{column} is hidden by bot.toml.", "note", table.sheet))
        elif at in pictures:
            problems.append(Problem(file, f"{column} holds pictures, and is left out.", "note", table.sheet))
        elif at in suspects:
            problems.append(Problem(file, f"{column} {suspects[at]}", "warning", table.sheet))
        elif at in doubtful:
            remedy = "List it in bot.toml under hide_columns, or show_columns if that is meant."
            message = f"customers can see {column}. {remedy}"
            problems.append(Problem(file, message, "warning", table.sheet, is_risk=True))
    left_out = {*hidden, *suspects, *pictures}
    return table.keeping([at for at in range(len(table.headers)) if at not in left_out]), problems


def without_hidden_rows(table: SheetTable, profile: Profile, file: str) -> tuple[SheetTable, list[Problem]]:
    """In a sheet of labels and their values, a cost is a row."""
    if not 0 < len(table.rows) <= _MOST_LABELS or len(table.headers) < 2 or not _lists_labels(table):
        return table, []
    sideways = turned(table)
    hidden = {at for name in profile.hide_columns for at in sideways.columns_called(name)}
    shown = {at for name in profile.show_columns for at in sideways.columns_called(name)}
    # A guest network's password is there to be told.
    shown.update(sideways.columns_meaning("guest_password"))
    suspects = {at: reason for at, reason in _suspects(sideways).items() if at not in shown | hidden}
    problems = [
        Problem(file, f'row "{row.cells[0]}" {suspects[at]}', "warning", table.location(row))
        if at in suspects
        else Problem(file, f'row "{row.cells[0]}" is hidden by bot.toml.', "note", table.location(row))
        for at, row in enumerate(table.rows, 1)
        if at in suspects or at in hidden
    ]
    rows = tuple(row for at, row in enumerate(table.rows, 1) if at not in suspects and at not in hidden)
    return replace(table, rows=rows), problems


def labels_of(table: SheetTable) -> list[str]:
    """What bot.toml may name in a table: its headers, and the labels of its rows if it has such."""
    headers = list(table.headers)
    if 0 < len(table.rows) <= _MOST_LABELS and _lists_labels(table):
        headers += map(parse_header, table.values(0))
    return [text for header in headers for text in (header.name, header.text)]


def _lists_labels(table: SheetTable) -> bool:
    names = [parse_header(label).name for label in table.values(0)]
    if any(map(is_selling_price, names)):
        return True
    is_list = any(is_price(header.name) for header in table.headers) or table.columns_meaning("question")
    return not is_list and 2 * sum(map(is_header_word, names)) > len(names)


def _holds_paths(table: SheetTable, column: int) -> bool:
    return all("." in value for value in table.values(column))


def _suspects(table: SheetTable) -> dict[int, str]:
    internal = set(table.columns_meaning("internal", "purchase_price"))
    costs = {at for at in table.columns_meaning("cost") if may_be_cost(table.headers[at].name)}
    others = (header for at, header in enumerate(table.headers) if at not in internal | costs)
    if any(is_price(header.name) for header in others):
        internal |= costs
    lower = f"is below the selling price and not marked as a customer's price, so it is hidden. {PUBLISH}"
    return dict.fromkeys(_lower_prices(table, internal), lower) | dict.fromkeys(
        internal, f"looks internal and is hidden. {PUBLISH}"
    )


def _lower_prices(table: SheetTable, internal: set[int]) -> Iterator[int]:
    names = [header.name for header in table.headers]
    selling = [
        at
        for at, name in enumerate(names)
        if at not in internal and (is_price(name) or is_selling_price(name))
    ]
    rows = table.rows[:: max(1, len(table.rows) // _ROWS_COMPARED)]
    for at, header in enumerate(table.headers if selling else ()):
        if at in internal or (header.unit and not is_money(header.unit)) or not may_be_cost(header.name):
            continue
        for price in (one for one in selling[:_PRICES_COMPARED] if may_undercut(header.name, names[one])):
            unit = table.headers[price].unit
            own_unit = header.unit or (unit if is_price(header.name) else "")
            cells = ((read_cell("", row.cells[at], own_unit), row.cells[price]) for row in rows)
            pairs = [
                (cell, read_cell("", asked, unit, True))
                for cell, asked in cells
                if not cell.unit or dimension(cell.unit) == "money"
            ]
            if at and is_lower_price(header.name, pairs):
                yield at
                break
