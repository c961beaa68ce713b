"""What was understood from one file."""

from dataclasses import dataclass, field

from bot.evidence import Source
from bot.knowledge.problems import Problem
from bot.knowledge.sheets.products import ProductTable


@dataclass
class Contents:
    passages: list[Source] = field(default_factory=list)
    """FAQ entries too."""
    tables: list[ProductTable] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)
    """Every column's name and header, squashed, to check those that bot.toml names."""
    sheets: list[str] = field(default_factory=list)
