"""An answer made only of whole sentences of the documents, which needs no closer look."""

from functools import lru_cache

from bot.evidence import Source
from bot.language.normalise import one_line
from bot.language.sentences import sentences

_SHORTEST = 20  # Characters. "It takes 3 days." could be quoted from the wrong place.


def quoted_sentences(answer: str, sources: tuple[Source, ...]) -> list[tuple[str, Source]]:
    """Each sentence with its source. Empty unless all have one."""
    found = []
    for sentence in sentences(answer) if len(answer) >= _SHORTEST else ():
        source = next((it for it in sources if _key(sentence) in _sentences_of(it)), None)
        if source is None:
            return []
        found.append((sentence, source))
    return found


@lru_cache(maxsize=1024)
def _sentences_of(source: Source) -> frozenset[str]:
    if source.kind not in ("passage", "faq"):
        return frozenset()
    return frozenset(map(_key, sentences(dict(source.fields).get("answer", source.text))))


def _key(sentence: str) -> str:
    return one_line(sentence).rstrip("。.")
