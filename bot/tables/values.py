"""What the cells say: short values as words of the language, and a search of the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from bot.knowledge.catalog import Catalog, Cell
from bot.language.normalise import fold
from bot.tables.atoms import fold_all, key, key_of, run_together, words_of
from bot.tables.concepts import COLOUR
from bot.tables.lexicon import entries, listed, phrase_key
from bot.tables.tokens import Value

_SEPARATOR = re.compile(r"[/、,;|。()]| and | or |或")
_LONGEST_VALUE = 8
# A column with more different cells than this holds prose or codes, not values to choose from.
_MOST_VALUES = 400


class ValueIndex:
    def __init__(self, catalog: Catalog, colour_columns: Iterable[str]) -> None:
        self._values: dict[str, Value] = {}
        self.switches: set[str] = set()
        """The columns whose cells say only yes or no."""
        self._texts: dict[str, set[str]] = defaultdict(set)
        self._numeric = {column.name for column in catalog.columns if column.numeric}
        for column in (it.name for it in catalog.columns):
            cells = (product.cells[column] for product in catalog.products if column in product.cells)
            # A column of numbers has its words too: 现货 among lead times.
            self._texts[column] = {it.text for it in cells if column not in self._numeric or it.low is None}
        for column in sorted(self._texts, key=lambda name: (name in self._numeric, len(self._texts[name]))):
            if len(self._texts[column]) <= _MOST_VALUES:
                self._add(column)
        for column in colour_columns:
            self._add_shades(column)

    def get(self, words_key: str) -> Value | None:
        return self._values.get(run_together(words_key))

    def phrases(self) -> Iterable[str]:
        return self._values

    def says(self, cell: Cell, text: str) -> bool:
        """The cell holds the words, and does not deny them."""
        return _pattern(text).search(self._words(cell)) is not None

    def mentions(self, cell: Cell, text: str) -> bool:
        """The cell holds the words, if only to deny them."""
        return _sought(text) in self._words(cell)

    def written_anywhere(self, text: str) -> bool:
        return _sought(text) in self._everything

    def columns_using(self, text: str) -> list[str]:
        """The columns in which the words are usual: more than one of their different cells has them."""
        sought = _sought(text)
        short = ((name, texts) for name, texts in self._texts.items() if len(texts) <= _MOST_VALUES)
        return [name for name, texts in short if sum(sought in self._spaced[it] for it in texts) > 1]

    def _words(self, cell: Cell) -> str:
        return self._spaced.get(cell.text) or _sought(cell.text)

    @cached_property
    def _spaced(self) -> dict[str, str]:
        texts = list({text for column in self._texts.values() for text in column})
        return dict(zip(texts, map(_spaced, fold_all(texts)), strict=True))

    @cached_property
    def _everything(self) -> str:
        return "\n".join(self._spaced.values())

    def _add(self, column: str) -> None:
        cells = fold_all(sorted(self._texts[column]))
        answers = listed("cells", "yes") | listed("cells", "no")
        answered = sum(phrase_key(cell) in answers for cell in cells)
        if cells and column not in self._numeric and answered >= min(2, len(cells)):
            self.switches.add(column)
        for cell in cells:
            items = [item.strip() for item in _SEPARATOR.split(cell)]
            for item in items:
                words = words_of(item)
                if (
                    0 < len(words) <= _LONGEST_VALUE
                    and key_of(words) not in answers
                    and not item[0].isdigit()
                ):
                    self._values.setdefault(run_together(key_of(words)), Value(column, item))

    def _add_shades(self, column: str) -> None:
        languages = zip(
            *(entries("columns", COLOUR, name) for name in ("shades", "shade_forms")), strict=True
        )
        for shades, forms in languages:
            for shade in shades.split():
                for form in forms.split():
                    self._values[phrase_key(form.format(shade))] = Value(column, shade)


def is_a_list(cell: Cell) -> bool:
    return _SEPARATOR.search(fold(cell.text)) is not None


def affirms(cell: Cell | None) -> bool:
    """The cell says that the product has it, or is in stock."""
    if cell is None:
        return False
    if cell.low is not None:
        return cell.low > 0
    said = key(cell.text)
    return said not in listed("cells", "no") and not any(word in said for word in listed("stock", "out"))


def _spaced(folded: str) -> str:
    """Words with a space on each side, so that a search finds whole words only."""
    return f" {' '.join(words_of(folded))} "


@lru_cache(maxsize=4096)
def _sought(text: str) -> str:
    return _spaced(fold(text))


@cache
def _denials() -> str:
    words = [word for line in entries("questions", "cells", "denials") for word in line.split()]
    return "".join(f"(?<!{re.escape(_spaced(word).rstrip())})" for word in words)


@lru_cache(maxsize=256)
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(_denials() + re.escape(_sought(text)) + "(?!free )")
