"""Cases from a sheet with two columns, as spreadsheets export it."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.language.normalise import printable, squash
from bot.regression.cases import Case, CaseTurn
from bot.regression.checks import Check, make_check, status_named
from bot.regression.files import error_at

_QUESTION_HEADERS = ("question", "问题")
_EXPECTED_HEADERS = ("expected", "期望")
_DELIMITERS = ",;\t|，"
_ALL_OF = re.compile("[;；\n]")
_ONE_OF = re.compile("[|｜]")


@dataclass(frozen=True)
class _CaseColumns:
    line: int
    delimiter: str
    names: list[str]
    question: int
    expected: int


def parse_csv(text: str, path: Path) -> list[Case]:
    if not text.strip():
        return []
    lines = text.split("\n")
    header = _find_header(lines, path)
    _mention_unread_columns(header, path)
    cases = []
    for line, cells in _rows("\n".join(lines[header.line :]), header, path):
        if any(cells) and cells[: len(header.names)] != header.names:
            try:
                cases.append(Case("", (_turn(cells, header, line),), line))
            except ValueError as error:
                raise error_at(path, line, str(error)) from error
    return cases


def _find_header(lines: list[str], path: Path) -> _CaseColumns:
    """It may stand below a title, and it shows which delimiter the file uses."""
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            names = [
                name.strip().strip('"').strip() for name in line.rstrip(f"{delimiter} ").split(delimiter)
            ]
            questions = [index for index, name in enumerate(names) if squash(name) in _QUESTION_HEADERS]
            expected = [index for index, name in enumerate(names) if squash(name) in _EXPECTED_HEADERS]
            if len(questions) == len(expected) == 1:
                return _CaseColumns(number, delimiter, names, questions[0], expected[0])
            if questions and expected:
                raise error_at(
                    path, number, "a column is named twice. Keep one, and join its texts with `;`."
                )
    raise error_at(path, 1, "there is no header. Make the first row `question,expected` or `问题,期望`.")


def _mention_unread_columns(header: _CaseColumns, path: Path) -> None:
    read = (header.question, header.expected)
    if unread := [name for index, name in enumerate(header.names) if name and index not in read]:
        logging.getLogger(__name__).warning("%s: these columns are not checks: %s.", path, ", ".join(unread))


def _rows(body: str, header: _CaseColumns, path: Path) -> Iterator[tuple[int, list[str]]]:
    # Strict, or an unclosed quote would swallow the rows below it. A space after a closing one is harmless.
    body = re.sub(f'" +(?=[{header.delimiter}\n]|$)', '"', body)
    reader = csv.reader(io.StringIO(body), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, [printable(cell).strip() for cell in cells]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise error_at(
            path, line, f'invalid CSV ({error}). Close each "quote", and double any inside.'
        ) from error


def _turn(cells: list[str], header: _CaseColumns, line: int) -> CaseTurn:
    if any(cells[len(header.names) :]):
        raise ValueError(
            f'this row has too many cells. Put "quotes" round text with {header.delimiter!r} in it.'
        )
    cells = cells + [""] * len(header.names)
    question = cells[header.question]
    parts = [part.strip() for part in _ALL_OF.split(cells[header.expected]) if part.strip()]
    if not question:
        raise ValueError("this row has no question. Add it, or delete the row.")
    if not parts:
        raise ValueError("this row checks nothing. Fill in what the answer must hold, or delete the row.")
    return CaseTurn(question, tuple(_check(part) for part in parts), line)


def _check(part: str) -> Check:
    choices = [choice.strip() for choice in _ONE_OF.split(part) if choice.strip()]
    is_status = all(map(status_named, choices))
    return make_check("status" if is_status else "expected", choices)
