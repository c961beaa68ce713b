"""Reads a model's draft: its status, and whether it states any fact."""

import re
from functools import cache

from bot.events import STATUSES, Status
from bot.text.normalise import LANGUAGES, fold, has_han, squash
from bot.text.sentences import sentences
from bot.wording import word_lists

_TAG = re.compile(r"[\[【]([\w -]{2,12})[\]】][:：]?[ \t]*")
_CLAUSE_END = re.compile(r"[,，;；]")


def split_tag(draft: str) -> tuple[Status | None, str]:
    """The status that the model declared, and the text without its tags."""
    declared: list[Status] = []

    def take(match: re.Match[str]) -> str:
        status = _tags().get(squash(match[1]))
        if status is None:
            return match[0]
        declared.append(status)
        return ""

    text = _TAG.sub(take, draft).lstrip()
    return (declared[0] if declared else None), text


def apparent_status(text: str, *, cites_figures: bool) -> Status:
    """For a draft with no tag."""
    parts = sentences(text)
    if _says(text, "handoff"):
        return "handoff"
    if cites_figures or not parts:
        return "answered"
    if _says(parts[0], "no_answer") or (_says(text, "no_answer") and not states_facts(text)):
        return "no_answer"
    return "clarify" if _is_question(parts[-1]) and not states_facts(text) else "answered"


def states_facts(text: str) -> bool:
    """False when the text only greets, apologises, declines or asks."""
    return any(_states_fact(sentence) for sentence in sentences(text))


def _states_fact(sentence: str) -> bool:
    if _says(sentence, "no_answer") or _says(sentence, "handoff"):
        return False
    clauses = [clause for clause in _CLAUSE_END.split(sentence) if squash(clause)]
    if _is_question(sentence):
        clauses = clauses[:-1]
    return not all(_says(clause, "courtesy") for clause in clauses)


def _is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def _says(text: str, kind: str) -> bool:
    return _phrases(kind).search(fold(text).replace("’", "'")) is not None


@cache
def _phrases(kind: str) -> re.Pattern[str]:
    phrases = [phrase for language in LANGUAGES for phrase in word_lists("drafts", language)[kind]]
    whole = [re.escape(phrase) if has_han(phrase) else rf"\b{re.escape(phrase)}\b" for phrase in phrases]
    return re.compile("|".join(whole))


@cache
def _tags() -> dict[str, Status]:
    tables = [word_lists("drafts", language)["tags"] for language in LANGUAGES]
    return {squash(tag): status for table in tables for status in STATUSES for tag in table[status]}
