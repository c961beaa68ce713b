"""The company-information tool, and the extractive answer drawn from its result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from bot.documents.judging import (
    AS_GOOD,
    SURE,
    UNSURE,
    confidence,
    coverage,
    is_close_call,
    is_relevant,
    lacks_key_word,
    stands_out,
)
from bot.documents.layout import opening
from bot.documents.question import Question, parse_question
from bot.documents.quoting import label, quote
from bot.documents.scoring import Match, match_statements
from bot.documents.surveys import summaries, survey_for
from bot.documents.trimming import within_budget
from bot.documents.vocabulary import Vocabulary
from bot.evidence import Evidence, Source
from bot.language.normalise import squash

if TYPE_CHECKING:
    from bot.knowledge import Knowledge

_SEARCHED, _MOST_SOURCES, _MOST_CANDIDATES = 10, 5, 4
# Shares of the best source's search score or rank.
_WORTH_READING, _WORTH_SHOWING = 0.25, 0.4
_ECHO_BONUS, _TRUST_WITHOUT_ECHO, _TRUST_PER_ECHO = 0.4, 0.78, 0.5
_ABOUT_ANOTHER_PRODUCT = 0.55
_SETTLED = 0.7
_OPENING_PASSAGES = 30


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
        if not (groups and _is_named(question, groups[0][0])) and (sections := self._survey(asked)):
            return Evidence(
                tuple(within_budget([match_statements(asked, [section]) for section in sections]))
            )
        least = _WORTH_SHOWING * groups[0][0].rank if groups else 0
        shown = [
            group
            for group in groups
            if _is_named(question, group[0]) or (group[0].rank >= least and is_relevant(asked, group[0]))
        ]
        if shown and confidence(asked, shown[0][0]) < _SETTLED and not _is_named(question, shown[0][0]):
            # The answer may be in words that the thesaurus lacks, where a model can still recognise it.
            shown += groups + self._rank(question, asked, self._knowledge.search(question))
        distinct: dict[tuple[str, str], list[Match]] = {}
        for group in shown:
            distinct.setdefault((group[0].source.file, group[0].source.text), group)
        return Evidence(tuple(within_budget(list(distinct.values())[:_MOST_SOURCES])))

    def extract(self, question: str, sources: Sequence[Source], about: Sequence[str] = ()) -> Excerpt | None:
        """The sentence or two of `sources` that answer. None if they lack the answer."""
        asked = self._parse(question, tuple(about))
        readable = [source for source in sources if source.kind in ("passage", "faq")]
        groups = self._rank(question, asked, readable)
        if not groups:
            return None
        survey = None if _is_named(question, groups[0][0]) else survey_for(asked, self._vocabulary)
        if survey and (sections := survey.sections(readable)):
            lines = summaries(sections)
            return Excerpt("\n".join(lines), tuple(sections[: len(lines)]), "sure", _SETTLED)
        return self._excerpt(question, asked, groups)

    def _excerpt(self, question: str, asked: Question, groups: list[list[Match]]) -> Excerpt | None:
        leaders = [group[0] for group in groups]
        best, is_named = leaders[0], _is_named(question, leaders[0])
        least = SURE if stands_out(asked, leaders) else 0
        score = 1.0 if is_named else self._confidence(asked, best, least)
        if score < UNSURE or (score < SURE and lacks_key_word(asked, best)):
            return None
        text = _whole(best) if is_named else quote(asked, groups[0])
        candidates = _namesakes(question, leaders)
        if not candidates and (score < SURE or is_close_call(asked, leaders, score)):
            candidates = [label(match) for match in leaders if self._confidence(asked, match) >= UNSURE]
        offered = tuple(dict.fromkeys(candidates))[:_MOST_CANDIDATES]
        return Excerpt(text, (best.source,), "unsure" if offered else "sure", score, offered)

    def _parse_afresh(self, question: str, about: tuple[str, ...] = ()) -> Question:
        return parse_question(question, self._vocabulary, about)

    def _survey(self, asked: Question) -> list[Source]:
        survey = survey_for(asked, self._vocabulary)
        if survey is None:
            return []
        sections = survey.sections(self._knowledge.search_terms(survey.search_weights(), _SEARCHED))
        if not sections or survey.is_contrast:
            return sections
        # A reader expects a document's sections in its own order, not by score.
        return survey.sections(self._knowledge.passages_of(sections[0].file)[:_OPENING_PASSAGES]) or sections

    def _search(self, question: str, asked: Question) -> list[Source]:
        if asked.terms:
            weights = self._vocabulary.without_commonest(asked.search_weights())
            found = self._knowledge.search_terms(weights, _SEARCHED)
        else:
            # With no word of substance, it may still be a heading that was offered as a candidate.
            found = self._knowledge.search(question)
        if entry := self._knowledge.faq_entry(question):
            return [entry, *(source for source in found if source.text != entry.text)]
        return [source for source in found if source.score >= _WORTH_READING * found[0].score]

    def _rank(self, question: str, asked: Question, sources: Sequence[Source]) -> list[list[Match]]:
        """Each source's statements, best first, and the sources in the same order."""
        by_source: dict[int, list[Match]] = {}
        for match in match_statements(asked, sources):
            by_source.setdefault(id(match.source), []).append(match)
        groups = list(by_source.values())
        least = groups[0][0].rank - _ECHO_BONUS if groups else 0
        is_close = len(groups) > 1 and groups[1][0].rank >= least
        for group in groups:
            # Reading a heading is slow, so it is done only where it can change the outcome.
            if group[0].source.kind == "faq" or (is_close and group[0].rank >= least):
                group[0] = self._weigh_heading(asked, group[0])
        return sorted(groups, key=lambda group: (not _is_named(question, group[0]), -group[0].rank))

    def _weigh_heading(self, asked: Question, match: Match) -> Match:
        """Text is the likelier answer the less its heading, or FAQ question, speaks of anything else."""
        echo = coverage((term, asked.mentions(term)) for term in self._parse(match.passage.heading).terms)
        trust = min(1, _TRUST_WITHOUT_ECHO + _TRUST_PER_ECHO * echo) if match.source.kind == "faq" else 1
        return replace(match, rank=match.rank + _ECHO_BONUS * echo, trust=trust)

    def _confidence(self, asked: Question, match: Match, least: float = 0) -> float:
        score = max(least, confidence(asked, match))
        if asked.products is None or asked.products.strength(
            match.statement.spelt + match.passage.spelt_title
        ):
            return score
        is_anothers = self._vocabulary.names_a_product(match.source.title + match.statement.text)
        return score * _ABOUT_ANOTHER_PRODUCT if is_anothers else score


def _is_named(question: str, match: Match) -> bool:
    names = (match.passage.heading, match.passage.full_name, *match.source.aliases)
    return any(name and _squash(name) == _squash(question) for name in names)


def _whole(match: Match) -> str:
    return match.statement.text if match.source.kind == "faq" else opening(match.passage)


def _namesakes(question: str, leaders: Sequence[Match]) -> list[str]:
    """Where each branch or product has a section of one name, and nothing says which is meant."""
    best = leaders[0]
    alike = [
        match
        for match in leaders
        if match.passage.heading == best.passage.heading and match.rank >= AS_GOOD * best.rank
    ]
    names = list(dict.fromkeys(match.passage.full_name for match in alike))
    differ = len({match.statement.text for match in alike}) > 1
    return names if differ and len(names) > 1 and _squash(question) != _squash(names[0]) else []


_squash = lru_cache(maxsize=4096)(squash)
