"""The tables as something to ask: names, attributes, queries and a calculator."""

from bot.tables.tools import Products

__all__ = ["Products"]
