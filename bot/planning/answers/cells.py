"""Cells and amounts as a customer should read them."""

import re
from decimal import ROUND_HALF_UP, Decimal

from bot.knowledge.catalog import Cell
from bot.planning.answers.desk import Desk
from bot.products.concepts import STOCK, spelled
from bot.products.values import affirms
from bot.text.figures import find_figures, format_number
from bot.text.normalise import has_han, one_line, shorten

_LONGEST_VALUE = 200
_LONGEST_PLAIN_VALUE = 16
_NUMBERS = re.compile(r"\d(?:.*\d)?")
_CENTS = Decimal("0.01")
_TEN_THOUSAND = 10_000


def label(desk: Desk, column: str) -> str:
    """The header, translated if it is a general attribute and the customer writes the other language."""
    attributes = desk.products.sheet.attributes
    chinese = desk.language == "zh"
    if has_han(column) != chinese and attributes.is_plain(column):
        names = (name for name in spelled(attributes.concept_of(column), "names") if has_han(name) == chinese)
        return next(names, column).replace("_", " ")
    return column.lower() if column[1:].islower() or column.istitle() else column


def value(cell: Cell) -> str:
    return shorten(one_line(cell.text), _LONGEST_VALUE)


def statement(desk: Desk, cell: Cell, name: str = "") -> str:
    """One clause about one cell. With no name, it goes on from a clause that had one."""
    sheet = desk.products.sheet
    stock = sheet.attributes.concept_of(cell.column) == STOCK
    if stock and (cell.low is not None or cell.column in sheet.values.switches) and not affirms(cell):
        form = "sold_out"
    elif stock and cell.low is None and cell.column not in sheet.values.switches:
        form = "state"
    elif cell.column in sheet.values.switches:
        form = "has" if affirms(cell) else "lacks"
    else:
        form = "value" if cell.low is not None or len(cell.text) <= _LONGEST_PLAIN_VALUE else "prose"
    phrase = f"facts.{form}" if name else f"facts.{form}_too"
    return desk.say(phrase, name=name, column=label(desk, cell.column), value=value(cell))


def amount(number: Decimal, like: Cell) -> str:
    """A calculated amount, written as the cell writes its own: 3.2万, $1,200, 159公里."""
    figures = find_figures(like.text)
    before, after = (
        _NUMBERS.split(figures[0].text, 1) if figures and _NUMBERS.search(figures[0].text) else ("", "")
    )
    if after.lstrip().startswith("万"):
        if number >= _TEN_THOUSAND and number % 1 == 0:
            return f"{before}{format_number(number / _TEN_THOUSAND)}{after}"
        after = after.lstrip()[1:] or ("元" if like.unit in ("CNY", "") else "")
    rounded = number.quantize(_CENTS, ROUND_HALF_UP)
    if before and rounded % 1:
        return f"{before}{rounded:,f}{after}"
    return f"{before}{int(rounded):,}{after}" if before else f"{format_number(rounded)}{after}"


def is_rounded(number: Decimal) -> bool:
    return number != number.quantize(_CENTS)
