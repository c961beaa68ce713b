"""Amounts with their units, and ranges of them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from bot.language.figure import Figure, FigureKind
from bot.language.numerals import (
    HAN_DIGITS,
    MAGNITUDES,
    NUMBER_WORDS,
    SCALE_WORDS,
    parse_guess,
    parse_numeral,
    parse_words,
)
from bot.language.sayings import is_saying
from bot.language.suffixes import Amount, read_suffixes
from bot.language.units import canonical_unit, dimension

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,20})?"
_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SCALE = "|".join(SCALE_WORDS)
# 千克 is a unit, and 百搭 is no number at all.
_MAGNITUDE = r"(?:[十万亿]|千(?![克米瓦卡帕焦兆])|百(?![分搭]))"
_NUMERAL = re.compile(
    rf"""(?<![\d/.]) (?P<above>[1-4]) / (?P<below>[2-5]) (?![\d/.]|[ ]?[座人个期年天楼层号]|[A-Za-z])
    | (?P<han_below>[二三四五六八十]) 分之 (?P<han_above>[一二三四五七九])
    | (?P<digits> {_DIGITS}
        (?:[ ]?(?!十){_MAGNITUDE}{{1,2}} (?:\d{{1,4}}(?![\d.,]\d){_MAGNITUDE}?){{0,3}})? )
    | (?P<out_of>[百千万]分之)? (?P<han> (?<![{HAN_DIGITS}]) [{HAN_DIGITS}十]
        (?:[{HAN_DIGITS}]|{_MAGNITUDE}|点(?=[{HAN_DIGITS}])){{0,24}} | 半 )
    | \b (?P<words> (?i: (?:{_WORD}) (?:[ -](?:{_WORD}|{_SCALE})|(?<=dred)[ ]and[ ](?:{_WORD})){{0,9}}) ) \b
    | \b (?P<article> half[ ]an? | (?<=within[ ])an? | (?<=for[ ])a ) (?=[ ](?:hour|day|week|month|year)\b)
    """,
    re.ASCII | re.VERBOSE,
)
_CURRENCY_BEFORE = re.compile(
    r"(?:(?:US|HK|NT)?\$|[¥€£]|(?<![A-Za-z])(?:CNY|RMB|USD|EUR|GBP|HKD|JPY)|人民币) ?$"
)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z_]|[A-Z]-|\d\.|\d)$")
_NAME_AFTER = re.compile(r"(?!x ?\d)[A-Za-z]|\.?\d")
_TIMES_BEFORE = re.compile(r"(?:\d|[\d ][cm]?m| |[^\x00-\x7f])x$")
_PRICE = re.compile(r"[\d,.]{3,20}[元块万]")
_MINUS_BEFORE = re.compile(r"(?:零下|(?<![\d℃C度])-)$")
_RANGE_MARK = re.compile(r"-{1,2}| - | ?(?:~|到|至|to) ?")
_SIZE_MARK = re.compile(r" ?[x×*] ?")
_CHOICE_MARK = re.compile(r",? or |或者?|、")


def find_quantities(text: str) -> Iterator[Figure]:
    amounts: list[Amount] = []
    position = 0
    while match := _NUMERAL.search(text, position):
        amount = _read(text, match)
        position = amount.end if amount else match.end()
        if amount and not (amounts and _join_range(text, amounts[-1], amount)):
            amounts.append(amount)
    _share_units(text, amounts)
    for it in amounts:
        if it.unit or it.ordinal or not it.needs_unit:
            kind: FigureKind = "ordinal" if it.ordinal else "quantity"
            yield Figure(
                text[it.start : it.end], it.start, it.end, kind, it.value, it.high, it.unit, it.loose
            )


def _read(text: str, match: re.Match[str]) -> Amount | None:
    if match["above"] or match["han_above"]:
        return _read_fraction(match)
    if match["han"] == "半" and text.startswith("价", match.end()):
        return Amount(match.start(), match.end() + 1, Decimal(5), unit="折")
    amount = _read_digits(text, match) if match["digits"] else _read_spelled(text, match)
    if amount is None:
        return None
    if text.endswith("第", 0, amount.start):
        amount.start, amount.ordinal = amount.start - 1, True
    if amount.end < len(text):
        read_suffixes(text, amount)
    _read_sign(text, amount)
    return amount if _is_figure(text, match, amount) else None


def _is_figure(text: str, match: re.Match[str], amount: Amount) -> bool:
    if match["digits"]:
        is_bare = not amount.unit and amount.end == match.end() and match["digits"][-1].isdigit()
        return not (is_bare and _NAME_AFTER.match(text, amount.end))
    if match["han"] == "半":
        return dimension(amount.unit) in ("duration", "weight", "length")
    return not match["words"] or dimension(amount.unit) not in ("points", "label")


def _read_fraction(match: re.Match[str]) -> Amount | None:
    above, below = (parse_numeral(match[part] or match[f"han_{part}"]) for part in ("above", "below"))
    return Amount(*match.span(), round(100 * above / below, 2), unit="%") if above and below else None


def _read_digits(text: str, match: re.Match[str]) -> Amount | None:
    start, numeral = match.start(), match["digits"]
    value = Decimal(numeral) if numeral.isdigit() else parse_numeral(numeral.replace(" ", ""))
    if value is None:
        return None
    amount = Amount(start, match.end(), value, scale=MAGNITUDES.get(numeral[-1], 1))
    before = text[max(0, start - 5) : start]
    if currency := _CURRENCY_BEFORE.search(before):
        amount.start -= len(currency.group())
        amount.unit = canonical_unit(currency.group()) or ""
    elif before.endswith("百分之"):
        amount.start, amount.unit = start - 3, "%"
    elif _NAME_BEFORE.search(before) and not (_TIMES_BEFORE.search(before) or _PRICE.match(text, start)):
        return None
    return amount


def _read_spelled(text: str, match: re.Match[str]) -> Amount | None:
    start, end = match.span()
    if match["article"]:
        return Amount(start, end, Decimal("0.5" if match["article"].startswith("half") else 1))
    if match["words"]:
        value = parse_words(match["words"])
        return Amount(start, end, value, needs_unit=value < 100)
    numeral = match["han"]
    if not match["out_of"] and is_saying(text, start, end):
        return None
    guess = None if text.startswith("折", end) else parse_guess(numeral)
    low, high = guess or (Decimal("0.5") if numeral == "半" else parse_numeral(numeral), None)
    if low is None:
        return None
    if match["out_of"]:
        return Amount(start, end, low * 100 / MAGNITUDES[match["out_of"][0]], unit="%")
    is_large = any(character in numeral for character in "百千万亿")
    scale = MAGNITUDES.get(numeral[-1], 1) if is_large else 1
    return Amount(start, end, low, high, scale=scale, needs_unit=not is_large)


def _read_sign(text: str, amount: Amount) -> None:
    """Only temperatures are negative: any other minus is a dash, a bullet or a subtraction."""
    if dimension(amount.unit) != "temperature" or amount.value < 0:
        return
    if sign := _MINUS_BEFORE.search(text, max(0, amount.start - 2), amount.start):
        amount.start, amount.value = sign.start(), -amount.value


def _join_range(text: str, low: Amount, high: Amount) -> bool:
    """Extend `low` over `high` if the two are the ends of one range."""
    if low.high or high.high or low.ordinal or (low.unit and high.unit and low.unit != high.unit):
        return False
    between = text[low.end : high.start] == " and " and text.endswith("etween ", 0, low.start)
    if not between and not _RANGE_MARK.fullmatch(text, low.end, high.start):
        return False
    value = low.value
    leaves_out_scale = low.scale == 1 and (not low.unit or text[low.end - 1].isdigit())
    if leaves_out_scale and value * high.scale <= high.value:
        value *= high.scale
    if text[high.end - 1] == "成" and not low.unit:
        value *= 10
    if value >= high.value:
        return False
    low.value, low.high, low.end, low.unit = value, high.value, high.end, high.unit or low.unit
    low.needs_unit = high.needs_unit
    _read_sign(text, low)
    return True


def _share_units(text: str, amounts: list[Amount]) -> None:
    """In 60×40×30cm all three are centimetres, and in "6 or 12 months" both are months."""
    for later, earlier in pairwise(reversed(amounts)):
        gap, measure = text[earlier.end : later.start], dimension(later.unit)
        is_side = measure == "length" and _SIZE_MARK.fullmatch(gap)
        is_choice = measure == "duration" and _CHOICE_MARK.fullmatch(gap) and earlier.value < later.value
        if (is_side or is_choice) and not earlier.unit:
            earlier.unit = later.unit
