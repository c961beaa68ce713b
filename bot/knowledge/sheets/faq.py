"""The entries of an FAQ sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.evidence import Source
from bot.knowledge.passages import faq_source, pieces
from bot.knowledge.problems import Problem
from bot.knowledge.sheets.roles import FaqColumns
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.language.normalise import one_line, squash

_QUESTION_SEPARATOR = re.compile(r"[\n|;；]|(?<=[?？])[、,，/]?")
_ONE_TO_A_LINE = re.compile(r"[一每]行|[换換]行|per line", re.IGNORECASE)
_LONGEST_QUESTION = 60  # Import templates put a passage without a question in the question's column.


def faq_entries(table: SheetTable, columns: FaqColumns, file: str) -> Iterator[Source | Problem]:
    similar = [at for at in table.columns_meaning("similar") if at != columns.question]
    dates = table.columns_meaning("valid_from", "valid_until", "valid_period")
    used = {columns.question, columns.answer, *similar, *dates}
    titles = [at for at in table.columns_meaning("faq_title") if at not in used][:1]
    topics = [
        at for at in table.columns_meaning("category", "product", "model") if at not in {*used, *titles}
    ]
    for at, header in enumerate(table.headers):
        if at not in {*used, *topics, *titles} and table.values(at):
            yield Problem(
                file, f'column "{header.text or at + 1}" is not part of the FAQ.', "note", table.sheet
            )
    answers: dict[tuple[str, ...], str] = {}
    for row in _whole_rows(table, columns, titles):
        title = one_line("".join(row.cells[at] for at in titles))
        question, *wordings = _wordings(row.cells[columns.question], table.headers[columns.question].text)
        question, answer, location = question or title, row.cells[columns.answer], table.location(row)
        if not answer and (len(question) > _LONGEST_QUESTION or question.endswith("。")):
            yield from (Source(file, location, piece) for piece in pieces(question))
        elif not question or not answer:
            lacking = f'"{question}" has no answer' if question else "the row has no question"
            yield Problem(file, f"{lacking}. Fill it in, or remove the row.", "warning", location)
            if answer:
                yield Source(file, location, answer)
        else:
            if answers.setdefault((squash(question), *(row.cells[at] for at in topics)), answer) != answer:
                yield Problem(file, f'"{question}" has another answer above. Keep one.', "warning", location)
            wordings += (
                one_line(part) for at in similar for part in _QUESTION_SEPARATOR.split(row.cells[at])
            )
            above = (
                row.section,
                *(one_line(row.cells[at]) for at in topics),
                title if title != question else "",
            )
            entry = faq_source(file, location, question, answer, " > ".join(filter(None, above)))
            yield replace(entry, aliases=tuple(filter(None, wordings)))


def _wordings(cell: str, header: str) -> list[str]:
    lines = cell.split("\n")
    are_several = _ONE_TO_A_LINE.search(header) or all(line.endswith(("?", "？")) for line in lines)
    return lines if are_several else [one_line(cell)]


def _whole_rows(table: SheetTable, columns: FaqColumns, titles: list[int]) -> list[SheetRow]:
    """An answer may go on in the rows below, beside a blank or a merged question."""
    growing = [columns.answer, *table.columns_meaning("similar")]
    is_template = bool(titles)  # There, a row without a question is an entry of its own.
    rows: list[SheetRow] = []
    previous = -1
    for row in table.rows:
        question = row.cells[columns.question]
        above = rows[-1].cells if rows and row.number == previous + 1 else None
        is_merged = above and row.number in table.continued_rows and question == above[columns.question]
        if above and above[columns.question] and (is_merged or not (question or is_template)):
            cells = list(above)
            for at in growing:
                if row.cells[at] and not cells[at].endswith(row.cells[at]):
                    cells[at] = f"{cells[at]}\n{row.cells[at]}".strip()
            rows[-1] = replace(rows[-1], cells=tuple(cells))
        else:
            rows.append(row)
        previous = row.number
    return rows
