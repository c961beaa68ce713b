"""Groups like questions, so that the commonest gaps in the folder come first.

A question's subject is the set of its Chinese characters and other words, less the filler. Two are
alike if one subject is the other plus at most a short word. Swapping a word never is: "a store in
Beijing" and "a store in Shanghai" need different answers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations

from bot.language.lexicon import lists_under, word_list
from bot.language.normalise import HAN, Language, has_han
from bot.language.phrases import Phrases
from bot.language.text import Keys, keys_of, keys_of_all
from bot.store.records import AskedQuestion, TurnFilter
from bot.store.reports import Reports

_MOST_EXTRA_UNITS = 2
# 包不包邮 asks the same as 包邮.
_YES_OR_NO = re.compile(f"([{HAN}]{{1,2}})[不没](?=\\1)")

_Subject = frozenset[str]


@dataclass(frozen=True)
class QuestionGroup:
    count: int
    question: str
    """The commonest wording."""
    other_wordings: tuple[str, ...]
    last_asked: float
    answered_since: bool
    """One of the wordings has been answered since the last of them went unanswered."""


def unanswered_groups(reports: Reports, wanted: TurnFilter, limit: int | None = None) -> list[QuestionGroup]:
    """Most asked first."""
    groups = sorted(_group(reports.unanswered(wanted)), key=_rank, reverse=True)[:limit]
    answered = reports.last_answered([asked.folded for group in groups for asked in group])
    return [_describe(group, answered) for group in groups]


def _rank(group: Sequence[AskedQuestion]) -> tuple[int, float]:
    return sum(asked.count for asked in group), max(asked.last_asked for asked in group)


def _describe(group: Sequence[AskedQuestion], answered: dict[str, float]) -> QuestionGroup:
    count, last_asked = _rank(group)
    commonest, *others = sorted(group, key=lambda asked: (-asked.count, -asked.last_asked))
    return QuestionGroup(
        count=count,
        question=commonest.question,
        other_wordings=tuple(asked.question for asked in others),
        last_asked=last_asked,
        answered_since=any(answered.get(asked.folded, 0) > last_asked for asked in group),
    )


def _group(questions: Iterable[AskedQuestion]) -> list[list[AskedQuestion]]:
    by_subject: dict[_Subject, list[AskedQuestion]] = defaultdict(list)
    for asked in questions:
        by_subject[_subject(asked.folded)].append(asked)
    most_asked_first = sorted(by_subject, key=lambda subject: _rank(by_subject[subject]), reverse=True)
    return [
        [asked for subject in group for asked in by_subject[subject]] for group in _join(most_asked_first)
    ]


def _join(subjects: Sequence[_Subject]) -> list[list[_Subject]]:
    frequency = Counter(chain.from_iterable(subjects))
    groups: list[list[_Subject]] = []
    by_pair: dict[tuple[str, str], list[list[_Subject]]] = defaultdict(list)
    for subject in subjects:
        pairs = _rare_pairs(subject, frequency)
        candidates = (group for pair in pairs for group in by_pair[pair])
        if group := next((group for group in candidates if _fits(subject, group)), None):
            group.append(subject)
            continue
        groups.append([subject])
        for pair in pairs:
            by_pair[pair].append(groups[-1])
    return groups


def _rare_pairs(subject: _Subject, frequency: Counter[str]) -> list[tuple[str, str]]:
    """Like subjects always share one of these: the two rarest units of the shorter."""
    rarest = sorted(sorted(subject), key=frequency.__getitem__)[: 2 + _MOST_EXTRA_UNITS]
    return list(combinations(rarest, 2))


def _fits(subject: _Subject, group: list[_Subject]) -> bool:
    """It must be like every member, or a broad question would gather unrelated narrow ones."""
    for member in group:
        nested = subject < member or member < subject
        if not nested or abs(len(subject) - len(member)) > _MOST_EXTRA_UNITS:
            return False
    return True


def _subject(folded: str) -> _Subject:
    keys = keys_of(_YES_OR_NO.sub("", folded))
    # In a Chinese question, a lone "a" or "i" is part of a name.
    units: set[str] = set()
    reached = 0
    for start, stop, meanings in _replacements("zh" if has_han(folded) else "en").find(keys):
        units.update(keys[reached:start], meanings[0])
        reached = stop
    # A question of nothing but filler is like itself alone.
    return frozenset(units.union(keys[reached:]) or ["".join(keys) or folded])


@cache
def _replacements(language: Language) -> Phrases[Keys]:
    """A filler stands for nothing, and each of the same words for the first of them."""
    same = (keys_of_all(words.of(language)) for words in lists_under("logs.same").values())
    fillers = keys_of_all(word_list("logs.fillers").of(language))
    return Phrases(
        [*((keys, group[0]) for group in same for keys in group), *((keys, ()) for keys in fillers)]
    )
