"""Which of a folder's tables list the same kind of thing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.knowledge.contents import ProductTable
from bot.knowledge.titles import kind_in_header
from bot.knowledge.vocabulary import means, words
from bot.language.normalise import fold

_STANDINGS = ("offer", "likely", "document", "incidental")
_NAME_GAPS = re.compile(r"[\s_-]+")
# Sheets of one price list may each have a column that the others lack, such as a cup size or a flavour.
_OWN_COLUMNS = 1
_GROUPS_COMPARED = 50  # Beyond the first few, only identical columns make one kind.
_MANY_FILES = 20
_FEW_ROWS = 5


class _Shape(NamedTuple):
    standing: str
    price: str
    currency: str
    kind: str
    details: frozenset[str]

    @classmethod
    def of(cls, table: ProductTable) -> "_Shape":
        price = "price" if has_plain_price(table) else table.price_column
        details = frozenset(fold(column.name) for column in table.columns if not column.role)
        currency = next((column.unit for column in table.columns if column.name == table.price_column), "")
        return cls(table.standing, price, currency, kind_in_header(table.name_columns[0]), details)

    def is_like(self, other: "_Shape") -> bool:
        if (self.standing, self.price) != (other.standing, other.price):
            return False
        if any(
            len({*pair} - {""}) > 1 for pair in ((self.kind, other.kind), (self.currency, other.currency))
        ):
            return False
        allowed = max(_OWN_COLUMNS if self.price else 0, len(self.details & other.details) // 5)
        return max(len(self.details - other.details), len(other.details - self.details)) <= allowed


class _Groups:
    def __init__(self) -> None:
        self.groups: list[list[ProductTable]] = []
        self._by_shape: dict[_Shape, int] = {}
        self._by_name: dict[str, int] = {}
        self._sizes: Counter[int] = Counter()
        self._unindexed: list[tuple[int, ProductTable]] = []

    def add(self, table: ProductTable) -> None:
        shape = _Shape.of(table)
        number = self._by_shape.get(shape)
        if number is None:
            alike = (
                at for known, at in islice(self._by_shape.items(), _GROUPS_COMPARED) if shape.is_like(known)
            )
            number = next(alike, None)
        if number is None:
            number = self._described_by(table)
        if number is None:
            number = self._by_shape[shape] = len(self.groups)
            self.groups.append([])
        self.groups[number].append(table)
        self._sizes[number] += len(table.products)
        self._unindexed.append((number, table))

    def _described_by(self, table: ProductTable) -> int | None:
        """The group that lists most of this table's rows, or most of whose rows this table lists."""
        while self._unindexed:
            number, earlier = self._unindexed.pop()
            for name in (name for one in earlier.products for name in (one.name, *one.aliases)):
                key = name_key(name)
                self._by_name[key] = min(number, self._by_name.get(key, number))
        names = {name_key(one.name) for one in table.products} if self.groups else set()
        shared = Counter(self._by_name[name] for name in names if name in self._by_name)
        return next(
            (at for at, count in shared.most_common() if 2 * count > min(len(names), self._sizes[at])), None
        )


def group_by_kind(tables: Sequence[ProductTable]) -> list[list[ProductTable]]:
    """What the company sells comes first. In each group, the sheets that give prices do."""
    ranked = _with_an_offer([table for table in tables if table.products])
    ranked.sort(
        key=lambda one: (_STANDINGS.index(one.standing), not names_its_price(one), not one.price_column)
    )
    groups = _Groups()
    sold: set[str] | None = None
    for table in ranked:
        if table.standing == "document":
            sold = _names_sold(ranked) if sold is None else sold
            table = replace(
                table, products=tuple(one for one in table.products if name_key(one.name) not in sold)
            )
        if table.products:
            groups.add(table)
    return groups.groups


def without_illustrations(tables: Sequence[ProductTable], file_count: int) -> list[ProductTable]:
    """In a help centre of many pages, a few priced rows only illustrate their page. They stay text."""
    is_large = file_count >= _MANY_FILES
    return [
        it for it in tables if not (is_large and it.standing == "document" and len(it.products) <= _FEW_ROWS)
    ]


def name_key(name: str) -> str:
    """Unlike `squash`, keeps A+ apart from A, and 1.5L from 15L."""
    return _NAME_GAPS.sub("", fold(name))


def category_of(table: ProductTable) -> str:
    return next((column.name for column in table.columns if column.role == "category"), "")


def names_its_price(table: ProductTable) -> bool:
    """A sheet of service charges holds money too, but not what its products cost."""
    return means(table.price_column, "headers.plain_price", "headers.price", "headers.price_tier")


def has_plain_price(table: ProductTable) -> bool:
    return fold(table.price_column) in words("headers.plain_price")


def _with_an_offer(tables: list[ProductTable]) -> list[ProductTable]:
    """Where no table is sure to hold what is sold, those that may do count as such."""
    offers = [table for table in tables if table.standing == "offer"]
    if any(table.price_column for table in offers):
        return tables
    return [
        replace(table, standing="offer")
        if table.standing in ("likely", "document") and (table.price_column or not offers)
        else table
        for table in tables
    ]


def _names_sold(tables: list[ProductTable]) -> set[str]:
    """A document may quote a product's price in a promotion or an example. That row stays text."""
    products = [one for table in tables if table.standing == "offer" for one in table.products]
    # Documents often leave the brand out.
    return {
        name_key(name)
        for one in products
        for name in (one.name, one.name.partition(" ")[2], *one.aliases)
        if name
    }
