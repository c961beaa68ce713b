"""The catalog with its indexes: what turns a customer's words into links to rows and columns."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from bot.knowledge import Knowledge
from bot.language.normalise import half_width
from bot.language.phrases import Phrases
from bot.language.text import Keys, Text, is_han, keys_of, read, search_terms
from bot.language.typos import Speller
from bot.tables.attributes import Attribute, attribute_phrases
from bot.tables.concepts import COLOUR
from bot.tables.cues import Cue, listed
from bot.tables.linker import FolderWords, link
from bot.tables.links import Link, Value
from bot.tables.naming import NameLinker, Rows, occurs_by_chance, synonym_phrases
from bot.tables.table import Table
from bot.tables.values import items_of

LONGEST_MESSAGE = 400
"""In characters, after normalising. Of a longer one, only the start and the end are linked."""
_SHORTEST_MENDED_IN_A_LONG_LIST = 4
_SPOKEN_DIGITS = [
    dict(zip("123456789", it, strict=True)) for it in ("一二三四五六七八九", "一两三四五六七八九")
]


class CatalogIndex:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        catalog = knowledge.catalog
        self.products = catalog.products
        self.tables = [Table(catalog, table, number) for number, table in enumerate(catalog.tables)]
        self.has_documents = knowledge.passage_count > 0
        self._starts = [table.rows.start for table in self.tables]
        self._synonyms = tuple(map(tuple, knowledge.profile.synonyms))
        self.names = NameLinker([(it.name, *it.aliases) for it in self.products], self._synonyms)
        self._rows_by_name: dict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(self.products):
            self._rows_by_name[product.name].append(row)
        self._speller = Speller(self._vocabulary, self._is_real, [it.name for it in catalog.columns])
        self.link = lru_cache(maxsize=256)(self._link)

    def table_of(self, row: int) -> Table:
        return self.tables[bisect_right(self._starts, row) - 1]

    def rows_named(self, names: Iterable[str]) -> tuple[int, ...]:
        """Names that the catalog no longer has are left out."""
        return tuple(dict.fromkeys(row for name in names for row in self._rows_by_name.get(name, ())))

    @cached_property
    def categories(self) -> list[str]:
        return self.categories_of(range(len(self.products)))

    def categories_of(self, rows: Iterable[int]) -> list[str]:
        """The commonest first."""
        cells = (self.products[row].cells.get(self.table_of(row).category) for row in rows)
        texts = Counter(cell.text for cell in cells if cell)
        return list(dict.fromkeys(item for text, _ in texts.most_common() for item in items_of(text)))

    def synonyms_of(self, keys: Keys) -> list[Keys]:
        return [other for other in synonym_phrases(self._synonyms).meanings(keys) if len("".join(other)) > 1]

    def in_documents(self, word: str) -> bool:
        terms = search_terms(word)
        longest = [term for term in terms if len(term) > 1] or terms
        return bool(longest) and all(map(self._knowledge.document_frequency, longest))

    def is_the_company(self, word: str) -> bool:
        name, keys = keys_of(self._knowledge.profile.name), keys_of(word)
        return any(
            "".join(it) in "".join(name) for it in (keys, *self.synonyms_of(keys)) if len("".join(it)) > 1
        )

    def kinds_like(self, word: Link) -> tuple[int, ...]:
        """The tables that an unknown noun may be the word for: 车子 for 车型, or 补习班 for 辅导班."""
        if not word.is_chinese or len(word.keys) > 3:
            return ()
        is_short = len(word.keys) < 3
        kinds = ((it.number, kind) for it in self.tables for kind in it.kinds)
        alike = (
            number
            for number, kind in kinds
            if kind[-1] == word.keys[-1] or (is_short and set(word.keys) & set(kind))
        )
        return tuple(dict.fromkeys(alike))

    def warm_up(self) -> None:
        """Build now what the first question, or the first typo, would otherwise wait for."""
        if self.products:
            self._speller.warm_up()
            self.link("你好")

    def _link(self, message: str) -> tuple[Text, list[Link]]:
        """The message with its typos mended, and its links."""
        text = read(abridged(message))
        links = link(self._words, text)
        doubtful = _doubtful(links) if self.products else set()
        keys = self._speller.mend(text.keys, doubtful) if doubtful else text.keys
        changes = {at: key for at, key in enumerate(keys) if key != text.keys[at] and at in doubtful}
        # A second try, with only the changes that made a name or a header.
        for _ in range(2):
            if not changes or len((mended := read(_respelt(text, changes))).atoms) != len(keys):
                break
            relinked = link(self._words, mended)
            useful = {
                at
                for it in relinked
                if self._is_worth_mending(it, relinked)
                for at in range(it.start, it.stop)
            }
            if useful.issuperset(changes):
                return mended, relinked
            changes = {at: key for at, key in changes.items() if at in useful}
        return text, links

    def _is_worth_mending(self, it: Link, links: list[Link]) -> bool:
        """A long list has two characters of almost any sound, so there a mended name must be longer."""
        if it.name is None:
            return bool(
                it.category
                or (
                    it.attribute
                    and it.attribute.is_noun
                    and any(other.name or other.plays(Cue.IT) for other in links)
                )
            )
        is_long_enough = not self.names.is_long or len("".join(it.keys)) >= _SHORTEST_MENDED_IN_A_LONG_LIST
        return is_long_enough and not it.name.missing

    @cached_property
    def _words(self) -> FolderWords:
        categories: dict[str, set[int]] = defaultdict(set)
        for table in self.tables:
            if values := table.values.get(table.category):
                for keys, text in values.written.items():
                    categories[text] |= values.rows_with(keys)
        headers = dict.fromkeys(name for table in self.tables for name in table.columns)
        measures = {measure for table in self.tables for measure in table.measures}
        return FolderWords(
            measures=measures,
            names=self.names,
            categories=NameLinker([(text, text.replace("-", " ")) for text in categories], self._synonyms),
            category_rows=[Rows(rows) for rows in categories.values()],
            nouns=self._nouns(categories),
            kinds=Phrases(self._kinds()),
            attributes=attribute_phrases(
                headers, {key for it in self.tables for key in it.concepts()}, measures, self.synonyms_of
            ),
            values=Phrases(self._values()),
            has_columns=self._has_columns,
            is_of_another_table=lambda value, rows: not self.tables[value.table].holds_any(rows),
        )

    def _has_columns(self, attribute: Attribute) -> bool:
        return any(table.columns_for(attribute) for table in self.tables)

    def _nouns(self, categories: dict[str, set[int]]) -> dict[str, Rows]:
        found: dict[str, set[int]] = defaultdict(set)
        endings: dict[str, set[str]] = defaultdict(set)
        named = ((it.name, {row}) for row, it in enumerate(() if self.names.is_long else self.products))
        for text, rows in (*named, *categories.items()):
            found[text[-1]] |= rows
            endings[text[-1]].add(text[-2:])
        # The 心 of every 中心 is no noun of its own, and one that fits a whole table narrows nothing.
        nouns = {noun: Rows(rows) for noun, rows in found.items() if is_han(noun) and len(endings[noun]) > 1}
        return {noun: rows for noun, rows in nouns.items() if len(rows) != len(self.table_of(min(rows)).rows)}

    def _kinds(self) -> Iterator[tuple[Keys, int]]:
        for table in self.tables:
            for keys in map(keys_of, table.kinds):
                yield from ((spelling, table.number) for spelling in (keys, *self.synonyms_of(keys)))

    def _values(self) -> Iterator[tuple[Keys, Value]]:
        for table in self.tables:
            for column, values in table.values.items():
                if table.columns[column].role == "code":
                    continue
                for keys in values.choices():
                    is_common = (
                        is_han(keys[0])
                        and len(keys) < 4
                        and occurs_by_chance("".join(keys), len(values.written))
                    )
                    value = Value(
                        table.number, column, values.written[keys], is_common or len("".join(keys)) == 1
                    )
                    short = _abbreviations(keys, values.ending) if table.is_a_choice(column) else ()
                    yield from ((spelling, value) for spelling in (keys, *self.synonyms_of(keys), *short))
            for column in table.of_concept(COLOUR):
                for shade in listed("cells.shades"):
                    for form in (shade,) if shade.isascii() else (f"{shade}色", f"{shade}的"):
                        yield keys_of(form), Value(table.number, column, shade)

    def _vocabulary(self) -> Iterator[Keys]:
        yield from self.names.vocabulary()
        yield from self._words.categories.vocabulary()
        attributes = self._words.attributes
        nouns = (keys for keys in attributes if attributes.meanings(keys)[0].is_noun)
        yield from (keys for keys in nouns if self._has_columns(attributes.meanings(keys)[0]))

    def _is_real(self, word: str) -> bool:
        """The folder uses the word, so it is no typo."""
        keys = keys_of(word)
        in_cells = any(values.mentions(keys) for table in self.tables for values in table.values.values())
        return in_cells or self.in_documents(word)


def abridged(message: str) -> str:
    """People ask at the start of a long message, or at its end."""
    plain, half = half_width(message) if len(message) > LONGEST_MESSAGE // 4 else "", LONGEST_MESSAGE // 2
    return f"{plain[:half]}\n{plain[-half:]}" if len(plain) > LONGEST_MESSAGE else message


def _abbreviations(keys: Keys, ending: Keys) -> list[Keys]:
    """How people say a value: 海淀 for 海淀校区, 混动 for 混合动力, and 两室一厅 for 2室1厅."""
    if not all(map(is_han, keys)):
        spoken = (tuple(numerals.get(key, key) for key in keys) for numerals in _SPOKEN_DIGITS)
        return [it for it in spoken if len(it) > 2 and all(map(is_han, it))]
    has_the_ending = bool(ending) and keys[-len(ending) :] == ending and len(keys) > len(ending) + 1
    initials: list[Keys] = [keys[::2]] if len(keys) == 4 else []
    return [keys[: -len(ending)], *initials] if has_the_ending else initials


def _doubtful(links: list[Link]) -> set[int]:
    """The atoms of unknown words, and lone characters beside one or beside a name, since 它 is a word too."""
    unknown = [bool(it.word_class or (it.name and it.name.missing)) for it in links]
    telling = [
        is_unknown or bool(it.name or it.attribute) for it, is_unknown in zip(links, unknown, strict=True)
    ]
    return {
        atom
        for at, it in enumerate(links)
        if unknown[at]
        or (
            it.is_chinese
            and len(it.keys) <= 2
            and not it.is_linked
            and not it.plays(Cue.OF, Cue.BE, Cue.WHETHER, Cue.CONFIRM, Cue.AGAIN)
            and (not it.cues or (len(it.keys) == 1 and any(telling[max(at - 1, 0) : at + 2])))
        )
        for atom in range(it.start, it.stop)
    }


def _respelt(text: Text, changes: dict[int, str]) -> str:
    pieces, position = [], 0
    for at, key in sorted(changes.items()):
        pieces += [text.shown[position : text.atoms[at].start], key]
        position = text.atoms[at].end
    return "".join([*pieces, text.shown[position:]])
