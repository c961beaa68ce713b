"""Answers that quote no data: small talk, asking back, declining and handing over."""

from functools import lru_cache

from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.records import COMPANY_INFO, PRODUCT_LOOKUP
from bot.evidence import Source
from bot.knowledge import Knowledge
from bot.language.figures import find_figures
from bot.language.normalise import fold, one_line, shorten
from bot.language.sentences import sentences
from bot.tables.lexicon import entries
from bot.tables.tools import MOST_ROWS
from bot.understanding.requests import Choose, Decline, Handoff, SmallTalk
from bot.wording import word_lists

_MOST_RELATIVES = 5
_LONGEST_ECHO = 40
_CONTACT_KINDS = ("phone", "email")


def answer_small_talk(context: AnswerContext, request: SmallTalk) -> PartAnswer:
    profile = context.knowledge.profile
    if request.kind == "greeting" and (greeting := profile.greeting.get(context.language)):
        return PartAnswer(greeting)
    who = (
        context.say("talk.assistant_of", name=profile.name) if profile.name else context.say("talk.assistant")
    )
    return PartAnswer(
        context.say(f"talk.{request.kind}", who=who), "clarify" if request.kind == "rephrase" else "answered"
    )


def answer_choose(context: AnswerContext, request: Choose) -> PartAnswer | None:
    count = len(context.products.sheet.products)
    rows = request.rows or (tuple(range(count)) if count <= MOST_ROWS else ())
    if request.rows and context.find_rows(rows) is None:
        return None
    options = context.names(rows[:MOST_ROWS]) or context.products.sheet.categories[:MOST_ROWS]
    if not options:
        return PartAnswer(context.say("choose.any"), "clarify")
    phrase = "choose.among" if 0 < len(rows) <= MOST_ROWS else "choose.such_as"
    return PartAnswer(
        context.say(phrase, options=context.join("items", options)), "clarify", candidates=tuple(options)
    )


def answer_decline(context: AnswerContext, request: Decline) -> PartAnswer | None:
    names = context.join("items", context.names(request.rows[:_MOST_RELATIVES]))
    if request.product:
        if context.find(PRODUCT_LOOKUP, request.product) is None:
            return None
        phrase = "decline.rival" if request.rival else "decline.product"
        return PartAnswer(context.say(phrase, name=_echo(request.product), others=names), "no_answer")
    if request.attribute and names:
        return PartAnswer(
            context.say("decline.attribute", name=names, column=_echo(request.attribute)), "no_answer"
        )
    return context.not_found()


def answer_handoff(context: AnswerContext, request: Handoff) -> PartAnswer | None:
    return with_contact(context, context.say(f"handoff.{request.reason}"))


def with_contact(context: AnswerContext, opening: str) -> PartAnswer | None:
    """Says how to reach a person. It never claims that one has been told."""
    contact, source = _contact(context.knowledge)
    if source is not None and source.kind != "tool":
        query = word_lists("social", context.knowledge.language)["contact"]["query"]
        if context.find(COMPANY_INFO, query) is None:
            return None
    how = context.say("handoff.contact", contact=contact) if contact else context.say("handoff.no_contact")
    return PartAnswer(context.join("sentences", [opening, how]), "handoff", (source,) if source else ())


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
