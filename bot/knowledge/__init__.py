"""A company's folder, read into a catalog of products and a searchable index of passages."""

from bot.knowledge.snapshot import Knowledge, open_knowledge

__all__ = ["Knowledge", "open_knowledge"]
