"""Sentences that an answer takes whole from the documents, which need no closer look."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.evidence import Source
from bot.language.readable import readable
from bot.language.sentences import sentences

_SHORTEST = 20  # Characters. An answer as short as "It takes 3 days." could be quoted from the wrong place.
_LIST_MARK = re.compile(r"^(?:[-*+•·]|\d{1,2}[.)、](?!\d))")


def quoted_from(sentence: str, sources: Iterable[Source]) -> Source | None:
    """The sentence may be one of the source's headings, or follow one and a colon."""
    key = _key(sentence)
    heading, _, rest = key.partition(":")
    for source in sources:
        if source.kind in ("passage", "faq"):
            own, headings = _parts_of(source)
            if key in own or (heading in headings and (not rest or rest in own)):
                return source
    return None


def wholly_quoted(answer: str, sources: tuple[Source, ...]) -> list[tuple[str, Source]]:
    """Each sentence with its source. Empty unless all have one."""
    found = []
    for sentence in sentences(answer) if len(answer) >= _SHORTEST else ():
        if (source := quoted_from(sentence, sources)) is None:
            return []
        found.append((sentence, source))
    return found


@lru_cache(maxsize=1024)
def _parts_of(source: Source) -> tuple[frozenset[str], frozenset[str]]:
    """Its sentences, and its headings. An FAQ's question is neither, since the answer may deny it."""
    own = frozenset(map(_key, sentences(dict(source.fields).get("answer", source.text))))
    headings = source.title.split(" > ") if source.kind == "passage" else []
    return own, frozenset(map(_key, headings))


@lru_cache(maxsize=1024)
def _key(sentence: str) -> str:
    return _LIST_MARK.sub("", "".join(readable(sentence).split())).rstrip("。.:")
