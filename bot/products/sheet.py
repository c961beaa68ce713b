"""The catalog with its indexes: what turns a customer's words into tokens that refer to rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from bot.knowledge import Knowledge
from bot.products.atoms import Text, normalise
from bot.products.attributes import AttributeIndex
from bot.products.concepts import COLOUR
from bot.products.lexicon import Role
from bot.products.linking import Linker
from bot.products.names import NameIndex, Words
from bot.products.scanner import Scanner
from bot.products.spelling import Speller
from bot.products.tokens import Token, any_plays, playing
from bot.products.values import ValueIndex
from bot.text.tokens import tokens as search_terms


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
        return [token if token.plays(Role.NAME) else replace(token, mention=None) for token in linked]

    def in_documents(self, word: str) -> bool:
        """The documents use this word."""
        terms = search_terms(word)
        longest = [term for term in terms if len(term) > 1] or terms
        return bool(longest) and all(self._knowledge.document_frequency(term) for term in longest)

    def _scan_afresh(self, text: str) -> tuple[Text, list[Token]]:
        normalised = normalise(text)
        tokens = self._scanner.scan(normalised)
        doubtful = self.products and any_plays(tokens, Role.UNKNOWN)
        if doubtful and (mended := self.speller.mend(normalised, tokens)):
            tokens = min(tokens, self._scanner.scan(mended), key=_unknown)
        return normalised, tokens

    def _is_real(self, word: str) -> bool:
        return self.in_documents(word) or self.values.written_anywhere(word)

    def _vocabulary(self) -> Iterator[Words]:
        yield from self.names.vocabulary()
        yield from self.attributes.vocabulary()


def _unknown(tokens: Sequence[Token]) -> int:
    return sum(len(token.words) for token in playing(tokens, Role.UNKNOWN))
