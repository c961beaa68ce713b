"""Whether an answer holds a text, a clause or a figure."""

import re
from decimal import Decimal

from bot.language.figures import Figure, convert, dimension, find_figures
from bot.language.normalise import fold, one_line

_PAUSE_BETWEEN_NUMBERS = re.compile("(?<=[0-9])，(?=[0-9])")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_MEANINGFUL_SPACE = re.compile(r"(?<=[a-z]) (?=[a-z])|(?<=\d) (?=\d)|(?<=\d[.,]) (?=\d)")
_DASH = re.compile("[‐‑‒–—−]")
_AMOUNT = re.compile(r"(\d[\d.]*)([^\d.:\-~].*)")
_CLAUSE_END = re.compile(r"[，。！？；：\n]|[,.!?;:](?![0-9A-Za-z/])")

_NO_NUMBER_BEFORE = r"(?<!\d)(?<!\d\.)"
_NO_NUMBER_AFTER = r"(?!\d|\.0*[1-9])"
_REST_OF_RANGE = r"(?:[-~至到]\d[\d.]*)?"


def has_text(answer: str, wanted: str) -> bool:
    """Width, case, script and spacing aside. Never part of a longer number, nor from inside a Latin word."""
    return re.search(_pattern(_comparable(wanted)), _comparable(answer)) is not None


def has_clause(answer: str, wanted: str) -> bool:
    """From one punctuation mark to another, so that 可以退货 is not found in 不可以退货."""
    return _between_bars(wanted) in _between_bars(answer)


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]


def has_figures(answer: str, wanted: str) -> bool:
    """Every figure in `wanted`, by value. Either end of a range counts as a figure."""
    shown = find_figures(answer)
    figures = find_figures(wanted)
    return bool(figures) and all(_is_among(figure, shown) for figure in figures)


def is_one_figure(text: str) -> bool:
    """0123 is a code, not an amount."""
    return not re.fullmatch(r"0\d+", text) and [figure.text for figure in find_figures(text)] == [text]


def _comparable(text: str) -> str:
    text = fold(_PAUSE_BETWEEN_NUMBERS.sub(", ", text)).replace("**", "")
    text = _DASH.sub("-", _THOUSANDS_COMMA.sub("", one_line(text)))
    return " ".join(part.replace(" ", "") for part in _MEANINGFUL_SPACE.split(text))


def _pattern(text: str) -> str:
    pattern = re.escape(text)
    if amount := _AMOUNT.fullmatch(text):
        # In 7-8小时 the unit belongs to both ends.
        pattern = re.escape(amount[1]) + _REST_OF_RANGE + re.escape(amount[2])
    pattern = pattern.replace(re.escape(" "), " ?")
    if re.match(r"\d", text):
        pattern = _NO_NUMBER_BEFORE + pattern
    if re.match("[a-z]", text):
        pattern = "(?<![a-z])" + pattern
    if re.search(r"\d$", text):
        pattern += _NO_NUMBER_AFTER
    return pattern


def _between_bars(text: str) -> str:
    return "|" + "".join(f"{_comparable(clause)}|" for clause in clauses(text))


def _is_among(wanted: Figure, shown: list[Figure]) -> bool:
    alike = [figure for figure in shown if figure.kind == wanted.kind]
    if wanted.kind == "date":
        return any(_is_within(figure.key, wanted.key) for figure in alike)
    if wanted.key:
        return any(figure.key == wanted.key for figure in alike)
    values = [value for figure in alike for value in _values(figure, wanted.unit)]
    return all(end in values for end in _ends(wanted))


def _is_within(date: str, wanted: str) -> bool:
    """A day is within its month and its year."""
    return all(part in ("?", other) for part, other in zip(wanted.split("-"), date.split("-"), strict=True))


def _values(figure: Figure, unit: str) -> list[Decimal | None]:
    """The figure's values in `unit`. Only money may go without its unit: other bare numbers may be names."""
    if unit in ("", figure.unit) or (not figure.unit and dimension(unit) == "money"):
        return [*_ends(figure)]
    return [convert(end, figure.unit, unit) for end in _ends(figure)]


def _ends(figure: Figure) -> list[Decimal]:
    return [end for end in (figure.value, figure.high) if end is not None]
