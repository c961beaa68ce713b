"""Finding passages by their meaning. Nothing heavy is imported until BOT_EMBEDDINGS asks for it."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.embeddings.embedder import Embedder, EmbeddingFailure
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.embeddings.vectors import PassageVectors
    from bot.knowledge import Knowledge

logger = logging.getLogger(__name__)


def open_vectors(
    knowledge: "Knowledge", settings: Settings, progress: Callable[[int, int], None] | None = None
) -> "PassageVectors | None":
    """None when embeddings are off, or fail. `progress` gets the texts embedded and the texts to embed."""
    if not (settings.embeddings and knowledge.passage_count):
        return None
    from bot.embeddings.vectors import PassageVectors

    try:
        return PassageVectors(knowledge, choose_embedder(settings, knowledge), settings.home, progress)
    except EmbeddingFailure as failure:
        logger.warning("Searching by words alone: %s", failure)
        return None


def choose_embedder(settings: Settings, knowledge: "Knowledge") -> Embedder:
    place, _, name = (settings.embeddings or "").partition(":")
    if place == "local":
        from bot.embeddings.local import DEFAULT_MODELS, local_embedder

        return local_embedder(name or DEFAULT_MODELS[knowledge.language], settings.model_hub)
    from bot.embeddings.service import ServiceEmbedder

    return ServiceEmbedder(settings)
