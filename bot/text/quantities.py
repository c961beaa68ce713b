"""Amounts with their units, and ranges of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from bot.text.figure import Figure
from bot.text.numerals import (
    HAN_DIGITS,
    MAGNITUDES,
    NUMBER_WORDS,
    SCALE_WORDS,
    last_place,
    parse_guess,
    parse_numeral,
    parse_words,
)
from bot.text.units import canonical_unit, dimension, spellings

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,20})?"
_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SCALE = "|".join(SCALE_WORDS)
# 千克 is a unit, and 百搭 is no number at all.
_MAGNITUDE = r"(?:[十万亿]|千(?![克米瓦卡帕焦兆])|百(?![分搭]))"
_NUMERAL = re.compile(
    rf"""(?P<digits> {_DIGITS} (?:[ ]?(?!十){_MAGNITUDE}{{1,2}} (?:\d{{1,4}}(?![\d.,]\d){_MAGNITUDE}?){{0,3}})? )
    | (?P<fraction>[百千万]分之)? (?P<han> (?<![{HAN_DIGITS}]) [{HAN_DIGITS}十]
        (?:[{HAN_DIGITS}]|{_MAGNITUDE}|点(?=[{HAN_DIGITS}])){{0,24}} | 半 )
    | \b(?P<words> (?i:(?:{_WORD}) (?:[ -](?:{_WORD}|{_SCALE})|(?<=dred)[ ]and[ ](?:{_WORD})){{0,9}}) )\b""",
    re.ASCII | re.VERBOSE,
)
_CURRENCY_BEFORE = re.compile(
    r"(?:(?:US|HK|NT)?\$|[¥€£]|(?<![A-Za-z])(?:CNY|RMB|USD|EUR|GBP|HKD|JPY)|人民币) ?$"
)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z_]|[A-Z]-|\d\.|\d)$")
_TIMES_BEFORE = re.compile(r"(?:\d|[\d ][cm]?m| |[^\x00-\x7f])x$")
_NAME_AFTER = re.compile(r"(?!x ?\d)[A-Za-z]|\.?\d")
_ORDINAL_AFTER = re.compile(r"(?:st|nd|rd|th)\b", re.ASCII)
_SHORTHAND = re.compile(
    rf"(?P<letter>[wWkK])(?P<tail>\d(?!\d))?(?![A-Za-z\d])|[ ](?P<word>{_SCALE})\b", re.ASCII
)
_SOME_MORE = re.compile(r"(?:[多余几]|来(?=[万块元个天]))(?P<magnitude>[万亿])?")
_MORE_AFTER_UNIT = re.compile("多(?![少久大长远重高的])")
_SPOKEN_TENTHS = re.compile(r"[1-9一二三四五六七八九](?![\d.十百千万])[毛角]?")
_RANGE_MARK = re.compile(r"-{1,2}| - | ?(?:~|到|至|to) ?")
_DIGIT_NEXT = re.compile(r" \d")
_SIZE_MARK = re.compile(r" ?[x×*] ?")

_MONEY_NEARBY = re.compile("预算|价|钱|元|块|首付|贷|薪|budget|price|cost|[$¥]", re.IGNORECASE)
_POWER_NEARBY = re.compile("功率|功耗|快充|充电|闪充|灯|电机|power|charg", re.IGNORECASE)
_SCREEN_OR_GOLD = re.compile(
    " ?(?:屏|电视|分辨|[高超]清|画|视频|显示|投影|金|tv|video|screen|display)", re.IGNORECASE
)
_STORAGE_NEARBY = re.compile("内存|存储|运存|流量|硬盘")
# A numeral that is part of a word or a saying.
_WORD_BEFORE_ONE = tuple("统唯同每这那哪之任单逐另上进万专某")
_SAYING = re.compile(
    "一块(?!钱|[一二三四五六七八九])|一度|一次性|一成不|一平如|一年四季|三天两|一日三餐|半天|一支持|一条龙|一口[价气]"
    "|一时|一家[人子]|十万火|[一二三四五六七八九]分(?!钟)|十分(?!钟)|一部分|一门心|一日游|三包|一片|二手|两口子"
)
# A unit's character that begins another word.
_NOT_A_UNIT = re.compile(
    "平[台均板时安衡]|升级|包[邮含括装退换]|支[持付]|本[店身月次周]|周[末边围期到]|日[常期前起]?式|日[常期]|分[别期之为成]"
    "|米[色白家]|人[工气]|台式|度[假过]|转[账让换]|部[分门]|名[称额字]|位[于置]|条[件款]|年[轻龄]|天[然猫气]|门[店槛]"
    "|套餐|家[用庭电]|只[要有需能是支]|双[人门]|节[省能假日约]|期[间待限]|款[式项]|折[叠]|个性|克[服]|级别|把[它您你]"
)


@dataclass(slots=True)
class _Amount:
    start: int
    end: int
    value: Decimal
    high: Decimal | None = None
    unit: str = ""
    scale: int = 1
    """The closing 万 or k, which the lower end of a range may leave out."""
    loose: bool = False
    ordinal: bool = False
    needs_unit: bool = False
    """三 or "three" alone is a figure only as the lower end of a range."""


def find_quantities(text: str) -> Iterator[Figure]:
    amounts: list[_Amount] = []
    position = 0
    while match := _NUMERAL.search(text, position):
        amount = _read(text, match)
        position = amount.end if amount else match.end()
        if amount and not (amounts and _join_range(text, amounts[-1], amount)):
            amounts.append(amount)
    _share_size_units(text, amounts)
    for it in amounts:
        if it.unit or it.ordinal or not it.needs_unit:
            words = text[it.start : it.end]
            kind = "ordinal" if it.ordinal else "quantity"
            yield Figure(words, it.start, it.end, kind, it.value, it.high, it.unit, it.loose)


def _read(text: str, match: re.Match[str]) -> _Amount | None:
    amount = _read_digits(text, match) if match["digits"] else _read_spelled(text, match)
    if amount is None:
        return None
    if text.endswith("第", 0, amount.start):
        amount.start, amount.ordinal = amount.start - 1, True
    if amount.end < len(text):
        _read_shorthand(text, amount)
        _read_some_more(text, amount)
        _read_unit(text, amount)
        if match["digits"] and text[amount.end - 1].isdigit() and _NAME_AFTER.match(text, amount.end):
            return None if amount.end == match.end() and not amount.unit else amount
    if match["han"] == "半" and dimension(amount.unit) not in ("duration", "weight", "length"):
        return None
    if match["words"] and dimension(amount.unit) in ("points", "label"):
        return None
    _read_sign(text, amount)
    return amount


def _read_digits(text: str, match: re.Match[str]) -> _Amount | None:
    start, numeral = match.start(), match["digits"]
    value = Decimal(numeral) if numeral.isdigit() else parse_numeral(numeral.replace(" ", ""))
    if value is None:
        return None
    amount = _Amount(start, match.end(), value, scale=MAGNITUDES.get(numeral[-1], 1))
    before = text[max(0, start - 5) : start]
    if not before:
        return amount
    if currency := _CURRENCY_BEFORE.search(before):
        amount.start -= len(currency.group())
        amount.unit = canonical_unit(currency.group()) or ""
    elif before.endswith("百分之"):
        amount.start, amount.unit = start - 3, "%"
    elif _NAME_BEFORE.search(before) and not _TIMES_BEFORE.search(before):
        return None
    return amount


def _read_spelled(text: str, match: re.Match[str]) -> _Amount | None:
    start, end = match.span()
    if words := match["words"]:
        value = parse_words(words)
        return _Amount(start, end, value, needs_unit=value < 100)
    numeral = match["han"]
    if not match["fraction"] and _is_saying(text, match):
        return None
    guess = None if text.startswith("折", end) else parse_guess(numeral)
    low, high = guess or (Decimal("0.5") if numeral == "半" else parse_numeral(numeral), None)
    if low is None:
        return None
    if match["fraction"]:
        return _Amount(start, end, low * 100 / MAGNITUDES[match["fraction"][0]], unit="%")
    large = any(char in numeral for char in "百千万亿")
    scale = MAGNITUDES.get(numeral[-1], 1) if large else 1
    return _Amount(start, end, low, high, scale=scale, needs_unit=not large)


def _is_saying(text: str, match: re.Match[str]) -> bool:
    if match["han"] in ("一", "一一") and text.endswith(_WORD_BEFORE_ONE, 0, match.start()):
        return True
    if match["han"] == "半" and text.endswith(tuple("上下前后大多"), 0, match.start()):
        return True
    return text.endswith(("双", "分之"), 0, match.start()) or _SAYING.match(text, match.start()) is not None


def _read_shorthand(text: str, amount: _Amount) -> None:
    """25w and 1w5 count in 万, unless they are watts; 3k counts in thousands, unless it is a screen."""
    match = _SHORTHAND.match(text, amount.end)
    if match is None or amount.scale > 1:
        return
    letter, nearby = match["letter"], text[max(0, amount.start - 8) : match.end() + 4]
    if letter and not match["tail"] and not amount.unit:
        if letter in "wW" and (_POWER_NEARBY.search(nearby) or amount.value >= 1000):
            return
        if letter in "kK" and _SCREEN_OR_GOLD.match(text, match.end()):
            return
        doubtful = letter.isupper() or (letter == "w" and amount.value > 150)
        if doubtful and not _MONEY_NEARBY.search(text[max(0, amount.start - 4) : match.end() + 1]):
            return
    amount.scale = SCALE_WORDS[match["word"]] if match["word"] else 10_000 if letter in "wW" else 1000
    amount.value = (amount.value + Decimal(match["tail"] or 0) / 10) * amount.scale
    amount.end = match.end()


def _read_some_more(text: str, amount: _Amount) -> None:
    """二十多万, 十几天, 600余公里."""
    match = _SOME_MORE.match(text, amount.end)
    if match is None or amount.value < 10 or text.startswith(("多少", "多久", "余额"), amount.end):
        return
    if match["magnitude"]:
        amount.scale = MAGNITUDES[match["magnitude"]]
        amount.value, amount.needs_unit = amount.value * amount.scale, False
    amount.high, amount.loose, amount.end = amount.value + last_place(amount.value), True, match.end()


def _read_unit(text: str, amount: _Amount) -> None:
    match = _unit_pattern().match(text, amount.end)
    if match is None or (len(match["unit"]) == 1 and _NOT_A_UNIT.match(text, match.start("unit"))):
        if ordinal := _ORDINAL_AFTER.match(text, amount.end):
            amount.end, amount.ordinal = ordinal.end(), True
        return
    word = match["unit"]
    unit = _unit_meant(text, amount, word)
    if unit is None or (amount.unit and (unit != amount.unit or _DIGIT_NEXT.match(text, match.end()))):
        return
    amount.unit, amount.end = unit, match.end()
    factor = Decimal(10) if word == "成" else Decimal("0.1") if word == "折" and amount.value > 10 else 1
    amount.value, amount.high = amount.value * factor, amount.high and amount.high * factor
    if match["half"]:
        amount.value += Decimal("0.5")
    _read_after_unit(text, amount, word)


def _unit_meant(text: str, amount: _Amount, word: str) -> str | None:
    if word == "成":
        return (
            "%"
            if amount.value <= 10 and not text.startswith(tuple("人年本为功都立员色新"), amount.end + 1)
            else None
        )
    if word in ("G", "T"):
        storage = _STORAGE_NEARBY.search(text[max(0, amount.start - 4) : amount.end + 4])
        return f"{word}B" if storage or (word == "G" and amount.value >= 8) else None
    if word == "a" or (word == "A" and text[amount.end + 1 : amount.end + 2] in ("级", "景")):
        return None
    return canonical_unit(word)


def _read_after_unit(text: str, amount: _Amount, word: str) -> None:
    """一年半, 两年多, 9块9 and 1米8."""
    end = amount.end
    if text.startswith("半", end) and word in ("年", "天", "斤", "米", "岁", "小时"):
        amount.value, amount.end = amount.value + Decimal("0.5"), end + 1
    elif dimension(amount.unit) in ("duration", "money") and _MORE_AFTER_UNIT.match(text, end):
        amount.high, amount.loose, amount.end = amount.value + last_place(amount.value), True, end + 1
    elif word in ("块", "米") and (tenths := _SPOKEN_TENTHS.match(text, end)):
        if not _unit_pattern().match(text, tenths.end()):
            amount.value += (parse_numeral(tenths.group()[0]) or 0) / Decimal(10)
            amount.end = tenths.end()


def _read_sign(text: str, amount: _Amount) -> None:
    """Only temperatures are negative: any other minus is a dash, a bullet or a subtraction."""
    if dimension(amount.unit) != "temperature" or amount.value < 0:
        return
    if sign := re.search(r"(?:零下|(?<![\d℃C度])-)$", text[max(0, amount.start - 2) : amount.start]):
        amount.start, amount.value = amount.start - len(sign.group()), -amount.value


def _join_range(text: str, low: _Amount, high: _Amount) -> bool:
    """Extend `low` over `high` if the two are the ends of one range."""
    if (
        low.high is not None
        or high.high is not None
        or low.ordinal
        or low.unit not in ("", high.unit or low.unit)
    ):
        return False
    between = text[low.end : high.start] == " and " and text.endswith("etween ", 0, low.start)
    if not between and not _RANGE_MARK.fullmatch(text, low.end, high.start):
        return False
    value = low.value
    if low.scale == 1 and value * high.scale <= high.value and (not low.unit or text[low.end - 1].isdigit()):
        value *= high.scale
    if high.unit == "%" and text[high.end - 1] == "成" and not low.unit:
        value *= 10
    if value >= high.value:
        return False
    low.value, low.high, low.end, low.unit = value, high.value, high.end, high.unit or low.unit
    low.needs_unit = high.needs_unit
    _read_sign(text, low)
    return True


def _share_size_units(text: str, amounts: list[_Amount]) -> None:
    """In 60×40×30cm, all three are centimetres."""
    for index in range(len(amounts) - 1, 0, -1):
        first, second = amounts[index - 1], amounts[index]
        if not first.unit and dimension(second.unit) == "length":
            first.unit = second.unit if _SIZE_MARK.fullmatch(text, first.end, second.start) else ""


@cache
def _unit_pattern() -> re.Pattern[str]:
    words = sorted([*spellings(), "成"], key=len, reverse=True)
    latin = "|".join(re.escape(word) for word in words if word[-1].isascii() and word[-1].isalnum())
    other = "|".join(re.escape(word) for word in words if not (word[-1].isascii() and word[-1].isalnum()))
    latin_unit = rf"(?i:{latin})(?:(?=x\d)|(?![A-Za-z\d]))"
    return re.compile(
        rf"(?:[ ]|-(?=[a-z]{{3}}))?(?P<half>个半)?(?P<unit>{latin_unit}|(?![$¥€£] ?\d)(?:{other}))"
    )
