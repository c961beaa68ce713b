"""A cache for what is read from a text, whose size in memory does not depend on what customers send."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

Options = ParamSpec("Options")
Result = TypeVar("Result")

_SHORT = 80  # Characters. Most clauses are shorter, and recur from turn to turn.
_SHORT_TEXTS = 4096
_LONG_TEXTS = 128  # What is read from one may take a hundred times its own size.


def cached_by_text(
    read: Callable[Concatenate[str, Options], Result],
) -> Callable[Concatenate[str, Options], Result]:
    short, long = (
        cast(Callable[Concatenate[str, Options], Result], lru_cache(size)(read))
        for size in (_SHORT_TEXTS, _LONG_TEXTS)
    )

    @wraps(read)
    def cached(text: str, /, *arguments: Options.args, **options: Options.kwargs) -> Result:
        return (short if len(text) <= _SHORT else long)(text, *arguments, **options)

    return cached
