"""Joins a second draft, or the fallback, to what an earlier draft has already shown."""

from collections.abc import Callable

from rapidfuzz.fuzz import ratio

from bot.language.figures import find_figures
from bot.language.normalise import has_han, squash
from bot.language.sentences import sentences, split_finished

NamesIn = Callable[[str], list[str]]

_PARAPHRASE_LIKENESS = 70


def continued(shown: str, draft: str, names_in: NamesIn) -> str:
    """`shown`, then `draft` less the sentences that it opens by repeating."""
    if draft.startswith(shown):
        return draft.rstrip()
    seen = sentences(shown)
    finished, rest = split_finished(draft)
    repeated = ""
    for sentence in [*finished, rest]:
        if squash(sentence) and not any(_repeats(sentence, earlier, names_in) for earlier in seen):
            break
        repeated += sentence
    fresh = draft[len(repeated) :].strip()
    return shown + _separator(shown, repeated) + fresh if fresh else shown


def _repeats(sentence: str, earlier: str, names_in: NamesIn) -> bool:
    if squash(sentence) == squash(earlier):
        return True
    figures = _figures(sentence)
    return (
        bool(figures)
        and figures <= _figures(earlier)
        and set(names_in(sentence)) <= set(names_in(earlier))
        and ratio(squash(sentence), squash(earlier)) >= _PARAPHRASE_LIKENESS
    )


def _figures(sentence: str) -> set[object]:
    return {
        figure.text if figure.value is None else (figure.value, figure.high)
        for figure in find_figures(sentence)
    }


def _separator(shown: str, repeated: str) -> str:
    if "\n" in repeated[len(repeated.rstrip()) :] or not shown.endswith(tuple("。！？.!?")):
        return "\n"
    return "" if has_han(shown) else " "
