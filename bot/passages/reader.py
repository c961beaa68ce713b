"""The company-information tool, and the extractive answer drawn from its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from bot.evidence import Evidence, Source
from bot.passages.question import Question, parse_question
from bot.passages.quoting import label, opening, quote
from bot.passages.scoring import Match, confidence, coverage, is_relevant, lacks_key_word, match_statements
from bot.passages.trimming import trim
from bot.passages.vocabulary import Vocabulary
from bot.text.normalise import squash

if TYPE_CHECKING:
    from bot.knowledge import Knowledge

_SEARCHED, _MOST_SOURCES, _MOST_CANDIDATES = 10, 5, 3
_EVIDENCE_CHARACTERS, _FIRST_SOURCE, _LATER_SOURCE, _SMALLEST_SOURCE = 1200, 600, 300, 80
_UNSURE, _SURE = 0.44, 0.51
_WORTH_READING, _WORTH_SHOWING = 0.25, 0.4
_ABOUT_ANOTHER_PRODUCT = 0.55


@dataclass(frozen=True)
class Excerpt:
    text: str
    sources: tuple[Source, ...]
    certainty: Literal["sure", "unsure"]
    score: float
    """How much of the question the text covers, from 0 to 1."""
    candidates: tuple[str, ...] = ()
    """When unsure: FAQ questions and headings, each of which gets a sure answer when it is asked."""


class DocumentReader:
    """Answers from one snapshot of a folder's documents and FAQ. Thread-safe."""

    def __init__(self, knowledge: "Knowledge") -> None:
        self._knowledge = knowledge
        self._vocabulary = Vocabulary(knowledge)
        self._parse = lru_cache(maxsize=2048)(self._parse_afresh)

    def retrieve(self, question: str, about: Sequence[str] = ()) -> Evidence:
        """The few passages that bear on the question, best first. `about` names the products meant."""
        asked = self._parse(question, tuple(about))
        groups = self._rank(question, asked, self._search(question, asked))
        relevant = [
            group
            for group in groups
            if _is_named(question, group[0])
            or (is_relevant(asked, group[0]) and group[0].rank >= _WORTH_SHOWING * groups[0][0].rank)
        ]
        return Evidence(tuple(_within_budget(relevant[:_MOST_SOURCES])))

    def extract(self, question: str, sources: Sequence[Source], about: Sequence[str] = ()) -> Excerpt | None:
        """The sentence or two of `sources` that answer. None if they lack the answer."""
        asked = self._parse(question, tuple(about))
        groups = self._rank(
            question, asked, [source for source in sources if source.kind in ("passage", "faq")]
        )
        if not groups:
            return None
        best = groups[0][0]
        if _is_named(question, best):
            text = best.statement.text if best.source.kind == "faq" else opening(best.passage)
            return Excerpt(text, (best.source,), "sure", 1.0)
        score = self._confidence(asked, best)
        if score < _UNSURE or (score < _SURE and lacks_key_word(asked, best)):
            return None
        if score >= _SURE:
            return Excerpt(quote(asked, groups[0]), (best.source,), "sure", score)
        labels = (label(group[0]) for group in groups if self._confidence(asked, group[0]) >= _UNSURE)
        candidates = tuple(dict.fromkeys(labels))[:_MOST_CANDIDATES]
        return Excerpt(quote(asked, groups[0]), (best.source,), "unsure", score, candidates)

    def _search(self, question: str, asked: Question) -> list[Source]:
        weights = self._vocabulary.without_commonest(asked.search_weights())
        # A question with no word of substance may still be a heading that was offered as a candidate.
        found = (
            self._knowledge.search_terms(weights, _SEARCHED)
            if asked.terms
            else self._knowledge.search(question)
        )
        entry = self._knowledge.faq_entry(question)
        if entry and not any((source.file, source.text) == (entry.file, entry.text) for source in found):
            return [entry, *found]
        return [source for source in found if source.score >= _WORTH_READING * found[0].score]

    def _confidence(self, asked: Question, match: Match) -> float:
        is_ours = not asked.products or asked.products.strength(
            match.statement.spelt + match.passage.spelt_title
        )
        if not is_ours and self._vocabulary.names_a_product(match.passage.heading + match.statement.text):
            return confidence(asked, match) * _ABOUT_ANOTHER_PRODUCT
        return confidence(asked, match)

    def _parse_afresh(self, question: str, about: tuple[str, ...] = ()) -> Question:
        return parse_question(question, self._vocabulary, about)

    def _rank(self, question: str, asked: Question, sources: Sequence[Source]) -> list[list[Match]]:
        """Each source's statements, best first, and the sources in the same order."""
        by_source: dict[int, list[Match]] = {}
        for match in match_statements(asked, sources):
            by_source.setdefault(id(match.source), []).append(match)
        groups = list(by_source.values())
        for group in groups[: _MOST_SOURCES + 1]:
            group[0] = self._weigh_heading(asked, group[0])
        return sorted(groups, key=lambda group: (not _is_named(question, group[0]), -group[0].rank))

    def _weigh_heading(self, asked: Question, match: Match) -> Match:
        """Text is the likelier answer the less its heading, or FAQ question, speaks of anything else."""
        terms = self._parse(match.passage.heading).terms
        echo = coverage(terms, [term.strength(asked.spelt) for term in terms])
        is_faq = match.source.kind == "faq"
        trust = min(1, 0.72 + 0.6 * echo) if is_faq else 1
        return replace(match, rank=match.rank + 0.4 * echo, trust=trust)


def _within_budget(groups: Sequence[Sequence[Match]]) -> Iterable[Source]:
    room = _EVIDENCE_CHARACTERS
    for place, group in enumerate(groups):
        source = trim(group, min(room, _LATER_SOURCE if place else _FIRST_SOURCE))
        if not place or len(source.text) <= room:
            room -= len(source.text)
            yield source
        if room < _SMALLEST_SOURCE:
            return


def _is_named(question: str, match: Match) -> bool:
    names = (match.passage.heading, *match.source.aliases)
    return any(name and _key(name) == _key(question) for name in names)


_key = lru_cache(maxsize=4096)(squash)
