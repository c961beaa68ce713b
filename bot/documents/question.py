"""A question as weighted terms and the kind of answer that it expects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.documents.kinds import Kind, expected_kind
from bot.documents.roles import HINT, SUBJECT, roles
from bot.documents.spelling import BREAK, index_terms, spell
from bot.documents.terms import Term, any_product, make_term
from bot.documents.thesaurus import asking_words, category_concepts, general_thesaurus
from bot.documents.vocabulary import Vocabulary
from bot.documents.words import content_words
from bot.language.normalise import HAN, fold, has_han

_LONGEST_QUESTION = 400
_CLAUSE_END = re.compile(rf"[,;!?。]|\.\s|(?<=[{HAN}])\s+(?=[{HAN}])")
_NEED_OF_STORY, _CLEAR_SUBJECT = 0.25, 2
_CUE_WEIGHT = 0.05


@dataclass(frozen=True)
class Question:
    spelt: str
    terms: tuple[Term, ...]
    kind: Kind | None = None
    products: Term | None = None

    @cached_property
    def pairs(self) -> frozenset[str]:
        """Neighbouring Han characters, fillers included."""
        return frozenset(key for key in index_terms(self.spelt) if len(key) == 2 and has_han(key))

    def mentions(self, term: Term) -> float:
        """How surely the customer said a word of the folder's, in any wording."""
        return max([term.strength(self.spelt), *(own.strength(term.word) for own in self.terms)])

    def search_weights(self) -> dict[str, float]:
        # "Where are you?" shares no word with an address, so the marks of its kind must find one.
        cues = asking_words("kinds", self.kind.name, "shown") if self.kind and len(self.terms) == 1 else ()
        weights = {key: _CUE_WEIGHT for cue in cues for key in index_terms(cue)}
        for term in filter(None, (*self.terms, self.products)):
            for key, weight in term.search_weights():
                weights[key] = max(weights.get(key, 0), weight)
        return weights


def parse_question(text: str, vocabulary: Vocabulary, about: Sequence[str] = ()) -> Question:
    text = fold(text[:_LONGEST_QUESTION])
    spelt = spell(text)
    kind = expected_kind(spelt)
    names = [spelt_name for name in about if (spelt_name := spell(name).strip(BREAK))]
    terms = list(_distinct(_terms(text, kind, names, vocabulary), vocabulary))
    if kind is None and sum(term.need > 0 for term in terms) == 1:
        terms = [_itself_only(term, vocabulary) for term in terms]
    terms += _implied_topic(terms, kind, vocabulary)
    names += [term.word for term in terms if len(term.word) > 1 and _is_part_of(term.word, names)]
    return Question(spelt, tuple(terms), kind, any_product(names, vocabulary) if names else None)


def _terms(text: str, kind: Kind | None, names: list[str], vocabulary: Vocabulary) -> list[Term]:
    terms: list[Term] = []
    for clause in reversed(_clauses(text)):
        # Customers tell their story first and ask last. Given a subject, the story counts for little.
        has_subject = any(term.substance >= _CLEAR_SUBJECT for term in terms)
        share = _NEED_OF_STORY if has_subject and expected_kind(clause) is None else 1
        words = content_words(_without(names, clause), vocabulary)
        for word, role in zip(words, roles(clause, words, kind, vocabulary), strict=True):
            terms.append(
                make_term(word, HINT if _is_part_of(word, names) else role.less_needed(share), vocabulary)
            )
    return terms


def _clauses(text: str) -> list[str]:
    marked = "\n".join(map(spell, _CLAUSE_END.split(text)))
    for opener in asking_words("openers"):
        marked = marked.replace(opener, "\n" + opener)
    return marked.split("\n")


def _is_part_of(word: str, names: list[str]) -> bool:
    return any(word in name for name in names)


def _without(names: list[str], clause: str) -> str:
    for name in sorted(names, key=len, reverse=True):
        clause = clause.replace(name, BREAK) if len(name) > 1 else clause
    return clause


def _distinct(terms: list[Term], vocabulary: Vocabulary) -> Iterator[Term]:
    """Saying a thing twice, in two wordings, does not make it count twice."""
    seen: set[tuple[str, ...]] = set()
    for term in sorted(terms, key=lambda term: (-term.weight, -term.need)):
        meaning = vocabulary.concepts(term.word) or (term.word,)
        if meaning not in seen:
            seen.add(meaning)
            yield term


def _itself_only(term: Term, vocabulary: Vocabulary) -> Term:
    """A bare "do you have X?" is not answered by what the folder says of the class that X belongs to."""
    concepts = set(vocabulary.concepts(term.word))
    if concepts.isdisjoint(category_concepts()) or not term.is_topic:
        return term
    forms = (
        pair for pair in term.forms if pair[1] == 1 or concepts.intersection(vocabulary.concepts(pair[0]))
    )
    return replace(term, forms=tuple(forms))


def _implied_topic(terms: list[Term], kind: Kind | None, vocabulary: Vocabulary) -> list[Term]:
    """A bare "where are you?" is about the address."""
    if kind is None or not kind.concept or any(term.kind == kind for term in terms):
        return []
    is_bare = kind.can_be_spotted and not any(term.substance >= 1 for term in terms)
    return [make_term(general_thesaurus().words[kind.concept][0], SUBJECT if is_bare else HINT, vocabulary)]
