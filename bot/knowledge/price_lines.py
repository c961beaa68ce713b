"""A price list typed as lines of a document, with no table: "Soup ... $4", "汤 4元"."""

import re
from collections.abc import Iterator

from bot.evidence import Source
from bot.knowledge.contents import ProductTable
from bot.knowledge.profile import FileRules
from bot.knowledge.sheets.headers import parse_header
from bot.knowledge.sheets.products import read_products
from bot.knowledge.sheets.roles import product_columns
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.knowledge.vocabulary import is_header_word, label, language_of, means

_LINE = re.compile(
    r"""(?:[-•·]\s*|\d{1,2}[.、]\s*)?
    (?P<name>[^\W\d][^:：，,。；;]{0,39}?) [\s:：.…—–-]+
    (?P<price>(?:[$¥￥€£][\d,.]+|[\d,.]+(?:-[\d,.]+)?\s?[元块])(?:起|/\w{1,8})?)""",
    re.VERBOSE,
)
_LONGEST_LINE = 70
_FEWEST_LINES = 3


def listed_products(passages: list[Source], rules: FileRules, file: str) -> Iterator[ProductTable]:
    for table in _price_lists(passages):
        if columns := product_columns(table, rules, file, in_sheet=False):
            yield read_products(table, columns, file)[0]


def _price_lists(passages: list[Source]) -> Iterator[SheetTable]:
    """One table for each section that has such lines. A line or two in a whole file is no price list."""
    found = [
        (passage, rows) for passage in passages if passage.kind == "passage" and (rows := _rows(passage))
    ]
    if sum(len(rows) for _, rows in found) >= _FEWEST_LINES:
        for passage, rows in found:
            language = language_of(row.cells[0] for row in rows)
            headers = (parse_header(label(language, "name")), parse_header(label(language, "price")))
            yield SheetTable(headers, rows, title=passage.location, place=passage.location or passage.title)


def _rows(passage: Source) -> tuple[SheetRow, ...]:
    lines = (_LINE.fullmatch(line) for line in passage.text.split("\n") if len(line) <= _LONGEST_LINE)
    rows = [
        SheetRow(0, (line["name"], line["price"])) for line in lines if line and _is_a_thing(line["name"])
    ]
    return () if rows and means(passage.title[-40:], "titles.not_products") else tuple(rows)


def _is_a_thing(name: str) -> bool:
    return not is_header_word(name) and not means(name, "cells.charge", "cells.total", "headers.not_price")
