"""A figure in its setting: whose it is, what it measures, and how it is hedged."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from bot.check.products import Subjects
from bot.check.sentence import RANGE_MARKS
from bot.check.vocabulary import attribute_dimension, attributes_in, cue, terms
from bot.check.weekdays import Days
from bot.evidence import Source
from bot.language.figures import Figure, canonical_unit, dimension

End = Literal["start", "top", ""]
Hedge = Literal["about", "over", "under", "within", ""]
_HEDGES: tuple[Hedge, ...] = ("within", "under", "over", "about")
_PER_AFTER = re.compile(r" ?(?:/|每|per |an? |each )(?:个|一)?(?P<unit>[a-z]+|小时|.)")
_PER_BEFORE = re.compile(r"(?:每个?|(?<![第这那])一个?)(?P<unit>小时|[天日周月年])\D{0,4}$")
_BILLING = {"#billing.monthly": "month", "#billing.yearly": "year"}
_SMALLEST_BUDGET = 100
_OPERATORS = ("×", "*", "÷")
_FILLER = re.compile(r"(?:[ :为是在有要需达到了]|\bis\b|\bof\b|\bjust\b)+$")


@dataclass(frozen=True, eq=False)
class FigureMention:
    """All text here is lower case, with names and figures blanked."""

    figure: Figure
    leading: str = ""
    """From the previous figure, or the start of the clause."""
    trailing: str = ""
    """Up to the next figure, or the end of the clause."""
    near: str = ""
    """The words that label this figure and no other of its kind."""
    wide: str = ""
    """Other words that bear on it: the rest of its sentence, and its headings."""
    clause: str = ""
    sentence: str = ""
    quote: str = ""
    """The clause as written."""
    subjects: tuple[Subjects, ...] = ()
    """The figure holds for each of these. Empty if it is about no product."""
    named: bool = False
    """Whether the clause itself names the subject, rather than carrying it over."""
    source: Source | None = None
    neighbours: tuple[Figure, ...] = ()
    """The figures that go with it in its clause, row or column."""
    days: Days = frozenset()
    """The days of the week that it is given for."""

    @property
    def value(self) -> Decimal:
        return self.figure.value or Decimal(0)

    @cached_property
    def products(self) -> Subjects:
        return frozenset().union(*self.subjects)

    @cached_property
    def dimension(self) -> str:
        """By its unit, or else by its label. Empty if nothing tells."""
        figure = self.figure
        if figure.kind != "quantity":
            return figure.kind
        if figure.unit:
            return dimension(figure.unit)
        if self.trailing.lstrip().startswith(_OPERATORS) or self.leading.rstrip().endswith(_OPERATORS):
            return ""
        labels = attributes_in(self.leading[-12:] if self.leading.strip() else self.near, vague=True)
        if labels and not (
            figure.text[-1] == "万" and attribute_dimension(labels[-1]) not in ("money", "length")
        ):
            return attribute_dimension(labels[-1])
        return (
            "money" if figure.text[-1] in "万亿wW" and not self.trailing.startswith(("用户", "会员")) else ""
        )

    @property
    def counts_items(self) -> bool:
        """In a question, a small bare number is a quantity and a large one a budget."""
        return not self.dimension and self.value < _SMALLEST_BUDGET and not cue("yours").within(self.clause)

    @cached_property
    def attributes(self) -> frozenset[str]:
        """Those named beside it that it could be a measure of."""
        return frozenset(it for it in attributes_in(self.near) if attribute_dimension(it) == self.dimension)

    @cached_property
    def near_terms(self) -> frozenset[str]:
        return terms(self.near)

    @cached_property
    def all_terms(self) -> frozenset[str]:
        return self.near_terms | terms(self.wide)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        return self.figure.value, self.figure.high, self.figure.key

    @cached_property
    def topics(self) -> dict[str, set[str]]:
        """The topics named beside it, by table. Those of one table exclude each other."""
        groups: dict[str, set[str]] = {}
        for term in self.near_terms:
            if "." in term and not term.startswith("#other."):
                groups.setdefault(term.partition(".")[0], set()).add(term)
        return groups

    def excludes(self, other: "FigureMention") -> bool:
        """Whether the two are for different cases: adults and children, or Saturday and Sunday."""
        if self.days and other.days and self.days.isdisjoint(other.days):
            return True
        return any(self.topics[it].isdisjoint(other.topics[it]) for it in self.topics.keys() & other.topics)

    @cached_property
    def beside(self) -> dict[str, set[Decimal | None]]:
        """The neighbours' values, by unit. It is mostly the yuan that goes unsaid."""
        values: dict[str, set[Decimal | None]] = {}
        for figure in self.neighbours:
            if figure.kind == "quantity":
                values.setdefault(figure.unit or "CNY", set()).add(figure.value)
        return values

    @cached_property
    def hedge(self) -> Hedge:
        leading = self.leading[-24:]
        for hedge in _HEDGES:
            before = cue(hedge).ends(leading) or cue(hedge).ends(_FILLER.sub("", leading))
            if before or cue(f"{hedge}_after").starts(self.trailing):
                return hedge
        # In "大概需要" and "大约续航", the mark stands a word away.
        return "about" if not leading.isascii() and cue("about").ends(leading, slack=4) else ""

    @cached_property
    def end(self) -> End:
        """The end of a range that it is given as."""
        if self.figure.kind in ("date", "time"):
            return self._end_of_period()
        if cue("start_after").starts(self.trailing):
            return "start"
        label = self.leading if self.leading.strip() else self.near
        start, top = cue("start").last_end(label), cue("top").last_end(label)
        return "" if start == top else "start" if start > top else "top"

    def _end_of_period(self) -> End:
        if self.trailing.strip() in RANGE_MARKS:
            return "start"
        if self.leading.strip() in RANGE_MARKS and self.clause.strip().find(self.leading.strip()) > 0:
            return "top"
        opens, closes = (
            cue(it).ends(self.leading, 4) or cue(it).starts(self.trailing) for it in ("opens", "closes")
        )
        return "" if opens == closes else "start" if opens else "top"

    @cached_property
    def role(self) -> Literal["threshold", "reduction", ""]:
        """In 满500元减50元, neither amount is a price."""
        if self.dimension != "money":
            return ""
        if cue("threshold").ends(self.leading) or self.hedge in ("over", "within"):
            return "threshold"
        is_taken_off = cue("reduction").within(self.leading[-6:]) or cue("reduction").starts(self.trailing)
        return "reduction" if is_taken_off else ""

    @cached_property
    def period(self) -> str:
        """The `month` of 99元/月."""
        match = _PER_AFTER.match(self.trailing) or _PER_BEFORE.search(self.leading)
        unit = canonical_unit(match["unit"]) if match else None
        if self.dimension != "money":
            return ""
        if unit and dimension(unit) == "duration":
            return unit
        billed = [period for term, period in _BILLING.items() if term in self.near_terms]
        return billed[0] if len(billed) == 1 else ""
