"""Questions that no one sentence answers: the company or a topic as a whole, or two things side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.documents.layout import SHORT_ANSWER, fitting, set_out, size, with_heading
from bot.documents.question import Question
from bot.documents.roles import SUBJECT
from bot.documents.spelling import BREAK, index_terms, spell
from bot.documents.statements import LISTED, Passage, read_passage
from bot.documents.terms import Term, make_term
from bot.documents.thesaurus import asking_words, general_thesaurus
from bot.documents.vocabulary import Vocabulary
from bot.evidence import Source

_OF_THE_WHOLE = {"introduction", "policy", "information"}
_OF_THE_COMPANY = {"company", "brand", "shop"}
_PLAINLY = 0.8
_LONGEST_SURVEY, _MOST_SECTIONS = 320, 4


@dataclass(frozen=True)
class Survey:
    topics: tuple[Term, ...]
    """What the sections' titles must name."""
    is_contrast: bool = False
    essentials: tuple[Term, ...] = ()
    """In an overview of the company: sections on these come first, and mark the document if no title does."""

    def search_weights(self) -> dict[str, float]:
        return Question("", self.topics + self.essentials).search_weights()

    def sections(self, sources: Sequence[Source]) -> list[Source]:
        """Those of `sources` that the answer is made of."""
        passages = [source for source in sources if source.kind == "passage"]
        if self.is_contrast:
            own = [self._section_for(topic, passages) for topic in self.topics]
            return [source for source in own if source] if all(own) else []
        titled = list(filter(self._is_titled, passages)) or list(filter(self._is_essential, passages))[:1]
        of_one_file = [source for source in titled if source.file == titled[0].file]
        return sorted(of_one_file, key=lambda source: not self._is_essential(source))[:_MOST_SECTIONS]

    def _is_titled(self, source: Source) -> bool:
        passage = read_passage(source)
        # A section that the topic heads itself is found, and quoted, in the usual way.
        above = passage.full_name if self.essentials else passage.full_name.removesuffix(passage.heading)
        return all(topic.strength(spell(above)) >= _PLAINLY for topic in self.topics)

    def _is_essential(self, source: Source) -> bool:
        return any(term.strength(spell(source.text)) >= _PLAINLY for term in self.essentials)

    def _section_for(self, topic: Term, sources: Sequence[Source]) -> Source | None:
        for source in sources:
            heading = read_passage(source).spelt_heading
            if [other for other in self.topics if other.strength(heading) >= _PLAINLY] == [topic]:
                return source
        return None


def survey_for(question: Question, vocabulary: Vocabulary) -> Survey | None:
    if question.products or (question.kind and question.kind.can_be_spotted):
        return None
    meanings = {term.word: set(vocabulary.concepts(term.word)) for term in question.terms if term.need}
    said = set().union(*meanings.values())
    topics = tuple(
        term
        for term in question.terms
        if term.need and meanings[term.word].isdisjoint({*_OF_THE_WHOLE, *_OF_THE_COMPANY, "difference"})
    )
    if "difference" in said:
        return Survey(topics, is_contrast=True) if len(topics) > 1 else None
    is_open = any(phrase in question.spelt for phrase in asking_words("invitations"))
    if not topics:
        essentials = tuple(_concept(name, vocabulary) for name in ("founded", "mission"))
        about_us = Survey((_concept("introduction", vocabulary),), essentials=essentials)
        return about_us if is_open or "introduction" in said else None
    is_bare = question.spelt.strip(BREAK) == topics[0].word
    return Survey(topics) if is_open or is_bare or said & _OF_THE_WHOLE else None


def summaries(sections: Sequence[Source]) -> list[str]:
    """How each section opens, for as many as fit a reply."""
    lines: list[str] = []
    for passage in map(read_passage, sections):
        line = _summary(passage)
        if lines and size("".join([*lines, line])) > _LONGEST_SURVEY:
            break
        lines.append(line)
    return lines


def _summary(passage: Passage) -> str:
    has_list = any(statement.shape in LISTED for statement in passage.statements)
    limit = SHORT_ANSWER if has_list else SHORT_ANSWER // 2
    text = set_out(passage, fitting(passage, range(len(passage.statements)), limit))
    heading = set(index_terms(passage.spelt_heading))
    repeats_heading = len(heading & set(index_terms(spell(text)))) >= len(heading) / 2
    return text if repeats_heading or passage.heading == passage.full_name else with_heading(passage, text)


def _concept(name: str, vocabulary: Vocabulary) -> Term:
    return make_term(general_thesaurus().words[name][0], SUBJECT, vocabulary)
