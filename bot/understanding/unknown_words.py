"""What the words that no table has mean for a question about rows. Most mean nothing; these do."""

from collections.abc import Sequence
from itertools import takewhile

from bot.language.text import keys_of
from bot.tables.asked import Asked
from bot.tables.concepts import group
from bot.tables.cues import Cue, listed
from bot.tables.links import NOUN, VERB, Link, beside_plays
from bot.understanding.question import Question
from bot.understanding.subjects import Subject

_LONGEST_VERSION = 4  # In links.
_NO_VERSION = (Cue.PLAIN, Cue.ENTRY, Cue.TOP, Cue.IT, Cue.WHAT, Cue.WHICH, Cue.ALSO, Cue.HAVE, Cue.LISTING)


def is_the_thing_asked_about(question: Question, subject: Subject, at: int, asked: Sequence[Asked]) -> bool:
    """The word stands where the owner of the attribute does: the 滤芯 of A1的滤芯多少钱, or 洗碗机什么价."""
    links, link = question.links, question.links[at]
    own = [item for item in asked if links[item.first].clause == link.clause and item.columns]
    is_explicit = bool(subject.named) or subject.is_pointed_at
    if not any(it.is_chinese for it in links):
        is_elsewhere = not is_explicit or (
            question.index.in_documents(link.text) and not any(it.attribute.is_noun for it in own)
        )
        return bool(own) and (any(item.is_price for item in own) or is_elsewhere)
    item = own[0] if own and own[0].first > at else None
    if item is None or any(_is_an_anchor(it, subject) for it in links[at + 1 : item.first]):
        return False
    if item.is_price:
        return link.word_class in (NOUN, VERB)
    if link.word_class == VERB:
        return not item.attribute.is_noun and (not is_explicit or question.index.in_documents(link.text))
    # A part has its own weight, but no address or rating of its own.
    is_the_whole_s = not group("of_the_whole").isdisjoint(item.attribute.concepts) and is_explicit
    is_a_pointer = beside_plays(links, at, -1, Cue.IT) and bool(subject.rows)
    return link.word_class == NOUN and len(link.text) > 1 and not (is_the_whole_s or is_a_pointer)


def stands_for_what_is_known(
    question: Question, subject: Subject, link: Link, asked: Sequence[Asked]
) -> bool:
    """It is another word for the subject (这个帐篷, the company's name), or for the column that is asked."""
    index, rows = question.index, subject.rows
    if index.is_the_company(link.text):
        return True
    if not rows:
        return bool(index.kinds_like(link))
    table, name = index.table_of(rows[0]), keys_of(index.products[rows[0]].name)
    if not link.is_chinese:
        return any(key.startswith(link.keys[0]) for key in name)
    # Every fee shares its last character with every other.
    telling = {key for key in link.keys if (key,) not in listed("words.cost").keys}
    is_like_a_header = any(
        not telling.isdisjoint(table.headers.get(name, ())) for it in asked for name in it.columns[:1]
    )
    is_like_the_name = link.keys[-1:] == name[-1:] or not link.hint.isdisjoint(rows)
    return is_like_a_header or is_like_the_name or table.number in index.kinds_like(link)


def version_named(question: Question, subject: Subject) -> range:
    """The links after a name that make a version of it, as 高性能版 does."""
    links, endings = question.links, listed("words.versions").keys
    if len(subject.named) != 1:
        return range(0)
    start = subject.named[0].at + 1
    start += start < len(links) and links[start].plays(Cue.OF)
    run = list(
        takewhile(
            lambda it: it.clause == links[start - 1].clause and not it.plays(*_NO_VERSION),
            links[start : start + _LONGEST_VERSION],
        )
    )
    last = next((at for at, it in enumerate(run) if it.keys[-1:] in endings), None)
    if last is None or (last == 0 and len(run[0].keys) == 1) or run[last].figure:
        return range(0)
    return range(start, start + last + 1)


def rival_named(question: Question, subject: Subject) -> str:
    """The unknown name that one of ours is to be compared with."""
    links = question.links
    if len(subject.named) != 1 or not question.says(Cue.WHICH, Cue.COMPARE, Cue.DIFFERENCE, Cue.THAN):
        return ""
    for joint in question.where(Cue.ALSO, Cue.THAN)[:2]:
        step = 1 if joint > subject.named[0].at else -1
        side = links[joint + 1 :] if step > 0 else links[:joint][::-1]
        run = list(takewhile(lambda it: bool(it.word_class), side))[::step]
        if any(it.word_class == NOUN for it in run):
            return question.written(run)
    return ""


def _is_an_anchor(link: Link, subject: Subject) -> bool:
    return bool(link.name or link.kinds) or (link.plays(Cue.IT, Cue.THEM) and bool(subject.rows))
