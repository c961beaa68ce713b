"""The company-information tool, and the extractive answer drawn from its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bot.evidence import Evidence, Source
from bot.text.normalise import squash
from bot.text.sentences import sentences

if TYPE_CHECKING:
    from bot.knowledge import Knowledge


@dataclass(frozen=True)
class Excerpt:
    text: str
    sources: tuple[Source, ...]
    certainty: Literal["sure", "unsure"]
    score: float
    candidates: tuple[str, ...] = ()


class DocumentReader:
    def __init__(self, knowledge: "Knowledge") -> None:
        self._knowledge = knowledge

    def retrieve(self, question: str, about: Sequence[str] = ()) -> Evidence:
        return Evidence(tuple(self._knowledge.search(" ".join([question, *about]), 3)))

    def extract(self, question: str, sources: Sequence[Source], about: Sequence[str] = ()) -> Excerpt | None:
        asked = set(squash(question))
        scored = [
            (len(asked & set(squash(source.title + sentence))) / len(asked), sentence, source)
            for source in sources
            for sentence in sentences(source.text)
            if asked
        ]
        score, sentence, source = max(scored, key=lambda item: item[0], default=(0.0, "", None))
        if source is None or score < 0.5:
            return None
        return Excerpt(dict(source.fields).get("answer", sentence), (source,), "sure", score)
