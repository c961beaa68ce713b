"""What a customer wants, as types. Each has one way of being answered."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bot.evidence import Source
from bot.language.figures import Figure
from bot.tables.ordering import Order
from bot.tables.query import Condition, Query

RowList = tuple[int, ...]


@dataclass(frozen=True)
class SmallTalk:
    kind: str


@dataclass(frozen=True)
class HandOver:
    reason: Literal["person", "complaint", "annoyance", "incident"]
    after_helping: bool = False
    """The message also asks something, which is answered first."""


@dataclass(frozen=True)
class Faq:
    entry: Source


@dataclass(frozen=True)
class Arithmetic:
    """The customer's own sum, which involves no product."""

    expression: str


@dataclass(frozen=True)
class Facts:
    """Cells of named rows. With no columns, an overview."""

    rows: RowList
    columns: tuple[str, ...] = ()
    supposed: tuple[Condition, ...] = ()
    """What the customer says or asks of the row, and wants a yes or a no to."""
    order: Order | None = None
    """Say which of the rows comes first."""
    difference: bool = False
    top: bool = False
    """Of a range, the top is meant."""
    version: str = ""
    """A version that the customer named, and that the row may not speak of."""
    is_a_guess: bool = False
    """The columns are only like what was asked, and the answer must say so."""


@dataclass(frozen=True)
class Listing:
    query: Query
    count: bool = False
    unchecked: tuple[str, ...] = ()
    """Wishes that the query leaves out, which the answer must own up to."""
    remembered: tuple[Condition, ...] = ()
    """The conditions that come from earlier turns."""
    dropped: bool = False
    """No row met the earlier wishes as well, so only the new ones count."""


@dataclass(frozen=True)
class Opening:
    """The customer wants something from these rows, and has not yet said what matters to them."""

    query: Query


@dataclass(frozen=True)
class Item:
    row: int
    column: str
    factors: tuple[Figure, ...] = ()
    """Two rooms for three nights has two."""


@dataclass(frozen=True)
class Extra:
    """Something to add, whose price is in the documents."""

    name: str
    count: Figure | None = None


@dataclass(frozen=True)
class Sum:
    """The items and the extra, then the discount, then the deposit, then the instalments."""

    items: tuple[Item, ...]
    extra: Extra | None = None
    discount: Figure | None = None
    """Only ever a rate that the documents give."""
    deposit: Figure | None = None
    periods: Decimal | None = None
    sessions: str = ""
    """A column to divide the price by, for the price of one lesson of a course."""
    top: bool = False
    rule: Literal["discount", "deposit", ""] = ""
    """The term whose rate is to come from the documents."""
    hoped_for: Figure | None = None
    """The discount that the customer named."""
    question: str = ""


@dataclass(frozen=True)
class Choose:
    """Ask which row is meant. With no rows, it could be any."""

    rows: RowList = ()


@dataclass(frozen=True)
class Decline:
    product: str = ""
    """The customer's name for something that no table has."""
    attribute: str = ""
    """What the folder does not say about `rows`."""
    rows: RowList = ()
    rival: bool = False
    """`product` was to be compared with `rows`."""


@dataclass(frozen=True)
class Documents:
    question: str
    rows: RowList = ()
    """The rows that the question is about."""
    named: bool = False
    """The question points at them, rather than merely coming after them."""
    must_mention: tuple[str, ...] = ()
    """An excerpt with none of these words is about something else."""
    otherwise: "Request" = Decline()
    must_name: bool = False
    """It differs from row to row, so a passage that does not name the row says nothing of it."""
    search: Query | None = None
    """What a table makes of the question without its unknown words. Fetched for a model only."""
    priced: bool = False
    """It asks what something costs, so an excerpt that does not say is no answer."""
    topic: str = ""
    """The questions to the documents that came just before it."""


Request = (
    SmallTalk | HandOver | Faq | Arithmetic | Facts | Listing | Opening | Sum | Choose | Decline | Documents
)
