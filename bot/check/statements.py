"""The evidence as things that a claim can be tied to: the clauses of passages, and the cells of rows."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from bot.check.clauses import Clause, clauses_of, grammar, items_of
from bot.check.products import NO_NAMES
from bot.check.sentence import kind_of, parse_sentence
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist
from bot.evidence import Source
from bot.language.figures import find_figures
from bot.language.lexicon import word_list
from bot.language.readable import readable
from bot.language.sentences import clause_spans, sentences

_LONG_LIST = 6  # A cell with more items than this lists names, and states no rule.
_LONGEST_SENTENCE = 400  # Beyond this it is no prose, and reading it would cost more than it tells.


@dataclass(frozen=True, eq=False)
class SourceClause:
    clause: Clause
    sentence: str
    setting: Gist
    """The words of its whole sentence, and of its headings."""
    has_figure: bool
    """Its sentence has one, which may be a condition."""
    has_price: bool
    source: Source
    is_switch: bool = False
    """A cell of yes or no. It can bear a claim out, but only `switches` holds it against one."""


@dataclass(frozen=True, eq=False)
class RowCell:
    column: str
    value: str
    """Both are `readable` and in lower case."""
    source: Source

    @cached_property
    def items(self) -> tuple[Gist, ...]:
        return items_of(self.value.replace("，", ",").replace(";", ",").replace("；", ","))

    @cached_property
    def answer(self) -> bool | None:
        """None unless the cell just says yes or no."""
        return yes_or_no(self.value)

    @cached_property
    def is_list_of_words(self) -> bool:
        """It holds no figure, and does not just repeat the row's name."""
        name = gist(readable(self.source.title).lower())
        return not find_figures(self.value) and any(item.share_in(name) < 1 for item in self.items)

    @property
    def quote(self) -> str:
        return f"{self.source.title}: {self.column} {self.value}"


@lru_cache(maxsize=1024)
def statements_of(source: Source) -> tuple[SourceClause, ...]:
    """A row's cells are read too, since one may hold a rule. An FAQ's question states nothing."""
    if source.kind in ("calculation", "outside"):
        return ()
    texts: list[tuple[str, RowCell | None]]
    if source.kind == "product" and source.fields:
        cells = zip(source.fields, cells_of(source), strict=True)
        texts = [(f"{column} {part}", cell) for (column, value), cell in cells for part in _parts_of(value)]
    else:
        texts = [(it, None) for it in sentences(dict(source.fields).get("answer", source.text))]
    heading = gist(readable(source.title).lower())
    found = []
    for text, cell in texts:
        switch = cell and _as_statement(cell)
        sentence = parse_sentence(switch or readable(text)[:_LONGEST_SENTENCE], NO_NAMES)
        setting = heading | gist(sentence.words)
        has_price = (
            source.kind == "product"
            or listed("drafts.evidence.charged").within(sentence.words)
            or any(kind_of(it) == "money" for it in sentence.figures)
        )
        found += [
            SourceClause(clause, text, setting, bool(sentence.figures), has_price, source, bool(switch))
            for clause in clauses_of(sentence)
            if not clause.is_question
        ]
    return tuple(found)


def _parts_of(value: str) -> list[str]:
    """A negation that opens a list covers it all, but one in a later item covers only that item."""
    items = value.split("、")
    if len(items) > _LONG_LIST:
        return []
    is_denied_later = grammar("negation").within("、".join(items[1:])) and not grammar("negation").within(
        items[0]
    )
    return items if is_denied_later and len(clause_spans(value)) == 1 else [value]


def _as_statement(cell: RowCell) -> str:
    """可下载 否 does not say 可下载. Empty for a cell that is no yes or no."""
    if cell.answer is None:
        return ""
    return f"{cell.column} {cell.value}" if cell.answer else f"not {cell.column}"


def yes_or_no(text: str) -> bool | None:
    return _answers().get(text.strip(" :.。"))


@cache
def _answers() -> dict[str, bool]:
    return {
        readable(word): name == "yes"
        for name in ("yes", "no")
        for word in word_list(f"questions.cells.{name}")
    }


@lru_cache(maxsize=1024)
def restrictions_of(source: Source) -> tuple[SourceClause, ...]:
    """Most rows have none, which one look at the whole text shows."""
    words = (grammar("negation"), grammar("negation_after"), grammar("only"), cue("shut"))
    text = whole_text(source)
    if not any(it.within(text) for it in words):
        return ()
    rules = (it for it in statements_of(source) if not it.is_switch)
    return tuple(it for it in rules if any(kind.within(it.clause.text) for kind in words))


@lru_cache(maxsize=1024)
def whole_text(source: Source) -> str:
    return readable(f"{source.title}\n{source.text}").lower()


@lru_cache(maxsize=1024)
def cells_of(row: Source) -> tuple[RowCell, ...]:
    return tuple(
        RowCell(readable(column).lower(), readable(value).lower(), row) for column, value in row.fields
    )


@lru_cache(maxsize=1024)
def gist_of(source: Source) -> Gist:
    return gist(whole_text(source))
