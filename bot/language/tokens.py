"""Search terms: Han characters and their bigrams, stemmed words, and numbers."""

import re
from functools import cache, lru_cache
from operator import add
from typing import Any

from bot.language.normalise import HAN, fold

_LETTER = rf"[^\W\d_{HAN}]"
_TERM = re.compile(
    rf"""
      (?P<han>[{HAN}]+)
    | (?P<number>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)?)
    | (?P<code>[a-z]{{1,2}}\d+)                         # e3 stays whole; plan3 reads as "plan 3"
    | (?P<word>(?:(?:wi|[a-z])-(?=[a-z]{{2}}))?{_LETTER}+)(?:['’]s\b)?    # wi-fi, e-mail
    """,
    re.VERBOSE,
)
_LONGEST_TERM = 40


def tokens(text: str) -> list[str]:
    """The terms of `text`, repeats included. A run of Han gives its characters, then its bigrams."""
    terms: list[str] = []
    for han, number, code, word in _TERM.findall(fold(text)):
        if han:
            terms.extend(han)
            terms.extend(map(add, han, han[1:]))
        elif word:
            terms.append(_stem(word.replace("-", "")[:_LONGEST_TERM]))
        else:
            terms.append((code or number.replace(",", ""))[:_LONGEST_TERM])
    return terms


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(_stemmer().analyze(word)[0])


@cache
def _stemmer() -> Any:
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    builder = TextAnalyzerBuilder(Tokenizer.raw())
    return builder.filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()
