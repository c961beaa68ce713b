"""Raised and crossed-out characters, which would otherwise join the figure beside them."""

import re

_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TYPED_MARK = re.compile(r"(?<=\d)(?:([⁰¹²³⁴-⁹⁻]+)|[①-⑳](?!\w{2})|\[\^?\d{1,2}\])")
_STRUCK_CHARACTERS = re.compile("(?:.[\u0335\u0336])+")
_NOTE_MARK = re.compile(r"[\[(（]?[注註]?[\d①-⑳][\d①-⑳,，、 -]{0,8}[\])）]?")
_AREA_UNIT = re.compile(r"(?:(?<![A-Za-z])(?:[cdkm]?m|ft|in|s)|米)$")
_CENTS_FOLLOW = re.compile(r"[$€£¥￥] ?[\d,]+(\.?)$")
_TEN = re.compile(r"([×xX*] ?)?(?<![\d.,])10$")
_LOWEST_BARE_POWER = 3  # A 1 or a 2 above a plain 10 is more likely a footnote.


def with_raised(before: str, raised: str) -> str:
    """`before`, followed by superscript text: a power, an area or cents. A footnote's mark is left out."""
    mark, tail = raised.strip().replace("−", "-"), before[-20:]
    if mark in ("2", "3") and _AREA_UNIT.search(tail):
        return before + ("²" if mark == "2" else "³")
    if re.fullmatch(r"\d\d", mark) and (price := _CENTS_FOLLOW.search(tail)):
        return before + ("" if price[1] else ".") + mark
    ten = _TEN.search(tail) if re.fullmatch(r"-?\d{1,2}", mark) else None
    if ten and (ten[1] or not 0 <= int(mark) < _LOWEST_BARE_POWER):
        return f"{before}^{mark}"
    return before if _NOTE_MARK.fullmatch(mark) else before + raised


def without_typed_marks(text: str) -> str:
    """The same for marks that are characters of their own, as in 168¹ and 168[1]."""
    if "\u0336" in text or "\u0335" in text:
        text = _STRUCK_CHARACTERS.sub("", text)
    if text.isascii() and "[" not in text:
        return text
    return _TYPED_MARK.sub(_replacement, text)


def with_link(text: str, address: str) -> str:
    """Customers cannot click on a quoted word, so its address follows it."""
    address = address.strip()
    if address.lower().startswith("mailto:"):
        address = address[len("mailto:") :].partition("?")[0]
    elif not address.lower().startswith(("http://", "https://")):
        return text
    return text if address.rpartition("://")[2].rstrip("/") in text else f"{text} ( {address} )"


def _replacement(mark: re.Match[str]) -> str:
    before = mark.string[max(0, mark.start() - 20) : mark.start()]
    return with_raised(before, mark[1].translate(_RAISED_DIGITS))[len(before) :] if mark[1] else ""
