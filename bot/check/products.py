"""The products in play, and where a text names them. The linking is `NameLinker`'s."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from bot.check.vocabulary import attributes_in, is_stop_word, listed
from bot.language.figures import find_figures
from bot.language.lexicon import word_list
from bot.language.normalise import squash
from bot.language.readable import read_in_place, readable
from bot.language.text import Text
from bot.tables.naming import NameLink, NameLinker, Synonyms

Subjects = frozenset[str]
"""The products that a name may stand for. Several, if the name is short and they share it."""
Named = frozenset[tuple[str, tuple[str, ...], str]]
"""Names, each with its aliases and the text of its row, if that is in the evidence."""
Codes = frozenset[tuple[str, str]]
"""Names known by their shape, such as `K2 Pro` or `Series 5`, each with the stem that its family shares."""
_OPEN_BRACKET = re.compile(r" ?[(（][^)）]*")


@dataclass(frozen=True, slots=True)
class Naming:
    start: int
    end: int
    subjects: Subjects
    exact: bool = True
    """False for a part of a name, whose words may also say what a figure measures."""


class ProductNames:
    def __init__(self, products: Named, codes: Codes = frozenset(), synonyms: Synonyms = ()) -> None:
        self.in_sheet: Subjects = frozenset(name for name, _, _ in products)
        self._rows = {name: readable(row).lower() for name, _, row in products}
        rows = [(name, *aliases) for name, aliases, _ in sorted(products)]
        rows += [(code,) for code in _without_a_row(codes, [name for row in rows for name in row])]
        self._names = [row[0] for row in rows]
        self._whole = {squash(name) for row in rows for name in row}
        self._linker = NameLinker(rows, synonyms) if rows else None

    def find(self, text: str) -> list[Naming]:
        """In order. `text` is `readable`."""
        if self._linker is None:
            return []
        atoms = read_in_place(text)
        found: list[Naming] = []
        for naming in filter(None, (self._naming(atoms, link) for link in self._linker.find(atoms))):
            if found and not naming.exact and _OPEN_BRACKET.fullmatch(text, found[-1].end, naming.start):
                continue  # What stands in brackets after a name describes that row.
            if found and not found[-1].exact and text[found[-1].end : naming.start].strip() in ("", "的"):
                brand = found.pop()  # A brand and then a model are one name.
                subjects = brand.subjects & naming.subjects or naming.subjects
                naming = Naming(brand.start, naming.end, subjects, naming.exact)
            found.append(naming)
        kept: list[Naming] = []
        for naming in found:
            if not (kept and self._describes(kept[-1].subjects, naming, atoms.folded)):
                kept.append(naming)
        return kept

    def _describes(self, subjects: Subjects, naming: Naming, text: str) -> bool:
        """The words are in the row just named: "the K1 is a quiet fan" is not about the other fans.

        A whole name must be there with a neighbour, as a street that has a row of its own is in an address.
        """
        start, end = naming.start, naming.end
        written = text[start:end]
        if squash(written) in self._whole or any(map(str.isdigit, written)):
            wordings = [text[max(start - 2, 0) : end], text[start : end + 2]]
            return any(
                it in self._rows.get(name, "").removeprefix(readable(name).lower())
                for name in subjects
                for it in wordings
                if len(it) > len(written)
            )
        return any(written in self._rows.get(name, "") for name in subjects)

    def _naming(self, text: Text, link: NameLink) -> Naming | None:
        start, end = text.atoms[link.start].start, text.atoms[link.stop - 1].end
        written = text.folded[start:end]
        if link.missing:
            if not any(letter.isascii() and letter.isalnum() for letter in written) or _is_plain_english(
                text, link
            ):
                return None  # Words of two names, side by side by chance.
            return Naming(start, end, frozenset({squash(written).upper()}))
        if not link.exact and (is_stop_word(written) or written[0].isdigit() or attributes_in(written)):
            return None
        spellings = " ".join(self._names[row] for row in link.rows).lower()
        if (
            link.stop - link.start == 1
            and text.keys[link.start] in spellings
            and written.rstrip("s") not in spellings
        ):
            return None  # "Firmness" only shares its stem with the "Ortho Firm".
        is_a_word = written.replace(" ", "").isalpha() and not text.shown[start].isupper()
        return Naming(
            start, end, frozenset(self._names[row] for row in link.rows), link.exact or not is_a_word
        )


def _is_plain_english(text: Text, link: NameLink) -> bool:
    """No code and no capital marks it as a name, or a bracket or a figure runs through it."""
    written = text.written(link.start, link.stop)
    return any(mark in written for mark in "(%$") or (
        written.islower() and not any(map(str.isdigit, written))
    )


@lru_cache(maxsize=256)
def names_of(products: Named, codes: Codes, synonyms: Synonyms) -> ProductNames:
    return ProductNames(products, codes, synonyms)


@lru_cache(maxsize=2048)
def codes_in(text: str) -> Codes:
    text = readable(text)
    return frozenset(
        (match.group(), (match["letters"] or match["word"]).lower())
        for match in _code_pattern().finditer(text)
        if not (match["word"] and _is_no_name(text, match))
    )


def _without_a_row(codes: Codes, names: list[str]) -> list[str]:
    """Codes count as names once two share a stem. One alone is more often a standard or a grade."""
    in_names = {squash(code): stem for name in names for code, stem in codes_in(name)}
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for code, stem in sorted(codes):
        if squash(code) not in in_names:
            families[stem][squash(code)] = code
    return [
        code
        for stem, members in families.items()
        if len(members) > 1 or stem in in_names.values()
        for code in members.values()
    ]


def _is_no_name(text: str, match: re.Match[str]) -> bool:
    """`Step 2` and `Weight 5 kg` have the shape of a name."""
    word = match["word"].lower()
    if is_stop_word(word) or listed("grounding.list_words").equals(word) or attributes_in(word):
        return True
    figures = find_figures(text[match.start() : match.end() + 14])
    return bool(figures) and figures[0].start < len(match.group()) and not figures[0].text.isdigit()


@cache
def _code_pattern() -> re.Pattern[str]:
    variants = "|".join(sorted(word_list("goods.variants")))
    return re.compile(
        rf"""(?<![A-Za-z\d./])
        (?: (?P<letters>[A-Z]{{1,3}}|[a-z]) (?<!CNY|RMB|USD) \d{{1,4}} [A-Za-z]?
          | (?P<word>[a-z]?[A-Z][a-z]{{2,12}}) [ ] (?:[A-HJ-Z]|\d{{1,2}}) )
        (?![A-Za-z\d]|[.,]\d) (?i:[ ]?(?:{variants})(?![a-z])){{0,2}}""",
        re.VERBOSE,
    )


NO_NAMES = ProductNames(frozenset())
