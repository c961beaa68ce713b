"""The part that each word plays in a question, which decides how much it counts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.documents.kinds import Kind
from bot.documents.spelling import part_of_speech, usage
from bot.documents.thesaurus import asking_words, concept_set
from bot.documents.vocabulary import Vocabulary
from bot.language.figures import canonical_unit
from bot.language.normalise import has_han

_NUMBER = re.compile(r" ?[\d.]+ ?|[零一二两三四五六七八九十百千万半几]+.?")
_CODE = re.compile(r" [a-z]+\d+ ")
_NOUNS, _NAMES, _VERBS_AND_ADJECTIVES = ("n", "j", "vn"), ("nr", "ns", "nt", "nz"), ("v", "a", "b", "l", "i")
_PAYING = frozenset({"price", "pay", "surcharge"})
_COMMON_USAGE = 5000
_KNOWN_ELSEWHERE, _INCIDENTAL = 0.7, 0.4


@dataclass(frozen=True)
class Role:
    weight: float
    need: float
    """How much its absence tells against a sentence, as a multiple of its weight."""
    is_topic: bool = False
    """Finding it is enough to make a text relevant."""

    def less_needed(self, share: float) -> "Role":
        return replace(self, need=self.need * share)


SUBJECT = Role(1.0, 1.6, is_topic=True)
"""A topic, a noun or a name."""
HAPPENING = Role(1.3, 0.55, is_topic=True)
"""A listed verb in mid-question: what the customer did or suffered, which documents put in other terms."""
ACTION = Role(0.7, 0.75, is_topic=True)
CODE = Role(1.0, 8.0, is_topic=True)
"""A model or error code, for which the next one along is a different thing altogether."""
PLACE = Role(1.0, 1.6)
SPECIAL_CASE = Role(1.1, 0.25)
"""A time or a destination, for which the usual terms hold unless it has its own."""
CIRCUMSTANCE = Role(0.55, 0.3)
DETAIL = Role(0.45, 0.45)
HINT = Role(0.5, 0.0)
"""Helps to choose between sentences, but need not appear: a figure, the company's name."""

_BY_SECTION = {"general": DETAIL, "places": PLACE, "times": SPECIAL_CASE, "circumstances": CIRCUMSTANCE}


def roles(clause: str, words: Sequence[str], kind: Kind | None, vocabulary: Vocabulary) -> Iterator[Role]:
    """One for each of a clause's words."""
    plain = [_role(word, word == words[-1], kind, vocabulary) for word in words]
    weighty = [place for place, role in enumerate(plain) if role in (SUBJECT, HAPPENING)]
    has_point = weighty and not (kind and kind.required) and _is_particular(words[weighty[-1]], vocabulary)
    point = weighty[-1] if has_point else 0
    is_shipping = any("delivery" in vocabulary.sections(word) for word in words)
    for place, (word, role) in enumerate(zip(words, plain, strict=True)):
        if is_shipping and vocabulary.is_domestic_place(word):
            yield SPECIAL_CASE
        elif vocabulary.is_everywhere(word):
            yield replace(
                role, weight=min(role.weight, ACTION.weight), need=min(role.need, CIRCUMSTANCE.need)
            )
        elif role != HINT and _is_unknown_variety(words[place : place + 2], clause, vocabulary):
            yield SUBJECT
        elif place < point and not _narrows(word, words[place + 1], clause, vocabulary):
            # The point comes last. If the folder covers "broken", it need not mention the vase.
            yield role.less_needed(_INCIDENTAL)
        else:
            yield role.less_needed(_KNOWN_ELSEWHERE) if vocabulary.has_same(word) else role


def _is_particular(word: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.has_same(word) and concept_set("attributes").isdisjoint(vocabulary.concepts(word))


def _is_unknown_variety(pair: Sequence[str], clause: str, vocabulary: Vocabulary) -> bool:
    """Joined to a noun that the folder has, a word that it lacks names a variety that it lacks."""
    if len(pair) < 2 or len(pair[0]) != 2 or "".join(pair) not in clause or vocabulary.forms(pair[0]):
        return False
    is_minor = not vocabulary.sections(pair[0]).isdisjoint(_BY_SECTION)
    is_verb = part_of_speech(pair[0]) == "v" and usage(pair[0]) >= _COMMON_USAGE / 5
    return (
        not is_minor
        and not is_verb
        and part_of_speech(pair[1]).startswith("n")
        and vocabulary.has_same(pair[1])
    )


def _narrows(word: str, following: str, clause: str, vocabulary: Vocabulary) -> bool:
    """A name, a code, one category among several or the first half of a compound changes the subject."""
    if vocabulary.is_one_of_several(word):
        return True
    if not has_han(word):
        return not vocabulary.has_meaning(word) or word + following in clause
    is_name = not vocabulary.has_meaning(word) and part_of_speech(word).startswith(_NAMES)
    return is_name or (word + following in clause and part_of_speech(following).startswith(_NOUNS))


def _role(word: str, is_last: bool, kind: Kind | None, vocabulary: Vocabulary) -> Role:
    if vocabulary.is_company(word):
        return HINT
    if not vocabulary.has_meaning(word):
        return _role_by_grammar(word)
    sections = vocabulary.sections(word)
    if kind and kind.concept == "price" and not _PAYING.isdisjoint(vocabulary.concepts(word)):
        return DETAIL
    if role := next((role for section, role in _BY_SECTION.items() if section in sections), None):
        return role
    if not is_last and not concept_set("backdrop").isdisjoint(vocabulary.concepts(word)):
        return CIRCUMSTANCE
    if len(word) == 1 or word in asking_words("everyday"):
        return ACTION
    is_verb = has_han(word) and not part_of_speech(word).startswith((*_NOUNS, "q", "t", "s"))
    return HAPPENING if is_verb and not is_last and sections else SUBJECT


def _role_by_grammar(word: str) -> Role:
    if _NUMBER.fullmatch(word) or canonical_unit(word.strip()):
        return HINT
    if _CODE.fullmatch(word):
        return CODE
    if not has_han(word):
        return DETAIL if word in asking_words("everyday") else SUBJECT
    tag = part_of_speech(word)
    if len(word) == 1:
        return ACTION if tag.startswith("n") else DETAIL
    if tag.startswith(_NOUNS) or not tag:
        return ACTION if usage(word) >= _COMMON_USAGE and not tag.startswith(_NAMES) else SUBJECT
    return ACTION if tag.startswith(_VERBS_AND_ADJECTIVES) else DETAIL
