"""Dates, days of the week and times of day."""

import re
from collections.abc import Iterator
from decimal import Decimal

from bot.language.figure import Figure
from bot.language.numerals import parse_numeral

_MONTH_NAMES = "January February March April May June July August September October November December"
_MONTHS = _MONTH_NAMES.split()
_MONTH = "|".join([*_MONTHS, "Sept", *(name[:3] for name in _MONTHS)])
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_SMALL = r"(?:\d{1,2}|[一二两三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_ALONE = r"(?<![\dA-Za-z.一二三四五六七八九十])"
_YEAR = r"(?:19|20)\d\d"
_ANY_YEAR = rf"(?P<year>{_YEAR}|二[〇零][〇零一二三四五六七八九]{{2}})"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_TO = r"[ ]?[-~至到][ ]?"

# Longest first: what one pattern has taken, a later one leaves.
_DATES = (
    rf"{_ALONE}(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
    rf"{_ALONE}(?:{_ANY_YEAR} ?年 ?)?(?P<month>{_SMALL}) ?月份?"
    rf"(?: ?(?P<day>{_SMALL})(?: ?[日号]|(?={_TO}{_SMALL} ?[日号]))"
    rf"(?:{_TO}(?P<last>{_SMALL}) ?[日号])?)?",
    rf"{_ALONE}{_DAY} (?:of )?(?P<month>{_MONTH})\b(?:,? (?P<year>{_YEAR})\b)?",
    rf"\b(?P<month>{_MONTH})\.? {_DAY}\b(?:{_TO}(?P<last>\d\d?)\b)?(?:,? (?P<year>{_YEAR})\b)?",
    rf"\b(?P<month>{_MONTH}),? (?P<year>{_YEAR})\b",
    rf"{_ALONE}{_ANY_YEAR} ?年",
)
_DATE_PATTERNS = tuple(re.compile(pattern, re.ASCII) for pattern in _DATES)
_MAY_HOLD_DATE = re.compile(rf"[\d〇零一二三四五六七八九十] ?[年月]|\d\d[-/.]\d\d?[-/.]\d|{_MONTH}")

_WEEKDAY = re.compile(
    rf"""(?<![\d一两二三四五六七八九十个]) (?:周|星期|礼拜) (?P<first>[一二三四五六日天]) (?![次个节天常期])
         (?:{_TO} (?:周|星期|礼拜)? (?P<last>[一二三四五六日天]))?
    | \b(?P<first_en>(?i:{"|".join(_WEEKDAYS)})|Mon|Tue|Wed|Thu|Fri|Sat|Sun(?![ ][a-zA-Z]{{3}}))s?\b
      (?:(?:{_TO}|[ ](?:to|through)[ ])
         (?P<last_en>(?i:{"|".join(_WEEKDAYS)})|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*)?""",
    re.ASCII | re.VERBOSE,
)
_MAY_HOLD_WEEKDAY = re.compile("周|星期|礼拜|Mon|Tue|Wed|Thu|Fri|Sat|Sun|[a-z]day")

_MORNING = ("凌晨", "清晨", "早上", "早晨", "上午", "早", "am")
_TIME = re.compile(
    rf"""(?:(?P<period>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|夜里|夜间|(?<!最)[早晚])[ ]?)?
    {_ALONE} (?P<hour>{_SMALL}) (?:
        :(?P<minute>[0-5]\d) (?::[0-5]\d)? (?!\d)
      | [ ]?(?P<word>点钟?|时(?![间长效速尚]))
        (?:(?P<part>半|[一三]刻|整)|(?P<spoken>{_SMALL})分|(?P<digits>[0-5]\d)(?!\d))?
      | (?=[ ]?[AaPp]\.?[Mm]\b | [ ]noon | [-~到至]\d\d?(?:点|[ ]?[AaPp][Mm]\b))
    ) (?:[ ]?(?P<half>[AaPp])(?:\.[Mm]\.|[Mm]\b))?""",
    re.ASCII | re.VERBOSE,
)
_MAY_HOLD_TIME = re.compile(r"\d:\d|[\d一二两三四五六七八九十零] ?[点时]|\d ?[AaPp]\.?[Mm]|\d noon")
_TIME_FOLLOWS = re.compile(r"[到至~-]|[之以]?[前后]|左右|多|[开关]门|[上下]班|开始|结束|截止")
_DECIMAL_FOLLOWS = re.compile("[零一二三四五六七八九]")
_PARTS_OF_HOUR = {"半": 30, "一刻": 15, "三刻": 45}


def find_dates(text: str) -> Iterator[Figure]:
    if not _MAY_HOLD_DATE.search(text):
        return
    taken: set[int] = set()
    for pattern in _DATE_PATTERNS:
        for match in pattern.finditer(text):
            if taken.isdisjoint(range(*match.span())) and (dates := _dates(match)):
                taken.update(range(*match.span()))
                yield from dates


def find_weekdays(text: str) -> Iterator[Figure]:
    if not _MAY_HOLD_WEEKDAY.search(text):
        return
    for match in _WEEKDAY.finditer(text):
        first, last = match["first"] or match["first_en"], match["last"] or match["last_en"]
        high = _weekday(last) if last else None
        yield Figure(match.group(), match.start(), match.end(), "weekday", _weekday(first), high)


def find_times(text: str) -> Iterator[Figure]:
    if not _MAY_HOLD_TIME.search(text):
        return
    for match in _TIME.finditer(text):
        hour = _number(match["hour"])
        if hour > 24 or not _is_time(match):
            continue
        period = match["period"] or (match["half"] and match["half"].lower() + "m")
        minute = _number(match["minute"] or match["spoken"] or match["digits"])
        minutes = _on_the_clock(hour, period) * 60 + _PARTS_OF_HOUR.get(match["part"], minute)
        loose = not period and 0 < hour <= 12 and not match["hour"].startswith("0")
        yield Figure(match.group(), match.start(), match.end(), "time", Decimal(minutes), loose=loose)


def _dates(match: re.Match[str]) -> list[Figure]:
    """One date, or the two ends of `3月1日至15日`."""
    parts = match.groupdict()
    year, month, day, last = (_number(parts.get(name)) for name in ("year", "month", "day", "last"))
    if month > 12 or day > 31 or last > 31:
        return []
    start, end = match.span()
    spans = (
        [(start, match.start("last"), day), (match.start("last"), end, last)] if last else [(start, end, day)]
    )
    return [Figure(match.string[a:b], a, b, "date", key=_date_key(year, month, n)) for a, b, n in spans]


def _date_key(*parts: int) -> str:
    return "-".join(f"{part:02}" if part else "?" for part in parts)


def _number(text: str | None) -> int:
    if not text:
        return 0
    if text.isascii() and text.isalpha():
        return [name[:3] for name in _MONTHS].index(text[:3]) + 1
    return int(parse_numeral(text) or 0)


def _weekday(name: str) -> Decimal:
    if name.isascii():
        return Decimal([day[:3] for day in _WEEKDAYS].index(name[:3].title()) + 1)
    return Decimal(min("一二三四五六日天".index(name) + 1, 7))


def _is_time(match: re.Match[str]) -> bool:
    """一点 is mostly "a little", 三点 may be three remarks, and 三点五 is a decimal."""
    if not match["word"] or match["part"] or match["spoken"] or match["word"] == "点钟":
        return True
    if match["hour"].isdigit():
        return not match.string.endswith(("第", "以下"), 0, match.start())
    if _DECIMAL_FOLLOWS.match(match.string, match.end()):
        return False
    if match["hour"] == "一":
        return len(match["period"] or "") > 1
    in_range = match.string.endswith(("到", "至", "-", "~"), 0, match.start())
    return bool(match["period"] or in_range or _TIME_FOLLOWS.match(match.string, match.end()))


def _on_the_clock(hour: int, period: str | None) -> int:
    if not period or hour > 12:
        return hour
    if period in _MORNING:
        return 0 if hour == 12 and period in ("凌晨", "am") else hour
    if period == "中午" and hour > 10:
        return hour
    return 24 if hour == 12 and period[0] in "晚夜" else hour % 12 + 12
