"""What a phrase is about, and how much of that another phrase also says."""

from dataclasses import dataclass
from operator import add

from bot.check.caching import cached_by_text
from bot.check.vocabulary import content_runs
from bot.language.text import is_han

_SHARED_CHARACTER = 0.5  # 修指甲 and 剪指甲 share a word; 游泳 and 泳池 share only this much.
_STEM_WEIGHT = 2  # An English word says about as much as two Han characters.


@dataclass(frozen=True, slots=True)
class Gist:
    runs: tuple[str, ...] = ()
    """English stems, and runs of Han between stop words."""
    parts: frozenset[str] = frozenset()
    """The stems, and the Han characters alone and in pairs."""

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __or__(self, other: "Gist") -> "Gist":
        return Gist(self.runs + other.runs, self.parts | other.parts)

    @property
    def size(self) -> int:
        return sum(len(run) if is_han(run) else _STEM_WEIGHT for run in self.runs)

    @property
    def is_chinese(self) -> bool:
        return any(map(is_han, self.runs))

    def shared_with(self, other: "Gist") -> float:
        """How much of `size` the other has too."""
        if self.parts.isdisjoint(other.parts):
            return 0
        return sum(_shared(run, other.parts) for run in self.runs)

    def share_in(self, other: "Gist") -> float:
        """From 0 to 1."""
        return self.shared_with(other) / self.size if self.runs else 0

    def shares_a_word(self, other: "Gist") -> bool:
        return any(len(part) > 1 for part in self.parts & other.parts)


@cached_by_text
def gist(text: str, *stop_lists: str) -> Gist:
    """`text` is `readable` and in lower case. `stop_lists` name more words to leave out."""
    runs = tuple(content_runs(text, *stop_lists, keep_words=True))
    parts: set[str] = set()
    for run in runs:
        parts.update((*run, *map(add, run, run[1:])) if is_han(run) else (run,))
    return Gist(runs, frozenset(parts))


def _shared(run: str, parts: frozenset[str]) -> float:
    if not is_han(run):
        return _STEM_WEIGHT * (run in parts)
    if len(run) == 1:
        return run in parts
    paired = [False, *(pair in parts for pair in map(add, run, run[1:])), False]
    return sum(
        1 if paired[at] or paired[at + 1] else _SHARED_CHARACTER * (character in parts)
        for at, character in enumerate(run)
    )
