"""Which attributes a question asks about, once words that ask about the same one are put together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.tables.atoms import is_han, key_of
from bot.tables.concepts import PRICE
from bot.tables.lexicon import Role, listed
from bot.tables.tokens import Attribute, Token, any_plays


@dataclass(frozen=True)
class Asked:
    attribute: Attribute
    text: str
    first: int
    last: int
    """The indexes of its first and last tokens."""
    costed: bool = False
    """The question is what this attribute costs, as in "how much is the battery"."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.attribute.columns

    @property
    def is_price(self) -> bool:
        return self.attribute.concept == PRICE


def asked_in(tokens: Sequence[Token]) -> list[Asked]:
    found: list[Asked] = []
    for index, token in enumerate(tokens):
        attribute = token.attribute
        if attribute is None or (attribute.vague and (attribute.direction or not attribute.columns)):
            continue
        if token.is_adjective and not attribute.columns and found and found[-1].columns:
            # 续航最久: the noun has said which column is meant.
            continue
        if index and token.plays(Role.THING) and tokens[index - 1].plays(Role.NAME):
            continue
        if index and _measures(token, tokens[index - 1]):
            continue
        new = _with_hint(Asked(attribute, token.text, index, index), tokens)
        merged = _merged(found[-1], new, tokens) if found else None
        found[-1:] = [merged] if merged else [*found[-1:], new]
    return found


def with_denied_prices(tokens: Sequence[Token], prices: Sequence[str]) -> list[Token]:
    """ "I'm not a member" asks for the prices other than the members'."""
    kept = list(tokens)
    for index, token in enumerate(tokens):
        denied = token.attribute.columns if token.attribute else ()
        if not denied or not set(denied) < set(prices):
            continue
        clause = [at for at, other in enumerate(tokens) if other.clause == token.clause]
        denials = [at for at in clause if at < index and key_of(tokens[at].words) in listed("answers", "not")]
        if not denials or not all(it.idle or it.plays(Role.HAVE) for it in tokens[denials[-1] + 1 : index]):
            continue
        # 不是会员价吗 expects a yes.
        if tokens[clause[-1]].plays(Role.WHETHER, Role.CONFIRM) and not any_plays(
            tokens[index + 1 :], Role.WHAT
        ):
            continue
        others = Attribute(tuple(name for name in prices if name not in denied), PRICE)
        kept[index] = replace(token, attribute=others)
        kept[denials[-1]] = replace(tokens[denials[-1]], roles=frozenset({Role.FILLER}))
    return kept


def _measures(token: Token, before: Token) -> bool:
    """ "3 bags" counts, though a column is called "bag size"."""
    counting = before.figure is not None and not before.figure.unit
    return counting and "".join(token.words) in listed("measures", "items")


def _with_hint(asked: Asked, tokens: Sequence[Token]) -> Asked:
    """In 屏多大, the unknown word shares a character with the header that it means."""
    hint = tokens[asked.first - 1] if asked.first and asked.attribute.vague and asked.attribute.asks else None
    if hint is None or not hint.plays(Role.UNKNOWN) or not is_han(hint.text) or len(hint.words) > 2:
        return asked
    columns = tuple(name for name in asked.columns if any(character in name for character in hint.words))
    if len(columns) != 1:
        return asked
    return replace(asked, attribute=replace(asked.attribute, columns=columns), first=asked.first - 1)


def _merged(old: Asked, new: Asked, tokens: Sequence[Token]) -> Asked | None:
    span = tokens[old.last : new.first + 1]
    shared = tuple(column for column in old.columns if column in new.columns)
    if any_plays(span[1:-1], Role.ALSO):
        return None
    if shared:
        kept = max(old, new, key=_exactness)
        both_whole = old.attribute.header and new.attribute.header
        attribute = replace(kept.attribute, columns=shared, header=kept.attribute.header or both_whole)
        return Asked(attribute, kept.text, old.first, new.last)
    if span[0].clause != span[-1].clause:
        return None
    if not old.attribute.asks and not old.attribute.direction and new.attribute.asks:
        costed = new.attribute.concept == PRICE
        if costed or (new.attribute.vague and old.attribute.concept != PRICE):
            return replace(old, last=new.last, costed=costed)
    if old.attribute.vague and not new.attribute.vague and (span[0].text.isascii() or not new.attribute.asks):
        costed = old.attribute.concept == PRICE and len(span) > 2 and span[1].words[0] in _links()
        return replace(new, first=old.first, costed=costed)
    return None


def _links() -> frozenset[str]:
    """ "How much is storage" asks a price; "how much storage" does not."""
    return listed("answers", "links")


def _exactness(asked: Asked) -> tuple[bool, bool, bool]:
    attribute = asked.attribute
    return attribute.concept == PRICE, attribute.header, not attribute.vague
