"""Finding the figures in a text: amounts, dates, times, phone numbers and links."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.language.contacts import find_addresses, find_phones
from bot.language.figure import Figure
from bot.language.moments import find_dates, find_times, find_weekdays
from bot.language.numerals import format_number
from bot.language.quantities import find_quantities
from bot.language.units import canonical_unit, convert, dimension

__all__ = ["Figure", "canonical_unit", "convert", "dimension", "find_figures", "format_number", "plain"]

# Full-width sentence marks stay: 100，200 is two numbers, and a link ends at ）or ？.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？（）"}
_VARIANTS = str.maketrans(
    "萬億兩塊圓個時鐘點號週噸歲釐裡層幣歐鎊臺輛種張條間￥〜–—−‑\u3000\u00a0\u202f\u2009",
    "万亿两块圆个时钟点号周吨岁厘里层币欧镑台辆种张条间¥~----    ",
)
_PLAIN = _FULL_WIDTH | _VARIANTS
_CHEQUE_NUMERAL = re.compile("[壹贰叁肆伍陆柒捌玖][拾佰仟万][壹贰叁肆伍陆柒捌玖拾佰仟万零]*")
_EVERYDAY = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")
_BARE_NUMBER = re.compile(r"\d{1,7}(?:\.\d{1,9})?", re.ASCII)
# In order: the digits of a link are no phone number, and those of a date are no amounts.
_FINDERS = (find_addresses, find_dates, find_phones, find_weekdays, find_times)


def plain(text: str) -> str:
    """Half-width digits and letters, and simplified numerals and units. Every character keeps its place."""
    return text if text.isascii() else text.translate(_PLAIN)


def find_figures(text: str) -> list[Figure]:
    """The figures in order. Digits joined to letters (X1, 4S) and numerals in sayings are not figures."""
    if _BARE_NUMBER.fullmatch(text):
        return [Figure(text, 0, len(text), value=Decimal(text))]
    rest = readable = _CHEQUE_NUMERAL.sub(lambda match: match.group().translate(_EVERYDAY), plain(text))
    figures: list[Figure] = []
    for find in _FINDERS:
        if found := list(find(rest)):
            figures += found
            rest = _blank(rest, found)
    figures += find_quantities(rest)
    figures.sort(key=lambda figure: figure.start)
    if readable == text:
        return figures
    return [_as_written(figure, text) for figure in figures]


def _blank(text: str, figures: list[Figure]) -> str:
    characters = list(text)
    for figure in figures:
        characters[figure.start : figure.end] = "\0" * (figure.end - figure.start)
    return "".join(characters)


def _as_written(figure: Figure, text: str) -> Figure:
    written = text[figure.start : figure.end]
    return figure if written == figure.text else replace(figure, text=written)
