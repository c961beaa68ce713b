"""Two questions in one line: cutting a message where a new question starts, and nowhere else."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from bot.tables.atoms import is_han
from bot.tables.lexicon import Role, listed
from bot.tables.tokens import Token, any_plays, playing

Tokens = list[Token]
MOST_PARTS = 3
# A longer message is a story, and comparing all its clauses would be slow.
_MOST_CLAUSES = 12
# Longer than this, a question to the documents is one long question and not several.
_LONGEST_SEPARATE = 14
# Customers break their words up with everyday ones; a longer unknown run is a title or a term.
_LONGEST_TERM = 6
_ASKING = (Role.WHAT, Role.WHY, Role.WHICH, Role.LISTING, Role.COUNT, Role.RECOMMEND, Role.OVERVIEW)


def split(tokens: Sequence[Token]) -> list[Tokens]:
    clauses = list(islice(_clauses(tokens), _MOST_CLAUSES + 1))
    if len(clauses) > _MOST_CLAUSES:
        return [list(tokens)]
    parts: list[Tokens] = [[]]
    background: Tokens = []
    for clause in clauses:
        if not is_question(clause):
            background += clause
            continue
        if parts[-1] and len(parts) < MOST_PARTS and _are_separate(parts[-1], background + clause):
            parts.append([])
        parts[-1] += background + clause
        background = []
    parts[-1] += background
    return parts


def is_question(clause: Sequence[Token]) -> bool:
    return _asks_outright(clause) or any(map(_names_an_attribute, clause))


def _asks_outright(clause: Sequence[Token]) -> bool:
    if any_plays(clause, *_ASKING) or clause[-1].plays(Role.WHETHER, Role.CONFIRM):
        return True
    first, *rest = clause[1:] if len(clause) > 1 and clause[0].plays(Role.ALSO) else clause
    if rest and (_opens_a_question(first) or first.plays(Role.HAVE)):
        return True
    return any(len(token.words) > 1 for token in playing(clause, Role.WHETHER, Role.CONFIRM, Role.HAVE))


def _names_an_attribute(token: Token) -> bool:
    attribute = token.attribute
    return attribute is not None and not (attribute.vague or attribute.partial or attribute.direction)


def _clauses(tokens: Sequence[Token]) -> Iterator[Tokens]:
    for _, group in groupby(tokens, key=lambda token: token.clause):
        clause = list(group)
        start = 0
        for index in range(1, len(clause)):
            following = clause[index : index + _LONGEST_SEPARATE]
            if index > 1 and _starts_a_question(clause[index - 1], following):
                yield clause[start:index]
                start = index
        yield clause[start:]


def _starts_a_question(before: Token, rest: Tokens) -> bool:
    """With no punctuation: after 多少钱, or at "and what…"."""
    if not is_han(rest[0].text):
        opening = (it for it in rest[1:2] if rest[0].plays(Role.ALSO))
        return any(it.plays(*_ASKING, Role.WHETHER) or _opens_a_question(it) for it in opening)
    finished = _names_an_attribute(before) and before.plays(Role.WHAT)
    has_topic = any_plays(rest, Role.UNKNOWN, Role.ATTRIBUTE) and not rest[0].plays(Role.FIGURE, Role.OF)
    return finished and has_topic and is_question(rest)


def _opens_a_question(token: Token) -> bool:
    return token.words[0] in listed("answers", "openers")


def _are_separate(first: Tokens, second: Tokens) -> bool:
    named_first, named_second = any_plays(first, Role.NAME), any_plays(second, Role.NAME)
    if _is_for_documents(second):
        if not _is_for_documents(first):
            return _has_content(first)
        short = max(_length(first), _length(second)) <= _LONGEST_SEPARATE
        short = short and all(len(token.words) <= _LONGEST_TERM for token in (*first, *second))
        dependent = second[0].plays(Role.IT, Role.THEM) or _content(second) <= _content(first)
        # What comes before "so what do I do" is the story, whatever words it has.
        own_topic = first[-1].plays(Role.WHETHER) and any_plays(second, Role.ATTRIBUTE)
        story = (any_plays(second, Role.WHY) and not own_topic) or not _asks_outright(first)
        apart = (
            first[-1].clause != second[0].clause or second[0].plays(Role.ALSO) or second[-1].plays(Role.WHAT)
        )
        return short and apart and not dependent and not story and _has_content(first)
    if _is_for_documents(first):
        asks = any_plays(second, Role.ATTRIBUTE, Role.WHICH)
        return asks and (named_second or (named_first and not any_plays(first, Role.UNKNOWN)))
    return (
        named_second
        and any_plays(first, Role.NAME, Role.IT, Role.WHICH)
        and any_plays(first, Role.ATTRIBUTE)
        and any_plays(second, Role.ATTRIBUTE)
    )


def _is_for_documents(tokens: Tokens) -> bool:
    """Its question, apart from any background, has words that the sheet does not."""
    clauses = [list(group) for _, group in groupby(tokens, key=lambda token: token.clause)]
    asking = [token for clause in clauses if is_question(clause) for token in clause] or tokens
    unknown = playing(asking, Role.UNKNOWN, Role.DEPOSIT, Role.INSTALMENT)
    summed = any_plays(asking, Role.FIGURE) and not any_plays(asking, Role.UNKNOWN)
    on_the_sheet = any(it.mention or (it.attribute and it.attribute.columns) for it in asking)
    absent = (it.attribute for it in asking if it.attribute and not it.attribute.columns)
    lacking = any(not it.vague or (it.asks and not on_the_sheet) for it in absent)
    # 会员怎么办 is not about the members' price.
    procedure = any_plays(asking, Role.WHY) and not any_plays(asking, Role.NAME)
    return not summed and (lacking or procedure or sum(len(token.text) for token in unknown) > on_the_sheet)


def _has_content(tokens: Tokens) -> bool:
    return any_plays(tokens, Role.NAME, Role.ATTRIBUTE, Role.UNKNOWN, Role.FIGURE, Role.VALUE)


def _content(tokens: Tokens) -> set[str]:
    return {word for token in playing(tokens, Role.UNKNOWN, Role.ATTRIBUTE) for word in token.words}


def _length(tokens: Tokens) -> int:
    return sum(len(token.words) for token in tokens)
