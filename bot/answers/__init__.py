"""From a customer's question to lookups, and from their findings to an answer, with no model."""

from bot.answers.planner import Planner
from bot.answers.records import (
    CALCULATOR,
    COMPANY_INFO,
    PRODUCT_LOOKUP,
    PRODUCT_TABLE,
    Answer,
    Finding,
    Lookup,
    Plan,
)

__all__ = [
    "CALCULATOR",
    "COMPANY_INFO",
    "PRODUCT_LOOKUP",
    "PRODUCT_TABLE",
    "Answer",
    "Finding",
    "Lookup",
    "Plan",
    "Planner",
]
