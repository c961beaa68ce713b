"""A question as weighted terms, each with the folder's ways of saying it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.passages.kinds import KINDS, Kind, expected_kind
from bot.passages.roles import HINT, SUBJECT, Role, roles
from bot.passages.spelling import BREAK, chinese_words, index_terms, spell
from bot.passages.thesaurus import asking_words, general_thesaurus
from bot.passages.vocabulary import Vocabulary
from bot.passages.words import content_words, halves
from bot.text.normalise import HAN, fold, has_han

_LONGEST_QUESTION = 400
_CLAUSE_END = re.compile(rf"[,;!?。]|\.\s|(?<=[{HAN}])\s+(?=[{HAN}])")
_STORY, _SUBSTANTIAL = 0.4, 0.225
_COMPOUND, _SCATTERED, _FRAGMENT, _INSIDE_A_WORD = 0.85, 0.7, 0.35, 0.5


@dataclass(frozen=True)
class Term:
    word: str
    weight: float
    need: float
    forms: tuple[tuple[str, float], ...]
    """Spellings with their closeness in meaning, closest first."""
    parts: tuple["Term", ...] = ()
    """A compound's halves, which may stand apart in a sentence."""
    fragments: tuple[tuple[str, float], ...] = ()
    kind: Kind | None = None
    """A figure of this kind says the same: a sum is a price."""
    is_topic: bool = False

    @property
    def is_substantial(self) -> bool:
        return self.weight * self.need >= _SUBSTANTIAL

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
        if best < _SCATTERED and _is_scattered(self.word, spelt):
            return _SCATTERED
        return max(best, next((closeness for fragment, closeness in self.fragments if fragment in spelt), 0))


@dataclass(frozen=True)
class Question:
    spelt: str
    terms: tuple[Term, ...]
    kind: Kind | None = None
    products: Term | None = None
    """Any name or category of the products under discussion."""

    @cached_property
    def pairs(self) -> frozenset[str]:
        """Neighbouring Han characters, fillers included."""
        return frozenset(key for key in index_terms(self.spelt) if len(key) == 2 and has_han(key))

    def search_weights(self) -> dict[str, float]:
        """A query for the index, in which no term gains by having many or long spellings."""
        cues = asking_words("kinds", self.kind.name, "shown") if self.kind and len(self.terms) == 1 else ()
        weights = {key: 0.05 for cue in cues for key in index_terms(cue)}
        for term in (*self.terms, *filter(None, [self.products])):
            for form, closeness in (
                pair for each in (term, *term.parts) for pair in each.forms + each.fragments
            ):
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
    terms: list[Term] = []
    # Customers tell their story first and ask last. Given a subject, the story counts for little.
    for clause in reversed([spell(clause) for clause in _CLAUSE_END.split(text) if clause.strip()]):
        is_story = (
            any(term.weight * term.need >= 2 * _SUBSTANTIAL for term in terms)
            and expected_kind(clause) is None
        )
        words = content_words(_without(names, clause), vocabulary)
        for word, role in zip(words, roles(clause, words, kind, vocabulary), strict=True):
            is_product = any(word in name for name in names)
            terms.append(
                _term(word, HINT if is_product else role.less_needed(_STORY if is_story else 1), vocabulary)
            )
    terms = _with_implied_topic(list(_distinct(terms, vocabulary)), kind, vocabulary)
    short_names = [
        term.word for term in terms if len(term.word) > 1 and any(term.word in name for name in names)
    ]
    return Question(spelt, tuple(terms), kind, _products(names + short_names, vocabulary))


def _without(names: list[str], clause: str) -> str:
    for name in sorted(names, key=len, reverse=True):
        clause = clause.replace(name, BREAK) if len(name) > 1 else clause
    return clause


def _term(word: str, role: Role, vocabulary: Vocabulary) -> Term:
    forms = vocabulary.forms(word)
    parts = tuple(Term(half, 0, 0, vocabulary.forms(half)) for half in halves(word, vocabulary))
    kind = next((kind for kind in KINDS if kind.concept in vocabulary.concepts(word)), None)
    weight = role.weight * vocabulary.rarity(word)
    return Term(word, weight, role.need, forms, parts, _fragments(word, vocabulary), kind, role.is_topic)


def _fragments(word: str, vocabulary: Vocabulary) -> tuple[tuple[str, float], ...]:
    """Words that share characters, or a long beginning, often share some meaning."""
    if " " in word:
        return ((word.rstrip(), _SCATTERED),) if word.strip().isalpha() and len(word.strip()) > 4 else ()
    if len(word) == 1:
        return ()
    if len(word) == 2 and word[1] in asking_words("empty_suffixes"):
        return ((word[0], _SCATTERED),)
    pieces = [(piece, _FRAGMENT) for piece in (word if len(word) == 2 else index_terms(word))]
    pieces += [(character, _FRAGMENT / 2) for character in word if len(word) > 2]
    return tuple(
        pair for pair in pieces if not vocabulary.is_filler(pair[0]) and vocabulary.frequency(pair[0])
    )


def _distinct(terms: list[Term], vocabulary: Vocabulary) -> Iterator[Term]:
    """Saying a thing twice, in two wordings, does not make it count twice."""
    seen: set[tuple[str, ...]] = set()
    for term in sorted(terms, key=lambda term: (-term.weight, -term.need)):
        meaning = vocabulary.concepts(term.word) or (term.word,)
        if meaning not in seen:
            seen.add(meaning)
            yield term


def _with_implied_topic(terms: list[Term], kind: Kind | None, vocabulary: Vocabulary) -> list[Term]:
    """A bare "where are you?" is about the address."""
    if kind is None or not kind.concept or any(term.kind == kind for term in terms):
        return terms
    word = general_thesaurus().words[kind.concept][0]
    has_subject = any(term.is_substantial for term in terms)
    return [*terms, _term(word, SUBJECT if kind.figures and not has_subject else HINT, vocabulary)]


def _products(names: list[str], vocabulary: Vocabulary) -> Term | None:
    forms = {
        form: close
        for name in names
        for form, close in reversed(vocabulary.forms(name))
        if close >= _SCATTERED
    }
    for name in names:
        # Documents drop the last character of a category, as 乌龙茶 becomes 乌龙.
        if " " not in name and len(name) > 2:
            forms.setdefault(name[:-1], _SCATTERED)
    return Term("", 0.7, 0, tuple(forms.items())) if names else None


def _is_scattered(word: str, spelt: str) -> bool:
    """Short forms keep the characters of the long one in order: 专票 for 专用发票."""
    if not 2 <= len(word) <= 4 or " " in word or word[0] not in spelt or word[-1] not in spelt:
        return False
    return re.search("[^|]{0,2}".join(word), spelt) is not None
