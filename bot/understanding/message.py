"""Reading a whole message: its language, its questions, and what each one asks for."""

import re
from dataclasses import dataclass, replace

from bot.documents import TOPIC_MARK
from bot.knowledge import Knowledge
from bot.language.normalise import LANGUAGES, Language
from bot.language.text import Text
from bot.tables import Products
from bot.tables.cues import Cue
from bot.tables.links import Link
from bot.understanding import follow_ups
from bot.understanding.arithmetic import read_arithmetic
from bot.understanding.focus import Focus
from bot.understanding.language import language_of
from bot.understanding.parser import parse
from bot.understanding.question import Question
from bot.understanding.remembering import after_request, rows_in, talking_about
from bot.understanding.requests import Documents, Facts, Faq, HandOver, Listing, Opening, Request, SmallTalk
from bot.understanding.social import read_social, without_the_anger
from bot.understanding.splitting import split
from bot.understanding.subjects import Subject, subject_of

# As WeChat writes a reply to an earlier message.
_QUOTED = re.compile(r"「(.{1,500}?)」\s*\n(?:[-—] ?){5,40}\n(?=.)", re.DOTALL)
# In a group chat. WeChat ends a name with U+2005, so there it may hold spaces.
_MENTION = re.compile(r"(?<![A-Za-z0-9._-])@(?:[^@\n\u2005]{1,32}\u2005|[\w-]{1,32}(?:\s+|$))")
_LONGEST_TOPIC = 58  # Two of them must fit the focus.


@dataclass(frozen=True)
class Part:
    request: Request
    focus: Focus
    """What is being talked about once it has been asked."""
    follows_up: bool = False
    unsure: str = ""
    """The question, if it has words that the tables lack. A model gets a search for it."""


@dataclass(frozen=True)
class Message:
    language: Language
    parts: tuple[Part, ...]


def read_message(knowledge: Knowledge, products: Products, message: str, focus: Focus) -> Message:
    index = products.index
    if quoted := _QUOTED.match(message):
        message, focus = (
            message[quoted.end() :],
            talking_about(index, focus, rows_in(index, quoted[1]) or index.rows_named(focus.products)),
        )
    message = _MENTION.sub(lambda it: it[0][1:] if rows_in(index, it[0]) else "", message).strip() or message
    text, links = index.link(message)
    remembered = next((language for language in LANGUAGES if language == focus.language), None)
    language = language_of(links) or remembered or knowledge.language
    if follow_ups.refuses(text, focus):
        return Message(language, (Part(SmallTalk("rephrase"), focus),))
    if choice := follow_ups.chosen(text, links, focus):
        message, (text, links) = choice, index.link(choice)
    entry = knowledge.faq_entry(message)
    # A heading that we offered is no request for a person or a product, whatever its words.
    if entry or (focus.topic and message in focus.offered and knowledge.index.named(message)):
        asked = replace(
            focus, before="", after=message, about="documents", topic=_topic_after(focus, message)
        )
        return Message(
            language, (Part(Faq(entry) if entry else Documents(message, topic=focus.topic), asked),)
        )
    is_a_name = len(links) == 1 and links[0].name is not None and links[0].name.exact
    request = None if is_a_name else read_social(message, links) or read_arithmetic(index, text)
    if request and not (isinstance(request, HandOver) and request.after_helping):
        return Message(language, (Part(request, focus),))
    if request and (calm := without_the_anger(message, links)):
        message, links = text.written(calm[0].start, calm[-1].stop), calm
    if again := follow_ups.repeated(Question(products, message, links, focus)):
        message, (text, links) = again, index.link(again)
    parts = _parts(products, message, text, links, focus)
    if choice or again:
        parts = tuple(replace(part, follows_up=True) for part in parts)
    return Message(language, (*parts, Part(request, parts[-1].focus)) if request else parts)


def _parts(products: Products, message: str, text: Text, links: list[Link], focus: Focus) -> tuple[Part, ...]:
    pieces = split(links)
    whole = _read(Question(products, message, links, focus), text)
    # Wishes are spread over a message, so a search is read whole.
    if len(pieces) == 1 or (_is_a_search(whole[0].request) and not _asks_the_documents(products, pieces[-1])):
        return whole
    parts: list[Part] = []
    for piece in pieces:
        goes_on = bool(parts) and any(it.name or it.plays(Cue.IT) for it in links[: links.index(piece[0])])
        parts += _read(
            Question(products, text.written(piece[0].start, piece[-1].stop), piece, focus, goes_on), text
        )
        focus = parts[-1].focus
    return _with_facts_joined([it for it in parts if not _guesses_what_is_asked(it.request, parts)])


def _guesses_what_is_asked(request: Request, parts: list[Part]) -> bool:
    """In 好养吗，难度怎么样, the vaguer question adds nothing to the other."""
    guess = request.otherwise if isinstance(request, Documents) else None
    if not (isinstance(guess, Facts) and guess.is_a_guess):
        return False
    asked = (it.request for it in parts if isinstance(it.request, Facts))
    return any(it.rows == guess.rows and set(guess.columns) <= set(it.columns) for it in asked)


def _with_facts_joined(parts: list[Part]) -> tuple[Part, ...]:
    """Two questions about the same rows get one sentence."""
    joined = parts[:1]
    for part in parts[1:]:
        old, new = joined[-1].request, part.request
        if (
            isinstance(old, Facts)
            and isinstance(new, Facts)
            and old.columns
            and new.columns
            and replace(old, columns=()) == replace(new, columns=())
        ):
            joined[-1] = replace(
                part, request=replace(new, columns=tuple(dict.fromkeys(old.columns + new.columns)))
            )
        else:
            joined.append(part)
    return tuple(joined)


def _read(question: Question, text: Text) -> tuple[Part, ...]:
    subject, focus, parts = subject_of(question), question.focus, []
    before, after = follow_ups.template(question, subject, text)
    unknown = [link.text for link in question.links if link.word_class]
    is_beyond_the_tables = bool(unknown) or any(
        link.attribute and not link.has_columns for link in question.links
    )
    unsure = question.text if is_beyond_the_tables and question.index.has_documents else ""
    for request in parse(question, subject):
        request = _on_the_last_topic(question, request, unknown)
        topic = _topic_after(focus, question.text) if isinstance(request, Documents) else ""
        focus = after_request(
            question.products, replace(focus, before=before, after=after, topic=topic), request
        )
        parts.append(Part(request, focus, _leans_on_the_focus(question, subject, request), unsure))
    return tuple(parts)


def _leans_on_the_focus(question: Question, subject: Subject, request: Request) -> bool:
    if isinstance(request, Documents):
        is_brief = sum(bool(link.word_class) for link in question.links) <= 1
        return (is_brief and bool(request.topic)) or (request.named and not subject.named)
    return (
        bool(request.remembered) if isinstance(request, Listing) else bool(subject.rows) and not subject.named
    )


def _on_the_last_topic(question: Question, request: Request, unknown: list[str]) -> Request:
    """The documents weigh the last topic themselves. A question with little of its own goes to them first."""
    topic = question.focus.topic
    if isinstance(request, Documents):
        return replace(request, topic=topic)
    is_a_new_search = _is_a_search(request) and (question.focus.wishes or not question.says(Cue.AGAIN))
    is_open = not (question.in_focus or any(link.name for link in question.links) or is_a_new_search)
    is_brief = len(unknown) <= 1 or question.says(Cue.IT)
    return (
        Documents(question.text, otherwise=request, topic=topic)
        if topic and is_open and is_brief
        else request
    )


def _topic_after(focus: Focus, question: str) -> str:
    """The last two questions to the documents. They ask at their end, so a long one keeps that."""
    last = focus.topic.rpartition(TOPIC_MARK)[2]
    return TOPIC_MARK.join(it[-_LONGEST_TOPIC:] for it in (last, question) if it)


def _is_a_search(request: Request) -> bool:
    return isinstance(request.otherwise if isinstance(request, Documents) else request, Listing | Opening)


def _asks_the_documents(products: Products, links: list[Link]) -> bool:
    has_wishes = any(link.figure or link.is_value or link.category or link.kinds for link in links)
    topics = (link for link in links if link.word_class or (link.attribute and not link.has_columns))
    return not has_wishes and any(
        len(link.text) > 1 and products.index.in_documents(link.text) for link in topics
    )
