"""What a general Chinese dictionary knows: where words end, their parts of speech, and their usage."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.language.normalise import HAN

CORPUS_SIZE = 60_000_000
"""The words in the corpus that the dictionary was counted on."""
_HAN_RUN = re.compile(f"[{HAN}]+")


class Word(NamedTuple):
    text: str
    tag: str
    """Jieba's part of speech, such as `n` or `v`. It is a word's commonest, whatever the sentence."""
    start: int
    end: int


def cut(folded: str) -> tuple[Word, ...]:
    """The words of each run of Han. A text without any does not load the dictionary."""
    words = []
    for run in _HAN_RUN.finditer(folded):
        start = run.start()
        for word, tag in _tagged(run.group()):
            words.append(Word(word, tag, start, start + len(word)))
            start += len(word)
    return tuple(words)


@lru_cache(maxsize=4096)
def part_of_speech(word: str) -> str:
    """Empty for what the dictionary does not have as one word."""
    tagged = _tagged(word)
    return tagged[0][1] if len(tagged) == 1 else ""


@lru_cache(maxsize=8192)
def usage(word: str) -> int:
    """How often a word occurs in the dictionary's corpus. For a phrase, how often it would by chance."""
    import rjieba

    return int(rjieba.suggest_freq(word))


def _tagged(run: str) -> list[tuple[str, str]]:
    import rjieba

    tagged: list[tuple[str, str]] = rjieba.tag(run, False)
    return tagged
