"""The evidence, read once into the figures that it states."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from bot.check.mention import FigureMention
from bot.check.products import NO_NAMES, ProductNames, codes_in, names_of
from bot.check.reading import read
from bot.check.vocabulary import attributes_in, cue
from bot.evidence import Evidence, Source
from bot.language.figures import find_figures
from bot.language.readable import readable
from bot.language.sentences import sentences
from bot.tables.naming import Synonyms

AnyEvidence = Evidence | Source | str

_MOST_CELLS = 60  # Each figure of an answer is weighed against each cell, and no answer gives as many.
_CALCULATION = re.compile(r"[\d\s.,+\-*/^×÷()%]+=\s*-?[\d.,]+\s*")
_CELL = re.compile(r"(?P<column>[a-z ]+?(?= [$€£\d-])|[^ :：]+)[:： ] ?(?P<value>.+)", re.I)
_OPENING_NAME = re.compile(r"(?P<name>[^\n:：，。；,;{\[\"]{1,40})[:：](?!//|\d\d)")


@dataclass(frozen=True, eq=False)
class EvidenceFacts:
    sources: tuple[Source, ...]
    names: ProductNames

    @cached_property
    def mentions(self) -> tuple[FigureMention, ...]:
        """Read on demand, since many answers have no figure."""
        return tuple(mention for source in self.sources for mention in _mentions(source, self.names))

    def of_dimension(self, dimension: str) -> list[FigureMention]:
        """The company's own figures of one kind."""
        return self._by_dimension.get(dimension, [])

    @cached_property
    def _by_dimension(self) -> dict[str, list[FigureMention]]:
        groups: dict[str, list[FigureMention]] = {}
        for mention in self.mentions:
            if mention.source and mention.source.kind != "outside":
                groups.setdefault(mention.dimension, []).append(mention)
        return groups

    @cached_property
    def categories(self) -> dict[str, str]:
        """What sort of thing each product is, since a policy names sorts and not products."""
        return {
            source.title: " ".join(
                readable(value).lower() for column, value in source.fields if _is_category(column)
            )
            for source in self.sources
            if source.kind == "product"
        }

    @cached_property
    def text(self) -> str:
        return readable("\n".join(f"{source.title}\n{source.text}" for source in self.sources)).lower()


def as_sources(evidence: AnyEvidence | Iterable[AnyEvidence]) -> tuple[Source, ...]:
    sources: list[Source] = []
    for item in [evidence] if isinstance(evidence, AnyEvidence) else evidence:
        if isinstance(item, Evidence):
            sources += item.sources
        else:
            sources.append(_from_text(item) if isinstance(item, str) else item)
    return tuple(dict.fromkeys(sources))


def narrowed(row: Source, text: str) -> Source:
    """Of a very wide row, the first cells and those whose column or value is in the text."""
    if len(row.fields) <= _MOST_CELLS:
        return row
    named = [cell for cell in row.fields if cell[0] in text]
    quoted = [cell for cell in row.fields if len(cell[1]) > 2 and cell[1] in text]
    cells = tuple(dict.fromkeys([*row.fields[: _MOST_CELLS // 3], *named, *quoted]))[:_MOST_CELLS]
    return replace(row, fields=cells, text="; ".join([row.title, *map(" ".join, cells)]))


@lru_cache(maxsize=512)
def read_evidence(
    sources: tuple[Source, ...], products: tuple[str, ...], question: str, synonyms: Synonyms = ()
) -> EvidenceFacts:
    """`products` adds names that the evidence may lack."""
    known: dict[str, tuple[str, tuple[str, ...], str]] = {name: (name, (), "") for name in products}
    rows = {
        (name := _product_name(it)): (name, it.aliases, it.text) for it in sources if it.kind == "product"
    }
    codes = codes_in(question).union(
        *(codes_in(f"{it.title}\n{it.text}") for it in sources if it.kind != "product")
    )
    return EvidenceFacts(sources, names_of(frozenset((known | rows).values()), codes, synonyms))


def _mentions(source: Source, names: ProductNames) -> tuple[FigureMention, ...]:
    if source.kind == "calculation":
        return ()
    return _row_mentions(source) if source.kind == "product" else _text_mentions(source, names)


@lru_cache(maxsize=1024)
def _text_mentions(source: Source, names: ProductNames) -> tuple[FigureMention, ...]:
    mentions = read(source.text, names, heading=source.title, source=source).mentions
    if source.kind == "faq" and cue("negation").starts(
        readable(dict(source.fields).get("answer", "")).lower()
    ):
        asked = readable(source.title)  # "Is it 20% off?" "No."
        return tuple(it for it in mentions if it.quote not in asked)
    return tuple(mentions)


@lru_cache(maxsize=1024)
def _row_mentions(source: Source) -> tuple[FigureMention, ...]:
    """Every figure in a row is its product's, whatever other names the cells hold."""
    name = _product_name(source)
    cells = source.fields or (("", source.text.removeprefix(name)),)
    mentions = [it for it in read(name, NO_NAMES, source=source).mentions if it.figure.unit]
    for column, value in cells:
        mentions += read(f"{column}: {value}", NO_NAMES, source=source).mentions
    return tuple(replace(it, subjects=(frozenset({name}),), named=True) for it in mentions)


def _product_name(source: Source) -> str:
    return source.title or re.split("[:：]", source.text, maxsplit=1)[0].strip()


def _is_category(column: str) -> bool:
    return cue("category").within(readable(column).lower())


@lru_cache(maxsize=1024)
def _from_text(text: str) -> Source:
    if _CALCULATION.fullmatch(text):
        return Source("", "", text, "calculation")
    opening = _OPENING_NAME.match(text)
    if opening is None or "\n" in text:
        return Source("", "", text)
    name, rest = opening["name"].strip(), text[opening.end() :]
    if cells := _cells(rest):
        return Source("", "", text, "product", title=name, fields=cells)
    return Source("", "", text, "product", title=name) if _is_product(name, rest) else Source("", "", text)


def _cells(text: str) -> tuple[tuple[str, str], ...]:
    """`price $5; colour red`, as a row is written. Empty for prose."""
    cells = [_CELL.fullmatch(part.strip()) for part in re.split("[;；]", text)]
    is_row = len(cells) > 1 and all(cells) and not text.rstrip().endswith(("。", "."))
    return tuple((cell["column"], cell["value"]) for cell in cells if cell and is_row)


def _is_product(name: str, rest: str) -> bool:
    """`Acme K1: …` and `拿铁：售价28元` are about products. `Returns: …` is not."""
    if attributes_in(readable(name).lower(), vague=True):
        return False
    if codes_in(name):
        return not any(figure.unit for figure in find_figures(name))
    return len(sentences(rest)) == 1 and "price" in attributes_in(readable(rest).lower())
