"""The value of a numeral, in digits, Chinese characters, a mix of the two, or English words."""

import re
from decimal import Decimal

HAN_DIGITS = "零〇一二两三四五六七八九"
_TO_ASCII = str.maketrans(HAN_DIGITS + "点", "001223456789.", ",")
MAGNITUDES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "亿": 100_000_000}
_PIECE = re.compile(r"\d+(?:\.\d+)?|\D")
_NEIGHBOURS = re.compile("一两|两三|二三|三四|三五|四五|五六|六七|七八|八九")

_SMALL_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: n for n, word in enumerate(f"{_SMALL_WORDS} sixteen seventeen eighteen nineteen".split())},
    **{word: n * 10 for n, word in enumerate(_TENS_WORDS.split(), start=2)},
}
SCALE_WORDS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}


def parse_numeral(text: str) -> Decimal | None:
    """`1,299`, `12.5万`, `十二万五千` and the spoken `3万2`. None if it is not well formed."""
    if text.startswith(("零百", "零千")):  # 零百加速
        return None
    pieces = _PIECE.findall(text.translate(_TO_ASCII))
    total = section = Decimal(0)
    pending: Decimal | None = None
    last = 0
    for piece in pieces:
        size = MAGNITUDES.get(piece)
        if size is None:
            if pending is not None or not piece[0].isdecimal():
                return None
            pending = Decimal(piece)
            continue
        if size >= MAGNITUDES["万"] and (section or pending):
            section += pending or 0
            total = (total + section) * size if total < size else total + section * size
            section = Decimal(0)
        elif size < MAGNITUDES["万"] and (pending is not None or size == 10) and (not section or size < last):
            section += (pending or 1) * size
        else:
            return None
        pending, last = None, size
    if pending is not None and last > 10 and len(pieces[-1]) == 1:
        pending *= last // 10  # 两千五 is 2500, where 两千零五 is 2005
    return total + section + (pending or 0) if pieces else None


def parse_guess(text: str) -> tuple[Decimal, Decimal] | None:
    """Two neighbouring digits make a range: `七八` is 7 to 8, and `两三千` 2000 to 3000."""
    pair = _NEIGHBOURS.search(text)
    if pair is None or "点" in text:
        return None
    before, after = text[: pair.start()], text[pair.end() :]
    if any(char in HAN_DIGITS for char in before[-1:] + after[:1]):
        return None
    low, high = (parse_numeral(before + digit + after) for digit in pair.group())
    return None if low is None or high is None else (low, high)


def parse_words(text: str) -> Decimal:
    """`twenty-four`, `two hundred and fifty thousand`."""
    total = section = 0
    for word in re.findall("[a-z]+", text.lower()):
        if word == "hundred":
            section *= 100
        elif word in SCALE_WORDS:
            total, section = total + section * SCALE_WORDS[word], 0
        else:
            section += NUMBER_WORDS.get(word, 0)
    return Decimal(total + section)


def last_place(value: Decimal) -> Decimal:
    """The place of the last digit that is not zero: 100 for 12500, and 0.1 for 4.5."""
    return Decimal(1).scaleb(int(value.normalize().as_tuple().exponent))


def format_number(value: Decimal) -> str:
    """Plain digits, with no exponent and no trailing zeros."""
    text = f"{value:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
