"""General language knowledge: which words mean the same, and which mean nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from bot.documents.spelling import BREAK, spell
from bot.language.normalise import LANGUAGES, Language
from bot.wording import word_lists

# How well text about another concept stands in for the one that was asked about.
# By relation: from the first concept to the others, and back.
_CLOSENESS = {"related": (0.6, 0.6), "covered_by": (0.8, 0.7), "kind_of": (0.35, 0.75)}


@dataclass(frozen=True)
class Thesaurus:
    """All words are spelt by `spell`."""

    words: Mapping[str, tuple[str, ...]]
    """By concept, in every language."""
    concepts: Mapping[str, tuple[str, ...]]
    """By word."""
    neighbours: Mapping[str, Mapping[str, float]]
    sections: Mapping[str, str]
    """By concept."""


@cache
def general_thesaurus() -> Thesaurus:
    words: dict[str, list[str]] = defaultdict(list)
    sections: dict[str, str] = {}
    for language in LANGUAGES:
        for section, groups in word_lists("synonyms", language).items():
            for concept, listed in groups.items():
                words[concept] += _spell_all(listed, language)
                sections[concept] = section
    links = _neighbours()
    for section, concept, names in _members():
        words[names[0]] = [spell(name.replace("_", " ")) for name in names]
        sections[names[0]] = section
        for other in (concept, *word_lists("relations", "en")["covered_by"].get(concept, "").split()):
            links[names[0]][other], links[other][names[0]] = _CLOSENESS["covered_by"]
    return build_thesaurus(words, dict(links), sections)


def _members() -> Iterator[tuple[str, str, list[str]]]:
    for section, classes in word_lists("members", "zh").items():
        for concept, members in classes.items():
            yield from ((section, concept, member.split("/")) for member in members.split())


def build_thesaurus(
    words: Mapping[str, Iterable[str]],
    neighbours: Mapping[str, Mapping[str, float]] | None = None,
    sections: Mapping[str, str] | None = None,
) -> Thesaurus:
    groups = {concept: tuple(dict.fromkeys(group)) for concept, group in words.items()}
    concepts: dict[str, tuple[str, ...]] = {}
    for concept, group in groups.items():
        for word in group:
            concepts[word] = (*concepts.get(word, ()), concept)
    return Thesaurus(groups, concepts, neighbours or {}, sections or {})


@cache
def concept_set(name: str) -> frozenset[str]:
    """One of the plain lists of `relations.toml`."""
    return frozenset(word_lists("relations", "en")[name].split())


@cache
def category_concepts() -> frozenset[str]:
    """Those that are one kind among others, for which rules tend to differ: dogs and cats, wool and silk."""
    relations = word_lists("relations", "en")
    return frozenset(
        [*relations["covered_by"], *relations["kind_of"], *(names[0] for _, _, names in _members())]
    )


@cache
def asking_words(*path: str) -> frozenset[str]:
    """One list of `asking.toml`, spelt, from every language that has it."""
    return frozenset(spell(word) for word in asking_words_as_written(*path))


@cache
def asking_words_as_written(*path: str) -> tuple[str, ...]:
    found: list[str] = []
    for language in LANGUAGES:
        table = word_lists("asking", language)
        for name in path[:-1]:
            table = table.get(name, {})
        found += _split(table.get(path[-1], ""), language)
    return tuple(found)


def _split(listed: str, language: Language) -> list[str]:
    return [word.strip() for word in listed.split(None if language == "zh" else ",") if word.strip()]


def _spell_all(listed: str, language: Language) -> Iterator[str]:
    return (spell(word).strip(BREAK) for word in _split(listed, language))


def _neighbours() -> dict[str, dict[str, float]]:
    links: dict[str, dict[str, float]] = defaultdict(dict)
    relations = word_lists("relations", "en")
    for name, (there, back) in _CLOSENESS.items():
        for concept, others in relations[name].items():
            for other in others.split():
                links[concept][other] = there
                links[other][concept] = back
    return links
