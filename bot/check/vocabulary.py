"""The check's word lists. Chinese and English apply together, since answers mix them.

Every text given here is `readable` and in lower case.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from operator import add

from bot.check.caching import cached_by_text
from bot.language.dictionary import cut
from bot.language.lexicon import lists_under, word_list
from bot.language.spotting import Span, SpottedPhrases, Spotter, without_overlaps
from bot.language.text import is_han

_MISLEADING = "grounding.misleading"
_NEGATING_PREFIXES = "未无非"  # 未经审核 must not seem to hold 经审.


class CueWords:
    """A list of phrases. One inside a longer, misleading phrase does not count: 不 in 不锈钢."""

    def __init__(self, name: str, misleading: str) -> None:
        self._name = name
        self._misleading = misleading

    def spans(self, text: str) -> list[Span]:
        found = _spot(text).found
        return _unless_misleading(own, found.get(self._misleading)) if (own := found.get(self._name)) else []

    def within(self, text: str) -> bool:
        return self._name in _spot(text).found and bool(self.spans(text))

    def last_end(self, text: str) -> int:
        """Where the last phrase ends, or -1."""
        spans = self.spans(text)
        return spans[-1][1] if spans else -1

    def ends(self, text: str, slack: int = 0) -> bool:
        """Whether a phrase ends the text, but for at most `slack` characters."""
        return self.last_end(text) >= max(len(text.rstrip()) - slack, 0)

    def starts(self, text: str) -> bool:
        spans = self.spans(text)
        return bool(spans) and not text[: spans[0][0]].strip()

    def equals(self, text: str) -> bool:
        """Whether the text is one phrase and nothing else."""
        return (0, len(text)) in _spot(text).found.get(self._name, ())

    def split(self, text: str) -> list[str]:
        edges = [0, *(edge for span in self.spans(text) for edge in span), len(text)]
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


class WholeWords(CueWords):
    """A phrase of one character does not count inside a dictionary's word: 请 in 申请."""

    def spans(self, text: str) -> list[Span]:
        spans = super().spans(text)
        inside = _inside_words(text) if any(end - start == 1 for start, end in spans) else ()
        return [(start, end) for start, end in spans if end - start > 1 or start not in inside]


@cached_by_text
def _inside_words(text: str) -> frozenset[int]:
    return frozenset(at for word in cut(text) if len(word.text) > 1 for at in range(word.start, word.end))


@cache
def whole_words(path: str) -> CueWords:
    return WholeWords(path, _MISLEADING)


@cache
def cue(name: str) -> CueWords:
    """A list under `cues` in `grounding.toml`."""
    return listed(f"grounding.cues.{name}")


@cache
def listed(path: str, misleading: str = _MISLEADING) -> CueWords:
    """Any list of `grounding.toml` or `drafts.toml`."""
    word_list(path)  # A list that is missing is an error, not a cue that never occurs.
    return CueWords(path, misleading)


def is_stop_word(word: str) -> bool:
    return listed("grounding.stop_words").equals(word)


@lru_cache(maxsize=4096)
def attributes_in(text: str, *, vague: bool = False) -> tuple[str, ...]:
    """The attributes that a text names, in order."""
    too_general = () if vague else _spot(text).found.get("grounding.vague_attributes", ())
    return tuple(name for span, name in _named(text, "names:") if span not in too_general)


def attributes_asked(text: str) -> list[str]:
    return [name for _, name in _named(text, "asks:")]


@cache
def attribute_dimension(attribute: str) -> str:
    return next(iter(lists_under("attributes").get(f"{attribute}.dimension", ())), "")


@cached_by_text
def terms(text: str) -> frozenset[str]:
    """What a text is about: pairs of Han characters, English stems, and `#keys` of attributes and topics."""
    found = {f"#{topic}" for _, topic in _named(text, "grounding.topics.")}
    found.update(f"#{attribute}" for attribute in attributes_in(text, vague=True))
    for run in content_runs(text):
        found.update(map(add, run, run[1:]) if len(run) > 1 and is_han(run[0]) else (run,))
    return frozenset(found)


def content_runs(text: str, *more_stop_words: str, keep_words: bool = False) -> Iterator[str]:
    """The English stems, and the runs of Han between stop words. More lists of those may be named.

    With `keep_words`, a general stop word does not cut a dictionary's word: the 会 of 会员 stays.
    """
    keys, places, found = _spot(text)
    kept = found.get("grounding.content_words", [])
    general = [
        *found.get("grounding.stop_words", ()),
        *(found.get("drafts.grammar.filler", ()) if keep_words else ()),
    ]
    skipped = {at for span in without_overlaps([*general, *kept]) if span not in kept for at in range(*span)}
    for word in cut(text) if keep_words and skipped else ():
        if not skipped.issuperset(range(word.start, word.end)):
            skipped.difference_update(range(word.start, word.end))
    skipped.update(at for name in more_stop_words for span in found.get(name, ()) for at in range(*span))
    run, reached = "", 0
    for key, (start, end) in zip(keys, places, strict=True):
        is_kept_han = is_han(key) and start not in skipped
        if run and (not is_kept_han or start > reached or (len(run) > 1 and run[-2] in _NEGATING_PREFIXES)):
            yield run
            run = ""
        if is_kept_han:
            run += key
        elif len(key) > 1 and key.isalpha() and start not in skipped:
            yield key
        reached = end
    if run:
        yield run


def characters(some_terms: Iterable[str]) -> set[str]:
    return {character for term in some_terms if not term.isascii() for character in term}


def _named(text: str, prefix: str) -> list[tuple[Span, str]]:
    """Each phrase of the lists whose names start with `prefix`, with the rest of its list's name."""
    found = _spot(text).found
    names = {span: name for name, spans in found.items() if name.startswith(prefix) for span in spans}
    spans = _unless_misleading(list(names), found.get(_MISLEADING)) if names else []
    return [(span, names[span].removeprefix(prefix)) for span in spans]


def _unless_misleading(spans: list[Span], traps: list[Span] | None) -> list[Span]:
    if traps:
        around: dict[int, list[Span]] = {}
        for trap in traps:
            for at in range(*trap):
                around.setdefault(at, []).append(trap)
        spans = [
            it for it in spans if not any(it != trap and it[1] <= trap[1] for trap in around.get(it[0], ()))
        ]
    return spans if len(spans) < 2 else without_overlaps(spans)


@cached_by_text
def _spot(text: str) -> SpottedPhrases:
    return _spotter().spot(text)


@cache
def _spotter() -> Spotter:
    lists = {
        f"{file}.{key}": words for file in ("grounding", "drafts") for key, words in lists_under(file).items()
    }
    for key, words in lists_under("attributes").items():
        attribute, _, field = key.partition(".")
        if field in ("names", "asks"):
            lists[f"{field}:{attribute}"] = words
    return Spotter(lists)
