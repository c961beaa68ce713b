"""What differs between two readings of a folder, for whoever must approve an edit."""

from dataclasses import dataclass

from bot.knowledge.catalog import Catalog


@dataclass(frozen=True)
class PriceChange:
    name: str
    column: str
    before: str
    after: str


@dataclass(frozen=True)
class CatalogChanges:
    prices: list[PriceChange]
    added: list[str]
    removed: list[str]


def catalog_changes(before: Catalog, after: Catalog) -> CatalogChanges:
    old, new = _prices(before), _prices(after)
    prices = [
        PriceChange(name, column, old[name].get(column, ""), cells.get(column, ""))
        for name, cells in new.items()
        if name in old
        for column in old[name] | cells
        if old[name].get(column) != cells.get(column)
    ]
    added = [" ".join([name, *cells.values()]) for name, cells in new.items() if name not in old]
    return CatalogChanges(prices, added, [name for name in old if name not in new])


def _prices(catalog: Catalog) -> dict[str, dict[str, str]]:
    """By name and column. Where two tables have a row of one name, both prices are given."""
    prices: dict[str, dict[str, str]] = {}
    for table in catalog.tables:
        columns = [it.name for it in table.columns if it.role == "price" or it == table.price_column]
        for product in catalog.products[table.rows.start : table.rows.stop]:
            cells = prices.setdefault(product.name, {})
            for column in filter(product.cells.__contains__, columns):
                cells[column] = " / ".join(filter(None, (cells.get(column), product.cells[column].text)))
    return prices
