"""What was understood from one file."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bot.evidence import Source
from bot.knowledge.catalog import Column, Product
from bot.knowledge.problems import Problem


@dataclass(frozen=True)
class ProductTable:
    title: str
    """The sheet's name, its title, or the file's name."""
    columns: tuple[Column, ...]
    products: tuple[Product, ...]
    name_columns: tuple[str, ...]
    price_column: str
    is_certain: bool
    """Otherwise its rows are passages too, and products only if nothing better lists them."""


@dataclass
class Contents:
    passages: list[Source] = field(default_factory=list)
    """FAQ entries too."""
    tables: list[ProductTable] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)
    """Every column's name and header, squashed, to check those that bot.toml names."""
    sheets: list[str] = field(default_factory=list)


def stem(file: str) -> str:
    """What stands in for a title where a file has none."""
    return PurePosixPath(file).stem
