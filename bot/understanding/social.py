"""Messages that are about the conversation: small talk, a request for a person, a complaint, an accident."""

from collections.abc import Sequence
from functools import cache

from bot.language.lexicon import lists_under
from bot.language.phrases import Match, Phrases
from bot.language.text import Text
from bot.tables.cues import Cue
from bot.tables.links import NOUN, Link, any_plays
from bot.understanding.question import asks_outright, clauses
from bot.understanding.requests import HandOver, SmallTalk

_KINDS = ("identity", "goodbye", "thanks", "greeting", "acknowledge")
_LONGEST_SMALL_TALK = 30
_LONGEST_BARE_REPORT = 14  # Someone reporting an accident says so briefly, or speaks of themselves.


def read_social(text: Text, links: Sequence[Link]) -> SmallTalk | HandOver | None:
    if not text.keys:
        return SmallTalk("prompt" if "?" in text.folded else "acknowledge")
    matches = list(_phrases().find_all(text.keys))
    if not matches:
        return None
    if hand_over := _hand_over(text, links, matches):
        return hand_over
    if _says(matches, "refusal") and _is_made_of(
        text, matches, {"refusal", "person", "person_alone", "padding", *_KINDS}
    ):
        return SmallTalk("acknowledge" if _says(matches, "person_alone") else "goodbye")
    kinds = [kind for kind in _KINDS if _says(matches, kind)]
    if len(text.keys) > _LONGEST_SMALL_TALK:
        return None
    if _is_made_of(text, matches, {*_KINDS, "padding"}):
        return SmallTalk(next(iter(kinds), "greeting"))
    is_closing = bool({"goodbye", "thanks"}.intersection(kinds)) and _asks_nothing(links, matches)
    return SmallTalk("goodbye" if "goodbye" in kinds else "thanks") if is_closing else None


def _hand_over(text: Text, links: Sequence[Link], matches: list[Match[str]]) -> HandOver | None:
    def says(name: str) -> bool:
        return _says(matches, name)

    is_personal = says("personal") or "!" in text.folded
    asks = says("factual") or text.folded.rstrip().endswith("?")
    is_own_report = is_personal or (len(text.keys) <= _LONGEST_BARE_REPORT and not asks)
    if says("incident") and is_own_report and not says("hypothetical") and not says("factual"):
        return HandOver("incident")
    wonders = any_plays(links[-1:], Cue.WHETHER, Cue.CONFIRM) and "!" not in text.folded
    is_aggrieved = says("complaint") or (says("grievance") and not wonders)
    if is_aggrieved and (is_personal or not asks or says("how_to_complain")):
        return HandOver("complaint", after_helping=_also_asks(links, matches))
    refusals = {it.stop for it in matches if "refusal" in it.meanings}
    wants_one = any(
        "person" in it.meanings and refusals.isdisjoint((it.start, it.start + 1)) for it in matches
    )
    if wants_one and not says("hours") and (is_personal or not says("factual")):
        return HandOver("person")
    if says("rude"):
        has_a_topic = any(it.is_linked or it.word_class for it in _apart_from(links, matches, {"rude"}, 1))
        return HandOver("annoyance" if has_a_topic else "complaint", after_helping=has_a_topic)
    is_alone = says("person_alone") and _is_made_of(text, matches, {"person_alone", "person_padding"})
    return HandOver("person") if is_alone and not says("greeting") else None


def without_the_anger(text: Text, links: Sequence[Link]) -> list[Link]:
    """What is left to answer of a message that complains."""
    return _apart_from(
        links, list(_phrases().find_all(text.keys)), {"rude", "complaint", "grievance", "person"}, 1
    )


def _apart_from(
    links: Sequence[Link], matches: list[Match[str]], names: set[str], reach: int = 0
) -> list[Link]:
    """The links that do not start within these phrases, or within `reach` atoms after one: 什么破玩意."""
    found = (it for it in matches if not names.isdisjoint(it.meanings))
    covered = {at for it in found for at in range(it.start, it.stop + reach)}
    return [link for link in links if link.start not in covered]


def _also_asks(links: Sequence[Link], matches: list[Match[str]]) -> bool:
    """A clause with no complaint in it asks about something."""
    angry = {it.start for it in matches if {"complaint", "grievance", "person"}.intersection(it.meanings)}
    calm = (it for it in clauses(links) if angry.isdisjoint(range(it[0].start, it[-1].stop)))
    return any(asks_outright(it) and any(link.is_linked or link.word_class for link in it) for it in calm)


def _asks_nothing(links: Sequence[Link], matches: list[Match[str]]) -> bool:
    """Outside its courtesies, the message has no question, no wish and no topic."""
    rest = _apart_from(links, matches, {*_KINDS})
    if any(
        (it.attribute and not it.is_adjective) or it.name or it.category or it.is_value or it.plays(Cue.FIND)
        for it in rest
    ):
        return False
    is_leaving = _says(matches, "goodbye")
    has_topic = any(it.word_class == NOUN or (it.word_class and not is_leaving) for it in rest)
    return not has_topic and not any(map(asks_outright, clauses(rest)))


def _says(matches: list[Match[str]], name: str) -> bool:
    return any(name in match.meanings for match in matches)


def _is_made_of(text: Text, matches: list[Match[str]], names: set[str]) -> bool:
    reached = {0}
    for match in matches:
        if match.start in reached and not names.isdisjoint(match.meanings):
            reached.add(match.stop)
    return len(text.keys) in reached


@cache
def _phrases() -> Phrases[str]:
    lists = {**lists_under("social.small_talk"), **lists_under("social.hand_over")}
    return Phrases((keys, name) for name, words in lists.items() for keys in words.keys)
