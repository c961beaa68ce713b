"""Answers that quote no data: small talk, asking back, declining and handing over."""

from functools import lru_cache

from bot.evidence import Source
from bot.knowledge import Knowledge
from bot.planning.answers.desk import Desk, Said
from bot.planning.records import COMPANY_INFO, PRODUCT_LOOKUP
from bot.planning.requests import Choose, Decline, Handoff, SmallTalk
from bot.products.lexicon import entries
from bot.products.tools import MOST_ROWS
from bot.text.figures import find_figures
from bot.text.normalise import fold, one_line, shorten
from bot.text.sentences import sentences
from bot.wording import word_lists

_MOST_RELATIVES = 5
_LONGEST_ECHO = 40
_CONTACT_KINDS = ("phone", "email")


def answer_small_talk(desk: Desk, request: SmallTalk) -> Said:
    profile = desk.knowledge.profile
    if request.kind == "greeting" and (greeting := profile.greeting.get(desk.language)):
        return Said(greeting)
    who = desk.say("talk.assistant_of", name=profile.name) if profile.name else desk.say("talk.assistant")
    return Said(
        desk.say(f"talk.{request.kind}", who=who), "clarify" if request.kind == "rephrase" else "answered"
    )


def answer_choose(desk: Desk, request: Choose) -> Said | None:
    count = len(desk.products.sheet.products)
    rows = request.rows or (tuple(range(count)) if count <= MOST_ROWS else ())
    if request.rows and desk.find_rows(rows) is None:
        return None
    options = desk.names(rows[:MOST_ROWS]) or desk.products.sheet.categories[:MOST_ROWS]
    if not options:
        return Said(desk.say("choose.any"), "clarify")
    phrase = "choose.among" if 0 < len(rows) <= MOST_ROWS else "choose.such_as"
    return Said(desk.say(phrase, options=desk.join("items", options)), "clarify", candidates=tuple(options))


def answer_decline(desk: Desk, request: Decline) -> Said | None:
    names = desk.join("items", desk.names(request.rows[:_MOST_RELATIVES]))
    if request.product:
        if desk.find(PRODUCT_LOOKUP, request.product) is None:
            return None
        phrase = "decline.rival" if request.rival else "decline.product"
        return Said(desk.say(phrase, name=_echo(request.product), others=names), "no_answer")
    if request.attribute and names:
        return Said(desk.say("decline.attribute", name=names, column=_echo(request.attribute)), "no_answer")
    return desk.not_found()


def answer_handoff(desk: Desk, request: Handoff) -> Said | None:
    return with_contact(desk, desk.say(f"handoff.{request.reason}"))


def with_contact(desk: Desk, opening: str) -> Said | None:
    """Says how to reach a person. It never claims that one has been told."""
    contact, source = _contact(desk.knowledge)
    if source is not None and source.kind != "tool":
        query = word_lists("social", desk.knowledge.language)["contact"]["query"]
        if desk.find(COMPANY_INFO, query) is None:
            return None
    how = desk.say("handoff.contact", contact=contact) if contact else desk.say("handoff.no_contact")
    return Said(desk.join("sentences", [opening, how]), "handoff", (source,) if source else ())


@lru_cache(maxsize=1)
def _contact(knowledge: Knowledge) -> tuple[str, Source | None]:
    """From bot.toml, or else the phone number or address that the documents give for customers."""
    if contact := knowledge.profile.contact:
        return contact, Source("bot.toml", "contact", contact, kind="tool")
    cues = [cue for line in entries("social", "contact", "cues") for cue in line.split()]
    found = [
        (
            sum(cue in fold(f"{sentence} {source.title}") for cue in cues),
            figure.kind == "phone",
            figure.text,
            source,
        )
        for source in knowledge.search(" ".join(cues), k=10)
        for sentence in sentences(source.text)
        for figure in find_figures(sentence)
        if figure.kind in _CONTACT_KINDS
    ]
    best = max(found, key=lambda entry: entry[:2], default=None)
    return (best[2], best[3]) if best and best[0] else ("", None)


def _echo(text: str) -> str:
    return shorten(one_line(text), _LONGEST_ECHO)
