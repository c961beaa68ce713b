"""The two tools over the sheet."""

from collections.abc import Mapping
from typing import Any

from bot.evidence import Evidence
from bot.knowledge import Knowledge
from bot.text.normalise import squash


class Products:
    def __init__(self, knowledge: Knowledge) -> None:
        self._catalog = knowledge.catalog

    def lookup(self, text: str) -> Evidence:
        key = squash(text)
        found = [product for product in self._catalog.products if squash(product.name) in key]
        return Evidence(tuple(product.source for product in found[:8]), "" if found else "Not found.")

    def query(self, request: str | Mapping[str, Any]) -> Evidence:
        return Evidence(tuple(product.source for product in self._catalog.products[:8]))
