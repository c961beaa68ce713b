"""Cutting a text into tokens, so that as much of it as possible is explained, by the longest words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.knowledge.profile import Profile
from bot.language.figures import Figure
from bot.tables.atoms import Atom, Text, extend, is_han, key, key_of, run_together
from bot.tables.attributes import AttributeIndex
from bot.tables.concepts import PRICE
from bot.tables.counts import Span, figures_by_span
from bot.tables.lexicon import Role, roles
from bot.tables.names import NameIndex, Words
from bot.tables.spelling import is_a_noun
from bot.tables.synonyms import synonyms
from bot.tables.tokens import Attribute, Mention, Token, Value
from bot.tables.values import ValueIndex

# A name typed with spaces that it does not have, in at most this many pieces.
_LONGEST_RESPACED = 3
_LONGEST_NAME = 40
_NAME_BONUS = 0.01
_NO_ROLES: frozenset[Role] = frozenset()
_IDLE = frozenset({Role.FILLER})
_SLIGHT = frozenset({Role.FILLER, Role.THING, Role.BUY})
_GRAMMAR = frozenset({Role.FILLER, Role.OF, Role.IT, Role.THEM, Role.WHAT, Role.ALSO, Role.HAVE})


@dataclass(frozen=True, slots=True)
class _Sense:
    roles: frozenset[Role]
    mention: Mention | None = None
    attribute: Attribute | None = None
    value: Value | None = None
    figure: Figure | None = None
    firm: bool = True
    """False if shorter words that cover the same text are to be preferred."""


_UNKNOWN = _Sense(frozenset({Role.UNKNOWN}))


class Scanner:
    def __init__(
        self, names: NameIndex, attributes: AttributeIndex, values: ValueIndex, profile: Profile
    ) -> None:
        self._names, self._attributes, self._values = names, attributes, values
        self._synonyms = synonyms(profile.synonyms)
        company = key(profile.name)
        self._company = {company, *map(key_of, self._synonyms.get(company, ()))}
        known = (
            *roles(),
            *self._company,
            *self._synonyms,
            *names.kinds(),
            *attributes.phrases(),
            *values.phrases(),
        )
        self._beginnings = {
            word[:end] for word in map(run_together, known) for end in range(1, len(word) + 1)
        }

    def scan(self, text: Text) -> list[Token]:
        atoms = text.atoms
        figures = figures_by_span(text)
        chinese = any(is_han(atom.text) for atom in atoms)
        # best[i]: the score of the best reading of the first i atoms, and its last word.
        best: list[tuple[float, int, _Sense]] = [(0.0, 0, _UNKNOWN)] + [(-1.0, 0, _UNKNOWN)] * len(atoms)
        for start in range(len(atoms)):
            reached = best[start][0]
            if reached > best[start + 1][0]:
                best[start + 1] = (reached, start, _UNKNOWN)
            for end, sense in self._senses_from(text, start, figures, chinese):
                length = end - start
                score = reached + 100 * length + (length * length if sense.firm else 2 * length - 1)
                # Of two equal readings, the one with a name in it wins.
                score += _NAME_BONUS * (Role.NAME in sense.roles)
                if score > best[end][0]:
                    best[end] = (score, start, sense)
        return _tokens(text, best)

    def _senses_from(
        self, text: Text, start: int, figures: dict[Span, Figure], chinese: bool
    ) -> Iterator[tuple[int, _Sense]]:
        atoms = text.atoms
        # Where a word is both general and a product's, "the" or Chinese around it marks a name.
        pointed = not is_han(atoms[start].text) if chinese else start > 0 and atoms[start - 1].text == "the"
        reach = max((end for first, end in figures if first == start), default=start)
        for end, words, spelling in self._spans_from(text, start, reach):
            last, figure = atoms[end - 1], figures.get((start, end))
            if any(atom.pause for atom in atoms[start + 1 : end]) and not (
                figure or self._names.exact(spelling)
            ):
                continue
            # 去哪下 周六 has no 下周 in it.
            if is_han(last.text) and last.spaced and len(words) > 1 and roles().get(spelling) == _IDLE:
                continue
            typed = text.folded[last.start : last.end]
            if chinese and len(words) == 1 and self._names.exact(typed):
                spelling = typed
            sense = self._sense(words, spelling, figure, pointed, chinese)
            # Shorts are not short.
            if sense and not (len(typed) > len(last.text) and sense.attribute and sense.attribute.direction):
                yield end, sense

    def _spans_from(self, text: Text, start: int, reach: int) -> Iterator[tuple[int, Words, str]]:
        """The runs of atoms from `start` that could be, or begin, something known."""
        atoms = text.atoms
        words: Words = ()
        spelling, in_name = "", True
        for end in range(start + 1, min(start + _LONGEST_NAME, len(atoms)) + 1):
            words, spelling = (*words, atoms[end - 1].text), extend(spelling, atoms[end - 1].text)
            in_name = in_name and self._names.may_follow(words)
            respaced = len(words) <= _LONGEST_RESPACED and spelling.isascii()
            if not (in_name or respaced or end <= reach or run_together(spelling) in self._beginnings):
                return
            if not atoms[start].glued and not (end < len(atoms) and atoms[end].glued):
                yield end, words, spelling

    def _sense(
        self, words: Words, spelling: str, figure: Figure | None, pointed: bool, chinese: bool
    ) -> _Sense | None:
        general = roles().get(spelling, _NO_ROLES)
        mention = self._names.mention(words, spelling)
        if mention and _is_a_name(mention, general, figure, pointed, chinese):
            attribute = None if mention.exact else self._attributes.get(spelling)
            return _Sense(frozenset({Role.NAME}), mention, attribute, self._values.get(spelling))
        if spelling in self._company:
            return _Sense(_IDLE)
        if figure and not general - _IDLE:
            return _Sense(frozenset({Role.FIGURE}), figure=figure)
        sense = self._known(spelling, general, mention)
        if sense and ((sense.firm and sense.roles != _IDLE) or spelling not in self._synonyms):
            return sense
        return self._by_synonym(spelling) or sense

    def _known(self, spelling: str, general: frozenset[Role], mention: Mention | None) -> _Sense | None:
        attribute, value = self._attributes.get(spelling), self._values.get(spelling)
        if Role.OVERVIEW in general and not (attribute and attribute.header):
            return _Sense(general)
        # "Carbon" may end one name and be the material of several; "the Carbon" has been taken as the name.
        rival = (attribute and attribute.header) or (value and spelling.isascii())
        if mention and mention.whole and not general and not rival:
            return _Sense(frozenset({Role.NAME}), mention, attribute, value)
        if attribute and value and not attribute.header and not attribute.asks:
            parts = frozenset({Role.VALUE, *general})
            return _Sense(parts, mention, attribute if attribute.direction else None, value)
        if (
            attribute
            and attribute.columns
            and not (attribute.partial and not attribute.concept and general - _IDLE)
        ):
            return self._attribute_sense(spelling, attribute, general)
        if value and not general & _GRAMMAR:
            return _Sense(general | {Role.VALUE}, mention, value=value)
        if mention and not general and attribute is None:
            return _Sense(frozenset({Role.NAME}), mention)
        if attribute and not attribute.partial:
            return self._attribute_sense(spelling, attribute, general)
        return _Sense(general) if general else None

    def _attribute_sense(self, spelling: str, attribute: Attribute, general: frozenset[Role]) -> _Sense:
        parts = {Role.ATTRIBUTE, *(general - _IDLE)}
        if attribute.asks:
            parts.add(Role.WHAT)
        if degree := self._attributes.degrees.get(spelling):
            parts.add(degree)
        firm = bool(attribute.columns or general or attribute.vague)
        return _Sense(frozenset(parts), attribute=attribute, firm=firm)

    def _by_synonym(self, spelling: str) -> _Sense | None:
        for words in self._synonyms.get(spelling, ()):
            other = key_of(words)
            mention = self._names.mention(words, other)
            if mention is None and len(words) == 1 and (rows := self._names.headed_by(other)):
                mention = Mention(rows, kind=True, whole=True)
            sense = (
                _Sense(frozenset({Role.NAME}), mention) if mention else self._known(other, _NO_ROLES, None)
            )
            if sense and mention and spelling in roles():
                # 孩子 stands for the 少儿 of a name only where the rest of the name is beside it.
                return _Sense(roles()[spelling], mention)
            if sense and sense.firm:
                return sense
        return None


def _is_a_name(
    mention: Mention, general: frozenset[Role], figure: Figure | None, pointed: bool, chinese: bool
) -> bool:
    if figure:
        return bool(mention.exact and figure.unit)
    if mention.exact or (mention.kind and mention.whole):
        return not general or pointed or (bool(mention.exact) and not general & _GRAMMAR)
    if not general:
        return pointed and mention.whole
    return pointed and (chinese or not general & {*_GRAMMAR, Role.THING, Role.MOST, Role.FIRST, Role.SECOND})


def _tokens(text: Text, best: list[tuple[float, int, _Sense]]) -> list[Token]:
    spans: list[tuple[int, int, _Sense]] = []
    end = len(text.atoms)
    while end:
        _, start, sense = best[end]
        spans.append((start, end, sense))
        end = start
    tokens: list[Token] = []
    clause = 0
    padded = any(
        atom.spaced and is_han(atom.text) and not is_han(last.text) for last, atom in pairwise(text.atoms)
    )
    for start, end, sense in reversed(spans):
        atoms = text.atoms[start:end]
        clause += bool(tokens) and _starts_clause(tokens[-1], atoms[0], padded)
        token = Token(
            text.shown[atoms[0].start : atoms[-1].end],
            tuple(atom.text for atom in atoms),
            atoms[0].start,
            atoms[-1].end,
            sense.roles,
            clause,
            sense.mention,
            sense.attribute,
            sense.value,
            sense.figure,
        )
        tokens.append(token)
    return _join_unknown(_without_stray_characters(_with_whole_words(tokens)), text)


def _starts_clause(previous: Token, atom: Atom, padded: bool) -> bool:
    """In Chinese a space does the work of a comma, unless the writer pads every Latin word with spaces."""
    if atom.pause or not atom.spaced or not is_han(previous.words[-1]):
        return atom.pause
    return not previous.plays(Role.THAN, Role.ALSO, Role.PLUS) and (is_han(atom.text) or not padded)


def _with_whole_words(tokens: list[Token]) -> list[Token]:
    """学 alone says nothing, but with an unknown 生 after it, it is half of a word of the dictionary."""
    kept = list(tokens)
    for index, (first, second) in enumerate(pairwise(tokens)):
        for at, half, other in ((index, first, second), (index + 1, second, first)):
            slight = len(half.text) == 1 and half.roles <= _SLIGHT and other.plays(Role.UNKNOWN)
            # Nor is 啥皮肤 a question about leather.
            cut = half is first and other.plays(Role.UNKNOWN) and _asks_by_a_noun(half)
            if (slight or cut) and first.end == second.start and is_a_noun(first.words[-1] + second.words[0]):
                kept[at] = _as_unknown(half)
    return kept


def _asks_by_a_noun(token: Token) -> bool:
    """As 啥皮 and 什么木 do."""
    asks = token.attribute is not None and token.attribute.asks and token.attribute.concept != PRICE
    return asks and roles().get(key_of(token.words[:-1])) == frozenset({Role.WHAT})


def _without_stray_characters(tokens: list[Token]) -> list[Token]:
    """A lone 重 or 价 beside an unknown character is more likely half of an unknown word."""
    kept = list(tokens)
    for index, token in enumerate(tokens):
        if token.plays(Role.VALUE) and token.attribute:
            graded = index > 0 and tokens[index - 1].plays(Role.MOST, Role.MORE, Role.WHICH, Role.AMOUNT)
            adjective = replace(token, roles=frozenset({Role.ATTRIBUTE}), value=None, mention=None)
            kept[index] = adjective if graded else replace(token, attribute=None)
        if len(token.words) == 1 and is_han(token.words[0]) and token.plays(Role.ATTRIBUTE, Role.VALUE):
            before, after = tokens[max(index - 1, 0)], tokens[min(index + 1, len(tokens) - 1)]
            touching = [
                near for near in (before, after) if near.end == token.start or near.start == token.end
            ]
            graded = before.plays(Role.MOST, Role.MORE)
            if not graded and any(near.plays(Role.UNKNOWN) and is_han(near.text) for near in touching):
                kept[index] = _as_unknown(token)
    return kept


def _as_unknown(token: Token) -> Token:
    return Token(token.text, token.words, token.start, token.end, _UNKNOWN.roles, token.clause)


def _join_unknown(tokens: list[Token], text: Text) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else None
        touching = last and last.end == token.start and is_han(last.words[-1]) == is_han(token.words[0])
        if last and touching and last.plays(Role.UNKNOWN) and token.plays(Role.UNKNOWN):
            whole = text.shown[last.start : token.end]
            joined[-1] = replace(last, text=whole, words=last.words + token.words, end=token.end)
        else:
            joined.append(token)
    return joined
