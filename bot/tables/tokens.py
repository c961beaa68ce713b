"""A question as a row of tokens: each word with the parts it may play and what it refers to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.language.figures import Figure
from bot.tables.lexicon import Role


@dataclass(frozen=True, slots=True)
class Mention:
    """The rows of the sheet that some words could mean."""

    rows: frozenset[int]
    exact: frozenset[int] = frozenset()
    """Those of which the words are the whole name or an alias."""
    kind: bool = False
    """The words name a category, not a product."""
    whole: bool = False
    """The words could stand for the product alone: its name, its code or its head noun."""
    missing: bool = False
    """The words name a product that the sheet lacks. `rows` are then only its relatives."""

    @property
    def single(self) -> bool:
        return len(self.rows) == 1 and not self.missing


@dataclass(frozen=True, slots=True)
class Attribute:
    """The columns that some words ask about, best first. There are none if the sheet lacks it."""

    columns: tuple[str, ...]
    concept: str = ""
    """Its key in the word lists, such as `price`."""
    header: bool = False
    """The words are a column's whole header."""
    partial: bool = False
    """The words are only a part of a header."""
    asks: bool = False
    """The words are a question ("how heavy") and not a noun ("weight")."""
    vague: bool = False
    direction: int = 0
    """For an adjective: 1 if it means a high value, -1 a low one."""


@dataclass(frozen=True, slots=True)
class Value:
    """Something that cells of a column say."""

    column: str
    text: str


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    words: tuple[str, ...]
    start: int
    end: int
    roles: frozenset[Role]
    clause: int = 0
    mention: Mention | None = None
    attribute: Attribute | None = None
    value: Value | None = None
    figure: Figure | None = None

    def plays(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_adjective(self) -> bool:
        return self.attribute is not None and self.attribute.direction != 0

    @property
    def idle(self) -> bool:
        """It may be only a filler."""
        return self.plays(Role.FILLER, Role.OF)


def any_plays(tokens: Iterable[Token], *roles: Role) -> bool:
    return any(token.plays(*roles) for token in tokens)


def playing(tokens: Iterable[Token], *roles: Role) -> list[Token]:
    return [token for token in tokens if token.plays(*roles)]


def beside(tokens: Sequence[Token], index: int, step: int) -> Token | None:
    """The nearest token of the same clause, before (-1) or after (1), that is not a filler."""
    clause = tokens[index].clause
    index += step
    while 0 <= index < len(tokens) and tokens[index].clause == clause:
        if not tokens[index].roles <= {Role.FILLER, Role.OF}:
            return tokens[index]
        index += step
    return None


def beside_plays(tokens: Sequence[Token], index: int, step: int, *roles: Role) -> bool:
    neighbour = beside(tokens, index, step)
    return neighbour is not None and neighbour.plays(*roles)
