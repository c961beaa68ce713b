"""What a customer wants, as types. The parser makes these, and each has one way of being answered."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bot.evidence import Source
from bot.language.figures import Figure
from bot.tables.ordering import Order
from bot.tables.table import Query

Rows = tuple[int, ...]


@dataclass(frozen=True)
class SmallTalk:
    kind: str


@dataclass(frozen=True)
class Handoff:
    reason: Literal["person", "complaint", "incident"]


@dataclass(frozen=True)
class Faq:
    entry: Source


@dataclass(frozen=True)
class Arithmetic:
    """The customer's own sum, which involves no product."""

    expression: str


@dataclass(frozen=True)
class Claim:
    """The customer's own figure for a column, which they want confirmed."""

    column: str
    figure: Figure


@dataclass(frozen=True)
class Facts:
    """Cells of named products. With no columns, an overview."""

    rows: Rows
    columns: tuple[str, ...] = ()
    claim: Claim | None = None
    order: Order | None = None
    """Say which of the rows comes first."""
    difference: bool = False
    top: bool = False
    """Of a range, the top is meant."""
    absent: tuple[str, ...] = ()
    """What the customer asked for that other products have and this one's cells do not mention."""


@dataclass(frozen=True)
class Listing:
    query: Query
    count: bool = False
    ignored: tuple[str, ...] = ()
    """Words of the question that the query leaves out, which the answer must own up to."""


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
    deposit: Figure | None = None
    periods: Decimal | None = None
    sessions: str = ""
    """A column to divide the price by, for the price of one lesson of a course."""
    top: bool = False
    rule: Literal["discount", "deposit", ""] = ""
    """The term whose rate the customer leaves to the documents."""
    question: str = ""


@dataclass(frozen=True)
class Choose:
    """Ask which product is meant. With no rows, it could be any."""

    rows: Rows = ()


@dataclass(frozen=True)
class Decline:
    product: str = ""
    """The customer's name for a product that the sheet lacks."""
    attribute: str = ""
    """What the folder does not say about `rows`."""
    rows: Rows = ()
    rival: bool = False
    """`product` was to be compared with `rows`."""


@dataclass(frozen=True)
class Documents:
    question: str
    rows: Rows = ()
    """The products that the question is about."""
    named: bool = False
    """The question points at them, rather than merely coming after them."""
    must_mention: tuple[str, ...] = ()
    """An excerpt with none of these words is about something else."""
    otherwise: "Request" = Decline()
    search: Query | None = None
    """What the table makes of the question without its unexplained words. Fetched for a model only."""
    adds: bool = False
    """The sheet's answer in `otherwise` stands, and an excerpt is said after it."""
    measure: str = ""
    """The dimension that it asks for, such as `money`. An excerpt that gives no such amount is no answer."""

    @property
    def priced(self) -> bool:
        return self.measure == "money"


Request = SmallTalk | Handoff | Faq | Arithmetic | Facts | Listing | Sum | Choose | Decline | Documents
