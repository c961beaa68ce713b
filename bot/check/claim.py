"""One clause of an answer, in its setting, and what comparing it with the evidence can show."""

from dataclasses import dataclass
from functools import cached_property

from bot.check.clauses import Clause, clauses_of
from bot.check.products import Subjects
from bot.check.sentence import Sentence
from bot.check.statements import SourceClause, gist_of, restrictions_of, statements_of
from bot.check.words import Gist, gist
from bot.evidence import Source

_MOST_ASKED = 6  # Clauses at the end of a message, where what it asks is.


@dataclass(frozen=True)
class CustomerWords:
    """The customer's message. Most claims are settled without it, so it is read only on demand."""

    sentences: tuple[Sentence, ...]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for it in self.sentences[-_MOST_ASKED:] for clause in clauses_of(it)][-_MOST_ASKED:]

    @cached_property
    def gist(self) -> Gist:
        return gist(" ".join(clause.text for clause in self.clauses))


@dataclass(frozen=True, eq=False)
class Claim:
    clause: Clause
    setting: Gist
    """The words of its sentence."""
    question: CustomerWords
    subjects: Subjects
    """The products that it is about."""
    named: bool
    """Its own sentence names them."""
    has_figures: bool
    """Its sentence or the question has one."""
    previous: Clause | None
    """The last clause of its sentence that said something."""
    opens: bool
    """It comes early enough to be the reply to a question of yes or no."""
    is_implied: bool = False
    """The clause is the customer's, and the answer said yes to it."""

    @property
    def asked(self) -> Gist:
        return self.question.gist

    @property
    def before(self) -> Gist:
        """What a claim that names nothing is about."""
        return self.previous.gist if self.previous else self.asked


@dataclass(frozen=True)
class Mismatch:
    why: str
    """A phrase of `check.toml`, under `claims`."""
    fact: str = ""
    """The sentence or cell that the claim was tied to."""
    source: Source | None = None
    certain: bool = True
    """False where code cannot tell, and a model should be asked."""


@dataclass(frozen=True, eq=False)
class Grounds:
    """The evidence, as claims are compared with it."""

    sources: tuple[Source, ...]

    @cached_property
    def statements(self) -> list[SourceClause]:
        return [statement for source in self.sources for statement in statements_of(source)]

    @cached_property
    def rows(self) -> list[Source]:
        return [source for source in self.sources if source.kind == "product"]

    @cached_property
    def tool_result(self) -> Source | None:
        return next((source for source in self.sources if source.kind == "tool"), None)

    @cached_property
    def words(self) -> Gist:
        return Gist((), frozenset[str]().union(*(gist_of(source).parts for source in self.sources)))

    @cached_property
    def restrictions(self) -> list[SourceClause]:
        return [statement for source in self.sources for statement in restrictions_of(source)]

    def about(self, claim: Claim, *, restricting: bool = False) -> list[SourceClause]:
        """All but the cells of other products' rows. With `restricting`, only those that deny or limit."""
        return [
            it
            for it in (self.restrictions if restricting else self.statements)
            if it.source.kind != "product" or not claim.subjects or it.source.title in claim.subjects
        ]

    def is_in_another_language(self, words: Gist) -> bool:
        """Then no words can be shared, and their absence shows nothing."""
        return bool(self.sources) and self._is_chinese != words.is_chinese

    @cached_property
    def _is_chinese(self) -> bool:
        return sum(it.size if it.is_chinese else -it.size for it in map(gist_of, self.sources)) > 0
