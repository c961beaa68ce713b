"""Putting the matches in order, and deciding once whether to answer, to offer or to decline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import ge
from typing import Literal

from bot.documents.confidence import ConfidenceModel
from bot.documents.features import SHORT_QUESTION, Features
from bot.documents.matching import PassageMatch
from bot.documents.passage import EVERYWHERE, HEADING, TITLE
from bot.documents.question import RELATED, SYNONYM
from bot.documents.quoting import SHORT_ANSWER, bare_quote, opens_with_verdict, quote, size
from bot.evidence import Source

Outcome = Literal["answer", "show", "offer", "decline"]
"""To show is to offer, with the best quote marked as possibly related."""

ANSWER_FROM = {"relaxed": (0.4, 0.55), "normal": (0.5, 0.68), "strict": (0.8, 0.9), "faq_only": (0.5, 0.68)}
"""By strictness, the probability from which a quote answers: in general, and in a folder of mostly FAQ.

There entries lie close together, and their questions are easy to choose from, so the bot offers more.
"""
OFFER_FROM = (0.3, 0.1)
"""Likewise, the chance that one of the candidates is the answer, from which they are offered."""
MOST_CANDIDATES = 4
_WHEN_LACKING = 0.5  # What is left, for an offer, of the chance of a hit that cannot be the answer.
_SHOW_FROM = 0.35
_WORTH_OFFERING = 0.04  # A candidate's chance, as a share of the best one's.
_WORTH_QUOTING = 0.3  # The same, for a second passage to be quoted beside the best.
_ALIKE = 0.3
_LONGEST_PAIR = SHORT_ANSWER - 20  # Their headings take the rest.


@dataclass(frozen=True, eq=False)
class Hit:
    match: PassageMatch
    features: Features
    chance: float
    """That this one is the answer, rather than another or none."""

    @property
    def source(self) -> Source:
        return self.match.passage.source

    @property
    def is_faq(self) -> bool:
        return self.match.passage.is_faq

    @cached_property
    def has_grounds(self) -> bool:
        """It shares more with the question than words that any text might."""
        inquiry, found = self.match.inquiry, self.match.strengths(EVERYWHERE)
        places = inquiry.telling or range(len(found))
        words = (inquiry.terms[at] for at in places if found[at] >= RELATED)
        has_word = any(len(term.word) > 1 or term.concepts for term in words)
        return (
            has_word
            or max(self.features.topic_found, self.features.meaning, self.features.same_wording) >= _ALIKE
        )

    @cached_property
    def lacks(self) -> str:
        """What it lacks that rules it out as the answer, however well the rest fits. Empty if nothing."""
        inquiry, found = self.match.inquiry, self.match.strengths(EVERYWHERE)
        if self.features.code_missing:
            return "the code asked about"
        if self.features.kind_missing == 1 and not self.is_faq:
            return "the kind of figure asked for"
        if (
            self.is_faq
            and not inquiry.kind
            and opens_with_verdict(self.match.passage.body)
            and self._asks_something_else(found)
        ):
            return "the question that its yes or no answers"
        if self.is_faq and inquiry.topic and len(inquiry.telling) <= 1 and self.match.changes_the_subject:
            return "the topic of the conversation"
        if len(inquiry.terms) == len(inquiry.subjects) == 1 and found[0] < SYNONYM:
            return f"the word {inquiry.terms[0].word}"  # A related word alone is no answer.
        if not 0 < len(inquiry.telling) <= SHORT_QUESTION:
            return ""
        # A short question ends with its point: 体验店有停车场吗 is not answered by where the shop is.
        point = inquiry.terms[last := inquiry.telling[-1]]
        is_last = not any(term.keys for term in inquiry.terms[last + 1 :])
        is_absent = found[last] < RELATED and (point.concepts or not point.is_known)
        return f"the word {point.word}" if is_absent and is_last and last in inquiry.subjects else ""

    def _asks_something_else(self, found: Sequence[float]) -> bool:
        """The entry's question ends on a word that the customer's lacks, and the other way round."""
        inquiry, wordings = self.match.inquiry, self.match.passage.wording_terms
        points = (term for terms in wordings for term in [it for it in terms if it.is_telling][-1:])
        is_unanswered = any(
            it < RELATED
            for it, term in zip(found[-1:], inquiry.terms[-1:], strict=True)
            if term.role != "hint"
        )
        return is_unanswered and all(inquiry.says(point) < RELATED for point in points)

    @property
    def names_the_product(self) -> bool:
        return bool(self.match.ours & (self.match.best | HEADING | TITLE))

    def outdoes(self, other: "Hit") -> bool:
        """Its heading has a word of the question that the other lacks, and it has all that the other has."""
        mine, headed, theirs = (
            self.match.strengths(EVERYWHERE),
            self.match.strengths(HEADING),
            other.match.strengths(EVERYWHERE),
        )
        return all(map(ge, mine, theirs)) and any(
            here == 1 and not there for here, there in zip(headed, theirs, strict=True)
        )

    def is_completed_by(self, other: "Hit") -> bool:
        """One is a document's rule for the product asked about, and the other its rule for all."""
        telling = self.match.inquiry.telling
        if self.names_the_product == other.names_the_product or self.source.file != other.source.file:
            return False
        found = [hit.match.strengths(hit.match.best | HEADING) for hit in (self, other)]
        return (
            bool(telling) and not other.lacks and all(each[at] >= SYNONYM for each in found for at in telling)
        )

    @cached_property
    def quote(self) -> str:
        return quote(self.match)

    @cached_property
    def brief_quote(self) -> str:
        """Without its heading, and short enough to stand beside another."""
        return bare_quote(self.match, _LONGEST_PAIR // 2)


class Ranking:
    def __init__(
        self,
        matches: Sequence[tuple[PassageMatch, Features]],
        model: ConfidenceModel,
        is_faq_folder: bool,
        unread: Sequence[Source] = (),
    ) -> None:
        chances = model.chances([(features, match.passage.is_faq) for match, features in matches])
        hits = (Hit(*matched, chance) for matched, chance in zip(matches, chances, strict=True))
        self.hits = sorted(hits, key=lambda hit: -hit.chance)
        self.model = model
        self.is_faq_folder = is_faq_folder
        self.unread = unread
        """What else the search found, best first."""

    @cached_property
    def quoted(self) -> list[Hit]:
        """The best hit, and a second that completes it or is nearly as likely.

        Two FAQ entries are the answers to two questions, so they never come together.
        """
        if len(self.hits) < 2:
            return self.hits
        first, *others = self.hits
        close = [
            it for it in others[:1] if it.chance >= _WORTH_QUOTING * first.chance and not first.outdoes(it)
        ]
        for second in chain(filter(first.is_completed_by, others), close):
            is_short = size(first.brief_quote + second.brief_quote) <= _LONGEST_PAIR
            if is_short and first.brief_quote != second.brief_quote and not (first.is_faq and second.is_faq):
                return [first, second]
        return [first]

    @cached_property
    def probability(self) -> float:
        """That what is quoted holds the answer. The same text may stand in several places."""
        bodies = {hit.match.passage.body for hit in self.quoted}
        return sum(hit.chance for hit in self.hits if hit.match.passage.body in bodies)

    @cached_property
    def candidates(self) -> list[Hit]:
        best = next((hit for hit in self.hits if not hit.lacks), None)
        least = _WORTH_OFFERING * (best.chance if best else 0)
        likely = (hit for hit in self.hits if hit.chance >= least)
        return [hit for hit in likely if hit.has_grounds][:MOST_CANDIDATES]

    def needed(self, strictness: str) -> float:
        return ANSWER_FROM[strictness][self.is_faq_folder]

    def outcome(self, strictness: str) -> Outcome:
        if (
            sum(hit.chance * (_WHEN_LACKING if hit.lacks else 1) for hit in self.candidates)
            < OFFER_FROM[self.is_faq_folder]
        ):
            return "decline"
        if self.probability >= self.needed(strictness) and not self.hits[0].lacks:
            return "answer"
        may_show = strictness in ("relaxed", "normal") and not (self.hits[0].is_faq or self.hits[0].lacks)
        return "show" if may_show and self.hits[0].chance >= _SHOW_FROM else "offer"
