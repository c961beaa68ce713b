"""Reading a table query out of a customer's words: its scope, its conditions and its order."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.asked import Asked
from bot.tables.atoms import key_of
from bot.tables.bounds import BOUNDS, handful, is_just_one, read_bounds
from bot.tables.concepts import STOCK
from bot.tables.lexicon import Role, listed
from bot.tables.ordering import is_graded, read_order
from bot.tables.sheet import Sheet
from bot.tables.table import ANY_COLUMN, YES, Condition, Operator, Query
from bot.tables.tokens import Token, any_plays, beside_plays, playing


@dataclass(frozen=True)
class Criteria:
    query: Query
    unused: tuple[int, ...]
    """The indexes of the figures and adjectives that fit no column."""


def read_criteria(sheet: Sheet, tokens: Sequence[Token], asked: Sequence[Asked]) -> Criteria:
    names = [token for token in playing(tokens, Role.NAME) if not is_ruled_out(tokens, tokens.index(token))]
    scope = sorted({row for name in names if name.mention for row in name.mention.rows})
    conditions: list[Condition] = []
    unused: list[int] = []
    for index, token in enumerate(tokens):
        if token.figure is not None and not is_just_one(token):
            bounds = read_bounds(sheet, tokens, index, asked, scope)
            conditions += bounds
            unused += [] if bounds else [index]
        elif token.plays(Role.NAME) and token not in names:
            conditions.append(Condition(ANY_COLUMN, "!=", token.text))
        elif token.value is not None and not token.plays(Role.NAME):
            conditions.append(Condition(token.value.column, _equality(tokens, index), token.value.text))
    switches = [item for item in asked if item.columns and _is_switch(sheet, item, tokens)]
    conditions += [Condition(item.columns[0], _equality(tokens, item.first), YES) for item in switches]
    order = read_order(sheet, tokens, asked, scope)
    if order is None:
        unused += [
            index for index, token in enumerate(tokens) if token.attribute and is_graded(tokens, index)
        ]
    limit = 1 if order and order.extreme else None
    if limit and unused and (wanted := handful(tokens[unused[0]].figure)):
        limit, unused = wanted, unused[1:]
    query = Query(
        names=tuple(name.text for name in names),
        conditions=tuple(conditions),
        order=order.column if order else "",
        descending=bool(order and order.descending),
        limit=limit,
        show=tuple(dict.fromkeys(column for item in asked for column in item.columns[:2])),
    )
    return Criteria(query, tuple(unused))


def is_ruled_out(tokens: Sequence[Token], index: int) -> bool:
    """As in "without nuts", 不含糖, "dairy-free" or "I'm allergic to nuts and eggs"."""
    clause = [token for token in tokens if token.clause == tokens[index].clause]
    if any_plays(clause, Role.AVOID) or beside_plays(tokens, index, -1, Role.WITHOUT):
        return not tokens[index].mention or beside_plays(tokens, index, -1, Role.WITHOUT, Role.AVOID)
    if any(token.words[-1] in listed("cells", "free_of") for token in tokens[index + 1 : index + 2]):
        return True
    denied = index > 0 and key_of(tokens[index - 1].words) in listed("cells", "denials")
    # 含不含 asks; 不含 denies.
    repeated = index > 1 and tokens[index - 2].words[-1:] == tokens[index].words[:1]
    return denied and not repeated


def _equality(tokens: Sequence[Token], index: int) -> Operator:
    return "!=" if is_ruled_out(tokens, index) else "="


def _is_switch(sheet: Sheet, item: Asked, tokens: Sequence[Token]) -> bool:
    """In "which are in stock" or "with breakfast", the attribute is a condition."""
    if any_plays(tokens[item.first : item.last + 2], Role.MOST):
        return False
    choosing = any_plays(
        tokens, Role.WHICH, Role.LISTING, Role.THING, Role.OF, Role.MOST, Role.COUNT, *BOUNDS
    )
    return choosing and (item.columns[0] in sheet.values.switches or item.attribute.concept == STOCK)
