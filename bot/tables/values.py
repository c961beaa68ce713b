"""What the cells of one column say: the values to choose from, and the rows that have each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache, cached_property, lru_cache

from bot.knowledge.catalog import Cell
from bot.language.figures import convert, find_figures
from bot.language.text import Keys, is_number, keys_of, keys_of_all
from bot.tables.cues import listed

Span = tuple[Decimal, Decimal]
CLOCK = "clock"
"""The unit of a time of day, in minutes after midnight."""
_SEPARATOR = re.compile(r"[/、，;；|。()（）\n]|,(?!\d{3})| and | or |或")
_LONGEST_VALUE = 12  # In atoms. A longer item is prose, which is searched but is no word of the language.


class ColumnValues:
    def __init__(self, cells: Iterable[tuple[int, Cell]]) -> None:
        """`cells` are those that hold words, each with its row."""
        rows_by_text: dict[str, list[int]] = defaultdict(list)
        for row, cell in cells:
            rows_by_text[cell.text].append(row)
        rows_by_item: dict[str, list[int]] = defaultdict(list)
        listing = 0
        for text, rows in rows_by_text.items():
            items = items_of(text)
            listing += len(items) > 1
            for item in items:
                rows_by_item[item] += rows
        self._rows: dict[Keys, list[int]] = {}
        self.written: dict[Keys, str] = {}
        """Each different item, as the first cell to have it writes it."""
        for keys, (item, rows) in zip(keys_of_all(rows_by_item), rows_by_item.items(), strict=True):
            self._rows.setdefault(keys, []).extend(rows)
            self.written.setdefault(keys, item)
        self.is_list = 3 * listing > len(rows_by_text)
        self.is_switch = 0 < len(self._rows) <= 2 * sum(keys in _answers() for keys in self._rows)
        """Its cells say yes or no."""

    def choices(self) -> Iterator[Keys]:
        """The items that a customer may say whole."""
        short = (keys for keys in self._rows if 0 < len(keys) <= _LONGEST_VALUE and keys not in _answers())
        return (keys for keys in short if len(keys) > 1 or not is_number(keys[0]))

    @cached_property
    def ending(self) -> Keys:
        """What most of the values end in, such as 区 or 校区."""
        for length in (2, 1):
            ending, count = (
                Counter(keys[-length:] for keys in self._rows).most_common(1)[0] if self._rows else ((), 0)
            )
            if count > 1 and 2 * count > len(self._rows):
                return ending
        return ()

    def rows_with(self, item: Keys) -> set[int]:
        return set(self._rows.get(item, ()))

    def rows_saying(self, sought: Keys, loosely: bool = False) -> set[int]:
        """The rows with this value. If no row has just that, those whose cell holds it without denying it."""
        if sought in self._rows and not loosely:
            # A compact SUV is an SUV, but 中等偏上 is not 中等. A list names its items in full.
            kinds = () if self.is_list or is_number(sought[0]) else self._holding(sought)
            items = [sought, *(keys for keys in kinds if keys[-len(sought) :] == sought)]
        else:
            items = self._holding(sought)
        return {row for keys in items for row in self._rows[keys]}

    def mentions(self, sought: Keys) -> bool:
        """Some cell holds the words, if only to deny them."""
        return _spaced(sought) in self._everything

    def _holding(self, sought: Keys) -> list[Keys]:
        if not self.mentions(sought):
            return []
        spaced, pattern = _spaced(sought), _affirming(sought)
        return [keys for keys, item in self._spaced.items() if spaced in item and pattern.search(item)]

    @cached_property
    def _spaced(self) -> dict[Keys, str]:
        return {keys: _spaced(keys) for keys in self._rows}

    @cached_property
    def _everything(self) -> str:
        return "\n".join(self._spaced.values())


def items_of(text: str) -> list[str]:
    return [item for piece in _SEPARATOR.split(text) if (item := piece.strip())]


def items_saying(cell: Cell, sought: Keys) -> list[str]:
    """The items of a cell that hold the words without denying them. If one is just those words, that one."""
    items = items_of(cell.text)
    keyed = list(zip(items, keys_of_all(items), strict=True))
    pattern = _affirming(sought)
    exact = [item for item, keys in keyed if keys == sought]
    return exact[:1] or [item for item, keys in keyed if pattern.search(_spaced(keys))]


def says_yes_or_no(cell: Cell) -> bool:
    return keys_of(cell.text) in _answers()


def affirms(cell: Cell | None) -> bool:
    """The cell says that the row has it, or is in stock."""
    if cell is None:
        return False
    if cell.low is not None:
        return cell.low > 0
    said = keys_of(cell.text)
    return said not in listed("cells.no").keys and not listed("cells.sold_out").occurs_in(said)


def spans(cell: Cell, unit: str = "") -> Iterator[Span]:
    """The amounts in a cell, in `unit`. Those that cannot be put in it are left out."""
    if unit == CLOCK:
        yield from ((start, start) for start in times_in(cell.text)[:1])
        return
    written = _amounts(cell.text) if cell.low is None else ((cell.low, cell.high or cell.low, cell.unit),)
    for low, high, own in written:
        if not unit or own == unit or (not own and cell.low is not None):
            yield low, high
        elif (start := convert(low, own, unit)) is not None and (end := convert(high, own, unit)) is not None:
            yield start, end


@lru_cache(maxsize=4096)
def times_in(text: str) -> tuple[Decimal, ...]:
    return tuple(it.value for it in find_figures(text) if it.kind == "time" and it.value is not None)


@lru_cache(maxsize=50_000)
def _amounts(text: str) -> tuple[tuple[Decimal, Decimal, str], ...]:
    figures = (figure for figure in find_figures(text) if figure.kind == "quantity")
    return tuple((it.value, it.high or it.value, it.unit) for it in figures if it.value is not None)


@cache
def _answers() -> frozenset[Keys]:
    return listed("cells.yes").keys | listed("cells.no").keys


def _spaced(keys: Keys) -> str:
    """With a space on each side of each key, so that a search finds whole words only."""
    return f" {' '.join(keys)} "


@lru_cache(maxsize=256)
def _affirming(sought: Keys) -> re.Pattern[str]:
    denials = "".join(f"(?<!{re.escape(_spaced(keys).rstrip())})" for keys in listed("cells.denials").keys)
    return re.compile(denials + re.escape(_spaced(sought)) + "(?!free )")
