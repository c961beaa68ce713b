"""The words of a question that the sheet does not explain, and how much they matter.

In "my friend asks what the A1 costs", they do not. In "what does the A1's filter cost", they are the
subject, and the sheet's price would be a wrong answer. Where they stand tells the two apart.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from bot.language.figures import dimension
from bot.tables.atoms import is_han
from bot.tables.bounds import is_just_one
from bot.tables.lexicon import Role, listed
from bot.tables.tokens import Token, any_plays, beside, beside_plays
from bot.understanding.quantities import is_for_hire
from bot.understanding.question import COMPARING, Question
from bot.understanding.splitting import is_question

# With no figure to work on, these ask about a policy.
_POLICY = (Role.DEPOSIT, Role.INSTALMENT, Role.DISCOUNT, Role.WHY)
_OTHER_TARGETS = (Role.FIGURE, Role.AMOUNT, Role.WHICH, Role.OVERVIEW, Role.COMPARE, Role.TOTAL, Role.VALUE)
_LONGEST_NOUN = 4


class Weight(IntEnum):
    NONE = 0
    BACKGROUND = 1
    """They stand in a clause of their own that asks nothing."""
    DOUBT = 2
    """The documents get the first say."""
    DECISIVE = 3
    """The sheet cannot answer."""


@dataclass(frozen=True)
class Leftover:
    index: int
    text: str
    weight: Weight


def unexplained(question: Question, used: Collection[int] = ()) -> list[int]:
    """The indexes of the tokens with no part in the request."""
    in_attributes = {index for item in question.asked if item.columns for index in (item.first, item.last)}
    return [
        index
        for index in range(len(question.tokens))
        if index not in used and index not in in_attributes and _needs_explaining(question, index)
    ]


def weigh_for_product(question: Question, indexes: Sequence[int]) -> list[Leftover]:
    return [Leftover(i, _text(question, i), _weight_for_product(question, i)) for i in indexes]


def weigh_for_search(question: Question, indexes: Sequence[int]) -> list[Leftover]:
    return [Leftover(i, _text(question, i), _weight_for_search(question, i)) for i in indexes]


def heaviest(leftovers: Sequence[Leftover]) -> Weight:
    return max((leftover.weight for leftover in leftovers), default=Weight.NONE)


def to_be_mentioned(question: Question, leftovers: Sequence[Leftover]) -> tuple[str, ...]:
    """What a passage must speak of, since the rest of a question to the sheet matches many passages."""
    on_the_sheet = any(item.columns and not item.attribute.direction for item in question.asked)
    choosing = question.says(Role.WHICH) or (question.says(Role.HAVE) and question.says(Role.FIGURE))
    if not (on_the_sheet or choosing):
        return ()
    lacking = (item.text for item in question.asked if not item.columns or item.costed)
    # No passage repeats "how do I": it is then the attribute that it must speak of.
    words = [it.text for it in leftovers if not question.tokens[it.index].plays(Role.WHY)]
    return (*words, *lacking) if words or not leftovers else tuple(item.text for item in question.asked)


def _needs_explaining(question: Question, index: int) -> bool:
    token = question.tokens[index]
    if token.figure:
        # The two in "compare A and B, the two tables" only counts what has been named.
        recount = token.figure.value == len(question.named) and question.says(Role.WHICH, *COMPARING)
        return not (is_just_one(token) or (recount and dimension(token.figure.unit) == "count"))
    if token.text in listed("answers", "giving") and beside_plays(question.tokens, index, 1, Role.VALUE):
        return False
    if token.plays(Role.PLUS, Role.DIFFERENCE):
        return _starts_a_noun(question, index)
    if token.words[0] in listed("answers", "hiring") and token.plays(Role.BUY) and question.named:
        return not is_for_hire(question, question.named[0])
    per = index > 0 and question.tokens[index - 1].words[-1] in listed("measures", "each")
    unit_of_sale = per and "".join(token.words) in listed("measures", "items")
    denial = token.words[-1] in listed("cells", "free_of") and beside_plays(
        question.tokens, index, -1, Role.VALUE
    )
    return token.plays(Role.UNKNOWN, *_POLICY) and not (unit_of_sale or denial)


def _starts_a_noun(question: Question, index: int) -> bool:
    """加床 and "extra storage" are things of their own, where there is nothing to add or compare."""
    if len(question.named) > 1 or question.says(Role.TOTAL, Role.THAN, Role.THEM):
        return False
    following = question.tokens[index + 1 : index + 2]
    return any(token.value or (token.attribute and not token.attribute.asks) for token in following)


def _text(question: Question, index: int) -> str:
    token, *following = question.tokens[index : index + 2]
    joined = token.plays(Role.PLUS) and is_han(token.text)
    return token.text + following[0].text if joined and following else token.text


def _clause(question: Question, index: int) -> list[Token]:
    return [token for token in question.tokens if token.clause == question.tokens[index].clause]


def _is_background(question: Question, index: int) -> bool:
    clause = _clause(question, index)
    firm = (token for token in clause if token.plays(Role.NAME, Role.FIGURE))
    return not is_question(clause) and not any(firm) and len(clause) < len(question.tokens)


def _is_bare_noun(question: Question, index: int) -> bool:
    clause = _clause(question, index)
    return len(clause) == 1 and len(clause[0].words) <= _LONGEST_NOUN


def _weight_for_product(question: Question, index: int) -> Weight:
    tokens = question.tokens
    subjects = question.where(Role.NAME) or question.where(Role.IT, Role.THEM)
    targets = [item.first for item in question.asked] or [
        i for i in question.where(*_OTHER_TARGETS) if not is_just_one(tokens[i])
    ]
    spaced_out = _is_bare_noun(question, index) and index < max(targets, default=0)
    if targets and _is_background(question, index) and not spaced_out:
        return Weight.BACKGROUND
    if not subjects or not targets or not tokens[index].plays(Role.UNKNOWN):
        return Weight.DECISIVE
    if not question.asked and index > 0 and tokens[index - 1].plays(Role.AMOUNT):
        # It is what the question counts: 多少电.
        return Weight.DECISIVE
    inside = min(*subjects, *targets) < index < max(*subjects, *targets)
    if inside or _modifies_name(question, index) or _changes_the_price_asked(question, index):
        return Weight.DECISIVE if _bears_on_the_answer(question, index) else Weight.DOUBT
    return Weight.DOUBT


def _modifies_name(question: Question, index: int) -> bool:
    """Another brand's name before a part of ours, or an accessory's after it."""
    token, *following = question.tokens[index : index + 2]
    for name in following:
        if name.mention and name.clause == token.clause:
            # A whole name with a code is surely ours. A short plain one may be the end of another: 半年卡.
            plain = len(name.words) <= _LONGEST_NOUN and all(map(str.isalpha, name.words))
            return not name.mention.exact or (plain and question.asks_price)
    return index > 0 and question.tokens[index - 1].plays(Role.NAME) and not is_han(token.text)


def _changes_the_price_asked(question: Question, index: int) -> bool:
    """As in "does the price include fitting", or "how much is the A1 to insure"."""
    prices = (item for item in question.asked if item.is_price)
    clause = question.tokens[index].clause
    return any(item.last < index and question.tokens[item.last].clause == clause for item in prices)


def _bears_on_the_answer(question: Question, index: int) -> bool:
    """Whether the column asked for could belong to the unknown word rather than to the product.

    "Is it loud at night" still asks for the noise. But anything may have a price, a size or a colour.
    """
    attributes = question.sheet.attributes
    owned = beside_plays(question.tokens, index, -1, Role.NAME) and question.tokens[index - 1].plays(Role.OF)
    verb = len(question.tokens[index].text) == 1
    for item in question.asked:
        plain = all(map(attributes.is_plain, item.columns))
        if item.is_price or item.attribute.vague or not item.columns:
            return True
        if not item.attribute.header and (owned or not (plain or verb or item.attribute.asks)):
            return True
    targeted = question.asked or (verb and question.says(Role.VALUE))
    return not targeted or _modifies_name(question, index)


def _weight_for_search(question: Question, index: int) -> Weight:
    tokens = question.tokens
    scoped = question.says(Role.NAME)
    if _is_background(question, index):
        wanted = beside_plays(tokens, index, -1, Role.BUY) or _is_bare_noun(question, index)
        return Weight.DECISIVE if wanted and not scoped else Weight.BACKGROUND
    if tokens[index].plays(*_POLICY):
        return Weight.DECISIVE
    if _is_incidental(question, index):
        return Weight.DOUBT
    clause = _clause(question, index)
    if scoped and not is_question(clause) and not any_plays(clause, Role.NAME):
        return Weight.BACKGROUND
    beside_name = any(beside_plays(tokens, index, step, Role.NAME, Role.ATTRIBUTE) for step in (-1, 1))
    choosing = question.says(Role.WHICH, Role.RECOMMEND, Role.LISTING)
    shopping = question.says(Role.RECOMMEND, Role.MOST, Role.FIGURE, Role.BUY)
    return Weight.DOUBT if scoped and choosing and shopping and not beside_name else Weight.DECISIVE


def _is_incidental(question: Question, index: int) -> bool:
    """What a figure measures, as in 卧室18平, or a verb of one character, as in 能刷医保."""
    token, following = question.tokens[index], beside(question.tokens, index, 1)
    if following is None or token.figure:
        return False
    if following.figure and following.figure.unit:
        return question.says(Role.NAME, Role.WHICH, Role.RECOMMEND, Role.BUDGET)
    priced = question.asks_price
    verb = len(token.text) == 1 and following.plays(Role.ATTRIBUTE, Role.WHAT)
    return verb and not priced and question.says(Role.THING, Role.NAME)
