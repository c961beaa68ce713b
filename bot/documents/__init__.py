"""Finding the passages that bear on a question, and the sentences in them that answer it."""

from bot.documents.reader import DocumentReader, Excerpt

__all__ = ["DocumentReader", "Excerpt"]
