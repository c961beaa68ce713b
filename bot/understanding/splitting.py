"""Two questions in one line: cutting a message where a new question starts, and nowhere else."""

from collections.abc import Iterator, Sequence

from bot.tables.cues import POINTERS, Cue
from bot.tables.links import NOUN, Link, any_plays
from bot.understanding.question import ASKING, asks_outright, clauses, is_question, opens_a_question

Links = list[Link]
MOST_PARTS = 3
_TOPICS = (Cue.INSTALMENT, Cue.DEPOSIT, Cue.DISCOUNT)
_MOST_CLAUSES = 12  # A longer message is a story, and is read as one question.
_LONGEST_SEPARATE = 14  # In atoms. Longer than this, a question to the documents is one long question.


def split(links: Sequence[Link]) -> list[Links]:
    """Background goes with the question after it, or else with the last."""
    pieces = [piece for clause in clauses(links) for piece in _at_unmarked_ends(clause)]
    if len(pieces) > _MOST_CLAUSES:
        return [list(links)]
    parts: list[Links] = [[]]
    background: Links = []
    for piece in pieces:
        if not is_question(piece):
            background += piece
            continue
        if parts[-1] and len(parts) < MOST_PARTS and _are_separate(parts[-1], piece):
            parts.append([])
        parts[-1] += background + piece
        background = []
    parts[-1] += background
    return parts


def _at_unmarked_ends(clause: Links) -> Iterator[Links]:
    """With no punctuation, a question ends after 多少钱, or at "and what…"."""
    start = 0
    for at in range(2, len(clause) - 1):
        before, link, following = clause[at - 1 : at + 2]
        if link.is_chinese or before.is_chinese:
            is_finished = before.attribute is not None and not (
                before.attribute.is_noun or before.attribute.is_vague or before.is_adjective
            )
            rest = clause[at : at + _LONGEST_SEPARATE]
            starts = (
                is_finished
                and bool(
                    link.name
                    or link.word_class
                    or link.attribute
                    or link.plays(Cue.WHETHER)
                    or len(link.keys) == 1
                )
                and _has_topic(rest)
                and asks_outright(rest)
            )
        else:
            starts = link.plays(Cue.ALSO) and (following.plays(*ASKING) or opens_a_question(following))
        if starts:
            yield clause[start:at]
            start = at
    yield clause[start:]


def _has_topic(links: Links) -> bool:
    """More than 好吗 or 多少."""
    telling = [it for it in links if it.word_class or it.is_linked or it.plays(*_TOPICS)]
    return any(not (it.attribute and it.attribute.is_vague) for it in telling) or (
        bool(telling) and (any_plays(links, Cue.COMPANY, Cue.BUY) or telling[0].has_columns)
    )


def _are_separate(first: Links, second: Links) -> bool:
    """`second` is one clause that asks something."""
    if not (_has_topic(first) and _has_topic(second)):
        return False
    is_for_a_table, is_next_for_a_table = _is_for_a_table(first), _is_for_a_table(second)
    if is_for_a_table and is_next_for_a_table:
        is_of_another = any(it.name for it in second) and any(it.name or it.plays(*POINTERS) for it in first)
        return is_of_another and any(it.attribute for it in second)
    if is_for_a_table or is_next_for_a_table:
        return (
            asks_outright(second)
            if is_for_a_table
            else asks_outright(clauses(first)[-1])
            and (
                any_plays(first, *ASKING)
                or any(it.attribute or it.name for it in first)
                or any(it.name for it in second)
            )
        )
    is_short = max(_length(first), _length(second)) <= _LONGEST_SEPARATE
    # What comes before "so what do I do" is the story, unless that names a topic of its own.
    is_a_story = any_plays(second, Cue.WHY) and not any(it.attribute for it in second)
    depends = is_a_story or any_plays(second, Cue.IT, Cue.THEM) or _topic(second) <= _topic(first)
    return is_short and asks_outright(clauses(first)[-1]) and asks_outright(second) and not depends


def _is_for_a_table(links: Links) -> bool:
    """Its question names a column, or else is a sum or a search in the tables' own words."""
    asking = next((clause for clause in reversed(clauses(links)) if is_question(clause)), links)
    if any_plays(asking, Cue.WHY) and not any(link.name for link in links):
        return False
    has_other_words = any(it.word_class or (it.attribute and not it.has_columns) for it in asking)
    for link, attribute in ((it, it.attribute) for it in asking if it.attribute):
        if link.has_columns and not ((attribute.is_vague or attribute.direction) and has_other_words):
            return True
        if attribute.is_noun and not link.has_columns:
            return False
    is_a_sum = any(it.figure for it in asking) and any_plays(asking, Cue.INSTALMENT, Cue.DEPOSIT, Cue.TOTAL)
    is_a_search = any(it.is_value or it.category for it in asking)
    return is_a_sum or (is_a_search and not any(it.word_class == NOUN for it in asking))


def _topic(links: Links) -> set[str]:
    return {key for link in links if link.word_class or link.attribute for key in link.keys}


def _length(links: Links) -> int:
    return sum(len(link.keys) for link in links)
