"""The record of one figure in a text."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

FigureKind = Literal["quantity", "ordinal", "date", "weekday", "time", "phone", "link", "email"]


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    start: int
    end: int
    kind: FigureKind = "quantity"
    value: Decimal | None = None
    """With 万 or k applied. A time is minutes after midnight, a weekday 1 to 7, and 九五折 is 9.5 折."""
    high: Decimal | None = None
    """The top of a range."""
    unit: str = ""
    """Canonical; empty if the number is bare."""
    loose: bool = False
    """二十多万 lies somewhere from `value` to `high`; 四点 may be morning or afternoon."""
    key: str = ""
    """One spelling of a phone number, link or address. A date is `2025-03-31`, with `?` for any gap."""
