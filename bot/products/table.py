"""Filtering, sorting and counting the rows of the sheet."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from bot.knowledge.catalog import Cell, Product
from bot.products.lexicon import Role
from bot.products.sheet import Sheet
from bot.products.tokens import playing
from bot.products.values import affirms
from bot.text.figures import convert, find_figures, format_number

Operator = Literal["<=", "<", ">=", ">", "=", "!="]
Span = tuple[Decimal, Decimal]
ANY_COLUMN = "*"
YES = "yes"
_COMPARE: dict[str, Callable[[Decimal, Decimal], bool]] = {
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

    def scope(self, names: Iterable[str]) -> list[int]:
        if not (names := list(names)):
            return list(range(len(self._sheet.products)))
        tokens = [token for name in names for token in playing(self._sheet.read(name), Role.NAME)]
        mentions = [token.mention for token in tokens if token.mention and not token.mention.missing]
        return sorted({row for mention in mentions for row in mention.rows})

    def holds(self, product: Product, condition: Condition) -> bool:
        if condition.column == ANY_COLUMN:
            cells = [*product.cells.values(), Cell("", product.name)]
        else:
            cells = [product.cells[condition.column]] if condition.column in product.cells else []
        found = any(self.meets(cell, condition) for cell in cells)
        return found != (condition.operator == "!=")

    def _select(self, query: Query) -> Selection:
        products = self._sheet.products
        rows = self.scope(query.names)
        for condition in query.conditions:
            rows = [row for row in rows if self.holds(products[row], condition)]
        if not query.order:
            return Selection(tuple(rows[: query.limit]), len(rows))
        keys = sort_keys([products[row] for row in rows], query.order, query.descending)
        keyed = sorted((key, row) for key, row in zip(keys, rows, strict=True) if key is not None)
        if query.limit is not None and 0 < query.limit < len(keyed):
            last = keyed[query.limit - 1][0]
            return Selection(tuple(row for key, row in keyed if key <= last), len(rows))
        unsorted = [row for key, row in zip(keys, rows, strict=True) if key is None and query.limit is None]
        return Selection((*(row for _, row in keyed), *unsorted), len(rows))

    def meets(self, cell: Cell, condition: Condition) -> bool:
        value = condition.value
        if isinstance(value, str):
            return affirms(cell) if value == YES else self._sheet.values.says(cell, value)
        if compare := _COMPARE.get(condition.operator):
            end = 0 if condition.operator.startswith("<") else 1
            return any(compare(span[end], value) for span in spans(cell, condition.unit))
        return any(low <= value <= high for low, high in spans(cell, condition.unit))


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
    """Smallest first. A range counts by its low end going up, and by its high end going down."""
    unit = common_unit(products, column)
    keys: list[Decimal | None] = []
    for product in products:
        found = list(spans(product.cells[column], unit)) if column in product.cells else []
        ends = (-high if descending else low for low, high in found)
        keys.append(min(ends, default=None))
    return keys


@lru_cache(maxsize=50_000)
def amounts(text: str) -> tuple[tuple[Decimal, Decimal, str], ...]:
    figures = (figure for figure in find_figures(text) if figure.kind == "quantity")
    return tuple((it.value, it.high or it.value, it.unit) for it in figures if it.value is not None)
