"""Which product each figure in a sentence is about."""

import re
from dataclasses import dataclass

from bot.check.products import Subjects
from bot.check.sentence import FIGURE, Sentence, kind_of
from bot.check.vocabulary import cue

Topic = tuple[Subjects, ...]
"""The products being spoken of: one entry for each name in "A, B and C"."""

_ARTICLE = re.compile(r"\b(?:the|an?) ?$")
# "than the K1's 5 kg" gives the K1's figure, and "比 K1 多5千克" does not.
_POSSESSIVE = re.compile(rf" ?(?:的|'s|at\b|[(（])[^，,;；{FIGURE}]{{0,12}}")


@dataclass(frozen=True, slots=True)
class _Group:
    """ProductNames listed together."""

    start: int
    end: int
    topic: Topic
    compared: bool
    """After "than" or "comes with", a name is not what the sentence is about."""
    exact: bool = True


def follow(
    sentence: Sentence, topic: Topic, named: list[Subjects], *, in_document: bool
) -> tuple[list[tuple[Topic, bool]], Topic]:
    """For each figure its subjects, and whether its clause names them; then the topic that carries on.

    `named` holds every name so far, and gains this sentence's.
    """
    named += [naming.subjects for naming in sentence.namings]
    groups = sorted([*_groups(sentence), *_pronouns(sentence, named)], key=lambda group: group.start)
    if not groups and topic and cue("whole_range").within(sentence.words):
        topic = ()
    recent = list(dict.fromkeys(reversed(named[-8:])))[::-1]
    owners = [
        _in_turn(sentence, index, recent)
        or _owner(sentence, index, _reaching(sentence, index, groups, in_document), topic)
        for index in range(len(sentence.figures))
    ]
    carried = [it for it in groups if not it.compared and (it.exact or not in_document)]
    if not carried:
        return owners, topic
    # "The K2 would not suit you. It…" may go back to the product before, as may a mere word of a name.
    is_dismissed = topic and not in_document and cue("unsuited").within(sentence.words)
    is_unsure = is_dismissed or (topic and not carried[-1].exact)
    return owners, _any_of((*topic, *carried[-1].topic)) if is_unsure else carried[-1].topic


def _reaching(sentence: Sentence, index: int, groups: list[_Group], in_document: bool) -> list[_Group]:
    """In a document, a word of a name is mostly a kind of goods, and bears only on the rest of its clause."""
    setting = sentence.settings[index]
    return [
        it
        for it in groups
        if it.exact or not in_document or setting.clause_start <= it.start < sentence.figures[index].start
    ]


def _groups(sentence: Sentence) -> list[_Group]:
    groups: list[_Group] = []
    words = sentence.words
    for naming in sentence.namings:
        gap = words[groups[-1].end : naming.start] if groups else ""
        compared_after = cue("compared_after").starts(words[naming.end : naming.end + 8])
        if groups and not compared_after and len(gap) < 12 and _joins(gap):
            last = groups.pop()
            groups.append(
                _Group(
                    last.start,
                    naming.end,
                    (*last.topic, naming.subjects),
                    last.compared,
                    last.exact or naming.exact,
                )
            )
            continue
        before = _ARTICLE.sub("", words[max(0, naming.start - 20) : naming.start])
        compared = compared_after or cue("compared").ends(before) or cue("contents").ends(before)
        groups.append(_Group(naming.start, naming.end, (naming.subjects,), compared, naming.exact))
    return groups


def _joins(gap: str) -> bool:
    word = _ARTICLE.sub("", gap).strip(" ,")
    return cue("joiner").equals(word) or (not word and "," in gap)


def _pronouns(sentence: Sentence, named: list[Subjects]) -> list[_Group]:
    pair = list(dict.fromkeys(named[-4:]))[-2:]
    return [
        _Group(*span, (subjects,), compared=False)
        for name, subjects in zip(("former", "latter"), pair if len(pair) == 2 else (), strict=False)
        for span in cue(name).spans(sentence.words)
    ]


def _owner(sentence: Sentence, index: int, groups: list[_Group], topic: Topic) -> tuple[Topic, bool]:
    """The figure's subjects, and whether its clause names them. The last name before it mostly decides."""
    figure, setting, words = sentence.figures[index], sentence.settings[index], sentence.words
    before = [group for group in groups if group.end <= figure.start]
    after = next((group for group in groups if group.start >= figure.end and not group.compared), None)
    if after and _belongs_to_next(words[figure.end : after.start], words[after.end : after.end + 1]):
        return after.topic, True
    if before and before[-1].compared and _POSSESSIVE.fullmatch(words, before[-1].end, figure.start):
        return before[-1].topic, True
    main = next((group for group in reversed(before) if not group.compared), None)
    in_clause = main is not None and main.end > setting.clause_start
    if after and main is None and FIGURE not in words[figure.end : after.start]:
        if after.start < setting.clause_end:
            return after.topic, True
        return (_any_of((*topic, *after.topic)) if topic else ()), False
    return _shared_out(sentence, index, main.topic if main else topic, in_clause), in_clause


def _in_turn(sentence: Sentence, index: int, recent: list[Subjects]) -> tuple[Topic, bool] | None:
    """In a "respectively" list, the figure's own name, from this sentence or the last."""
    setting, figures = sentence.settings[index], sentence.figures
    start, end = setting.part or (0, 0)
    if inside := tuple(it.subjects for it in sentence.namings if start <= it.start < end):
        return inside[-1:], True
    around = sentence.words[max(0, setting.clause_start - 40) : setting.clause_end + 16]
    if setting.part or not cue("respectively").within(around):
        return None
    in_clause = (it for it in figures if setting.clause_start <= it.start < setting.clause_end)
    alike = [it for it in in_clause if kind_of(it) == kind_of(figures[index])]
    if not 1 < len(alike) <= len(recent):
        return None
    return (recent[alike.index(figures[index]) - len(alike)],), False


def _belongs_to_next(gap: str, following: str) -> bool:
    """As in 899元的 K1, 899元（K1）, or $50 for the K1."""
    return cue("owned_by").equals(gap.strip()) or (gap.strip() in ("(", "（") and following in (")", "）"))


def _shared_out(sentence: Sentence, index: int, topic: Topic, in_clause: bool) -> Topic:
    """Several products: the figure is of them all, or of any."""
    if len(topic) < 2:
        return topic
    figure, setting = sentence.figures[index], sentence.settings[index]
    alike = [other for other in sentence.figures if kind_of(other) == kind_of(figure)]
    spans_them = figure.high is not None or setting.leading.rstrip().endswith(("从", "from", "between"))
    if cue("every").within(setting.clause) and not cue("between").within(setting.clause):
        return topic
    return topic if in_clause and len(alike) == 1 and not spans_them else _any_of(topic)


def _any_of(topic: Topic) -> Topic:
    return (frozenset().union(*topic),)
