"""Reads a draft's wording: its status, what it claims and what it promises."""

import re
from functools import cache

from bot.events import Status
from bot.language.normalise import LANGUAGES, fold, has_han, squash
from bot.language.sentences import sentences
from bot.wording import word_lists

_BRACKETED_TAG = r"[\[【(（]([\w -]{2,12})[\]】)）]"
_BARE_TAG = r"^([a-z_]{4,12})(?=[:：])"
_TAG = re.compile(rf"(?:\*\*)?(?:{_BRACKETED_TAG}|{_BARE_TAG})(?:\*\*)?[:：]?[ \t]*")
_CLAUSE_END = re.compile(r"[,，;；]")
_STATUS_OF_TAG: dict[str, Status] = {
    "chat": "answered",
    "clarify": "clarify",
    "no_answer": "no_answer",
    "handoff": "handoff",
}
_SHORT_ANSWER = 16


def split_tag(draft: str) -> tuple[Status | None, str]:
    """The status that the model declared, and the text without its tags."""
    declared: list[Status] = []

    def take(match: re.Match[str]) -> str:
        status = _status_of(match)
        if status is None:
            return match[0]
        declared.append(status)
        return ""

    text = _TAG.sub(take, draft).lstrip()
    return (declared[0] if declared else None), text


def stray_tag(reply: str) -> Status | None:
    """A tag that opens a line of the reply, as models put it before the Final Answer label."""
    matches = (_TAG.match(line.strip()) for line in reply.splitlines())
    return next(filter(None, (_status_of(match) for match in matches if match)), None)


def apparent_status(text: str, *, cites_figures: bool) -> Status:
    """For a draft with no tag."""
    parts = sentences(text)
    if any(_says(part, "handoff") and not _says(part, "offer") and not _is_question(part) for part in parts):
        return "handoff"
    if cites_figures or not parts:
        return "answered"
    if _says(parts[0], "no_answer") or (_says(text, "no_answer") and not claims(text)):
        return "no_answer"
    asks = _is_question(parts[-1]) or _says(text, "request")
    return "clarify" if asks and not claims(text) else "answered"


def claims(text: str) -> list[str]:
    """The clauses that do more than greet, apologise, decline or ask."""
    return [
        clause
        for sentence in sentences(text)
        if not (_says(sentence, "no_answer") or _says(sentence, "handoff") or _says(sentence, "request"))
        for clause in _statements(sentence)
        if not _says(clause, "courtesy")
    ]


def unfounded_promise(text: str, evidence: str) -> str:
    """A word such as "free" or "lifetime" that the draft asserts and the evidence has no word for."""
    for clause in (clause for sentence in sentences(text) for clause in _statements(sentence)):
        if _says(clause, "negation") or _says(clause, "no_answer") or _says(clause, "offer"):
            continue
        for pattern in _promises():
            if (promise := pattern.search(fold(clause))) and not pattern.search(fold(evidence)):
                return promise[0]
    return ""


def is_reasoning(text: str) -> bool:
    """The model is talking to itself, about the customer or about its next step."""
    return any(_phrases("reasoning").match(fold(sentence)) for sentence in sentences(text))


def is_yes_or_no(text: str) -> bool:
    return len(squash(text)) <= _SHORT_ANSWER and _phrases("yes_or_no").match(fold(text)) is not None


def accepts_offer(question: str, last_answer: str) -> bool:
    """A bare "yes, please" to a question that the last answer ended with."""
    return _is_question(last_answer) and not squash(_phrases("assent").sub("", fold(question)))


def _statements(sentence: str) -> list[str]:
    clauses = [clause for clause in _CLAUSE_END.split(sentence) if squash(clause)]
    return clauses[:-1] if _is_question(sentence) else clauses


def _is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def _says(text: str, kind: str) -> bool:
    return _phrases(kind).search(fold(text).replace("’", "'")) is not None


def _status_of(tag: re.Match[str]) -> Status | None:
    return _tags().get(squash(tag[1] or tag[2]))


@cache
def _phrases(kind: str) -> re.Pattern[str]:
    return _any_of([phrase for language in LANGUAGES for phrase in word_lists("drafts", language)[kind]])


@cache
def _promises() -> list[re.Pattern[str]]:
    """Each in both languages, so that an English answer can rest on a Chinese file."""
    tables = [word_lists("drafts", language)["promises"] for language in LANGUAGES]
    return [_any_of([word for table in tables for word in table[name]]) for name in tables[0]]


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    whole = [
        re.escape(phrase) if has_han(phrase) else rf"\b{re.escape(phrase)}\b" for phrase in longest_first
    ]
    return re.compile("|".join(whole), re.ASCII)


@cache
def _tags() -> dict[str, Status]:
    tables = [word_lists("drafts", language)["tags"] for language in LANGUAGES]
    return {
        squash(tag): status
        for table in tables
        for name, status in _STATUS_OF_TAG.items()
        for tag in table[name]
    }
