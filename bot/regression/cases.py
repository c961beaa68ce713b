"""A case: one conversation, with checks on its turns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from bot.language.normalise import fold, one_line, shorten
from bot.regression.checks import Check
from bot.regression.files import RegressionError, error_at

_NAME_LENGTH = 60


@dataclass(frozen=True)
class CaseTurn:
    question: str
    checks: tuple[Check, ...]
    line: int


@dataclass(frozen=True)
class Case:
    name: str
    """Unique in its file. Recordings and baselines know the case by it."""
    turns: tuple[CaseTurn, ...]
    line: int


def with_unique_names(cases: Sequence[Case], path: Path) -> list[Case]:
    """Refuse a name given twice, and name the nameless after their questions."""
    lines: dict[str, int] = {}
    for case in cases:
        if case.name in lines:
            message = f'the name "{case.name}" is already used on line {lines[case.name]}. Rename one.'
            raise error_at(path, case.line, message)
        if case.name:
            lines[case.name] = case.line
    named = []
    for case in cases:
        name = case.name or free_name([turn.question for turn in case.turns], lines)
        lines[name] = case.line
        named.append(replace(case, name=name))
    return named


def free_name(questions: Sequence[str], taken: Collection[str]) -> str:
    name = shorten(one_line(" → ".join(questions)), _NAME_LENGTH)
    if name not in taken:
        return name
    return next(numbered for number in count(2) if (numbered := f"{name} ({number})") not in taken)


def select(cases: Sequence[Case], filters: Sequence[str], path: Path) -> list[Case]:
    """The cases whose name or questions hold any of the texts; all of them if there is no text."""
    if not cases:
        raise RegressionError(f"{path} holds no case. Add one, or type /save in the chat.")
    chosen = [case for case in cases if not filters or any(_mentions(case, text) for text in filters)]
    if not chosen:
        wanted = " or ".join(f'"{text}"' for text in filters)
        raise RegressionError(f"No case in {path} has {wanted} in its name or questions. Change --filter.")
    return chosen


def _mentions(case: Case, text: str) -> bool:
    return any(fold(text) in fold(place) for place in (case.name, *(turn.question for turn in case.turns)))
