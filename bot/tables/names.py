"""An index from whole names, parts of names and categories to the rows that they could mean."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from bot.knowledge.catalog import Catalog
from bot.tables.atoms import fold_all, is_code_part, is_han, key_of, run_together, words_of
from bot.tables.lexicon import Role, roles
from bot.tables.tokens import Mention

Words = tuple[str, ...]
NO_ROWS: frozenset[int] = frozenset()
_LONGEST_CATEGORY = 12
_SAMPLE = 50


class NameIndex:
    def __init__(self, catalog: Catalog, aliases: Mapping[str, Sequence[str]]) -> None:
        self._products = catalog.products
        self._row_by_name = {product.name: row for row, product in enumerate(catalog.products)}
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._parts: dict[str | tuple[str, str], list[int]] = defaultdict(list)
        self._kinds: dict[str, set[int]] = defaultdict(set)
        self._whole_kinds: set[str] = set()
        self._endings: set[str] = set()
        self._rows_with = lru_cache(maxsize=4096)(self._collect)
        self.names = [words_of(name) for name in fold_all(product.name for product in catalog.products)]
        for row, words in enumerate(self.names):
            self._add(row, words)
        self._add_aliases(catalog, aliases)
        self._add_categories(catalog)

    def row(self, name: str) -> int | None:
        return self._row_by_name.get(name)

    def exact(self, key: str) -> frozenset[int]:
        return frozenset(self._exact.get(run_together(key), ()))

    def may_follow(self, words: Words) -> bool:
        """Some name has the last two of these words in a row."""
        return len(words) < 2 or (words[-2], words[-1]) in self._parts

    def holding(self, words: Words) -> frozenset[int]:
        """The rows with a name that has these words in a row."""
        if len(words) == 1:
            return self._rows_with(words[0])
        if any(pair not in self._parts for pair in pairwise(words)):
            # "Pack mule" for Packmule.
            joined = "".join(words)
            return self._rows_with(joined) if joined.isalpha() and joined in self._parts else NO_ROWS
        smallest, *others = sorted(map(self._rows_with, pairwise(words)), key=len)
        return smallest.intersection(*others)

    def mention(self, words: Words, key: str) -> Mention | None:
        """What the words could mean. A lone character or number says too little to mean a part."""
        exact = self.exact(key)
        lone = len(words) == 1 and (is_han(key) or key[0].isdigit())
        rows = NO_ROWS if lone else self.holding(words)
        if rows and len(words) == 1 and len(key) == 1:
            rows = frozenset(row for row in rows if not _starts_a_code(self.names[row], key))
        if exact:
            return Mention(rows | exact, exact, whole=True)
        if key in self._whole_kinds:
            return Mention(frozenset(self._kinds[key]), kind=True, whole=True)
        if key in self._kinds and not lone:
            return Mention(rows | self._kinds[key], kind=rows <= self._kinds[key], whole=True)
        return Mention(rows, whole=self._stands_alone(words, rows)) if rows else None

    def headed_by(self, character: str) -> frozenset[int]:
        """The rows whose name or category ends in this noun of one character."""
        if character not in self._endings:
            return NO_ROWS
        named = {row for row in self._rows_with(character) if _head(self.names[row]) == character}
        return frozenset(named | self._kinds.get(character, set()))

    def kinds(self) -> Iterable[str]:
        return self._kinds

    def spelled_out(self, words: Words) -> Iterator[int]:
        """The rows whose whole name or alias is among the words. The longest name wins."""
        start = 0
        while start < len(words):
            found, reached, end = NO_ROWS, start + 1, start + 1
            while end <= len(words) and self.may_follow(words[start:end]):
                if words[start] in self._parts and (rows := self.exact(key_of(words[start:end]))):
                    found, reached = rows, end
                end += 1
            yield from found if len(found) == 1 else ()
            start = reached

    def vocabulary(self) -> Iterable[Words]:
        """Every word and pair of words in a name, and every category, for mending typos."""
        yield from ((part,) if isinstance(part, str) else part for part in self._parts)
        yield from map(words_of, self._whole_kinds)

    def _collect(self, part: str | tuple[str, str]) -> frozenset[int]:
        return frozenset(self._parts.get(part, ()))

    def _stands_alone(self, words: Words, rows: frozenset[int]) -> bool:
        if any(word[0].isdigit() for word in words):
            return True
        names = (self.names[row] for row in islice(rows, _SAMPLE))
        return any(words[-1] in _last_words(name) for name in names)

    def _add(self, row: int, words: Words) -> None:
        if not words:
            return
        self._exact[run_together(key_of(words))].append(row)
        self._endings.add(_head(words))
        for word in words:
            self._parts[word].append(row)
        for pair in pairwise(words):
            self._parts[pair].append(row)

    def _add_aliases(self, catalog: Catalog, aliases: Mapping[str, Sequence[str]]) -> None:
        named = [
            (row, alias)
            for row, product in enumerate(catalog.products)
            for alias in {*product.aliases, *aliases.get(product.name, ())}
        ]
        for (row, _), alias in zip(named, fold_all(alias for _, alias in named), strict=True):
            self._add(row, words_of(alias))

    def _add_categories(self, catalog: Catalog) -> None:
        if catalog.category_column is None:
            return
        members: dict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(catalog.products):
            if cell := product.cells.get(catalog.category_column.name):
                members[cell.text].append(row)
        for category, rows in zip(fold_all(members), members.values(), strict=True):
            words = words_of(category)[:_LONGEST_CATEGORY]
            self._whole_kinds.add(key_of(words))
            self._endings.update(words[-1:])
            for part in _category_parts(words):
                self._kinds[key_of(part)].update(rows)


def _head(words: Words) -> str:
    """A name's last word, before any size or code."""
    for index in range(len(words) - 1, -1, -1):
        measured = index > 0 and words[index - 1][0].isdigit()
        if not is_code_part(words[index]) and not measured:
            return words[index]
    return words[-1] if words else ""


def _last_words(name: Words) -> Words:
    """The words that a name can end on when it is said short, without its size or its "class" or "plan"."""
    general = len(name) > 1 and Role.THING in roles().get(name[-1], ())
    return (_head(name), *name[-2 if general else -1 :])


def _starts_a_code(words: Words, letter: str) -> bool:
    return any(first == letter and second[0].isdigit() for first, second in pairwise(words))


def _category_parts(words: Words) -> Iterable[Words]:
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            if end - start > 1 or end == len(words) or not is_han(words[start]):
                yield words[start:end]
