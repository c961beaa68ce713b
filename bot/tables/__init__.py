"""The product sheet as something to ask: names, attributes, a table and a calculator."""

from bot.tables.tools import Products

__all__ = ["Products"]
