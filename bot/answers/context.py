"""What every answer is written with: the findings so far, and the phrases of one language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.answers.records import PRODUCT_LOOKUP, Finding, Lookup
from bot.documents import DocumentReader
from bot.events import Status
from bot.evidence import Evidence, Source
from bot.knowledge import Knowledge
from bot.language.normalise import Language, shorten
from bot.tables import Products
from bot.tables.index import CatalogIndex
from bot.tables.table import Table
from bot.tables.tools import MOST_ROWS, NAME_SEPARATOR
from bot.wording import Wording

_LONGEST_IN_A_THOUGHT = 60


@dataclass(frozen=True)
class PartAnswer:
    """The answer to one request."""

    text: str
    status: Status = "answered"
    sources: tuple[Source, ...] = ()
    candidates: tuple[str, ...] = ()
    is_aside: bool = False
    """It follows the answer, and sets the status only if nothing was answered."""
    remarks: tuple[str, ...] = ()


@dataclass
class AnswerContext:
    """Serves one attempt at an answer. What it is asked for and does not have, it notes as `wanted`."""

    knowledge: Knowledge
    products: Products
    reader: DocumentReader
    wording: Wording
    language: Language
    findings: Sequence[Finding] = ()
    wanted: dict[tuple[str, str], Lookup] = field(default_factory=dict)

    @property
    def index(self) -> CatalogIndex:
        return self.products.index

    def find(self, tool: str, text: str) -> Evidence | None:
        for finding in self.findings:
            if (finding.tool, finding.input) == (tool, text):
                return finding.evidence
        thought = self.say(f"thoughts.{tool}", input=shorten(text, _LONGEST_IN_A_THOUGHT))
        self.wanted.setdefault((tool, text), Lookup(tool, text, thought))
        return None

    def find_rows(self, rows: Sequence[int]) -> Evidence | None:
        return self.find(PRODUCT_LOOKUP, NAME_SEPARATOR.join(self.names(rows[:MOST_ROWS])))

    def names(self, rows: Iterable[int]) -> list[str]:
        return [self.index.products[row].name for row in rows]

    def say(self, phrase: str, /, **values: object) -> str:
        return self.wording.say(self.language, f"replies.{phrase}", **values)

    def say_of(self, table: Table | None, phrase: str, /, **values: object) -> str:
        """A phrase that calls the rows products only if they are goods."""
        return self.say(phrase if table is None or table.is_goods else f"neutral.{phrase}", **values)

    def join(self, mark: str, texts: Iterable[str]) -> str:
        """`mark` is `items`, `either`, `clauses`, `rows` or `sentences`."""
        return self.say(f"marks.{mark}").join(text for text in texts if text)

    def sentence(self, text: str, name: str = "") -> str:
        """With a capital, unless it starts with `name`, which keeps its own spelling."""
        text = text if name and text.startswith(name) else text[:1].upper() + text[1:]
        return self.say("marks.sentence", text=text.rstrip("。.;； "))

    def not_found(self) -> PartAnswer:
        return PartAnswer(self.say("decline.nothing"), "no_answer")
