"""The numbers that Word draws before paragraphs, and does not store with their text."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from bot.knowledge.formats.package import Element

_DIGITS = "零一二三四五六七八九"
_ROMAN = ((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_CHINESE_STYLES = ("chinese", "japaneseCounting", "taiwanese", "ideographDigital")
_HIGHEST_SPELT = 99
_CIRCLED_NUMBERS = 20


@dataclass(frozen=True)
class _Level:
    style: str
    pattern: str
    start: int


class Numbering:
    """Counts the paragraphs of each list, as they come."""

    def __init__(self, root: Element) -> None:
        self._levels = {
            one.get("abstractNumId", ""): {
                int(level.get("ilvl", 0)): _level(level) for level in one.iter("lvl")
            }
            for one in root.iterfind("abstractNum")
        }
        self._lists = {one.get("numId", ""): one for one in root.iterfind("num")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()

    def next_marker(self, list_id: str, depth: int) -> str:
        """Such as "第三条 ", "2.1 " or "- "."""
        found = self._lists.get(list_id)
        if found is None:
            return "" if list_id == "0" else "- "
        shared = value_of(found, "abstractNumId") or ""
        levels, counts = dict(self._levels.get(shared, {})), self._counts.setdefault(shared, {})
        for override in found.iterfind("lvlOverride"):
            at = int(override.get("ilvl", 0))
            levels.update((at, _level(level)) for level in override.iterfind("lvl"))
            if list_id not in self._begun and (start := value_of(override, "startOverride")):
                counts[at] = int(start) - 1
        self._begun.add(list_id)
        if depth not in levels or levels[depth].style == "bullet":
            return "- "
        counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]

        def number(slot: re.Match[str]) -> str:
            level = levels.get(at := int(slot[1]) - 1, levels[depth])
            return _spelt(counts.get(at, level.start), level.style)

        marker = re.sub(r"%(\d)", number, levels[depth].pattern).strip()
        return marker if not marker or marker.endswith(("、", "）")) else f"{marker} "


def value_of(element: Element | None, path: str) -> str | None:
    """A property's value: empty if it is there without one, and None if it is not there."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


def _level(level: Element) -> _Level:
    style, pattern = value_of(level, ".//numFmt") or "decimal", value_of(level, "lvlText") or ""
    return _Level(style, pattern, int(value_of(level, "start") or 1))


def _spelt(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not 0 < number <= _HIGHEST_SPELT:
        return str(number)
    if style.startswith(_CHINESE_STYLES):
        tens, ones = divmod(number, 10)
        return (_DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + (_DIGITS[ones] if ones else "")
    if style.startswith("decimalEnclosedCircle") and number <= _CIRCLED_NUMBERS:
        return chr(ord("①") + number - 1)
    if style.endswith("Letter"):
        text = ascii_lowercase[(number - 1) % 26] * ((number - 1) // 26 + 1)
    elif style.endswith("Roman"):
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    else:
        text = str(number)
    return text.upper() if style.startswith("upper") else text
