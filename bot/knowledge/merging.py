"""One catalog from every product table in the folder."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.knowledge.catalog import Catalog, CatalogTable, Cell, Column, Product, punctuation
from bot.knowledge.contents import ProductTable
from bot.knowledge.problems import Problem
from bot.knowledge.profile import PROFILE_FILE
from bot.knowledge.vocabulary import label, language_of, means, words
from bot.language.normalise import fold, has_han

_MOST_VALUES = 20
_LONGEST_LOCATION = 100


def build_catalog(
    tables: Sequence[ProductTable], aliases: Mapping[str, tuple[str, ...]]
) -> tuple[Catalog, list[Problem]]:
    chosen = _chosen([table for table in tables if table.products])
    chosen = _with_shared_columns(_with_titles_as_categories(chosen))
    merger = _Merger()
    for table in chosen:
        merger.add(table)
    merger.add_aliases(aliases)
    columns = _columns(chosen)
    priced = list(filter(_names_its_price, chosen)) or chosen
    price = columns.get(_commonest([(table.price_column, table) for table in priced]))
    category = columns.get(_commonest([(_category_of(table), table) for table in chosen]))
    whole = CatalogTable("", range(len(merger.products)), tuple(columns.values()), price, category)
    found = (whole,) if merger.products else ()
    return Catalog(tuple(merger.products), whole.columns, price, category, found), merger.problems


def _key(name: str) -> str:
    """Unlike `squash`, keeps A+ apart from A, and 1.5L from 15L."""
    return re.sub(r"[\s_-]+", "", fold(name))


def _chosen(tables: list[ProductTable]) -> list[ProductTable]:
    """A doubtful table counts where nothing else lists products, or where it describes those listed."""
    listed = [table for table in tables if table.is_certain]
    if not any(table.price_column for table in listed):
        listed += [table for table in tables if table.price_column and not table.is_certain]
    listed.sort(key=lambda table: (not _names_its_price(table), not table.price_column))
    doubtful = [table for table in tables if not table.is_certain and not table.price_column]
    known = {_key(name) for table in listed if doubtful for one in table.products for name in _names(one)}
    for table in doubtful:
        described = tuple(product for product in table.products if _key(product.name) in known)
        if 2 * len(described) > len(table.products):
            listed.append(replace(table, products=described))
    return listed


def _names(product: Product) -> tuple[str, ...]:
    return (product.name, *product.aliases)


def _category_of(table: ProductTable) -> str:
    return next((column.name for column in table.columns if column.role == "category"), "")


def _topic(title: str) -> str:
    """咖啡 from 2024年咖啡价目表; nothing from Sheet1."""
    title = re.sub(
        r"[(（].*?[)）]|\d+(?:[年月日版]|\b)", " ", unicodedata.normalize("NFKC", title).replace("_", " ")
    )
    fillers = (word if has_han(word) else rf"\b{word}\b" for word in words("titles.filler"))
    return " ".join(re.sub("|".join(fillers), " ", title, flags=re.IGNORECASE).split()).strip("-. ")


def _with_titles_as_categories(tables: list[ProductTable]) -> list[ProductTable]:
    """A workbook often has a sheet for each category, and no column for it."""
    priced = [table for table in tables if table.price_column]
    if len({_topic(table.title) for table in priced}) < 2:
        return tables
    listings = Counter(product.name for table in priced for product in table.products)
    result = []
    for table in tables:
        # Sheets that list the same products are branches or years, not categories.
        repeated = sum(listings[product.name] > 1 for product in table.products)
        topic = _topic(table.title) if table.price_column and 2 * repeated < len(table.products) else ""
        name = label(language_of(column.name for column in table.columns), "category")
        if topic and not _category_of(table) and all(column.name != name for column in table.columns):
            cell = Cell(name, topic)
            products = tuple(replace(one, cells={name: cell, **one.cells}) for one in table.products)
            table = replace(table, columns=(Column(name, role="category"), *table.columns), products=products)
        result.append(table)
    return result


def _with_shared_columns(tables: list[ProductTable]) -> list[ProductTable]:
    """One sheet's 售价 is another's 价格, and one's 品类 another's 类别."""
    plain_prices = [(table.price_column, table) for table in tables if _has_plain_price(table)]
    price = _commonest(plain_prices)
    category = _commonest([(_category_of(table), table) for table in tables])
    tables = [
        _renamed(table, table.price_column, price) if _has_plain_price(table) else table for table in tables
    ]
    return [_renamed(table, _category_of(table), category) for table in tables]


def _names_its_price(table: ProductTable) -> bool:
    """A sheet of service charges holds money too, but not what its products cost."""
    return means(table.price_column, "headers.plain_price", "headers.price", "headers.price_tier")


def _has_plain_price(table: ProductTable) -> bool:
    return fold(table.price_column) in words("headers.plain_price")


def _commonest(names: list[tuple[str, ProductTable]]) -> str:
    counts: Counter[str] = Counter()
    for name, table in names:
        counts[name] += len(table.products) if name else 0
    return max(counts, key=counts.__getitem__, default="")


def _renamed(table: ProductTable, old: str, new: str) -> ProductTable:
    if not old or any(column.name == new for column in table.columns):
        return table
    products = []
    for product in table.products:
        cells = (replace(cell, column=new) if name == old else cell for name, cell in product.cells.items())
        products.append(replace(product, cells={cell.column: cell for cell in cells}))
    columns = tuple(replace(column, name=new) if column.name == old else column for column in table.columns)
    price = new if table.price_column == old else table.price_column
    return replace(table, columns=columns, products=tuple(products), price_column=price)


def _columns(tables: list[ProductTable]) -> dict[str, Column]:
    """Where sheets disagree about a column, the largest sheet is believed."""
    by_size = sorted(tables, key=lambda table: len(table.products))
    believed = {column.name: column for table in by_size for column in table.columns}
    numeric = {column.name: column for table in by_size for column in table.columns if column.numeric}
    return {column.name: (believed | numeric)[column.name] for table in tables for column in table.columns}


class _Merger:
    """Rows with one name become one product. Where they disagree it shows both, rather than guess."""

    def __init__(self) -> None:
        self.products: list[Product] = []
        self.problems: list[Problem] = []
        self._positions: dict[str, int] = {}
        self._topics: list[str] = []
        self._values: dict[tuple[int, str], list[tuple[Cell, str]]] = {}

    def add(self, table: ProductTable) -> None:
        topic, first_new = _topic(table.title), len(self.products)
        by_alias = self._by_alias() if not table.price_column else {}
        for product in table.products:
            key = _key(product.name)
            known = [self._positions[key]] if key in self._positions else by_alias.get(key, [])
            for position in known:
                if position >= first_new:
                    message = f'"{product.name}" is also at {self.products[position].location}. Keep one row.'
                    self.problems.append(Problem(product.file, message, "warning", product.location))
                self._merge(position, product, topic, warn=position < first_new)
            if not known:
                self._positions[key] = len(self.products)
                self.products.append(product)
                self._topics.append(topic)

    def add_aliases(self, aliases: Mapping[str, tuple[str, ...]]) -> None:
        by_alias = self._by_alias() if aliases else {}
        for name, others in aliases.items():
            key = _key(name)
            positions = [self._positions[key]] if key in self._positions else by_alias.get(key, [])
            if not positions:
                message = f'[aliases] names "{name}", which is no product. Spell it as the sheet does.'
                self.problems.append(Problem(PROFILE_FILE, message))
            for position in positions:
                product = self.products[position]
                self.products[position] = replace(
                    product, aliases=tuple(dict.fromkeys(product.aliases + others))
                )

    def _by_alias(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, product in enumerate(self.products):
            for key in set(map(_key, product.aliases)):
                positions.setdefault(key, []).append(position)
        return positions

    def _merge(self, position: int, other: Product, topic: str, warn: bool) -> None:
        product = self.products[position]
        cells = dict(product.cells)
        for name, cell in other.cells.items():
            first = cells.setdefault(name, cell)
            values = self._values.setdefault((position, name), [(first, self._topics[position])])
            if len(values) < _MOST_VALUES and not any(_agree(cell, earlier) for earlier, _ in values):
                values.append((cell, topic))
                cells[name] = _all_of(values)
                if warn and cell.low is not None:
                    message = f'"{other.name}" has {name} {cell.text} here, but {values[0][0].text} in '
                    message += f"{product.file}. Customers are told both; remove the one that is wrong."
                    self.problems.append(Problem(other.file, message, "warning", other.location))
        location = product.location
        if cells != product.cells and len(location) < _LONGEST_LOCATION:
            elsewhere = other.location if other.file == product.file else f"{other.file} {other.location}"
            location += punctuation([location])[1] + elsewhere
        aliases = tuple(
            alias for alias in dict.fromkeys(product.aliases + other.aliases) if alias != product.name
        )
        self.products[position] = Product(product.name, aliases, cells, product.file, location)


def _agree(one: Cell, other: Cell) -> bool:
    same_amount = one.low is not None and (one.low, one.high, one.unit) == (other.low, other.high, other.unit)
    return same_amount or one.text == other.text


def _all_of(values: list[tuple[Cell, str]]) -> Cell:
    first = values[0][0]
    is_labelled = len({topic for _, topic in values if topic}) == len(values)
    text = " / ".join(f"{cell.text} ({topic})" if is_labelled else cell.text for cell, topic in values)
    ends = [
        end
        for cell, _ in values
        for end in (cell.low, cell.high)
        if end is not None and cell.unit == first.unit
    ]
    return Cell(first.column, text, min(ends, default=None), max(ends, default=None), first.unit)
