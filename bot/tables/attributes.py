"""Matching the words of a question to the sheet's columns, by header, by meaning and by unit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.knowledge.catalog import Catalog, Column
from bot.language.figures import canonical_unit, dimension
from bot.language.normalise import fold
from bot.language.units import spellings
from bot.tables.atoms import is_han, key_of, words_of
from bot.tables.concepts import ANY, PRICE, Concept, Words, concepts, spelled
from bot.tables.lexicon import Role, phrase_key, roles
from bot.tables.tokens import Attribute

# A column for one of these needs no telling header: there is little else that kilograms could be.
TELLING_CONCEPTS = frozenset({"weight", "area", "power", "noise", "capacity", "speed", "age", "voltage"})
_DEGREES = (None, Role.MORE, Role.MOST)
_LONGEST_HEADER = 16
_SAMPLE = 50


class AttributeIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.columns = {column.name: column for column in catalog.columns}
        self._headers = {name: words_of(fold(name)) for name in self.columns}
        self._concepts_of = {
            name: _concepts_in(words) or _concepts_by_cells(catalog, name)
            for name, words in self._headers.items()
        }
        self.prices = self._price_columns(catalog)
        self.degrees: dict[str, Role] = {}
        """The comparative or superlative that an adjective's own form carries."""
        self._phrases: dict[str, Attribute] = {}
        self._vocabulary: set[Words] = set(self._headers.values())
        self._add_header_parts()
        self._add_concepts()
        self._add_units()
        self._add_adjectives()
        self._add_headers()

    def get(self, key: str) -> Attribute | None:
        return self._phrases.get(key)

    def phrases(self) -> Iterable[str]:
        return self._phrases

    def of_concept(self, key: str) -> tuple[str, ...]:
        """The columns whose headers name the concept."""
        if key == PRICE:
            return self.prices
        found = [name for name, keys in self._concepts_of.items() if key in keys]
        return tuple(sorted(found, key=lambda name: not self.is_plain(name)))

    def concept_of(self, column: str) -> str:
        return PRICE if column in self.prices else next(iter(self._concepts_of.get(column, ())), "")

    def direction(self, adjective: str, column: str) -> int:
        """Fast means a high speed, but a low time. 0 if the adjective says nothing special of the column."""
        concept = concepts().get(self.concept_of(column))
        for sign, listed in ((1, concept.more), (-1, concept.less)) if concept else ():
            if any(adjective == phrase_key(form) for forms in listed for form in forms.split("/")):
                return sign
        return 0

    def named_by(self, column: str) -> str:
        """The concept that the header itself names: a member price is a price, but is not called one."""
        return next(iter(self._concepts_of[column]), "")

    def names_a_price(self, column: str) -> bool:
        """False for a price whose header is only what it is for, such as "large" or "cats"."""
        return any(concepts()[key].dimension == "money" for key in self._concepts_of[column])

    def is_money(self, column: str) -> bool:
        concept = concepts().get(self.concept_of(column))
        return "money" in (dimension(self.columns[column].unit), concept and concept.dimension)

    def is_plain(self, column: str) -> bool:
        """The header names a general attribute and nothing more: "weight", but not "battery weight"."""
        return any(self._headers[column] in concepts()[key].names for key in self._concepts_of[column])

    def in_unit(self, unit: str) -> tuple[str, ...]:
        if dimension(unit) == "money":
            return self.prices
        return tuple(name for name, column in self.columns.items() if measures_alike(column.unit, unit))

    def vocabulary(self) -> Iterable[Words]:
        return self._vocabulary

    def _price_columns(self, catalog: Catalog) -> tuple[str, ...]:
        main = [catalog.price_column.name] if catalog.price_column else []
        others = [name for name, column in self.columns.items() if self._is_price(column)]
        return tuple(dict.fromkeys(main + others))

    def _is_price(self, column: Column) -> bool:
        keys = self._concepts_of[column.name]
        general = (PRICE, "original_price")
        if any(key not in general and not concepts()[key].qualifier for key in keys):
            return False
        return column.role == "price" or (column.numeric and PRICE in keys and column.unit in _currencies())

    def _columns_for(self, concept: Concept) -> tuple[str, ...]:
        if found := self.of_concept(concept.key):
            return found
        if concept.key in TELLING_CONCEPTS:
            unnamed = [name for name, keys in self._concepts_of.items() if keys in ([], ["size"])]
            found = tuple(name for name in unnamed if dimension(self.columns[name].unit) == concept.dimension)
        return found or tuple(name for key in concept.near for name in self.of_concept(key))

    def _add_header_parts(self) -> None:
        for name, header in self._headers.items():
            for part in _parts(header[:_LONGEST_HEADER]):
                self._join(key_of(part), Attribute((name,), partial=True))

    def _add_concepts(self) -> None:
        vague = {words for concept in concepts().values() for words in concept.vague}
        for concept in concepts().values():
            if concept.qualifier and not self.of_concept(concept.key):
                continue
            columns = self._columns_for(concept)
            self._vocabulary.update(concept.names if columns else ())
            for words in (*concept.names, *concept.asks, *concept.vague):
                asks = words not in concept.names
                found = Attribute(columns, concept.key, asks=asks, vague=words in vague)
                self._join(key_of(words), replace(found, partial=concept.qualifier))

    def _add_units(self) -> None:
        """How many watts, 多少公里: any column in such a unit."""
        for spelling, unit in spellings().items():
            if dimension(unit) != "money" and (columns := self.in_unit(unit)):
                columns = tuple(name for name in columns if self.columns[name].unit == unit) or columns
                for form in spelled("forms", "unit_asks"):
                    key = phrase_key(form.format(spelling))
                    if key not in roles() and not ((known := self.get(key)) and known.columns):
                        self._phrases[key] = Attribute(columns, asks=True, vague=True)

    def _add_adjectives(self) -> None:
        meanings: dict[str, list[tuple[Concept, int]]] = defaultdict(list)
        for concept in concepts().values():
            for direction, adjectives in ((1, concept.more), (-1, concept.less)):
                for adjective in adjectives:
                    for degree, form in zip(_DEGREES, adjective.split("/"), strict=False):
                        meanings[phrase_key(form)].append((concept, direction))
                        self.degrees.update({phrase_key(form): degree} if degree else {})
        for key, senses in meanings.items():
            self._phrases[key] = self._adjective(senses)

    def _adjective(self, senses: list[tuple[Concept, int]]) -> Attribute:
        usable = [(concept, direction) for concept, direction in senses if self.of_concept(concept.key)]
        concept, direction = (usable or senses)[0]
        vague = len({concept.key for concept, _ in senses}) > 1 or concept.key == ANY
        if not vague:
            return Attribute(self._columns_for(concept), concept.key, direction=direction)
        columns = [name for concept, _ in usable for name in self.of_concept(concept.key)]
        return Attribute(tuple(dict.fromkeys(columns)), vague=True, direction=direction)

    def _add_headers(self) -> None:
        for name, header in self._headers.items():
            known = self.get(key_of(header))
            direction = known.direction if known else 0
            found = Attribute((name,), self.concept_of(name), header=True, direction=direction)
            self._phrases[key_of(header)] = found

    def _join(self, key: str, new: Attribute) -> None:
        """A phrase with several senses asks about the columns of them all."""
        known = self._phrases.get(key)
        if known is None or not known.columns:
            self._phrases[key] = new if new.columns or known is None else known
        elif new.columns and known.partial and not new.partial and not new.vague:
            narrowed = tuple(name for name in new.columns if name in known.columns and new.concept != PRICE)
            self._phrases[key] = replace(new, columns=narrowed or new.columns)
        elif new.columns:
            self._phrases[key] = replace(known, columns=tuple(dict.fromkeys(known.columns + new.columns)))


def measures_alike(first: str, second: str) -> bool:
    """Metres and miles do; nights and people, though both are counted, do not."""
    if not first or not second:
        return False
    kind = dimension(first)
    return first == second or (kind == dimension(second) and kind not in ("", "count", "label", "points"))


def _currencies() -> set[str]:
    return {"", *(unit for unit in spellings().values() if dimension(unit) == "money")}


def _concepts_in(header: Words) -> list[str]:
    """The concepts that a header names. Where two of their words overlap, the longer one counts."""
    spans = [
        (start, start + len(name), concept.key)
        for concept in concepts().values()
        for name in concept.names
        for start in range(len(header) - len(name) + 1)
        if header[start : start + len(name)] == name
    ]
    spans.sort(key=lambda span: (span[0] - span[1], -span[0]))
    kept: list[tuple[int, int, str]] = []
    for start, end, key in spans:
        if all(end <= low or start >= high or end - start == high - low for low, high, _ in kept):
            kept.append((start, end, key))
    return list(dict.fromkeys(key for _, _, key in kept))


def _concepts_by_cells(catalog: Catalog, column: str) -> list[str]:
    """A column of steel and aluminium is a material, whatever its header."""
    cells = [it.cells[column].text.lower() for it in catalog.products[:_SAMPLE] if column in it.cells]
    short = [text for text in cells if len(text) <= _LONGEST_HEADER]
    return [
        concept.key
        for concept in concepts().values()
        if concept.values
        and 2 * sum(any(word in text for word in concept.values) for text in short) > len(cells)
    ]


def _parts(header: Words) -> Iterator[Words]:
    """The runs of a header that could stand for it: no lone characters, units or general words."""
    for start in range(len(header)):
        for end in range(start + 1, len(header) + 1):
            part = header[start:end]
            key = key_of(part)
            lone = len(part) == 1 and (is_han(key) or not key.isalpha())
            graded = len(part) == 2 and Role.MOST in roles().get(part[0], ())
            if not (lone or graded or key in roles() or canonical_unit(key)):
                yield part
