"""Marks that change what text means: raised, crossed-out and look-alike characters, and links."""

import re
import unicodedata

_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TYPED_MARK = re.compile(r"(?<=\d)(?:([⁰¹²³⁴-⁹⁻]+)|[①-⑳](?!\w{2})|\[\^?\d{1,2}\])")
_STRUCK_CHARACTERS = re.compile("(?:.[\u0335\u0336])+")
_NOTE_MARK = re.compile(r"[\[(（]?[注註]?[\d①-⑳][\d①-⑳,，、 -]{0,8}[\])）]?")
_AREA_UNIT = re.compile(r"(?:(?<![A-Za-z])(?:[cdkm]?m|ft|in|s)|米)$")
_CENTS_FOLLOW = re.compile(r"[$€£¥￥] ?[\d,]+(\.?)$")
_LINKED = re.compile(r"(.+?) \( (http\S+) \)", re.DOTALL)
_TEN = re.compile(r"([×xX*] ?)?(?<![\d.,])10$")
# Fonts map to look-alikes of ordinary characters: ligatures and radicals. NFKC mends all but these.
_LOOK_ALIKE = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_RADICALS = dict(
    zip(
        "⺎⺒⺓⺝⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾",
        "兀巳幺月母民虎西见角贝车長长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟户",
        strict=True,
    )
)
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


def legible(text: str) -> str:
    """Ordinary characters for look-alikes, and no marks that were typed as such, as in 168¹ or 168[1]."""
    if "\u0336" in text or "\u0335" in text:
        text = _STRUCK_CHARACTERS.sub("", text)
    if text.isascii() and "[" not in text:
        return text
    text = _LOOK_ALIKE.sub(lambda one: _RADICALS.get(one[0]) or unicodedata.normalize("NFKC", one[0]), text)
    return _TYPED_MARK.sub(_replacement, text)


def with_link(text: str, address: str) -> str:
    """Customers cannot click on a quoted word, so its address follows it."""
    address = address.strip()
    if address.lower().startswith("mailto:"):
        address = address[len("mailto:") :].partition("?")[0]
    elif not address.lower().startswith(("http://", "https://")):
        return text
    return text if address.rpartition("://")[2].rstrip("/") in text else f"{text} ( {address} )"


def split_link(text: str) -> tuple[str, str]:
    """The text that `with_link` was given, and the address."""
    linked = _LINKED.fullmatch(text) if text.endswith(" )") else None
    return (linked[1], linked[2]) if linked else (text, "")


def _replacement(mark: re.Match[str]) -> str:
    before = mark.string[max(0, mark.start() - 20) : mark.start()]
    return with_raised(before, mark[1].translate(_RAISED_DIGITS))[len(before) :] if mark[1] else ""
