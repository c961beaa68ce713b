"""What the words that no table has mean for a question about rows. Most mean nothing; these do."""

from collections.abc import Sequence
from itertools import takewhile

from bot.language.dictionary import part_of_speech
from bot.language.figures import dimension
from bot.language.text import keys_of
from bot.tables.asked import Asked
from bot.tables.bounds import handful
from bot.tables.concepts import PRICE, group
from bot.tables.cues import Cue, listed
from bot.tables.links import MODIFIER, NOUN, VERB, Link, any_plays, beside, beside_plays
from bot.tables.values import spans
from bot.understanding.question import Question
from bot.understanding.subjects import Subject

_FURTHEST_OWNER = 3  # In links. The 观众 of 观众给打了多少分 owns no score.
_SIZES = ("length", "data")
_LONGEST_VERSION = 4  # In links.
_NO_VERSION = (Cue.PLAIN, Cue.ENTRY, Cue.TOP, Cue.IT, Cue.WHAT, Cue.WHICH, Cue.ALSO, Cue.HAVE, Cue.LISTING)


def is_the_thing_asked_about(question: Question, subject: Subject, at: int, asked: Sequence[Asked]) -> bool:
    """The word stands where the owner of the attribute does: the 滤芯 of A1的滤芯多少钱, or 洗碗机什么价."""
    links, link = question.links, question.links[at]
    own = [item for item in asked if links[item.first].clause == link.clause and item.columns]
    is_explicit = subject.is_explicit
    if not any(it.is_chinese for it in links):
        is_elsewhere = not is_explicit or (
            question.index.in_documents(link.text) and not any(it.attribute.is_noun for it in own)
        )
        return bool(own) and (any(item.is_price for item in own) or is_elsewhere)
    is_a_qualifier = any(
        it.attribute.is_qualifier and not links[it.last].is_an_ask and it.last < at for it in own
    )
    if is_a_qualifier and link.word_class != VERB and all(it.attribute.is_qualifier for it in own):
        return True  # 会员余额 is not the members' price.
    is_counted = any(it.last == at - 1 and it.attribute.is_vague for it in own) or (
        bool(own) and any_plays(links[max(at - 2, 0) : at], Cue.WHAT)
    )
    if (
        is_counted
        and len(link.keys) > 1
        and link.word_class == NOUN
        and question.index.in_documents(link.text)
    ):
        return True  # 每月有几次加急 asks about what follows.
    item = next((it for it in own if it.first > at), None)
    if item is None or any(_is_an_anchor(it, subject) for it in links[at + 1 : item.first]):
        return False
    if item.is_price:
        return link.word_class in (NOUN, VERB)
    if link.word_class == VERB or item.first - at > _FURTHEST_OWNER:
        return not item.attribute.is_noun and question.index.in_documents(link.text)
    # A part has its own weight, but no address or rating of its own.
    is_a_switch = bool(subject.rows) and question.index.table_of(subject.rows[0]).is_switch(item.columns[0])
    is_the_whole_s = is_a_switch or (
        is_explicit
        and item.attribute.is_noun
        and not group("of_the_whole").isdisjoint(item.attribute.concepts)
    )
    # 这个帐篷 is the row, and 它的滤芯 is not.
    is_owned = any_plays(links[max(at - 1, 0) : at], Cue.OF)
    is_a_pointer = beside_plays(links, at, -1, Cue.IT) and bool(subject.rows) and not is_owned
    return link.word_class == NOUN and len(link.text) > 1 and not (is_the_whole_s or is_a_pointer)


def belongs_to_an_attribute(question: Question, at: int, asked: Sequence[Asked]) -> bool:
    """老师微信 may not be asking who the teacher is, nor 场馆有停车场吗 where the venue is."""
    links, link = question.links, question.links[at]
    if not (link.is_chinese and link.word_class == NOUN and len(link.keys) > 1):
        return False
    is_yes_or_no = link.clause in question.yes_or_no_clauses
    owners = (
        it
        for it in asked
        if it.attribute.is_noun and it.columns and it.last < at and links[it.last].clause == link.clause
    )
    return any(
        is_yes_or_no or all(it.plays(Cue.OF, Cue.BE, Cue.WHICH) for it in links[owner.last + 1 : at])
        for owner in owners
    )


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
    is_had = beside_plays(question.links, question.links.index(link), -1, Cue.HAVE)
    columns = {name for it in asked for name in it.columns}
    is_like_a_header = not is_had and not columns.isdisjoint(table.headers_like(link.keys))
    is_like_the_name = link.keys[-1:] == name[-1:] or not link.hint.isdisjoint(rows)
    return is_like_a_header or is_like_the_name or table.number in index.kinds_like(link)


def version_named(question: Question, subject: Subject) -> range:
    """The links after a name that make a version of it, as 高性能版, 2024款 and 二手的 do."""
    links, endings = question.links, listed("words.versions").keys
    if len(subject.named) != 1:
        return range(0)
    if size := _size_named(question, subject):
        return size
    start = subject.named[0].at + 1
    start += start < len(links) and links[start].plays(Cue.OF)
    run = list(
        takewhile(
            lambda it: it.clause == links[start - 1].clause and not it.plays(*_NO_VERSION),
            links[start : start + _LONGEST_VERSION],
        )
    )
    if len(run) > 2 and run[1].plays(Cue.OF) and run[2].attribute and _only_describes(run[0]):
        return range(start, start + 1)
    last = next((at for at, it in enumerate(run) if it.keys[-1:] in endings), None)
    if last is None or (last == 0 and len(run[0].keys) == 1) or handful(run[last].figure):
        return range(0)
    return range(start, start + last + 1)


def _size_named(question: Question, subject: Subject) -> range:
    """A size beside the name, whose price is asked, where the row comes in another: 8寸 for one of 6寸."""
    links, name = question.links, subject.named[0]
    if len(name.rows) > 1 or not any(it.attribute and PRICE in it.attribute.concepts for it in links):
        return range(0)
    cells = question.index.products[min(name.rows)].cells.values()
    for at in (beside(links, name.at, 1), beside(links, name.at, -1)):
        figure = None if at is None else links[at].figure
        if at is not None and figure and figure.value and dimension(figure.unit) in _SIZES:
            own = [
                span for cell in cells for span in spans(cell, figure.unit) if cell.unit or cell.low is None
            ]
            if own and not any(low <= figure.value <= high for low, high in own):
                return range(at, at + 1)
    return range(0)


def _only_describes(link: Link) -> bool:
    """As 二手 does. A noun in its place would be a part of the row, and a value one of its cells."""
    return (
        len(link.keys) > 1
        and not (link.cues or link.is_linked)
        and link.word_class in ("", MODIFIER)
        and part_of_speech(link.text)[:1] in "abm"
    )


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
