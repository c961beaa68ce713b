"""Which of a folder's tables list the same kind of thing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.knowledge.contents import ProductTable
from bot.knowledge.titles import kind_in_header
from bot.knowledge.vocabulary import means, words
from bot.language.normalise import fold

_STANDINGS = ("offer", "likely", "document", "incidental")
_NAME_GAPS = re.compile(r"[\s_-]+")
# Sheets of one price list may each have a column that the others lack, such as a cup size or a flavour.
_OWN_COLUMNS = 1


@dataclass
class _Group:
    tables: list[ProductTable]
    names: set[str] = field(default_factory=set)
    """Filled only when another table is compared with it."""
    counted: int = 0

    def known_names(self) -> set[str]:
        for table in self.tables[self.counted :]:
            self.names.update(name_key(name) for one in table.products for name in (one.name, *one.aliases))
        self.counted = len(self.tables)
        return self.names


def group_by_kind(tables: Sequence[ProductTable]) -> list[list[ProductTable]]:
    """What the company sells comes first. In each group, the sheets that give prices do."""
    ranked = _with_an_offer([table for table in tables if table.products])
    ranked.sort(
        key=lambda one: (_STANDINGS.index(one.standing), not names_its_price(one), not one.price_column)
    )
    groups: list[_Group] = []
    sold: set[str] = set()
    for table in ranked:
        if table.standing == "document":
            sold = sold or _names_sold(groups)
            table = replace(
                table, products=tuple(one for one in table.products if name_key(one.name) not in sold)
            )
        if not table.products:
            continue
        home = next((group for group in groups if _same_columns(table, group.tables[0])), None)
        if home := home or _describing(table, groups):
            home.tables.append(table)
        else:
            groups.append(_Group([table]))
    return [group.tables for group in groups]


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


def _names_sold(groups: list[_Group]) -> set[str]:
    """A document may quote a product's price in a promotion or an example. That row stays text."""
    offers = [group for group in groups if any(one.standing == "offer" for one in group.tables)]
    listed = set().union(*(group.known_names() for group in offers))
    # Documents often leave the brand out.
    names = (one.name for group in offers for sheet in group.tables for one in sheet.products)
    listed.update(name_key(name.partition(" ")[2]) for name in names if " " in name)
    return listed


def _same_columns(one: ProductTable, other: ProductTable) -> bool:
    if one.standing != other.standing:
        return False
    kinds = {kind_in_header(table.name_columns[0]) for table in (one, other)} - {""}
    same_price = one.price_column == other.price_column or (has_plain_price(one) and has_plain_price(other))
    if len(kinds) > 1 or not same_price:
        return False
    ours, theirs = _details(one), _details(other)
    allowed = max(_OWN_COLUMNS if one.price_column else 0, len(ours & theirs) // 5)
    return len(ours - theirs) <= allowed and len(theirs - ours) <= allowed


def _details(table: ProductTable) -> set[str]:
    return {fold(column.name) for column in table.columns if not column.role}


def _describing(table: ProductTable, groups: list[_Group]) -> _Group | None:
    """The group that lists most of this table's rows, or most of whose rows this table lists."""
    names = {name_key(one.name) for one in table.products} if groups else set()
    for group in groups:
        listed = sum(len(one.products) for one in group.tables)
        if 2 * len(names & group.known_names()) > min(len(names), listed):
            return group
    return None
