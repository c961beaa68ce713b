"""One sentence: its names, its figures, and the words that go with each figure."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from bot.check.products import Naming, ProductNames
from bot.check.vocabulary import attributes_in, cue, is_stop_word, terms
from bot.check.weekdays import Days, days_for, days_of, part_of_week
from bot.language.figures import Figure, dimension, find_figures

NAME, FIGURE = "\x01", "\x02"
RANGE_MARKS = ("-", "~", "至", "到", "to")
_CLAUSE_END = re.compile(r"[，；;。！？,{}]|(?<=[哦呢啦哈呀~])~|\b(?:while|whereas|but)\b")
_CLAUSE = re.compile("[^，；;,]+.?")
_SEMICOLON = re.compile("[；;]")
_WORD_BEFORE = re.compile(r"(?<![A-Za-z])[a-z]?[A-Z][A-Za-z-]+ $")
_RATE_FOLLOWS = re.compile(r"[ 只仅大约才就是需要的费用收租金]*$|(?:可以|能)\w{0,2}$")
_SPRINT = re.compile(r"(?<![\d.])(?:0|静止) ?加速[到至] ?100")
_REACH = 120
"""Characters either side that can bear on a figure."""


@dataclass(frozen=True, slots=True)
class FigureSetting:
    """Where a figure stands. `FigureMention` explains the fields."""

    leading: str
    trailing: str
    near: str
    wide: str
    clause: str
    quote: str
    clause_start: int
    clause_end: int
    neighbours: tuple[Figure, ...]
    days: Days
    part: tuple[int, int] | None = None
    """In "A and B are x and y respectively", the span of A for x."""


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: str
    words: str
    """Lower case, with names and figures blanked in place."""
    namings: tuple[Naming, ...]
    figures: tuple[Figure, ...]
    settings: tuple[FigureSetting, ...] = ()


@lru_cache(maxsize=4096)
def parse_sentence(text: str, names: ProductNames) -> Sentence:
    """Cached, because a streamed answer is checked again with each new sentence."""
    namings = names.find(text)
    unnamed = _blank(text, [(it.start, it.end) for it in namings if it.exact], NAME)
    figures = _claims(unnamed, find_figures(unnamed))
    words = _blank(unnamed, [(it.start, it.end) for it in figures], FIGURE).lower()
    sentence = Sentence(text, words, tuple(namings), tuple(figures))
    if not figures:
        return sentence
    breaks = [0, *(match.end() for match in _CLAUSE_END.finditer(words)), len(words) + 1]
    settings = [_setting(sentence, index, breaks) for index in range(len(figures))]
    if cue("respectively").within(words):
        settings = _pair_up(sentence, settings)
    return replace(sentence, settings=tuple(settings))


def kind_of(figure: Figure) -> str:
    if figure.kind != "quantity":
        return figure.kind
    return dimension(figure.unit) or ("money" if figure.text[-1] == "万" else "")


def _blank(text: str, spans: list[tuple[int, int]], filler: str) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], filler * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def _claims(text: str, figures: list[Figure]) -> list[Figure]:
    """Leave out the numbers that state nothing."""
    kept = []
    for figure, following in zip(figures, [*figures[1:], None], strict=False):
        if figure.kind == "ordinal":
            if dimension(figure.unit) == "duration" and figure.text[1].isdigit():
                kept.append(replace(figure, kind="quantity"))
        elif not (
            ends_a_name(text, figure) or _is_article(text, figure, following) or _is_set_phrase(text, figure)
        ):
            kept.append(_with_year(figure, kept[-1]) if kept else figure)
    return kept


def _with_year(date: Figure, previous: Figure) -> Figure:
    """The end of a period leaves out the year that its start gave."""
    if date.kind == previous.kind == "date" and date.key[0] == "?" and previous.key[0] != "?":
        key = previous.key[:4] + date.key[1:]
        return replace(date, key=key) if key >= previous.key else date
    return date


def ends_a_name(text: str, figure: Figure) -> bool:
    """The 6 of Wi-Fi 6."""
    if len(figure.text) > 2 or not figure.text.isdigit() or re.match(" [a-z]+s\\b", text[figure.end :]):
        return False
    word = _WORD_BEFORE.search(text[max(0, figure.start - 20) : figure.start])
    name = word.group().strip().lower() if word else ""
    return bool(name) and not is_stop_word(name) and not attributes_in(name) and name[-1] != "s"


def _is_set_phrase(text: str, figure: Figure) -> bool:
    """0-100 km/h names a measure, and the 7 of 7×24 or 24/7 only says "every day"."""
    if figure.text == "7":
        return text.startswith(("×24", "x24", "*24"), figure.end) or text.endswith("24/", 0, figure.start)
    sprint = _SPRINT.search(text, max(0, figure.start - 8), figure.end + 8)
    if sprint and sprint.start() <= figure.start < sprint.end():
        return True
    return figure.value == 0 and figure.high in (60, 100) and figure.unit in ("", "km", "km/h", "mph")


def _is_article(text: str, figure: Figure, following: Figure | None) -> bool:
    """一款 is "a", and the 一个月 of 一个月99元 is "per month"."""
    if figure.value != 1 or figure.high or not figure.text.lower().startswith(("一", "one")):
        return False
    if dimension(figure.unit) in ("count", "label", "points") or text.endswith("的一天", 0, figure.end):
        return not cue("limit").ends(text[max(0, figure.start - 12) : figure.start].lower())
    if cue("another").ends(text[max(0, figure.start - 2) : figure.start]):
        return True
    if dimension(figure.unit) == "duration" and text.endswith(("元", "块", "块钱"), 0, figure.start):
        return True
    if following is None or kind_of(following) not in ("money", "count", ""):
        return False
    return bool(_RATE_FOLLOWS.match(text[figure.end : following.start]))


def _setting(sentence: Sentence, index: int, breaks: list[int]) -> FigureSetting:
    words, figure = sentence.words, sentence.figures[index]
    clause = bisect_right(breaks, figure.start) - 1
    start, end = max(breaks[clause], figure.start - _REACH), min(breaks[clause + 1], figure.end + _REACH)
    earlier = [it for it in sentence.figures[max(0, index - 8) : index] if it.start >= start]
    later = [it for it in sentence.figures[index + 1 : index + 9] if it.end <= end]
    leading = words[earlier[-1].end if earlier else start : figure.start]
    trailing = words[figure.end : later[0].start if later else end]
    days = _days(sentence, figure, [*earlier, figure, *later])
    near = f"{_near(words, figure, earlier, later, start, end)} {part_of_week(days)}"
    wide = _wide(sentence, index, start, end)
    neighbours = _neighbours(words, figure, (*earlier, *later))
    quote = sentence.text[start:end].strip()
    return FigureSetting(leading, trailing, near, wide, words[start:end], quote, start, end, neighbours, days)


def _neighbours(words: str, figure: Figure, others: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """Two figures of one kind go together in 满500减50. In a longer list there is no telling which do."""
    if all(kind_of(it) != kind_of(figure) for it in others):
        return others
    between = words[min(figure.end, others[0].end) : max(figure.start, others[0].start)]
    return others if len(others) == 1 and not cue("joiner").within(between) else ()


def _near(
    words: str, figure: Figure, earlier: list[Figure], later: list[Figure], start: int, end: int
) -> str:
    """The clause, cut where another figure of the same kind takes over."""
    previous = [it for it in earlier if kind_of(it) == kind_of(figure)]
    following = next((it for it in later if kind_of(it) == kind_of(figure)), None)
    opening = words[start : (previous[0] if previous else figure).start]
    labels_follow = not opening.strip()  # as in "16GB内存 512GB硬盘"
    before, after = opening, words[figure.end : following.start if following else end]
    if previous and not labels_follow:
        own = cue("joiner").split(words[previous[-1].end : figure.start])[-1]
        before = own if terms(own) else opening  # the two ends of "9:00 to 18:00" share a label
    if following:
        pieces = cue("joiner").split(after)
        if cue("joiner").equals(after.strip()) or after.strip() in RANGE_MARKS:
            after = words[following.end : end]  # "6 or 12 months to pay" and "9:00-17:00开放" have one label
        else:
            after = pieces[0] if len(pieces) > 1 or labels_follow else ""
    return f"{before} {after}"


def _wide(sentence: Sentence, index: int, start: int, end: int) -> str:
    """The sentence's opening, and the clauses this side of a semicolon that label no other such figure."""
    words, kind = sentence.words, kind_of(sentence.figures[index])
    alike = [it.start for it in sentence.figures[max(0, index - 20) : index + 20] if kind_of(it) == kind]
    kept = [words[start:end]] if sum(start <= other < end for other in alike) == 1 else []
    for match in _CLAUSE.finditer(words, max(0, start - _REACH), end + _REACH):
        clause, (first, last) = match.group(), match.span()
        if any(first <= other < last for other in alike):
            if first == 0 and ":" in clause[: alike[0]]:  # "Delivery: …" heads the whole sentence
                kept.append(clause.partition(":")[0])
            continue
        is_opening = last <= alike[0]
        is_cut_off = _SEMICOLON.search(words, min(last - 1, end - 1), max(first, start))
        if (is_opening or not is_cut_off) and not cue("compared").starts(clause):
            kept.append(clause)
    return " ".join(kept)


def _days(sentence: Sentence, figure: Figure, clause: list[Figure]) -> Days:
    """Those of its clause, or those that open the sentence, as in "On Sundays, we close at 4pm"."""
    if figure.kind == "weekday":
        return frozenset()
    words = sentence.words
    if any(it.kind == "weekday" for it in clause):
        paired = [it for it in clause if kind_of(it) in ("weekday", kind_of(figure))]
        return days_for(figure, [it for it in paired if not _is_day_off(words, it)])
    opening = list(takewhile(lambda it: it.kind == "weekday", sentence.figures))
    if not opening or sentence.figures[len(opening)] not in clause:
        return frozenset()
    stands_alone = _CLAUSE_END.match(words, opening[-1].end) and not terms(words[: opening[0].start])
    return days_of(*opening) if stands_alone else frozenset()


def _is_day_off(words: str, day: Figure) -> bool:
    if day.kind != "weekday":
        return False
    return cue("shut").ends(words[: day.start]) or cue("shut").starts(words[day.end :])


def _pair_up(sentence: Sentence, settings: list[FigureSetting]) -> list[FigureSetting]:
    """Give each figure of a "respectively" list its own part of the list that leads it."""
    words = sentence.words
    mark, _ = cue("respectively").spans(words)[0]
    is_chinese = not words[mark].isascii()
    listed_figures = [n for n, it in enumerate(sentence.figures) if (it.start > mark) == is_chinese]
    if not listed_figures:
        return settings
    first = sentence.figures[listed_figures[0]]
    indexes = [n for n in listed_figures if kind_of(sentence.figures[n]) == kind_of(first)]
    stop = min(mark, first.start)
    commas = re.finditer(r",(?! ?and )", words[:stop])
    joints = sorted([*(comma.span() for comma in commas), *cue("joiner").spans(words[:stop])])
    indexes = indexes[: len(joints) + 1]
    if len(indexes) < 2:
        return settings
    joints = joints[1 - len(indexes) :]
    opening = max(words.rfind(pause, 0, joints[0][0]) for pause in "，；;,") + 1
    parts = zip([opening, *(end for _, end in joints)], [*(start for start, _ in joints), stop], strict=True)
    for index, (start, end) in zip(indexes, parts, strict=True):
        near = words[start:end]
        settings[index] = replace(
            settings[index], near=near, wide=words[joints[-1][1] : first.start], part=(start, end)
        )
    return settings
