"""Filtering, sorting and counting the rows of the sheet."""

import math
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from typing import Any, Literal

from bot.knowledge.catalog import Cell, Product
from bot.language.figures import convert, find_figures, format_number
from bot.language.normalise import fold
from bot.tables.atoms import key_of, words_of
from bot.tables.lexicon import Role, roles
from bot.tables.sheet import Sheet
from bot.tables.tokens import playing
from bot.tables.values import affirms

Operator = Literal["<=", "<", ">=", ">", "=", "!="]
Span = tuple[Decimal, Decimal]
ANY_COLUMN = "*"
YES = "yes"
_SAMPLE = 200
_LAST_REAL_KEY = sys.float_info.max
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Condition:
    """`=` holds if the cell has the text in it, or its range takes in the number."""

    column: str
    operator: Operator
    value: Decimal | str
    unit: str = ""

    def __str__(self) -> str:
        value = self.value if isinstance(self.value, str) else format_number(self.value)
        return f"{self.column} {self.operator} {value} {self.unit}".rstrip()


@dataclass(frozen=True)
class Query:
    names: tuple[str, ...] = ()
    """Categories or parts of names. A row must match one of them."""
    conditions: tuple[Condition, ...] = ()
    order: str = ""
    descending: bool = False
    limit: int | None = None
    show: tuple[str, ...] = ()

    def __str__(self) -> str:
        """In the form that `parse_query` reads back."""
        clauses = [f"name = {' | '.join(self.names)}"] if self.names else []
        clauses += map(str, self.conditions)
        if self.order:
            clauses.append(f"sort {self.order} {'desc' if self.descending else 'asc'}")
        if self.limit is not None:
            clauses.append(f"limit {self.limit}")
        if self.show:
            clauses.append(f"show {' | '.join(self.show)}")
        return "; ".join(clauses) or "all"

    @property
    def columns(self) -> tuple[str, ...]:
        named = (*(condition.column for condition in self.conditions), self.order, *self.show)
        return tuple(dict.fromkeys(name for name in named if name and name != ANY_COLUMN))


@dataclass(frozen=True)
class Selection:
    rows: tuple[int, ...]
    """In order, and cut to the limit, but never between rows that tie."""
    matched: int


class Table:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        # The tool and then the answer ask the same thing.
        self.select = lru_cache(maxsize=32)(self._select)
        self._keys = lru_cache(maxsize=64)(self._keys_afresh)

    def scope(self, names: Iterable[str]) -> list[int]:
        if not (names := list(names)):
            return list(range(len(self._sheet.products)))
        tokens = [token for name in names for token in playing(self._sheet.read(name), Role.NAME)]
        mentions = [token.mention for token in tokens if token.mention and not token.mention.missing]
        return sorted({row for mention in mentions for row in mention.rows})

    def _holds(self, product: Product, condition: Condition) -> bool:
        if condition.column == ANY_COLUMN:
            cells = [*product.cells.values(), Cell("", product.name)]
        else:
            cells = [product.cells[condition.column]] if condition.column in product.cells else []
        found = any(self.meets(cell, condition) for cell in cells)
        # An empty cell does not say that the product is without something.
        return bool(cells) and found != (condition.operator == "!=")

    def _select(self, query: Query) -> Selection:
        rows = self.scope(query.names)
        for condition in query.conditions:
            rows = self._meeting(rows, condition)
        if not query.order:
            return Selection(tuple(rows[: query.limit]), len(rows))
        unit = common_unit((self._sheet.products[row] for row in rows[:_SAMPLE]), query.order)
        keys = self._keys(query.order, unit, query.descending)
        ranked = sorted(rows, key=keys.__getitem__)
        if query.limit is not None and ranked:
            last = min(keys[ranked[min(query.limit, len(ranked)) - 1]], _LAST_REAL_KEY)
            ranked = list(takewhile(lambda row: keys[row] <= last, ranked))
        return Selection(tuple(ranked), len(rows))

    def _meeting(self, rows: list[int], condition: Condition) -> list[int]:
        bounded = condition.operator in _COMPARE and condition.column != ANY_COLUMN
        if not bounded or isinstance(condition.value, str):
            return [row for row in rows if self._holds(self._sheet.products[row], condition)]
        # Being over a bound is being under it, once the keys are negated for a descending sort.
        descending = condition.operator.startswith(">")
        keys = self._keys(condition.column, condition.unit, descending)
        bound = float(-condition.value if descending else condition.value)
        compare = _COMPARE[condition.operator.replace(">", "<")]
        return [row for row in rows if compare(keys[row], bound)]

    def _keys_afresh(self, column: str, unit: str, descending: bool) -> list[float]:
        """Each row's sort key, as a float for speed: these are compared, never shown."""
        keys = (_sort_key(product, column, unit, descending) for product in self._sheet.products)
        return [math.inf if key is None else float(key) for key in keys]

    def meets(self, cell: Cell, condition: Condition) -> bool:
        value = condition.value
        if isinstance(value, str):
            return affirms(cell) if value == YES else self._sheet.values.says(cell, value)
        if compare := _COMPARE.get(condition.operator):
            end = 0 if condition.operator.startswith("<") else 1
            return any(compare(span[end], value) for span in spans(cell, condition.unit))
        # "Ages 3 and up" takes in a child of 5.
        said = _open_ends(cell.text)
        return any(
            (low <= value or Role.OR_LESS in said) and (value <= high or Role.OR_MORE in said)
            for low, high in spans(cell, condition.unit)
        )


@lru_cache(maxsize=4096)
def _open_ends(text: str) -> frozenset[Role]:
    """The parts played by the words just after a cell's only figure."""
    figures = find_figures(text)
    rest = fold(text[figures[0].end :]).strip() if len(figures) == 1 else ""
    if text.endswith("+") or rest.startswith("+ "):
        return frozenset({Role.OR_MORE})
    return roles().get(key_of(words_of(rest)[:2]), frozenset())


def spans(cell: Cell, unit: str = "") -> Iterator[Span]:
    """The amounts in a cell, in `unit`. Those that cannot be put in it are left out."""
    written = amounts(cell.text) if cell.low is None else ((cell.low, cell.high or cell.low, cell.unit),)
    for low, high, own in written:
        if not unit or own == unit or (not own and cell.low is not None):
            yield low, high
        elif (start := convert(low, own, unit)) is not None and (end := convert(high, own, unit)) is not None:
            yield start, end


def common_unit(products: Iterable[Product], column: str) -> str:
    units = Counter(cell.unit for product in products if (cell := product.cells.get(column)) and cell.unit)
    return units.most_common(1)[0][0] if units else ""


def sort_keys(products: list[Product], column: str, descending: bool) -> list[Decimal | None]:
    """Smallest first, and None for a product with no amount in the column."""
    unit = common_unit(products, column)
    return [_sort_key(product, column, unit, descending) for product in products]


def _sort_key(product: Product, column: str, unit: str, descending: bool) -> Decimal | None:
    """A range counts by its low end going up, and by its high end going down."""
    found = spans(product.cells[column], unit) if column in product.cells else ()
    return min((-high if descending else low for low, high in found), default=None)


@lru_cache(maxsize=50_000)
def amounts(text: str) -> tuple[tuple[Decimal, Decimal, str], ...]:
    figures = (figure for figure in find_figures(text) if figure.kind == "quantity")
    return tuple((it.value, it.high or it.value, it.unit) for it in figures if it.value is not None)
