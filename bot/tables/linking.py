"""Linking names: joining the pieces of a name, and deciding which rows of the sheet it means."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.language.figures import format_number
from bot.tables.atoms import Text, is_code_part, is_han, key_of
from bot.tables.lexicon import Role, listed
from bot.tables.names import NameIndex
from bot.tables.tokens import Mention, Token, any_plays

_NAME = frozenset({Role.NAME})
_JOINERS = frozenset({Role.OF, Role.FILLER, Role.THING, Role.IT})
_NEVER_IN_A_NAME = (Role.WHAT, Role.WHICH, Role.WHETHER, Role.ALSO, Role.AGAIN, Role.THAN, Role.HAVE, Role.OF)
# With one of these, a bare number is an amount and not the end of a name.
_ABOUT_AMOUNTS = (
    Role.AT_MOST, Role.BELOW, Role.AT_LEAST, Role.ABOVE, Role.OR_LESS, Role.OR_MORE, Role.AROUND, Role.BUDGET,
)  # fmt: skip
_SETTING_BESIDE = (Role.THAN, Role.ALSO, Role.COMPARE)
_LISTING_MARKS = frozenset("、,;")
_MOST_VARIANTS = 50
_LOOK_BACK = 6
_SHORTEST_BARE_CODE = 3
# In a shorter word, one wrong letter makes another word: shirt, short.
_SHORTEST_MISSPELT = 6


class Linker:
    def __init__(self, names: NameIndex) -> None:
        self._names = names

    def link(self, tokens: Sequence[Token], text: Text, context: Sequence[int] = ()) -> list[Token]:
        """The tokens, with each name as one. `context` is the rows under discussion."""
        rest = self._with_short_names(tokens)
        comparing = any_plays(tokens, Role.COMPARE, Role.DIFFERENCE, Role.WHICH)
        linked: list[Token] = []
        while rest:
            token = rest.pop(0)
            token = self._as_sibling(token, linked)
            if token.mention is not None:
                token = _demoted(self._grow(token, linked, rest, text), linked)
            if token.mention is not None and token.plays(Role.NAME):
                earlier = [
                    row for name in linked if (found := name.mention) and found.single for row in found.rows
                ]
                token = replace(token, mention=self._settle(token, [*earlier[-1:], *context]))
            if linked and _counts_the_group(linked[-1], token, comparing):
                linked[-1] = _as_each(linked[-1])
            elif linked and _counts_the_group(token, linked[-1], comparing):
                token = _as_each(token)
            linked.append(token)
        return linked

    def base_of(self, row: int) -> int:
        """The product that this one is a variant of, or else itself."""
        words = self._names.names[row]
        shorter = (self._names.exact(key_of(words[:end])) for end in range(len(words) - 1, 0, -1))
        return next((min(rows) for rows in shorter if len(rows) == 1), row)

    def sibling(self, row: int, among: frozenset[int]) -> int | None:
        """The one row whose name starts most like this row's, if any does."""
        names = self._names.names
        ranked = sorted(((_shared(names[other], names[row]), other) for other in among), reverse=True)
        (most, best), (next_most, _), *_ = [*ranked, (0, 0), (0, 0)]
        return best if most > next_most and best != row else None

    def _as_sibling(self, token: Token, before: Sequence[Token]) -> Token:
        """In "the 8 inch or the 6 inch", a size alone stands for the same product in that size."""
        said = [it for it in before[-_LOOK_BACK:] if not it.idle][-2:]
        if len(said) < 2 or not (token.figure and token.figure.unit and said[1].plays(*_SETTING_BESIDE)):
            return token
        mention, sized = said[0].mention, self._holding(token)
        row = self.sibling(min(mention.rows), sized) if mention and mention.single else None
        return token if row is None else _named(token, Mention(frozenset({row}), whole=True))

    def _with_short_names(self, tokens: Sequence[Token]) -> list[Token]:
        """A noun of one character, the number that ends a name, or a piece before 那个, may stand for it."""
        found = list(tokens)
        for index, token in enumerate(tokens):
            before = tokens[index - 1] if index else None
            if before and before.plays(Role.NAME) and before.end >= token.start - 1:
                continue
            if token.plays(Role.VALUE) and token.mention and token.mention.single:
                pointed = is_han(token.text) and any_plays(tokens[index + 1 : index + 2], Role.IT)
                found[index] = _named(token, token.mention) if pointed else token
            if len(token.words) > 1:
                continue
            word = token.words[0]
            free = before is None or before.roles != {Role.FILLER} or len(before.words) > 1
            if token.plays(Role.UNKNOWN) and free and (rows := self._names.headed_by(word)):
                found[index] = _named(token, Mention(rows, kind=True))
            elif token.figure and word.isdigit() and _reads_as_a_name(tokens, index):
                following = tokens[index + 1 : index + 2]
                coded = len(word) >= _SHORTEST_BARE_CODE and any_plays(following, Role.IT, Role.WHAT)
                rows = frozenset(
                    row for row in self._names.holding((word,)) if self._ends_in(row, word, coded)
                )
                found[index] = _named(token, Mention(rows, whole=True)) if rows else token
        return found

    def _ends_in(self, row: int, number: str, coded: bool) -> bool:
        words = self._names.names[row]
        return len(words) > 1 and words[-1] == number and (coded or not is_code_part(words[-2]))

    def _grow(self, name: Token, before: list[Token], after: list[Token], text: Text) -> Token:
        """Take from both sides of a name whatever else belongs to it."""
        while before and before[-1].clause == name.clause and not before[-1].plays(Role.NAME):
            mention = self._narrowed(name, before[-1])
            if mention is None:
                break
            name = _joined(before.pop(), name, mention, text)
        while step := self._next_part(name, after, text):
            count, mention = step
            name = _joined(name, after[count - 1], mention, text)
            del after[:count]
        return name

    def _next_part(self, name: Token, after: list[Token], text: Text) -> tuple[int, Mention] | None:
        if after and not _LISTING_MARKS.isdisjoint(text.folded[name.end : after[0].start]):
            return None
        for count, token in enumerate(after[:3], 1):
            if token.start > name.end + 1 and count == 1 and token.clause != name.clause:
                return None
            mention = self._narrowed(name, token) if count == 1 or token.mention else None
            if mention is None and count == 1 and name.plays(Role.NAME):
                mention = self._missing(name, token)
            if mention is not None:
                return count, mention
            if not token.roles <= _JOINERS or token.clause != name.clause:
                return None
        return None

    def _narrowed(self, name: Token, token: Token) -> Mention | None:
        """What the name means with the token as a part of it, if it can be one."""
        mention, other = name.mention, token.mention
        if mention is None or mention.missing or token.plays(*_NEVER_IN_A_NAME):
            return None
        if set(token.words) <= set(name.words) or (mention.exact and other and other.exact & mention.rows):
            return None
        if other is None:
            settled = name.plays(Role.NAME) and (bool(mention.exact) or len(mention.rows) == 1)
            if token.roles == {Role.FILLER} or (settled and not _may_extend(token)):
                return None
            rows = self._holding(token) or self._loosely(mention, token)
            other = Mention(rows, whole=token.plays(Role.THING))
        elif set(name.words) <= set(token.words):
            return None
        rows = mention.rows & other.rows
        if not rows:
            return None
        exact = (mention.exact | other.exact) & rows
        whole = mention.whole or other.whole or len(rows) == 1
        return Mention(rows, exact, kind=mention.kind and other.kind, whole=whole)

    def _holding(self, token: Token) -> frozenset[int]:
        return self._names.holding(_as_in_a_name(token)) or self._names.holding(token.words)

    def _loosely(self, mention: Mention, token: Token) -> frozenset[int]:
        """Beside the rest of a name, a word may be cut short, jumbled, or run together with the next."""
        word = token.words[0]
        if (
            not token.plays(Role.UNKNOWN)
            or is_code_part(word)
            or is_han(word)
            or len(mention.rows) > _MOST_VARIANTS
        ):
            return frozenset()

        def fits(name: tuple[str, ...]) -> bool:
            alike = any(part.startswith(word) or _is_misspelt(word, part) for part in name)
            return alike or word in map("".join, pairwise(name))

        return frozenset(row for row in mention.rows if fits(self._names.names[row]))

    def _missing(self, name: Token, token: Token) -> Mention | None:
        """A name that goes on with a code, a number or a piece that none of its rows has."""
        mention, other = name.mention, token.mention
        if mention is None or token.start > name.end + 1:
            return None
        if key_of(token.words) in listed("names", "variants") and not (other and other.exact):
            lacking = not (token.plays(Role.PLUS, Role.AT_MOST) and token.text.islower())
        elif mention.exact or (mention.kind and not mention.whole):
            lacking = False
        elif all(map(is_code_part, token.words)) and token.plays(Role.NAME, Role.UNKNOWN, Role.FIGURE):
            measured = token.figure is not None and (bool(token.figure.unit) or len(token.text) > 3)
            lacking = not measured and not mention.kind and self._awaits_a_code(name, mention)
        else:
            lacking = other is not None and token.plays(Role.NAME) and not mention.whole
        return Mention(mention.rows, missing=True) if lacking else None

    def _awaits_a_code(self, name: Token, mention: Mention) -> bool:
        """The words are a series, whose products go on with a code."""
        pairs = pairwise(self._names.names[min(mention.rows)])
        coded = any(word == name.words[-1] and is_code_part(following) for word, following in pairs)
        return coded and not any(word[0].isdigit() for word in name.words)

    def _settle(self, name: Token, context: Sequence[int]) -> Mention | None:
        mention = name.mention
        if mention is None or mention.missing or (mention.kind and mention.whole):
            return mention
        if mention.exact:
            return replace(mention, rows=mention.exact)
        if 1 < len(mention.rows) <= _MOST_VARIANTS and not mention.kind:
            row = self._base(name, mention.rows)
            row = self._nearest(name, mention.rows, context) if row is None else row
            if row is not None:
                return replace(mention, rows=frozenset({row}), whole=True)
        return mention

    def _base(self, name: Token, rows: frozenset[int]) -> int | None:
        """A1 means A1, though A1 Pro holds it too."""
        shortest = min(rows, key=lambda row: len(self._names.names[row]))
        base = self._names.names[shortest]
        others = (self._names.names[row] for row in rows - {shortest})
        said = bool(base) and any(sorted(word) == sorted(base[-1]) for word in name.words)
        if said and all(words[: len(base)] == base != words for words in others):
            return shortest
        return None

    def _nearest(self, name: Token, rows: frozenset[int], context: Sequence[int]) -> int | None:
        """After A1, "the Pro" is the A1 Pro."""
        if len(named := rows.intersection(context)) == 1 and name.mention and name.mention.whole:
            return min(named)
        siblings = (self.sibling(earlier, rows) for earlier in context if earlier not in rows)
        return next((row for row in siblings if row is not None), None)


def _is_misspelt(typed: str, word: str) -> bool:
    if len(typed) != len(word):
        return False
    slips = sum(map(str.__ne__, typed, word))
    return sorted(typed) == sorted(word) or (slips == 1 and len(word) >= _SHORTEST_MISSPELT)


def _counts_the_group(number: Token, name: Token, comparing: bool) -> bool:
    """The two in "compare the two gift boxes" is no quantity."""
    if number.figure is None or name.mention is None or name.mention.single:
        return False
    kinds = comparing or not number.figure.unit or number.words[-1] in listed("measures", "kinds")
    return kinds and number.figure.value == len(name.mention.rows) and not number.text.isdigit()


def _as_each(number: Token) -> Token:
    return replace(number, roles=frozenset({Role.EACH}), figure=None)


def _as_in_a_name(token: Token) -> tuple[str, ...]:
    """256G and 五百克 as a sheet would write them."""
    figure = token.figure
    if figure is None or figure.value is None or not figure.unit:
        return token.words
    return format_number(figure.value), figure.unit.lower() if figure.unit.isascii() else token.words[-1]


def _demoted(token: Token, before: Sequence[Token]) -> Token:
    """A piece of some other name, said of a product, describes that product and names none."""
    if not token.plays(Role.NAME) or token.mention is None or token.mention.exact:
        return token
    if _is_a_feature(token, before):
        return replace(token, roles=frozenset({Role.ATTRIBUTE}), mention=None, value=None)
    after_a_name = bool(before) and before[-1].plays(Role.NAME) and before[-1].clause == token.clause
    if after_a_name and not (token.mention.whole or token.mention.missing):
        return replace(token, roles=frozenset({Role.UNKNOWN}), mention=None, attribute=None)
    return replace(token, attribute=None)


def _is_a_feature(token: Token, before: Sequence[Token]) -> bool:
    """In "does the drill come with a battery", the battery is a column, though it is a product too."""
    names = [index for index, earlier in enumerate(before) if earlier.plays(Role.NAME)]
    if not names or token.attribute is None or not token.attribute.columns:
        return False
    between = before[names[-1] + 1 :]
    return bool(between) and all(it.idle or it.plays(Role.HAVE, Role.IT, Role.WHETHER) for it in between)


def _may_extend(token: Token) -> bool:
    """What can follow a complete name and still be a part of a longer one."""
    sized = token.figure is not None and bool(token.figure.unit)
    return sized or token.plays(Role.UNKNOWN) or key_of(token.words) in listed("names", "variants")


def _reads_as_a_name(tokens: Sequence[Token], index: int) -> bool:
    near = tokens[max(index - 1, 0) : index + 2]
    pointed = any_plays(near, Role.ALSO, Role.AGAIN, Role.THAN, Role.COMPARE) or len(tokens) == 1
    pointed = pointed or (index > 0 and tokens[index - 1].words == ("the",))
    leading = index == 0 and any_plays(near, Role.ATTRIBUTE, Role.OF, Role.IT) and is_han(near[-1].text)
    return (pointed or leading) and not any_plays(tokens, *_ABOUT_AMOUNTS)


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


def _named(token: Token, mention: Mention) -> Token:
    return Token(token.text, token.words, token.start, token.end, _NAME, token.clause, mention)


def _joined(first: Token, last: Token, mention: Mention, text: Text) -> Token:
    shown = text.shown[first.start : last.end]
    return Token(shown, first.words + last.words, first.start, last.end, _NAME, last.clause, mention)
