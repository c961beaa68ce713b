"""The product sheet as something to ask: names, attributes, a table and a calculator."""

from bot.products.tools import Products

__all__ = ["Products"]
