"""A question as weighted terms, each with the folder's ways of saying it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.passages.kinds import KINDS, Kind, expected_kind
from bot.passages.spelling import BREAK, chinese_words, index_terms, part_of_speech, spell
from bot.passages.thesaurus import general_thesaurus
from bot.passages.vocabulary import Vocabulary
from bot.passages.words import content_words, halves
from bot.text.figures import canonical_unit
from bot.text.normalise import HAN, fold, has_han

_LONGEST_QUESTION = 400
_CLAUSE_END = re.compile(rf"[,;!?。]|\.\s|(?<=[{HAN}])\s+(?=[{HAN}])")
_NUMBER = re.compile(r" ?[\d.]+ ?|[零一二两三四五六七八九十百千万半]+.?")
_BACKGROUND = 0.6
_COMPOUND, _SCATTERED, _FRAGMENT, _INSIDE_A_WORD = 0.85, 0.7, 0.45, 0.5


@dataclass(frozen=True)
class Role:
    weight: float
    need: float
    """How much its absence tells against a sentence, as a multiple of its weight."""


SUBJECT = Role(1.0, 1.6)
"""A topic, a noun, a name or a code."""
ACTION = Role(0.7, 0.6)
DETAIL = Role(0.45, 0.45)
HINT = Role(0.5, 0.0)
"""Helps to choose between sentences, but need not appear: a figure, the company's name."""


@dataclass(frozen=True)
class Term:
    word: str
    weight: float
    need: float
    forms: tuple[tuple[str, float], ...]
    """Spellings with their closeness in meaning, closest first."""
    parts: tuple["Term", ...] = ()
    """A compound's halves, which may stand apart in a sentence."""
    kind: Kind | None = None
    """A figure of this kind says the same: a sum is a price."""

    def strength(self, spelt: str) -> float:
        """How surely the text mentions this term, from 0 to 1."""
        best = 0.0
        for form, closeness in self.forms:
            if closeness > best and form in spelt:
                stands_alone = len(form) > 1 or form in chinese_words(spelt)
                best = max(best, closeness if stands_alone else closeness * _INSIDE_A_WORD)
        if best < _COMPOUND and self.parts:
            best = max(best, _COMPOUND * min(part.strength(spelt) for part in self.parts))
        if best < _SCATTERED and _is_scattered(self.word, spelt):
            return _SCATTERED
        return best


@dataclass(frozen=True)
class Question:
    spelt: str
    terms: tuple[Term, ...]
    kind: Kind | None = None
    products: Term | None = None
    """Any name or category of the products under discussion."""

    def search_weights(self) -> dict[str, float]:
        """A query for the index, in which no term gains by having many or long spellings."""
        weights: dict[str, float] = {}
        for term in (*self.terms, *filter(None, [self.products])):
            for form, closeness in (pair for each in (term, *term.parts) for pair in each.forms):
                keys = index_terms(form)
                share = term.weight * closeness**2 / (len(keys) ** 0.5 if form == term.word else len(keys))
                for key in keys:
                    weights[key] = max(weights.get(key, 0), share)
        return weights


def parse_question(text: str, vocabulary: Vocabulary, about: Sequence[str] = ()) -> Question:
    text = fold(text[:_LONGEST_QUESTION])
    names = [name for name in (spell(name).strip(BREAK) for name in about) if name]
    spelt = spell(text)
    kind = expected_kind(spelt)
    clauses = [spell(clause) for clause in _CLAUSE_END.split(text) if clause.strip()]
    terms: dict[str, Term] = {}
    for clause in clauses:
        # Customers tell their story first and ask last.
        is_background = clause is not clauses[-1] and expected_kind(clause) is None
        for word in content_words(_without(names, clause), vocabulary):
            term = _term(word, _role(word, kind, names, vocabulary), vocabulary)
            terms[word] = replace(term, need=term.need * _BACKGROUND) if is_background else term
    found = _with_implied_topic(list(_distinct(list(terms.values()), vocabulary)), kind, vocabulary)
    return Question(spelt, tuple(found), kind, _products(names, vocabulary))


def _without(names: list[str], clause: str) -> str:
    for name in sorted(names, key=len, reverse=True):
        clause = clause.replace(name, BREAK) if len(name) > 1 else clause
    return clause


def _role(word: str, kind: Kind | None, names: list[str], vocabulary: Vocabulary) -> Role:
    if vocabulary.is_company(word) or any(word in name for name in names):
        return HINT
    if kind and kind.name == "money" and kind.concept in vocabulary.concepts(word):
        return DETAIL
    if vocabulary.has_meaning(word):
        return DETAIL if vocabulary.is_minor(word) else ACTION if len(word) == 1 else SUBJECT
    if _NUMBER.fullmatch(word) or canonical_unit(word.strip()):
        return HINT
    return _role_by_grammar(word) if has_han(word) else SUBJECT


def _role_by_grammar(word: str) -> Role:
    tag = part_of_speech(word)
    if len(word) == 1:
        return ACTION if tag.startswith("n") else DETAIL
    if tag.startswith(("n", "j", "vn")) or not tag:
        return SUBJECT
    return ACTION if tag.startswith(("v", "a", "b", "l", "i")) else DETAIL


def _term(word: str, role: Role, vocabulary: Vocabulary) -> Term:
    forms = vocabulary.forms(word)
    parts = tuple(Term(half, 0, 0, vocabulary.forms(half)) for half in halves(word, vocabulary))
    if " " not in word and len(word) > 1:
        pieces = list(word) if len(word) == 2 else index_terms(word)
        forms += tuple((piece, _FRAGMENT) for piece in pieces if not vocabulary.is_filler(piece))
    kind = next((kind for kind in KINDS if kind.concept in vocabulary.concepts(word)), None)
    return Term(word, role.weight * vocabulary.rarity(word), role.need, forms, parts, kind)


def _distinct(terms: list[Term], vocabulary: Vocabulary) -> Iterator[Term]:
    """Saying a thing twice, in two wordings, does not make it count twice."""
    seen: set[tuple[str, ...]] = set()
    for term in sorted(terms, key=lambda term: -term.weight):
        meaning = vocabulary.concepts(term.word) or (term.word,)
        if meaning not in seen:
            seen.add(meaning)
            yield term


def _with_implied_topic(terms: list[Term], kind: Kind | None, vocabulary: Vocabulary) -> list[Term]:
    """A bare "where are you?" is about the address."""
    if kind is None or not kind.concept or any(term.kind == kind for term in terms):
        return terms
    word = general_thesaurus().words[kind.concept][0]
    has_subject = any(term.need > DETAIL.need for term in terms)
    return [*terms, _term(word, Role(0.3, 0) if has_subject else SUBJECT, vocabulary)]


def _products(names: list[str], vocabulary: Vocabulary) -> Term | None:
    forms = {form: close for name in names for form, close in reversed(vocabulary.forms(name))}
    return Term("", 0.7, 0, tuple(forms.items())) if names else None


def _is_scattered(word: str, spelt: str) -> bool:
    """Short forms keep the characters of the long one in order: 专票 for 专用发票."""
    if not 2 <= len(word) <= 4 or " " in word or not all(character in spelt for character in word):
        return False
    return re.search("[^|]{0,2}".join(word), spelt) is not None
