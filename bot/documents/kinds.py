"""The kind of answer that a question expects, and whether a sentence gives one."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.documents.spelling import BREAK, spell
from bot.documents.thesaurus import asking_words, asking_words_as_written
from bot.language.figures import Figure, canonical_unit, dimension, find_figures


@dataclass(frozen=True)
class Kind:
    name: str
    figures: tuple[str, ...] = ()
    """The kinds and dimensions of figure that give such an answer."""
    required: bool = False
    """Text without one cannot be the answer. Some kinds are too hard to spot for that."""
    concept: str = ""
    """What a sentence with such a figure is about, even if it does not say so."""
    name_tags: tuple[str, ...] = ()
    """Jieba's tags for the proper names that give such an answer."""

    @property
    def can_be_spotted(self) -> bool:
        return bool(self.figures or self.name_tags)


# The first that a question asks for counts, so the particular come before the general.
KINDS = (
    Kind("phone", ("phone",), required=True, concept="phone"),
    Kind("link", ("link", "email"), required=True),
    Kind("clock", ("time",), required=True, concept="hours"),
    Kind("interval", ("duration",), required=True),
    Kind("duration", ("duration", "date"), required=True),
    Kind("ratio", ("ratio", "discount"), required=True),
    Kind("money", ("money", "ratio", "discount"), required=True, concept="price"),
    Kind("length", ("length", "duration"), required=True),
    Kind("weight", ("weight",), required=True),
    Kind("date", ("date", "time", "weekday", "duration")),
    Kind("place", ("street",), concept="address", name_tags=("ns", "nt")),
    Kind("name", required=True, name_tags=("nr", "nz", "nt", "ns")),
    Kind("remedy"),
    Kind("count", ("count", "bare", "points", "data"), required=True),
    Kind("number", ("quantity", "ordinal", "date")),
    Kind("method", concept="steps"),
)
_STREET = re.compile(
    r"[路街道巷弄][东南西北中]?段?\s?\d+\s?号|\d+ (?:[A-Z]\w+ ){1,3}(?:St|Rd|Road|Ave|Lane|Way|Drive)"
)
_WRITTEN_AS_NAME = re.compile(r"[·《“「]|.[A-Z][a-z]|^[A-Z][a-z]+ (?:is|was|founded|runs)\b")
_STAND_IN = 0.7
_SERVICE_NUMBER = re.compile(r"(?<![\d.])(?:9[56]\d{3,4}|1[02]\d{3})(?![\d.])")


def expected_kind(question: str) -> Kind | None:
    """`question` is spelt by `spell`."""
    for unit in asking_words_as_written("units"):
        if any(how_many + _spelt(unit) in question for how_many in asking_words("how_many")):
            return Kind("measure", (dimension(canonical_unit(unit) or ""),), required=True)
    for kind in KINDS:
        if any(_holds(question, phrase) for phrase in asking_words("kinds", kind.name, "asked")):
            return kind
    return None


def _holds(question: str, phrase: str) -> bool:
    return all(part in question for part in phrase.split(BREAK))


def has_figure(kind: Kind, text: str) -> bool:
    return not _figure_kinds(text).isdisjoint(kind.figures)


def gives(kind: Kind, text: str, spelt: str) -> float:
    """1 for a figure of the kind, less for a name or a word such as "free" that stands in for one, else 0."""
    if has_figure(kind, text):
        return 1.0
    is_shown = any(word in spelt for word in asking_words("kinds", kind.name, "shown"))
    return _STAND_IN if is_shown or _has_name(kind, text, spelt) else 0.0


@lru_cache(maxsize=4096)
def _figure_kinds(text: str) -> frozenset[str]:
    found = {name for figure in find_figures(text) for name in _describe(figure)}
    if _STREET.search(text):
        found.add("street")
    if _SERVICE_NUMBER.search(text):
        found.add("phone")
    return frozenset(found)


def _has_name(kind: Kind, text: str, spelt: str) -> bool:
    import rjieba

    if not kind.name_tags:
        return False
    return bool(_WRITTEN_AS_NAME.search(text)) or any(
        tag.startswith(kind.name_tags) for _, tag in rjieba.tag(spelt)
    )


def _describe(figure: Figure) -> tuple[str, str]:
    is_bare_sum = figure.kind == "quantity" and not figure.unit and figure.text.endswith(("万", "萬"))
    return figure.kind, "money" if is_bare_sum else dimension(figure.unit) or "bare" * (
        figure.kind == "quantity"
    )


_spelt = lru_cache(maxsize=256)(spell)
