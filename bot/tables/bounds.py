"""Which column a customer's figure speaks of, and what bound it sets there."""

from collections.abc import Sequence
from decimal import Decimal

from bot.knowledge.catalog import Cell
from bot.language.figures import Figure, convert, dimension
from bot.tables.asked import Asked
from bot.tables.concepts import SEATS, STOCK
from bot.tables.lexicon import Role, listed
from bot.tables.sheet import Sheet
from bot.tables.table import ANY_COLUMN, Condition, Operator, spans
from bot.tables.tokens import Token, any_plays, beside, beside_plays

_BEFORE: dict[Role, Operator] = {Role.AT_MOST: "<=", Role.BELOW: "<", Role.AT_LEAST: ">=", Role.ABOVE: ">"}
_AFTER: dict[Role, Operator] = {Role.OR_LESS: "<=", Role.OR_MORE: ">="}
BOUNDS = (*_BEFORE, *_AFTER, Role.AROUND, Role.BUDGET)
_AROUND = Decimal("0.2")
# A room for 4 suits 3 people too.
ENOUGH = (SEATS, "area", "load", "range", "battery_life")
# But a range of these says what is too few as well.
_FITTED = (SEATS, "area")
_TERMS = ("warranty", "shelf_life", "delivery_time")
_SMALL = 10
_SAMPLE = 200


def handful(figure: Figure | None) -> int:
    """The 3 of "the three cheapest". 0 if the figure is no such count."""
    if figure is None or figure.value is None or counts_people(figure):
        return 0
    return int(figure.value) if figure.value < _SMALL and dimension(figure.unit) in ("", "count") else 0


def column_of(
    sheet: Sheet, tokens: Sequence[Token], index: int, asked: Sequence[Asked], rows: Sequence[int]
) -> str | None:
    """The column that a figure speaks of: the one named beside it, or else the one in its unit."""
    figure = tokens[index].figure
    if figure is None:
        return None
    # Too small for a price: "does it fit 3", "the 3 cheapest".
    few = not figure.unit and handful(figure) and _operator(tokens, index) is None
    if few and any_plays(tokens[max(index - 1, 0) : index + 2], Role.MOST):
        return None
    near = sorted(asked, key=lambda item: min(abs(item.first - index), abs(item.last - index)))
    budget = not figure.unit and any_plays(tokens, Role.BUDGET)
    for item in near:
        # In 3000以内续航最长的, the range is to be the longest, and the figure is the price.
        ranked = index < item.first and any_plays(tokens[item.first : item.last + 2], Role.MOST)
        unrelated = (budget or ranked or not _adjoins(tokens, item, index)) and not item.is_price
        if not figure.unit and unrelated:
            continue
        if fitting := [column for column in item.columns if _takes(sheet, column, figure, rows)]:
            return fitting[0]
        if not item.columns and _adjoins(tokens, item, index):
            return None
    if few:
        return next(iter(sheet.attributes.of_concept(SEATS)), None)
    if not figure.unit or dimension(figure.unit) == "money":
        return sheet.price_for(rows)
    return _column_by_unit(sheet, figure, rows)


def _column_by_unit(sheet: Sheet, figure: Figure, rows: Sequence[int]) -> str | None:
    candidates = (
        *sheet.attributes.in_unit(figure.unit),
        *_people_columns(sheet, figure),
        *sheet.attributes.columns,
    )
    # Nobody chooses by a warranty or a shelf life without saying so.
    unspoken = (name for name in dict.fromkeys(candidates) if sheet.attributes.concept_of(name) not in _TERMS)
    fitting = [column for column in unspoken if _takes(sheet, column, figure, rows)]
    return max(fitting, key=lambda column: _reaches(sheet, column, figure, rows), default=None)


def is_just_one(token: Token) -> bool:
    """The 一台 of 买一台, or the "one night" of a price: it bounds nothing and multiplies nothing."""
    figure = token.figure
    if figure is None or figure.value != 1 or figure.high is not None:
        return False
    return dimension(figure.unit) == "count" or token.words[-1] in listed("measures", "items")


def read_bounds(
    sheet: Sheet, tokens: Sequence[Token], index: int, asked: Sequence[Asked], rows: Sequence[int]
) -> list[Condition]:
    figure, column = tokens[index].figure, column_of(sheet, tokens, index, asked, rows)
    if figure is None or figure.value is None:
        return []
    if column is None:
        named = figure.unit and sheet.names.holding(tokens[index].words)
        return [Condition(ANY_COLUMN, "=", figure.value, figure.unit)] if named else []
    unit = figure.unit if _has_unit(sheet, column, figure, rows) else ""
    is_price = column in sheet.attributes.prices
    operator = _operator(tokens, index)
    loose = operator is None and figure.high is None and not _roughly(tokens, index)
    if is_price and loose and _is_a_budget(tokens, index):
        operator = "<="
    if operator is not None:
        value = (figure.high or figure.value) if operator.startswith("<") else figure.value
        return [Condition(column, operator, value, unit)]
    low, high = figure.value, figure.high
    if high is None and (is_price or _roughly(tokens, index)):
        low, high = low * (1 - _AROUND), low * (1 + _AROUND)
    if high is not None:
        return [Condition(column, ">=", low, unit), Condition(column, "<=", high, unit)]
    concept = sheet.attributes.concept_of(column)
    enough = concept in ENOUGH and not (concept in _FITTED and _has_ranges(sheet, column, rows))
    return [Condition(column, ">=" if enough else "=", low, unit)]


def _operator(tokens: Sequence[Token], index: int) -> Operator | None:
    for step, operators in ((-1, _BEFORE), (1, _AFTER)):
        neighbour = beside(tokens, index, step)
        for role, operator in operators.items():
            if neighbour and neighbour.plays(role):
                return operator
    if beside_plays(tokens, index, 1, Role.AT_MOST):
        return "<="
    comparative = tokens[index - 2].attribute if index > 1 and tokens[index - 1].plays(Role.THAN) else None
    if comparative and comparative.direction:
        return ">" if comparative.direction > 0 else "<"
    return None


def _is_a_budget(tokens: Sequence[Token], index: int) -> bool:
    """What can I get for 500, as opposed to 500块的那款."""
    describes = any_plays(tokens[index + 1 : index + 2], Role.OF, Role.NAME, Role.THING)
    return not describes or any_plays(tokens, Role.BUDGET)


def _roughly(tokens: Sequence[Token], index: int) -> bool:
    return any(beside_plays(tokens, index, step, Role.AROUND) for step in (-1, 1))


def _adjoins(tokens: Sequence[Token], item: Asked, index: int) -> bool:
    between = tokens[item.last + 1 : index] if item.last < index else tokens[index + 1 : item.first]
    same_clause = tokens[index].clause in (tokens[item.first].clause, tokens[item.last].clause)
    linking = (*BOUNDS, Role.CONFIRM, Role.HAVE, Role.THAN, Role.HEARSAY)
    return same_clause and all(token.idle or token.plays(*linking) for token in between)


def sample(sheet: Sheet, column: str, rows: Sequence[int]) -> list[Cell]:
    products = (sheet.products[row] for row in (rows or range(len(sheet.products)))[:_SAMPLE])
    return [product.cells[column] for product in products if column in product.cells]


def _has_unit(sheet: Sheet, column: str, figure: Figure, rows: Sequence[int]) -> bool:
    own = sheet.attributes.columns[column].unit
    if own and convert(Decimal(1), own, figure.unit) is not None and dimension(own) != "money":
        return True
    cells = (cell for cell in sample(sheet, column, rows) if cell.unit or cell.low is None)
    return bool(figure.unit) and any(any(spans(cell, figure.unit)) for cell in cells)


def _takes(sheet: Sheet, column: str, figure: Figure, rows: Sequence[int]) -> bool:
    if not figure.unit:
        return any(any(spans(cell)) for cell in sample(sheet, column, rows))
    if column in sheet.attributes.prices:
        return dimension(figure.unit) == "money"
    if column in _people_columns(sheet, figure):
        return True
    return sheet.attributes.concept_of(column) != STOCK and _has_unit(sheet, column, figure, rows)


def _reaches(sheet: Sheet, column: str, figure: Figure, rows: Sequence[int]) -> bool:
    """256 GB is the storage and not the memory, since it lies within the storage's values."""
    ends = [end for cell in sample(sheet, column, rows) for span in spans(cell, figure.unit) for end in span]
    return bool(ends) and min(ends) <= (figure.value or 0) <= max(ends)


def counts_people(figure: Figure) -> bool:
    return figure.unit == "座" or figure.unit in listed("measures", "people")


def _people_columns(sheet: Sheet, figure: Figure) -> tuple[str, ...]:
    return sheet.attributes.of_concept(SEATS) if counts_people(figure) else ()


def _has_ranges(sheet: Sheet, column: str, rows: Sequence[int]) -> bool:
    return any(low != high for cell in sample(sheet, column, rows) for low, high in spans(cell))
