"""Rows as text: FAQ entries, and the rows of other tables with their headers."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.evidence import Source
from bot.knowledge.catalog import punctuation
from bot.knowledge.passages import faq_source, pieces
from bot.knowledge.problems import Problem
from bot.knowledge.sheets.cells import read_cell
from bot.knowledge.sheets.roles import FaqColumns
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.knowledge.vocabulary import means
from bot.language.normalise import one_line, squash

_QUESTION_SEPARATOR = re.compile(r"[\n|;；]|(?<=[?？])[、,，/]?")


def row_text(table: SheetTable, row: SheetRow) -> str:
    colon, semicolon = punctuation([*row.cells, *(header.name for header in table.headers)])
    facts = [row.section] if row.section else []
    if len(row.cells) == 2 and all(row.cells) and means(table.headers[1].text, "headers.value"):
        return semicolon.join([*facts, one_line(colon.join(row.cells))])
    for header, cell in zip(table.headers, row.cells, strict=True):
        if cell:
            shown = read_cell("", cell, header.unit).text if header.unit else one_line(cell)
            # A unit that the cell did not take stays in the header.
            name = header.name if shown != one_line(cell) else header.text
            facts.append(f"{name}{colon}{shown}" if name else shown)
    return semicolon.join(dict.fromkeys(facts))


def row_passages(table: SheetTable, rows: list[SheetRow], file: str, title: str) -> Iterator[Source]:
    for row in rows:
        first, *others = pieces(row_text(table, row))
        yield Source(file, table.location(row), first, title=title)
        for piece in others:
            yield Source(file, table.location(row), piece, title=f"{title} > {one_line(row.cells[0])[:60]}")


def faq_entries(table: SheetTable, columns: FaqColumns, file: str) -> Iterator[Source | Problem]:
    similar = [at for at in table.columns_meaning("similar") if at != columns.question]
    used = {columns.question, columns.answer, *similar}
    topics = [at for at in table.columns_meaning("category", "product", "model") if at not in used]
    for at, header in enumerate(table.headers):
        if at not in used and at not in topics and table.values(at):
            yield Problem(
                file, f'column "{header.text or at + 1}" is not part of the FAQ.', "note", table.sheet
            )
    answers: dict[tuple[str, ...], str] = {}
    for row in table.rows:
        question, answer = one_line(row.cells[columns.question]), row.cells[columns.answer]
        location = table.location(row)
        if not question or not answer:
            lacking = f'"{question}" has no answer' if question else "the row has no question"
            yield Problem(file, f"{lacking}. Fill it in, or remove the row.", "warning", location)
            if answer:
                yield Source(file, location, answer)
            continue
        if answers.setdefault((squash(question), *(row.cells[at] for at in topics)), answer) != answer:
            yield Problem(file, f'"{question}" has another answer above. Keep one.', "warning", location)
        others = (one_line(part) for at in similar for part in _QUESTION_SEPARATOR.split(row.cells[at]))
        topic = " > ".join(filter(None, (row.section, *(one_line(row.cells[at]) for at in topics))))
        entry = faq_source(file, location, question, answer, topic)
        yield replace(entry, aliases=tuple(filter(None, others)))
