"""The two tools over the sheet. Their output is bounded, however large the sheet is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.evidence import Evidence, Source
from bot.knowledge import Knowledge
from bot.knowledge.catalog import Product
from bot.language.normalise import fold, one_line, shorten
from bot.tables.atoms import words_of
from bot.tables.lexicon import Role
from bot.tables.query_text import QueryError, parse_query
from bot.tables.sheet import Sheet
from bot.tables.table import Query, Table
from bot.tables.tokens import playing
from bot.wording import Wording

MOST_ROWS = 8
NAME_SEPARATOR = " | "
_MOST_WHOLE_ROWS = 3
_MOST_NAMES = 12
_LONGEST_INPUT = 2000
_LONGEST_CELL = 300
_LONGEST_ECHO = 60


class Products:
    def __init__(self, knowledge: Knowledge, wording: Wording | None = None) -> None:
        self.sheet = Sheet(knowledge)
        self.table = Table(self.sheet)
        self._language = knowledge.language
        self._wording = wording or Wording()

    def lookup(self, text: str) -> Evidence:
        """The rows for names, parts of names or categories, alone or inside a question."""
        rows, missing, related = self._named(text[:_LONGEST_INPUT])
        notes = []
        if missing or not rows:
            notes.append(self._say("not_found", text=_echo(", ".join(missing) or text)))
            notes.append(self._say("similar", names=self._names(related)) if related else self._on_offer())
        if len(rows) > MOST_ROWS:
            notes.append(self._say("more", names=self._names(rows[MOST_ROWS:])))
        products = (self.sheet.products[row] for row in rows[:MOST_ROWS])
        return Evidence(tuple(_bounded(product).source for product in products), " ".join(notes))

    def query(self, request: str | Mapping[str, Any]) -> Evidence:
        """The rows that match, after a line that counts them."""
        if not self.sheet.products:
            return Evidence(note=self._on_offer())
        try:
            query = parse_query(self.sheet, request[:_LONGEST_INPUT] if isinstance(request, str) else request)
        except QueryError as error:
            columns = shorten(", ".join(self.sheet.attributes.columns), _LONGEST_CELL)
            return Evidence(note=self._say("unreadable", text=_echo(str(error)), columns=columns))
        selection = self.table.select(query)
        shown = [self.sheet.products[row] for row in selection.rows[:MOST_ROWS]]
        count = self._say("count", count=selection.matched)
        sources = [Source((shown or self.sheet.products)[0].file, "", count, kind="table")]
        sources += (self._row(product, query, whole=len(shown) <= _MOST_WHOLE_ROWS) for product in shown)
        return Evidence(tuple(sources), self._note(query, selection.rows))

    def names_in(self, text: str) -> list[str]:
        """The products whose whole name or alias is in the text. Quick enough for every streamed sentence."""
        rows = self.sheet.names.spelled_out(words_of(fold(text[:_LONGEST_INPUT])))
        return [self.sheet.products[row].name for row in dict.fromkeys(rows)]

    def warm_up(self) -> None:
        """Build now what the first typo would otherwise wait for."""
        if self.sheet.products:
            self.sheet.speller.warm_up()
            self.sheet.values.written_anywhere("")

    def _named(self, text: str) -> tuple[list[int], list[str], list[int]]:
        exact = [self.sheet.names.row(name.strip()) for name in text.split(NAME_SEPARATOR)]
        if None not in exact:
            return list(dict.fromkeys(row for row in exact if row is not None)), [], []
        tokens = self.sheet.read(text)
        mentions = [(token.text, token.mention) for token in playing(tokens, Role.NAME) if token.mention]
        found = sorted(
            (mention for _, mention in mentions if not mention.missing), key=lambda it: not it.single
        )
        rows = list(dict.fromkeys(row for mention in found for row in sorted(mention.rows)))
        related = sorted({row for _, mention in mentions if mention.missing for row in mention.rows})
        return rows, [name for name, mention in mentions if mention.missing], related

    def _row(self, product: Product, query: Query, whole: bool) -> Source:
        if whole or not query.columns:
            return _bounded(product).source
        catalog = self.sheet.catalog
        basics = (column.name for column in (catalog.category_column, catalog.price_column) if column)
        wanted = {*query.columns, *basics}
        words = [condition for condition in query.conditions if condition.column not in wanted]
        cells = {
            name: cell
            for name, cell in product.cells.items()
            if name in wanted or any(self.table.meets(cell, condition) for condition in words)
        }
        return _bounded(replace(product, cells=cells)).source

    def _note(self, query: Query, rows: Sequence[int]) -> str:
        if len(rows) > MOST_ROWS:
            return f"{self._say('more', names=self._names(rows[MOST_ROWS:]))} {self._kinds(query)}".strip()
        return "" if rows or self.table.scope(query.names) else self._on_offer()

    def _kinds(self, query: Query) -> str:
        return self._on_offer() if self.sheet.categories and not query.names else ""

    def _on_offer(self) -> str:
        if not self.sheet.products:
            return self._say("no_sheet")
        if len(self.sheet.products) > _MOST_NAMES and self.sheet.categories:
            return self._say("categories", names=_few(self.sheet.categories, 2 * _MOST_NAMES))
        return self._say("products", names=self._names(range(len(self.sheet.products))))

    def _names(self, rows: Sequence[int]) -> str:
        return _few([self.sheet.products[row].name for row in rows[: _MOST_NAMES + 1]], _MOST_NAMES)

    def _say(self, phrase: str, **values: object) -> str:
        return self._wording.say(self._language, f"replies.tools.{phrase}", **values)


def _few(names: Sequence[str], limit: int) -> str:
    return ", ".join([*(_echo(name) for name in names[:limit]), *["…"] * (len(names) > limit)])


def _echo(text: str) -> str:
    return shorten(one_line(text), _LONGEST_ECHO)


def _bounded(product: Product) -> Product:
    if all(len(cell.text) <= _LONGEST_CELL for cell in product.cells.values()):
        return product
    cells = {
        name: replace(cell, text=shorten(cell.text, _LONGEST_CELL)) for name, cell in product.cells.items()
    }
    return replace(product, cells=cells)
