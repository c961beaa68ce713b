"""The catalog with its indexes: what turns a customer's words into tokens that refer to rows and columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from bot.knowledge import Knowledge
from bot.language.normalise import HAN
from bot.language.text import search_terms
from bot.tables.asked import with_denied_prices
from bot.tables.atoms import Text, key, normalise
from bot.tables.attributes import AttributeIndex
from bot.tables.concepts import COLOUR
from bot.tables.lexicon import Role
from bot.tables.linking import Linker
from bot.tables.names import NameIndex, Words
from bot.tables.scanner import Scanner
from bot.tables.spelling import Speller
from bot.tables.synonyms import synonyms
from bot.tables.tokens import Token, any_plays, beside_plays, playing
from bot.tables.values import ValueIndex

_OFTEN = 3
_CHOOSING = (Role.LISTING, Role.COUNT, Role.RECOMMEND)
_SPLIT_VERB = re.compile(
    rf"(?P<verb>[{HAN}])(?P<count>个|一?下|[\d一两二三四五六七八九十]{{1,2}}[个次颗])(?P<noun>[{HAN}])"
)


class Sheet:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.catalog = knowledge.catalog
        self.products = self.catalog.products
        self.names = NameIndex(self.catalog, knowledge.profile.aliases)
        self.attributes = AttributeIndex(self.catalog)
        self.values = ValueIndex(self.catalog, self.attributes.of_concept(COLOUR))
        self.linker = Linker(self.names)
        self.speller = Speller(self._vocabulary, self._is_real)
        self._scanner = Scanner(self.names, self.attributes, self.values, knowledge.profile)
        # A client that sends its own history has each earlier question read again on every turn.
        self._scan = lru_cache(maxsize=512)(self._scan_afresh)

    def read(self, text: str, context: Sequence[int] = ()) -> list[Token]:
        """`context` is the rows under discussion, which settle a partial name."""
        normalised, tokens = self._scan(text)
        linked = self.linker.link(tokens, normalised, context)
        return [replace(it, mention=None) if it.mention and not it.plays(Role.NAME) else it for it in linked]

    def in_documents(self, word: str, at_least: int = 1) -> bool:
        """The documents use this word."""
        terms = search_terms(word)
        longest = [term for term in terms if len(term) > 1] or terms
        return bool(longest) and all(self._knowledge.document_frequency(term) >= at_least for term in longest)

    def price_for(self, rows: Sequence[int]) -> str | None:
        """The first price that these rows have: two price lists may head theirs differently."""
        prices = self.attributes.prices
        filled = (name for name in prices if any(name in self.products[row].cells for row in rows))
        return next(filled, prices[0] if prices else None)

    def trade_named(self, word: str) -> tuple[str, ...] | None:
        """The categories under a word for the company's trade: empty for all, None for any other word.

        A maker of phones has no "phone" in its sheet, but has in its name or all over its documents.
        The word leaves out categories that are known to be other goods, such as tablets.
        """
        titles = " ".join([self._knowledge.profile.name, *(it.file for it in self.products[:1])])
        if len(word) < 2 or not (key(word) in key(titles) or self.in_documents(word, at_least=_OFTEN)):
            return None
        goods = synonyms()
        own = [name for name in self.categories if key(name) not in goods]
        if key(word) not in goods or len(own) == len(self.categories):
            return ()
        return tuple(own) if 2 * len(own) >= len(self.categories) else None

    @cached_property
    def categories(self) -> list[str]:
        """The largest first."""
        return self.categories_of(range(len(self.products)))

    def categories_of(self, rows: Iterable[int]) -> list[str]:
        column = self.catalog.category_column
        cells = (self.products[row].cells.get(column.name) for row in rows) if column else ()
        return [text for text, _ in Counter(cell.text for cell in cells if cell).most_common()]

    def _scan_afresh(self, text: str) -> tuple[Text, list[Token]]:
        normalised = normalise(_SPLIT_VERB.sub(self._rejoined, text))
        tokens = self._scanner.scan(normalised)
        doubtful = self.products and any_plays(tokens, Role.UNKNOWN)
        if doubtful and (mended := self.speller.mend(normalised, tokens)):
            tokens = min(tokens, self._scanner.scan(mended), key=_unknown)
        tokens = with_denied_prices(tokens, self.attributes.prices)
        return normalised, [self._in_own_units(self._as_feature(tokens, at)) for at in range(len(tokens))]

    def _in_own_units(self, token: Token) -> Token:
        """100g is gigabytes where nothing is weighed."""
        figure, in_unit = token.figure, self.attributes.in_unit
        if figure and figure.unit == "g" and in_unit("GB") and not in_unit("g"):
            return replace(token, figure=replace(figure, unit="GB"))
        return token

    def _as_feature(self, tokens: Sequence[Token], index: int) -> Token:
        """In 实木的有哪些 or "without chicken", a piece of a name is what to look for in every cell."""
        token = tokens[index]
        if not token.plays(Role.NAME) or token.mention is None or token.mention.whole:
            return token
        describes = any_plays(tokens[index + 1 : index + 2], Role.OF) and any_plays(tokens, *_CHOOSING)
        describes = describes and not any_plays(tokens, Role.COMPARE, Role.DIFFERENCE)
        sought = describes or beside_plays(tokens, index, -1, Role.WITHOUT)
        if sought and self.values.written_anywhere(token.text):
            return replace(token, roles=frozenset({Role.UNKNOWN}), mention=None, attribute=None, value=None)
        return token

    def _rejoined(self, match: re.Match[str]) -> str:
        """洗个车 is 洗车, and 补两颗牙 is 两颗补牙, if the sheet has such a service."""
        word = match["verb"] + match["noun"]
        mentions = (token.mention for token in self._scanner.scan(normalise(word)) if token.text == word)
        return match["count"] + word if any(mentions) else match.group()

    def _is_real(self, word: str) -> bool:
        return self.in_documents(word) or self.values.written_anywhere(word)

    def _vocabulary(self) -> Iterator[Words]:
        yield from self.names.vocabulary()
        yield from self.attributes.vocabulary()


def _unknown(tokens: Sequence[Token]) -> int:
    return sum(len(token.words) for token in playing(tokens, Role.UNKNOWN))
