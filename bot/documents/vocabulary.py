"""What one folder's documents call things."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from bot.documents.spelling import BREAK, index_terms, spell
from bot.documents.thesaurus import (
    Thesaurus,
    asking_words,
    build_thesaurus,
    category_concepts,
    general_thesaurus,
)

if TYPE_CHECKING:
    from bot.knowledge import Knowledge

_SYNONYM, _ONE_CHARACTER = 0.9, 0.8
# A small folder cannot tell a rare word from a common one, so it is counted as if it were larger.
_IMAGINED_PASSAGES = 30
_LEAST_RARITY = 0.15
_EVERYWHERE = 0.3
_REMEMBERED_WORDS = 20_000
_AFFORDABLE_POSTINGS = 150_000


class Vocabulary:
    """The general thesaurus and the company's own, narrowed to the words that the folder holds."""

    def __init__(self, knowledge: "Knowledge") -> None:
        self._knowledge = knowledge
        self._document_frequency = lru_cache(_REMEMBERED_WORDS)(knowledge.document_frequency)
        self.frequency = lru_cache(_REMEMBERED_WORDS)(self._frequency)
        self.forms = lru_cache(_REMEMBERED_WORDS)(self._forms)

    def is_filler(self, word: str) -> bool:
        return word in asking_words("fillers")

    def has_meaning(self, word: str) -> bool:
        return word in general_thesaurus().concepts or word in self._own.concepts

    def concepts(self, word: str) -> tuple[str, ...]:
        return general_thesaurus().concepts.get(word, ())

    def sections(self, word: str) -> set[str]:
        """Where the general thesaurus files the word, unless the company has made it a word of its own."""
        concepts = () if word in self._own.concepts else self.concepts(word)
        return {general_thesaurus().sections[concept] for concept in concepts}

    def has_same(self, word: str) -> bool:
        """Whether the folder has the word or a synonym of it."""
        return self._spread(word) > 0

    def is_domestic_place(self, word: str) -> bool:
        links = general_thesaurus().neighbours
        return "places" in self.sections(word) and any(
            "nationwide" in links.get(it, ()) for it in self.concepts(word)
        )

    def is_one_of_several(self, word: str) -> bool:
        """Whether the folder speaks of others of its class, whose rules may differ: of cats, for a dog."""
        thesaurus = general_thesaurus()
        members = category_concepts().intersection(self.concepts(word))
        classes = (other for member in members for other in thesaurus.neighbours[member])
        return any(self.forms(thesaurus.words[other][0]) for other in classes)

    def is_everywhere(self, word: str) -> bool:
        """What a folder speaks of throughout goes without saying in any one passage."""
        return self._spread(word) >= max(3, _EVERYWHERE * self._knowledge.passage_count)

    def is_company(self, word: str) -> bool:
        return word in self._company_names

    def names_a_product(self, text: str) -> bool:
        return any(name in text for name in self._product_names)

    def rarity(self, word: str) -> float:
        """From 1, for a word that no passage has in any wording, down to near 0."""
        count = self.frequency(word) or self._spread(word)
        total = self._knowledge.passage_count + _IMAGINED_PASSAGES
        return max(_LEAST_RARITY, math.log(total / (count + 1)) / math.log(total))

    def without_commonest(self, weights: dict[str, float]) -> dict[str, float]:
        """A search takes as long as its terms are common, so it keeps the most telling that it can afford."""
        counts = {key: self._document_frequency(key) for key in weights}
        kept: dict[str, float] = {}
        room = _AFFORDABLE_POSTINGS
        for key in sorted(filter(counts.__getitem__, weights), key=lambda key: counts[key] / weights[key]):
            room -= counts[key]
            if room < 0 and kept:
                break
            kept[key] = weights[key]
        return kept

    def _spread(self, word: str) -> int:
        return max(
            (self.frequency(form) for form, close in self.forms(word) if close >= _ONE_CHARACTER), default=0
        )

    def _frequency(self, word: str) -> int:
        """How many passages have the word, at most."""
        return min(map(self._document_frequency, index_terms(word)), default=0)

    def _forms(self, word: str) -> tuple[tuple[str, float], ...]:
        """The folder's ways of saying `word`, each with its closeness in meaning, closest first."""
        closeness = {word: 1.0}
        own = [form for group in self._own.concepts.get(word, ()) for form in self._own.words[group]]
        closeness.update(dict.fromkeys(own, 1.0))
        for form, close in (pair for same in (word, *own) for pair in _alternatives(same)):
            closeness[form] = max(close, closeness.get(form, 0))
        held = [(form, close) for form, close in closeness.items() if self.frequency(form)]
        return tuple(sorted(held, key=lambda pair: -pair[1]))

    @cached_property
    def _own(self) -> Thesaurus:
        profile = self._knowledge.profile
        groups = [
            *profile.synonyms,
            *((name, *others) for name, others in profile.aliases.items()),
            [profile.name],
        ]
        spelt = [[word for name in group if (word := spell(name).strip(BREAK))] for group in groups]
        return build_thesaurus({str(number): group for number, group in enumerate(spelt)})

    @cached_property
    def _product_names(self) -> frozenset[str]:
        catalog = self._knowledge.catalog
        column = catalog.category_column
        cells = (product.cells.get(column.name) for product in catalog.products) if column else ()
        names = {product.name for product in catalog.products} | {cell.text for cell in cells if cell}
        return frozenset(name for name in names if len(name) > 1)

    @cached_property
    def _company_names(self) -> frozenset[str]:
        groups = self._own.concepts.get(spell(self._knowledge.profile.name).strip(BREAK), ())
        return frozenset(word for group in groups for word in self._own.words[group])


def _alternatives(word: str) -> Iterator[tuple[str, float]]:
    thesaurus = general_thesaurus()
    for concept in thesaurus.concepts.get(word, ()):
        for other, closeness in {concept: _SYNONYM, **thesaurus.neighbours.get(concept, {})}.items():
            for form in thesaurus.words[other]:
                yield form, closeness if len(form) > 1 else min(closeness, _ONE_CHARACTER)
