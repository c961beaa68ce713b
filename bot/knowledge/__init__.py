"""A company's folder, read into a catalog of products and a searchable index of passages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bot.knowledge.snapshot import Knowledge, open_knowledge

__all__ = ["Knowledge", "open_knowledge"]


def __getattr__(name: str) -> Any:
    # Resolved on first use, so that the chat can read `bot.toml` without loading the index.
    if name not in __all__:
        raise AttributeError(f"module 'bot.knowledge' has no attribute {name!r}")
    return getattr(import_module("bot.knowledge.snapshot"), name)
