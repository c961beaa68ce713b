"""One word of a question, and how to recognise it in the folder's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.documents.kinds import KINDS, Kind
from bot.documents.roles import Role
from bot.documents.spelling import chinese_words, index_terms
from bot.documents.thesaurus import asking_words, concept_set
from bot.documents.vocabulary import Vocabulary
from bot.documents.words import halves

Forms = tuple[tuple[str, float], ...]
"""Spellings, each with its closeness in meaning, closest first."""

MENTIONED = 0.5
"""A term weaker than this is absent."""
_COMPOUND, _SHORT_FORM, _FRAGMENT, _INSIDE_A_WORD = 0.85, 0.7, 0.35, 0.5
_SHORTEST_PREFIX = 5
_SUBSTANTIAL = 0.225
_PRODUCT_WEIGHT = 0.7


@dataclass(frozen=True)
class Term:
    word: str
    forms: Forms
    weight: float = 0.0
    need: float = 0.0
    is_topic: bool = False
    is_attribute: bool = False
    """Almost anything has one: a price, a size, opening hours."""
    parts: tuple["Term", ...] = ()
    """A compound's halves, which may stand apart in a sentence."""
    fragments: Forms = ()
    kind: Kind | None = None
    """A figure of this kind says the same: a sum is a price."""

    @property
    def substance(self) -> float:
        """How much its absence would matter. From 1 up, the question is about it."""
        return self.weight * self.need / _SUBSTANTIAL

    def strength(self, spelt: str) -> float:
        """How surely the text mentions this term, from 0 to 1."""
        best = 0.0
        for form, closeness in self.forms:
            if closeness > best and form in spelt:
                stands_alone = len(form) > 1 or form in chinese_words(spelt)
                best = max(best, closeness if stands_alone else closeness * _INSIDE_A_WORD)
        if best >= _COMPOUND:
            return best
        if self.parts:
            best = max(best, _COMPOUND * min(part.strength(spelt) for part in self.parts))
        if best < _SHORT_FORM and _is_short_for_something(self.word, spelt):
            return _SHORT_FORM
        return max(best, next((closeness for fragment, closeness in self.fragments if fragment in spelt), 0))

    def search_weights(self) -> Iterator[tuple[str, float]]:
        """Terms for the index, weighted so that a long synonym counts no more than a short one."""
        of_parts = [form for part in self.parts for form in part.forms]
        for form, closeness in (*self.forms, *self.fragments, *of_parts):
            keys = index_terms(form)
            share = len(keys) ** -0.5 if form == self.word else 1 / len(keys)
            yield from ((key, self.weight * closeness**2 * share) for key in keys)


def make_term(word: str, role: Role, vocabulary: Vocabulary) -> Term:
    return Term(
        word,
        vocabulary.forms(word),
        weight=role.weight * vocabulary.rarity(word),
        need=role.need,
        is_topic=role.is_topic,
        is_attribute=not concept_set("attributes").isdisjoint(vocabulary.concepts(word)),
        parts=tuple(Term(half, vocabulary.forms(half)) for half in halves(word, vocabulary)),
        fragments=_fragments(word, vocabulary),
        kind=next((kind for kind in KINDS if kind.concept in vocabulary.concepts(word)), None),
    )


def any_product(names: Sequence[str], vocabulary: Vocabulary) -> Term:
    """One term for all the names and categories of the products under discussion."""
    # Documents drop the last character of a category, as 乌龙茶 becomes 乌龙.
    forms = {name[:-1]: _SHORT_FORM for name in names if len(name) > 2 and " " not in name}
    for name in names:
        forms.update(form for form in vocabulary.forms(name) if form[1] >= _SHORT_FORM)
    return Term("", tuple(forms.items()), _PRODUCT_WEIGHT)


def _fragments(word: str, vocabulary: Vocabulary) -> Forms:
    """Words that share characters, or a long beginning, often share some meaning."""
    if " " in word:
        is_long = word.strip().isalpha() and len(word.strip()) >= _SHORTEST_PREFIX
        return ((word.rstrip(), _SHORT_FORM),) if is_long else ()
    if len(word) == 2 and word[1] in asking_words("empty_suffixes"):
        return ((word[0], _SHORT_FORM),)
    if len(word) > 2:
        pieces = dict.fromkeys(index_terms(word), _FRAGMENT) | dict.fromkeys(word, _FRAGMENT / 2)
    else:
        pieces = {character: _FRAGMENT for character in word if character != word}
    held = [piece for piece in pieces if vocabulary.frequency(piece) and not vocabulary.is_filler(piece)]
    return tuple((piece, pieces[piece]) for piece in held)


def _is_short_for_something(word: str, spelt: str) -> bool:
    """Short forms keep the characters of the long one in order: 专票 for 专用发票."""
    if not 2 <= len(word) <= 4 or " " in word or word[0] not in spelt or word[-1] not in spelt:
        return False
    return re.search("[^|]{0,2}".join(word), spelt) is not None
