"""Where one passage has the terms of a question, and which of its statements answers best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from bot.documents.kinds import AnswerKind
from bot.documents.passage import (
    EVERYWHERE,
    FIRST_STATEMENT,
    HEADING,
    TITLE,
    Places,
    ReadPassage,
    Vector,
    statements_in,
)
from bot.documents.question import SYNONYM, QuestionTerm
from bot.language.text import Keys

Ways = list[tuple[float, Places]]

SHOWN_IN_WORDS = 0.7  # How well a word such as "free" stands in for a figure.
# What else makes a statement the one to quote, against the 1 of a rare word of the question.
_OF_THE_KIND = 0.5
_OF_THE_PRODUCT = 0.7
_OF_THE_TOPIC = 0.6
_SAME_PAIR = 0.1  # For each pair of characters as the question has it.
_ALREADY_IN_HEADING = 0.3


@dataclass(frozen=True, eq=False)
class Inquiry:
    """A question, with what the conversation adds to it."""

    terms: tuple[QuestionTerm, ...]
    weights: tuple[float, ...]
    telling: tuple[int, ...]
    """The places of the terms that matter, which the names of products do not."""
    subjects: tuple[int, ...]
    """Of those, the nouns and concepts."""
    kind: AnswerKind | None
    says: Callable[[QuestionTerm], float]
    """How surely the question has a word of the folder's, in any wording."""
    vector: Vector
    pairs: tuple[str, ...]
    topic: tuple[QuestionTerm, ...]
    """The terms of the questions before it."""
    products: frozenset[Keys]


class PassageMatch:
    def __init__(self, inquiry: Inquiry, passage: ReadPassage) -> None:
        self.inquiry = inquiry
        self.passage = passage
        self.ways = [passage.find(term) for term in inquiry.terms]
        self._strengths: dict[Places, list[float]] = {}
        self.topic_ways = [passage.words.find(term) for term in inquiry.topic]
        self.figures, self.stand_ins = passage.giving(inquiry.kind) if inquiry.kind else (0, 0)
        self.ours, self.others = self._products()
        self.scores = self._scores()
        """How well each statement answers."""
        self.place = max(range(len(self.scores)), key=self.scores.__getitem__, default=0)

    def strengths(self, places: Places) -> list[float]:
        """How surely these parts mention each term."""
        if places not in self._strengths:
            self._strengths[places] = [strength(ways, places) if ways else 0.0 for ways in self.ways]
        return self._strengths[places]

    @cached_property
    def best(self) -> Places:
        """The best statement, with the lead-in that it completes or the statements that it leads to."""
        statements = self.passage.statements
        lead = statements[self.place].lead
        group = (at for at, it in enumerate(statements) if at in (self.place, lead) or it.lead == self.place)
        return sum(1 << at + FIRST_STATEMENT for at in group)

    @property
    def is_of_other_products(self) -> bool:
        """Its statement, or failing that its nearest heading, names only products that are not meant."""
        nearest = (part for part in (self.best, HEADING, TITLE) if part & (self.ours | self.others))
        return bool(self.others) and bool((part := next(nearest, 0)) and not part & self.ours)

    @property
    def changes_the_subject(self) -> bool:
        """It has none of the topic, and every wording of its heading has a subject that nobody has named."""
        if any(strength(ways, EVERYWHERE) >= SYNONYM for ways in self.topic_ways):
            return False
        says, wordings = self.inquiry.says, self.passage.wording_terms
        return all(any(it.role == "subject" and says(it) < SYNONYM for it in terms) for terms in wordings)

    def _products(self) -> tuple[Places, Places]:
        """Where it names the products under discussion, and where only others."""
        ours = others = 0
        if self.inquiry.products:
            for name, places in self.passage.products.items():
                if name in self.inquiry.products:
                    ours |= places
                else:
                    others |= places
        return ours, others & ~ours

    def _scores(self) -> list[float]:
        inquiry, statements = self.inquiry, self.passage.statements
        scores = [0.0] * len(statements)
        for weight, ways in filter(itemgetter(1), zip(inquiry.weights, self.ways, strict=True)):
            _add(scores, weight * (_ALREADY_IN_HEADING if strength(ways, TITLE | HEADING) == 1 else 1), ways)
        for term, ways in zip(inquiry.topic, self.topic_ways, strict=True):
            _add(scores, _OF_THE_TOPIC * term.weight, ways)
        for pair in inquiry.pairs:
            if places := self.passage.words.places(pair):
                _add(scores, _SAME_PAIR, [(1.0, places)])
        for at, statement in enumerate(statements):
            if statement.lead is not None:
                scores[at] += scores[statement.lead]
        bonuses = (
            (_OF_THE_KIND, self.figures),
            (_OF_THE_KIND * SHOWN_IN_WORDS, self.stand_ins & ~self.figures),
            (_OF_THE_PRODUCT, self.ours),
            (-_OF_THE_PRODUCT, self.others),
        )
        for bonus, places in bonuses:
            for at in statements_in(places):
                scores[at] += bonus
        return scores


def strength(ways: Ways, places: Places) -> float:
    for closeness, found in ways:
        if found & places:
            return closeness
    return 0.0


def _add(scores: list[float], weight: float, ways: Sequence[tuple[float, Places]]) -> None:
    """A term that many of a passage's statements mention says less about which of them answers."""
    seen = TITLE | HEADING
    for closeness, places in ways:
        if fresh := places & ~seen:
            seen |= places
            worth = weight * closeness * (1 + (seen >> FIRST_STATEMENT).bit_count() ** -0.5) / 2
            for at in statements_in(fresh):
                scores[at] += worth
