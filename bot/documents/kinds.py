"""The kind of answer that a question expects, and whether a sentence gives one."""

import re
from dataclasses import dataclass
from functools import cache

from bot.language.dictionary import cut
from bot.language.figures import Figure, canonical_unit, dimension, find_figures
from bot.language.lexicon import WordList, lists_under, word_list
from bot.language.normalise import fold
from bot.language.phrases import Phrases
from bot.language.text import Keys, Text


@dataclass(frozen=True)
class AnswerKind:
    name: str
    figures: tuple[str, ...] = ()
    """The kinds and dimensions of figure that give such an answer."""
    is_strict: bool = False
    """Text without one is seldom the answer. Other kinds are too hard to spot for that."""
    concept: str = ""
    """What a sentence with such a figure is about, even if it does not say so."""


# The first that a question asks for counts, so the particular come before the general.
KINDS = (
    AnswerKind("phone", ("phone",), is_strict=True, concept="phone"),
    AnswerKind("link", ("link", "email"), is_strict=True),
    AnswerKind("clock", ("time",), is_strict=True, concept="hours"),
    AnswerKind("interval", ("duration",), is_strict=True),
    AnswerKind("duration", ("duration", "date"), is_strict=True),
    AnswerKind("ratio", ("ratio", "discount"), is_strict=True),
    AnswerKind("money", ("money", "discount"), is_strict=True, concept="price"),
    AnswerKind("length", ("length", "duration"), is_strict=True),
    AnswerKind("weight", ("weight",), is_strict=True),
    AnswerKind("date", ("date", "time", "weekday", "duration")),
    AnswerKind("place", ("street",), concept="address"),
    AnswerKind("name", ("name",), is_strict=True),
    AnswerKind("count", ("count", "bare", "points", "data"), is_strict=True),
    AnswerKind("number", ("quantity", "ordinal", "date", "phone"), is_strict=True),
    AnswerKind("method"),
)
_ASKED_OTHERWISE = ("", "count", "money", "duration", "discount", "points")
_LONGEST_UNIT = 3  # In atoms: 平方米.
_SPOTTED = {
    "street": re.compile(
        r"[路街道巷弄][东南西北中]?段?\s?\d+\s?号|\d+ (?:[A-Z]\w+ ){1,3}(?:St|Rd|Road|Ave|Lane|Way|Drive)"
    ),
    "phone": re.compile(r"(?<![\d./=])(?:9[56]\d{3,4}|1[02]\d{3}|\d{7,8})(?![\d.])"),
}
_WRITTEN_AS_NAME = re.compile(r"[·《“「]|.[A-Z][a-z]|^[A-Z][a-z]+ (?:is|was)\b")
_NAME_TAGS = ("nr", "nz", "nt")


def expected_kind(question: Text) -> AnswerKind | None:
    for match in word_list("asking.how_many").phrases.find_all(question.keys):
        for stop in range(min(match.stop + _LONGEST_UNIT, len(question.keys)), match.stop, -1):
            unit = canonical_unit(question.written(match.stop, stop))
            if unit and dimension(unit) not in _ASKED_OTHERWISE:
                return AnswerKind("measure", (dimension(unit),), is_strict=True)
    asked = [place for match in _asking().find_all(question.keys) for place in match.meanings]
    return KINDS[min(asked)] if asked else None


def figure_kinds(text: str) -> frozenset[str]:
    found = {name for figure in find_figures(text) for name in _describe(figure)}
    return frozenset(found | {name for name, pattern in _SPOTTED.items() if pattern.search(text)})


def has_name(text: str) -> bool:
    return bool(_WRITTEN_AS_NAME.search(text)) or any(
        word.tag.startswith(_NAME_TAGS) for word in cut(fold(text))
    )


def is_shown_in_words(kind: AnswerKind, keys: Keys) -> bool:
    """Whether a word stands in for the figure, as "free" does for a price."""
    return lists_under("asking.kinds").get(f"{kind.name}.shown", WordList()).occurs_in(keys)


def _describe(figure: Figure) -> tuple[str, ...]:
    if figure.kind != "quantity":
        return (figure.kind,)
    return figure.kind, dimension(figure.unit) or ("money" if figure.text.endswith(("万", "萬")) else "bare")


@cache
def _asking() -> Phrases[int]:
    lists = (word_list(f"asking.kinds.{kind.name}.asked") for kind in KINDS)
    return Phrases((keys, place) for place, words in enumerate(lists) for keys in words.keys)
