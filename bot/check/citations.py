"""Which sources the answer's words draw on, where no figure shows it."""

from collections.abc import Iterable
from functools import lru_cache

from bot.check.sentence import Sentence
from bot.check.statements import gist_of, whole_text
from bot.check.vocabulary import terms
from bot.check.words import gist
from bot.evidence import Source
from bot.language.normalise import shorten

_SHARE = 0.4
"""Of a sentence's terms, this many must be in the source."""
_FEWEST = 2
_SOURCES_FOR_A_DOUBT = 4  # Words could not tie it, so the best match may not be the right one.
_SOURCE_LENGTH = 500  # A whole passage or row, as a rule.


def drawn_on(sentences: Iterable[Sentence], sources: tuple[Source, ...], cited: list[Source]) -> list[Source]:
    """The best source for each sentence without figures. One that is cited already wins a tie."""
    found: list[Source] = []
    for sentence in sentences:
        if sentence.figures or not sources:
            continue
        named = frozenset().union(*(naming.subjects for naming in sentence.namings))
        said = terms(sentence.words)
        rows = [it for it in sources if it.kind == "product" and it.title in named]
        best = max(sources, key=lambda it: (len(said & _terms(it)), it in rows, it in cited or it in found))
        shared = len(said & _terms(best))
        if shared and shared >= max(min(_FEWEST, len(said)), _SHARE * len(said)):
            found.append(best)
        elif (words := gist(sentence.words, "drafts.courtesy")).shares_a_word(gist_of(best)):
            found += [best] if words.share_in(gist_of(best)) >= _SHARE else []  # In other words.
        found += [row for row in rows if said & _terms(row) and (best in rows or shared < _FEWEST)]
    return found


def evidence_for(sentence: str, tied: Source | None, sources: tuple[Source, ...]) -> str:
    """The few sources that a sentence is most likely about, for a model to judge it by."""
    said = terms(sentence.lower())
    ranked = sorted(sources, key=lambda it: (it is not tied, -len(said & _terms(it))))
    return "\n".join(shorten(source.text, _SOURCE_LENGTH) for source in ranked[:_SOURCES_FOR_A_DOUBT])


@lru_cache(maxsize=1024)
def _terms(source: Source) -> frozenset[str]:
    return terms(whole_text(source))
