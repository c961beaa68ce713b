"""Cells and amounts as a customer should read them."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from bot.answers.context import AnswerContext
from bot.knowledge.catalog import Cell
from bot.language.dictionary import part_of_speech
from bot.language.figures import dimension, find_figures, format_number
from bot.language.normalise import has_han, one_line, shorten
from bot.tables.concepts import DESCRIPTION, STOCK, concepts, is_plain_header
from bot.tables.cues import listed
from bot.tables.table import Table
from bot.tables.values import affirms, says_yes_or_no

_LONGEST_VALUE = 200
_LONGEST_LIST = 120
_LONGEST_PLAIN_VALUE = 30
_LAST_SEPARATOR = re.compile(r"[、，,;；][^、，,;；]*$")
_NUMBERS = re.compile(r"\d(?:.*\d)?")
_CENTS = Decimal("0.01")
_TEN_THOUSAND = 10_000
_SCALES = {"area": "size", "volume": "size", "data": "size", "length": "length", "duration": "length"}


def label(context: AnswerContext, table: Table, column: str) -> str:
    """The header, translated if it names a general attribute and the customer writes the other language."""
    concept = (
        concepts().get(table.named_concept(column)) if has_han(column) != (context.language == "zh") else None
    )
    if concept and (names := concept.names.of(context.language) or concept.labels.of(context.language)):
        is_plain = is_plain_header(table.headers[column])
        return names[0] if is_plain else context.say("facts.translated", name=names[0], header=column)
    return column.lower() if all(word.isalpha() and word[1:].islower() for word in column.split()) else column


def value(context: AnswerContext, cell: Cell) -> str:
    """The cell as written; but a plain Chinese amount in English units, for a customer who writes English."""
    figures = find_figures(cell.text) if context.language == "en" and has_han(cell.text) else []
    aside = cell.text.removeprefix(figures[0].text) if len(figures) == 1 else cell.text
    if cell.low is not None and figures and aside[:1] in ("", "（", "("):
        ends = sorted({cell.low, cell.high or cell.low})
        if cell.unit.isascii() or dimension(cell.unit) == "count":
            return _in_english(ends, cell.unit if cell.unit.isascii() else "") + aside
    text = one_line(cell.text)
    if len(text) > _LONGEST_LIST and text.count("、") > _LONGEST_LIST // 12:
        return context.say("facts.and_more", items=_LAST_SEPARATOR.sub("", text[:_LONGEST_LIST]))
    return shorten(text, _LONGEST_VALUE)


def pair(context: AnswerContext, table: Table, cell: Cell) -> str:
    """A cell in an entry or an overview: "price $5", or 有定速巡航."""
    if table.is_switch(cell.column) and says_yes_or_no(cell) and context.language == "zh":
        return statement(context, table, cell)
    return context.say("facts.pair", column=label(context, table, cell.column), value=value(context, cell))


def _in_english(numbers: Sequence[Decimal], unit: str) -> str:
    written = (
        f"{number.normalize():,f}" if number >= _TEN_THOUSAND else format_number(number) for number in numbers
    )
    plural = "s" if unit in ("day", "week", "month", "year") and numbers[-1] != 1 else ""
    return f"{'-'.join(written)} {'yuan' if unit == 'CNY' else unit}{plural}".strip()


def statement(context: AnswerContext, table: Table, cell: Cell, name: str = "") -> str:
    """One clause about one cell. With no name, it goes on from a clause that had one."""
    column, form = label(context, table, cell.column), _form(context, table, cell)
    if form in ("does", "does_not", "has", "has_not"):
        column = _feature(column)
    phrase = f"facts.{form}" if name else f"facts.{form}_too"
    return context.say(phrase, name=name, column=column, value=value(context, cell))


def degree(context: AnswerContext, table: Table, column: str, high: bool, superlative: bool) -> str:
    """An area is larger and a time longer; anything else is higher."""
    unit = table.columns[column].unit
    sized = unit == "inch" or table.concept_of(column) in ("size", "capacity")
    measured = "area" if sized else dimension(unit)
    way = ("most" if high else "least") if superlative else ("more" if high else "less")
    scale = "time" if column in table.clocks else _SCALES.get(measured, "height")
    return context.say(f"degrees.{scale}.{way}")


def _form(context: AnswerContext, table: Table, cell: Cell) -> str:
    concept, is_answer = table.concept_of(cell.column), says_yes_or_no(cell)
    if concept == DESCRIPTION:
        return "description"
    if cell.column in table.prices[len(table.prices) == 1 :] and not table.named_concept(cell.column):
        return "variant"
    if concept == STOCK and (is_answer or cell.low is None or not affirms(cell)):
        return "state" if not is_answer and cell.low is None else "in_stock" if affirms(cell) else "sold_out"
    if is_answer and (context.language == "zh") == has_han(cell.column + cell.text):
        form = "does" if _is_done(cell) else "has"
        return form if affirms(cell) else f"{form}_not"
    shown = label(context, table, cell.column)
    is_plural = shown.endswith("s") and not shown.endswith(("ss", "us"))
    if is_plural and shown in tuple(listed("cells.actions")):
        return "verb"
    is_short = cell.low is not None or len(cell.text) <= _LONGEST_PLAIN_VALUE
    return "value" if is_short and not is_plural and not is_answer else "prose"


def _feature(header: str) -> str:
    """What a column of yes and no says that a row has or does: 含早餐 from 是否含早餐."""
    for prefix in listed("cells.prefixes"):
        header = header.removeprefix(prefix)
    return header.removeprefix("有") or header


def _is_done(cell: Cell) -> bool:
    """The feature is something that a row does or is, as 含早餐 and 防水 are, and not a thing that it has."""
    feature = _feature(cell.column)
    is_had = bool(set("有无").intersection(cell.column + cell.text))
    is_a_verb = has_han(feature) and part_of_speech(feature).startswith(("v", "a"))
    is_a_phrase = feature.startswith(tuple(listed("cells.verbs"))) and not part_of_speech(feature)
    return is_a_phrase or (not is_had and (is_a_verb or feature.startswith(tuple(listed("cells.verbs")))))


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
