"""Cuts a reply into sections, deciding from context which doubtful labels are real."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.agents.parsing.labels import Kind, Label, find_labels, without_unfinished_label

_TOOL_NAME = re.compile(r"[\w`*\"'\[\]【】-]{1,64}[,，]?")


@dataclass(frozen=True)
class ReplySection:
    label: Label
    body: str

    @property
    def kind(self) -> Kind:
        return self.label.kind

    @property
    def end(self) -> int:
        return self.label.end + len(self.body)


def split_sections(text: str) -> list[ReplySection]:
    """The first section is always the prose before any label, even if there is none."""
    candidates = _cut(text, find_labels(text))
    real = [Label("prose", 0, 0, sure=True)]
    for (candidate, following), next_sure in zip(with_next(candidates), _next_sure(candidates), strict=True):
        if _is_real(candidate, real[-1], following, next_sure):
            real.append(candidate.label)
    first, *rest = _cut(text, real)
    return [first, *(section for section, after in with_next(rest) if not _is_filler(section, after))]


def with_next(sections: list[ReplySection]) -> Iterator[tuple[ReplySection, ReplySection | None]]:
    return zip(sections, [*sections[1:], None], strict=False)


def settled(text: str) -> str:
    """The start of an unfinished reply, up to where more text could still change its sections."""
    text = without_unfinished_label(text)
    end = len(text)
    for section in reversed(_cut(text, find_labels(text))):
        if section.label.sure or not _may_begin_a_step(section):
            break
        end = section.label.start
    return text[:end]


def _cut(text: str, labels: list[Label]) -> list[ReplySection]:
    ends = [*(label.start for label in labels[1:]), len(text)]
    return [ReplySection(label, text[label.end : end]) for label, end in zip(labels, ends, strict=False)]


def _is_filler(section: ReplySection, following: ReplySection | None) -> bool:
    """The gap after a closing tag, or the first of a doubled `Action Input:`."""
    doubled = following is not None and section.kind == following.kind == "input"
    return (doubled or section.kind == "prose") and not section.body.strip()


def _next_sure(candidates: list[ReplySection]) -> list[Kind | None]:
    """For each candidate, the kind of the first sure label after it."""
    kinds: list[Kind | None] = []
    upcoming: Kind | None = None
    for candidate in reversed(candidates):
        kinds.append(upcoming)
        if candidate.label.sure:
            upcoming = candidate.kind
    return kinds[::-1]


def _is_real(
    candidate: ReplySection, current: Label, following: ReplySection | None, next_sure: Kind | None
) -> bool:
    label, inside = candidate.label, current.kind
    step_follows = next_sure in ("action", "answer", "call")
    if label.sure:
        return not (inside == "thought" and _only_mentions(label, step_follows))
    if following and _leads_into(candidate, following.label, inside):
        return True
    if inside == "answer" or (inside == "question" and current.start > 0):
        return False
    if label.kind == "input":
        return inside == "action"
    if label.kind in ("question", "observation"):
        return inside in ("action", "input") and (label.begins_line or label.kind == "observation")
    if label.kind == "thought":
        return label.begins_line and (inside != "prose" or label.start == 0 or next_sure is not None)
    return _stands_in_for_a_step(label, inside) and not step_follows


def _only_mentions(label: Label, step_follows: bool) -> bool:
    """A thought may say "going by Observation 1: …", or "next comes the Final Answer: …"."""
    if label.kind == "observation":
        return not label.begins_line
    return label.kind == "answer" and label.mid_sentence and step_follows


def _stands_in_for_a_step(label: Label, inside: Kind) -> bool:
    if label.kind == "call":
        return inside in ("prose", "question", "thought")
    if inside == "prose":
        return label.kind == "answer" and label.start == 0
    return label.begins_line or (inside, label.kind) == ("thought", "action")


def _leads_into(candidate: ReplySection, following: Label, inside: Kind) -> bool:
    """`问题：…` just before a thought begins an invented turn; `操作：…` before an input is an action."""
    if not _may_begin_a_step(candidate):
        return False
    if candidate.kind == "question":
        return following.sure and following.kind in ("thought", "action", "answer")
    if following.kind != "input":
        return False
    return following.sure or (inside != "answer" and bool(_TOOL_NAME.fullmatch(candidate.body.strip())))


def _may_begin_a_step(section: ReplySection) -> bool:
    opens = section.kind == "action" or (section.kind == "question" and section.label.begins_line)
    return opens and "\n" not in section.body.strip()
