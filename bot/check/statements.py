"""The evidence as things that a claim can be tied to: the clauses of passages, and the cells of rows."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from bot.check.clauses import Clause, clauses_of, grammar, items_of
from bot.check.products import NO_NAMES
from bot.check.sentence import kind_of, parse_sentence
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist
from bot.evidence import Source
from bot.language.figures import find_figures
from bot.language.readable import readable
from bot.language.sentences import sentences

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
    if source.kind == "product" and source.fields:
        texts = [f"{column} {value}" for column, value in source.fields if value.count("、") < _LONG_LIST]
    else:
        texts = sentences(dict(source.fields).get("answer", source.text))
    heading = gist(readable(source.title).lower())
    found = []
    for text in texts:
        sentence = parse_sentence(readable(text)[:_LONGEST_SENTENCE], NO_NAMES)
        setting = heading | gist(sentence.words)
        has_price = (
            source.kind == "product"
            or listed("drafts.evidence.charged").within(sentence.words)
            or any(kind_of(it) == "money" for it in sentence.figures)
        )
        found += [
            SourceClause(clause, text, setting, bool(sentence.figures), has_price, source)
            for clause in clauses_of(sentence)
            if not clause.is_question
        ]
    return tuple(found)


@lru_cache(maxsize=1024)
def restrictions_of(source: Source) -> tuple[SourceClause, ...]:
    """Most rows have none, which one look at the whole text shows."""
    words = (grammar("negation"), grammar("negation_after"), grammar("only"), cue("shut"))
    text = whole_text(source)
    if not any(it.within(text) for it in words):
        return ()
    return tuple(it for it in statements_of(source) if any(kind.within(it.clause.text) for kind in words))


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
