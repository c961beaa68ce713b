"""One question, read: its tokens, its subjects and its attributes, with what the conversation adds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.language.normalise import one_line
from bot.tables.asked import Asked, asked_in
from bot.tables.bounds import is_just_one
from bot.tables.lexicon import Role
from bot.tables.sheet import Sheet
from bot.tables.tokens import Mention, Token
from bot.understanding.focus import Focus
from bot.understanding.requests import Rows

COMPARING = (Role.THAN, Role.COMPARE, Role.DIFFERENCE)
ORDINALS = {Role.FIRST: 0, Role.SECOND: 1, Role.THIRD: 2, Role.LAST: -1}


@dataclass(frozen=True)
class Question:
    sheet: Sheet
    text: str
    tokens: Sequence[Token]
    focus: Focus

    def says(self, *roles: Role) -> bool:
        return not self._roles.isdisjoint(roles)

    @cached_property
    def _roles(self) -> set[Role]:
        return {role for token in self.tokens if not is_just_one(token) for role in token.roles}

    def where(self, *roles: Role) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.plays(*roles)]

    @cached_property
    def asked(self) -> list[Asked]:
        return asked_in(self.tokens)

    @property
    def asks_price(self) -> bool:
        return any(item.is_price for item in self.asked)

    @cached_property
    def prices_singled_out(self) -> tuple[str, ...]:
        """Of several prices, those that it names: the members', the weekend's."""
        prices = self.sheet.attributes.prices
        named = (token.attribute.columns for token in self.tokens if token.attribute)
        return tuple(dict.fromkeys(it[0] for it in named if it and set(it) < set(prices)))

    @property
    def asks_the_sheet(self) -> bool:
        return any(item.columns for item in self.asked)

    @property
    def asks_beyond_the_sheet(self) -> bool:
        return any(not item.columns or item.costed for item in self.asked)

    @property
    def picks_by_degree(self) -> bool:
        """As in "the cheaper one", which asks about a product rather than which is cheaper."""
        pairs = pairwise(self.tokens)
        picks = any(it.is_adjective and after.plays(Role.OF, Role.THING) for it, after in pairs)
        return picks and not self.says(Role.WHICH, Role.THAN)

    @cached_property
    def mentions(self) -> list[Mention]:
        return [token.mention for token in self.tokens if token.mention]

    @cached_property
    def named(self) -> Rows:
        """The products that the question singles out by name."""
        rows = [min(mention.rows) for mention in self.mentions if mention.single and not mention.kind]
        if self.says(Role.PLAIN):
            rows = [*map(self.sheet.linker.base_of, rows or self.in_focus), *rows]
        return tuple(dict.fromkeys(rows))

    @cached_property
    def groups(self) -> list[Mention]:
        """Categories and partial names, except those that only describe a named product."""
        loose = (mention for mention in self.mentions if mention.kind or not mention.single)
        return [mention for mention in loose if not mention.missing and mention.rows.isdisjoint(self.named)]

    @cached_property
    def grouped(self) -> Rows:
        return tuple(sorted({row for group in self.groups for row in group.rows}))

    @cached_property
    def for_documents(self) -> str:
        """The text without the names that no document uses, which make every passage a poor match."""
        text = self.text
        for token in self.tokens:
            if token.mention and token.mention.single and not self.sheet.in_documents(token.text):
                text = text.replace(token.text, " ", 1)
        return one_line(text) or self.text

    @cached_property
    def in_focus(self) -> Rows:
        return rows_named(self.sheet, self.focus.products)

    @property
    def asks_for_a_margin(self) -> bool:
        """As in 贵多少, or "how much more is that"."""
        return any(
            (it.is_adjective and after.plays(Role.AMOUNT))
            or (it.plays(Role.WHAT) and after.plays(Role.MORE, Role.LESS))
            for it, after in pairwise(self.tokens)
        )

    @cached_property
    def pointed_at(self) -> Rows:
        """The products that "it", "both" or "the second" means, or that go without saying."""
        rows = self.in_focus
        picks = [ORDINALS[role] for token in self.tokens for role in token.roles if role in ORDINALS]
        if picks and len(rows) > max(1, *picks):
            return tuple(rows[pick] for pick in picks)
        if len(self.prices_singled_out) > 1 and rows and not self.says(Role.THEM):
            return rows
        if len(rows) == 1 and self.says(Role.THEM, Role.DIFFERENCE, Role.COMPARE, Role.WHICH, Role.TOTAL):
            earlier = rows_named(self.sheet, self.focus.earlier)[:1]
            counted = self.says(Role.FIGURE, Role.IT) and not self.says(Role.THEM)
            return rows if counted else (*earlier, *rows)
        if len(rows) == 1 and self.asks_for_a_margin:
            return (*rows_named(self.sheet, self.focus.earlier)[:1], *rows)
        return rows or ((0,) if len(self.sheet.products) == 1 else ())


def rows_named(sheet: Sheet, names: Sequence[str]) -> Rows:
    """A name that the sheet no longer has is dropped."""
    return tuple(row for name in names if (row := sheet.names.row(name)) is not None)
