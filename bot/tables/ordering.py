"""Reading an order out of a customer's words: "cheaper", "the longest range"."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.asked import Asked
from bot.tables.bounds import is_just_one, sample
from bot.tables.lexicon import Role, listed, phrase_key
from bot.tables.sheet import Sheet
from bot.tables.table import spans
from bot.tables.tokens import Token, any_plays, beside_plays


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool
    extreme: bool
    """The cheapest, rather than just cheap."""


def read_order(
    sheet: Sheet, tokens: Sequence[Token], asked: Sequence[Asked], rows: Sequence[int]
) -> Order | None:
    """The column and direction of "cheaper", "the longest range" or "the most storage"."""
    graded = [index for index, token in enumerate(tokens) if token.attribute and is_graded(tokens, index)]
    # Straight after a figure, an adjective says what was measured: 4个月大, "two metres long".
    measured = {index + 1 for index, token in enumerate(tokens) if token.figure and not is_just_one(token)}
    plain = [index for index, token in enumerate(tokens) if token.is_adjective and index not in measured]
    for index in (*graded, *plain):
        token = tokens[index]
        column = _ordered_column(sheet, tokens, index, asked, rows)
        if column is None or token.attribute is None:
            continue
        direction = sheet.attributes.direction(phrase_key(token.text.lower()), column)
        direction = direction or token.attribute.direction or 1
        flipped = beside_plays(tokens, index, -1, Role.LEAST, Role.LESS)
        extreme = token.plays(Role.MOST) or beside_plays(tokens, index, -1, Role.MOST, Role.LEAST)
        extreme = extreme or _is_best(tokens, index) or any_plays(tokens, Role.WHICH)
        # "The second cheapest" gets the rows in order.
        runner_up = any_plays(tokens[max(index - 2, 0) : index], Role.SECOND, Role.THIRD)
        return Order(column, (direction > 0) != flipped, extreme and not runner_up)
    return None


def is_graded(tokens: Sequence[Token], index: int) -> bool:
    grades = (Role.MOST, Role.LEAST, Role.MORE, Role.LESS)
    return tokens[index].plays(*grades) or beside_plays(tokens, index, -1, *grades) or _is_best(tokens, index)


def _is_best(tokens: Sequence[Token], index: int) -> bool:
    near = tokens[max(index - 1, 0) : index + 2]
    return any(token.text.lower() in listed("answers", "best") for token in near)


def _ordered_column(
    sheet: Sheet, tokens: Sequence[Token], index: int, asked: Sequence[Asked], rows: Sequence[int]
) -> str | None:
    adjective = tokens[index].attribute
    if adjective is None:
        return None
    own = next((item for item in asked if item.first <= index <= item.last), None)
    nouns = sorted((item for item in asked if item is not own), key=lambda item: abs(item.last - index))
    adjoining = [item for item in nouns if _adjoins_adjective(tokens, item, index)]
    if own and not own.attribute.vague:
        columns = own.columns
    elif adjoining:
        columns = adjoining[0].columns
    else:
        named = [column for item in nouns for column in item.columns]
        columns = (*(name for name in adjective.columns if name in named), *adjective.columns) or tuple(named)
    return next(
        (name for name in columns if any(any(spans(cell)) for cell in sample(sheet, name, rows))), None
    )


def _adjoins_adjective(tokens: Sequence[Token], item: Asked, index: int) -> bool:
    between = tokens[item.last + 1 : index] if item.last < index else tokens[index + 1 : item.first]
    linking = (Role.MOST, Role.MORE, Role.WHICH, Role.THING)
    spoken = not item.attribute.asks or not item.is_price
    return spoken and all(token.idle or token.plays(*linking) for token in between)
