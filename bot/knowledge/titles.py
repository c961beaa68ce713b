"""What the title of a table, or the header of its names, says that its rows are."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from bot.knowledge.vocabulary import means, words
from bot.language.normalise import has_han

_ASIDE_OR_DATE = re.compile(r"[(（].*?[)）]|\d+(?:[年月日版]|\b)")
_NAME_OF = re.compile(r"(.{2,}?)(?:的?名[称稱字]|名)|(.+?) (?:name|title)", re.IGNORECASE)
# Anything longer is a heading, not a word for a row.
_LONGEST_CHINESE_KIND = 6
_MOST_WORDS_IN_A_KIND = 2


@lru_cache(maxsize=4096)
def topic_of(title: str) -> str:
    """咖啡 from 2024年咖啡价目表; nothing from Sheet1."""
    title = _ASIDE_OR_DATE.sub(" ", unicodedata.normalize("NFKC", title).replace("_", " "))
    return " ".join(_fillers().sub(" ", title).split()).strip("-. ")


def kind_of(name_header: str, titles: Iterable[str]) -> str:
    """Empty where neither the header nor a title says more than "products"."""
    if kind := kind_in_header(name_header):
        return kind
    return kind_in_titles(titles)


def kind_in_titles(titles: Iterable[str]) -> str:
    return next(filter(_could_be_kind, map(topic_of, titles)), "")


@lru_cache(maxsize=256)
def kind_in_header(name_header: str) -> str:
    """门店 from 门店名称, and "Course" from "Course"."""
    if named := _NAME_OF.fullmatch(name_header):
        kind = topic_of(named[1] or named[2])
    else:
        kind = topic_of(name_header) if means(name_header, "headers.product", "headers.subject") else ""
    return kind if _could_be_kind(kind) and not means(name_header, "headers.own_name") else ""


def _could_be_kind(topic: str) -> bool:
    if has_han(topic):
        return 1 < len(topic) <= _LONGEST_CHINESE_KIND and " " not in topic
    return len(topic) > 2 and len(topic.split()) <= _MOST_WORDS_IN_A_KIND


@cache
def _fillers() -> re.Pattern[str]:
    longest_first = sorted(words("titles.filler"), key=len, reverse=True)
    choices = [word if has_han(word) else rf"\b{word}\b" for word in longest_first]
    # 课程表 lists courses, but 手表 is a word of its own.
    return re.compile("|".join([*choices, r"(?<=\w\w)(?<![手钟腕仪电水])表$"]), re.IGNORECASE)
