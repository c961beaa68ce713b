"""Cells and amounts as a customer should read them."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from bot.answers.context import AnswerContext
from bot.knowledge.catalog import Cell
from bot.language.figures import dimension, find_figures, format_number
from bot.language.normalise import has_han, one_line, shorten
from bot.tables.atoms import key, singular
from bot.tables.concepts import DESCRIPTION, STOCK, spelled
from bot.tables.lexicon import listed
from bot.tables.values import affirms

_LONGEST_VALUE = 200
_LONGEST_PLAIN_VALUE = 16
_NUMBERS = re.compile(r"\d(?:.*\d)?")
_CENTS = Decimal("0.01")
_TEN_THOUSAND = 10_000
_SCALES = {"area": "size", "volume": "size", "data": "size", "length": "length", "duration": "length"}


def label(context: AnswerContext, column: str) -> str:
    """The header, translated if it names a general attribute and the customer writes the other language."""
    attributes = context.products.sheet.attributes
    chinese = context.language == "zh"
    names = [name for name in spelled(attributes.named_by(column), "names") if has_han(name) == chinese]
    if names and has_han(column) != chinese:
        name = names[0].replace("_", " ")
        return (
            name if attributes.is_plain(column) else context.say("facts.translated", name=name, header=column)
        )
    return column.lower() if all(word.isalpha() and word[1:].islower() for word in column.split()) else column


def value(context: AnswerContext, cell: Cell) -> str:
    """The cell as written; but a plain Chinese amount in English units, for a customer who writes English."""
    figures = find_figures(cell.text) if context.language == "en" and has_han(cell.text) else []
    if len(figures) == 1 and figures[0].text == cell.text and cell.low is not None:
        ends = sorted({cell.low, cell.high or cell.low})
        if cell.unit.isascii() or dimension(cell.unit) == "count":
            return _in_english(ends, cell.unit if cell.unit.isascii() else "")
    return shorten(one_line(cell.text), _LONGEST_VALUE)


def _in_english(numbers: Sequence[Decimal], unit: str) -> str:
    written = (
        f"{number.normalize():,f}" if number >= _TEN_THOUSAND else format_number(number) for number in numbers
    )
    plural = "s" if unit in ("day", "week", "month", "year") and numbers[-1] != 1 else ""
    return f"{'-'.join(written)} {'yuan' if unit == 'CNY' else unit}{plural}".strip()


def statement(context: AnswerContext, cell: Cell, name: str = "") -> str:
    """One clause about one cell. With no name, it goes on from a clause that had one."""
    column, form = label(context, cell.column), _form(context, cell)
    if form in ("does", "does_not"):
        column = _verb(cell.column)
    return context.say(
        f"facts.{form}" if name else f"facts.{form}_too", name=name, column=column, value=value(context, cell)
    )


def degree(context: AnswerContext, column: str, high: bool, superlative: bool) -> str:
    """An area is larger and a time longer; anything else is higher."""
    attributes = context.products.sheet.attributes
    unit = attributes.columns[column].unit
    sized = unit == "inch" or attributes.concept_of(column) in ("size", "capacity")
    measured = "area" if sized else dimension(unit)
    way = ("most" if high else "least") if superlative else ("more" if high else "less")
    return context.say(f"degrees.{_SCALES.get(measured, 'height')}.{way}")


def _form(context: AnswerContext, cell: Cell) -> str:
    attributes = context.products.sheet.attributes
    if attributes.concept_of(cell.column) == DESCRIPTION:
        return "description"
    if cell.column in attributes.prices and not attributes.names_a_price(cell.column):
        return "variant"
    yes_or_no = key(cell.text) in listed("cells", "yes") | listed("cells", "no")
    if attributes.concept_of(cell.column) == STOCK:
        if not yes_or_no and cell.low is None:
            return "state"
        if yes_or_no or not affirms(cell):
            return "in_stock" if affirms(cell) else "sold_out"
    if yes_or_no and context.language == "zh" and _verb(cell.column):
        return "does" if affirms(cell) else "does_not"
    shown = label(context, cell.column).lower()
    plural = singular(shown) != shown
    if plural and key(shown) in listed("cells", "actions"):
        return "verb"
    short = cell.low is not None or len(cell.text) <= _LONGEST_PLAIN_VALUE
    return "value" if short and not plural and not yes_or_no else "prose"


def _verb(header: str) -> str:
    """A header such as 是否含早餐 as something that a product does. Empty if it is a noun."""
    for prefix in listed("cells", "prefixes"):
        header = header.removeprefix(prefix)
    return header if header.startswith(tuple(listed("cells", "verbs"))) else ""


def amount(context: AnswerContext, number: Decimal, like: Cell) -> str:
    """A calculated amount, written as the cell writes its own: 3.2万, $1,200, 159公里."""
    if context.language == "en" and has_han(like.text) and like.unit.isascii():
        return _in_english([number.quantize(_CENTS, ROUND_HALF_UP)], like.unit)
    figures = find_figures(like.text)
    before, after = (
        _NUMBERS.split(figures[0].text, 1) if figures and _NUMBERS.search(figures[0].text) else ("", "")
    )
    if after.lstrip().startswith("万"):
        if number >= _TEN_THOUSAND and number % 1 == 0:
            return f"{before}{format_number(number / _TEN_THOUSAND)}{after}"
        after = after.lstrip()[1:] or ("元" if like.unit in ("CNY", "") else "")
    rounded = number.quantize(_CENTS, ROUND_HALF_UP)
    if rounded % 1 and (before or (dimension(like.unit) == "money" and like.unit != "CNY")):
        return f"{before}{rounded:,f}{after}"
    return f"{before}{int(rounded):,}{after}" if before else f"{format_number(rounded)}{after}"


def is_rounded(number: Decimal) -> bool:
    return number != number.quantize(_CENTS)
