"""Messages that are about the conversation: small talk, a request for a person, a complaint, an accident."""

from collections.abc import Sequence
from functools import cache

from bot.tables.atoms import Text, extend, key_of
from bot.tables.lexicon import listed
from bot.understanding.requests import Handoff, SmallTalk

_KINDS = ("identity", "goodbye", "thanks", "greeting", "acknowledge")
_LONGEST_PHRASE = 8
_LONGEST_SMALL_TALK = 24
# Someone reporting an accident says so briefly, or speaks of themselves.
_LONGEST_BARE_REPORT = 14


def read_social(text: Text) -> SmallTalk | Handoff | None:
    words = [atom.text for atom in text.atoms]
    if not words:
        return SmallTalk("greeting")
    phrases = _phrases(words)
    if handoff := _handoff(text, words, phrases):
        return handoff
    if len(words) <= _LONGEST_SMALL_TALK and _made_of(words, _small_talk()):
        kinds = (kind for kind in _KINDS if phrases & listed("small_talk", kind, "social"))
        return SmallTalk(next(kinds, "greeting"))
    return None


def _handoff(text: Text, words: Sequence[str], phrases: set[str]) -> Handoff | None:
    def says(name: str) -> bool:
        return not phrases.isdisjoint(_list(name))

    personal = says("personal") or "!" in text.folded
    asks = says("factual") or text.folded.rstrip().endswith("?")
    own_report = personal or (len(words) <= _LONGEST_BARE_REPORT and not asks)
    if says("incident") and own_report and not says("hypothetical") and not says("factual"):
        return Handoff("incident")
    wonders = words[-1] in _list("question_endings") and "!" not in text.folded
    aggrieved = says("complaint") or (says("grievance") and not wonders)
    if aggrieved and (personal or not asks or says("how_to_complain")):
        return Handoff("complaint")
    if says("person") and not says("hours") and (personal or not says("factual")):
        return Handoff("person")
    if says("person_alone") and _made_of(words, _list("person_alone") | _list("person_padding")):
        return None if phrases & listed("small_talk", "greeting", "social") else Handoff("person")
    return None


def _list(name: str) -> frozenset[str]:
    return listed("handoff", name, "social")


@cache
def _small_talk() -> frozenset[str]:
    return frozenset().union(*(listed("small_talk", kind, "social") for kind in (*_KINDS, "padding")))


def _phrases(words: Sequence[str]) -> set[str]:
    found = set()
    for start in range(len(words)):
        phrase = ""
        for word in words[start : start + _LONGEST_PHRASE]:
            phrase = extend(phrase, word)
            found.add(phrase)
    return found


def _made_of(words: Sequence[str], known: frozenset[str]) -> bool:
    reached = {0}
    for start in range(len(words)):
        if start in reached:
            ends = range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1)
            reached.update(end for end in ends if key_of(words[start:end]) in known)
    return len(words) in reached
