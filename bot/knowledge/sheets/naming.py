"""Naming each row, when the name is spread over columns or repeated for each size."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.knowledge.sheets.cells import read_cell
from bot.knowledge.sheets.roles import ProductColumns
from bot.knowledge.sheets.table import Row, Table
from bot.language.normalise import one_line, squash

_LIST_SEPARATOR = re.compile(r"[,，;；、|/\n]")
_LONGEST_QUALIFIER = 24


def with_merged_cells_filled(table: Table, columns: ProductColumns) -> Table:
    """A CSV keeps only the top cell of a merged category, brand or name."""
    groups = [*table.columns_meaning("brand")[:1], *([] if columns.category is None else [columns.category])]
    merged = [at for at in groups if at < columns.names[0] and _looks_merged(table, at)]
    variants = [at for at in table.columns_meaning("model", "variant") if at not in columns.names]
    # What stands before the variant describes the whole product, and is given only in its first row.
    shared = [*columns.names, *range(min([*variants, *columns.prices], default=0))]
    rows: list[Row] = []
    for row in table.rows:
        is_variant = any(row.cells[at] for at in variants) and not any(row.cells[at] for at in columns.names)
        gaps = {at for at in [*merged, *(shared if is_variant else ())] if not row.cells[at]}
        if gaps and rows:
            row = replace(
                row, cells=tuple((rows[-1] if at in gaps else row).cells[at] for at in range(len(row.cells)))
            )
        rows.append(row)
    return replace(table, rows=tuple(rows))


def name_rows(table: Table, columns: ProductColumns) -> list[tuple[str, tuple[str, ...]]]:
    """Each row's name and aliases. A row without a name gets an empty one."""
    plain_names = [_joined([row.cells[at] for at in columns.names]) for row in table.rows]
    namesakes = defaultdict(list)
    for name, row in zip(plain_names, table.rows, strict=True):
        namesakes[name.lower()].append(row)
    candidates = _qualifying_columns(table, columns)
    qualifiers = {name: _telling_apart(rows, candidates) for name, rows in namesakes.items() if len(rows) > 1}
    brand = next((at for at in table.columns_meaning("brand") if at not in columns.names), None)
    is_model = columns.names[0] in table.columns_meaning("model", "code")
    models = [at for at in table.columns_meaning("model") if at not in columns.names][:1]
    named = []
    for plain_name, row in zip(plain_names, table.rows, strict=True):
        chosen = qualifiers.get(plain_name.lower(), [])
        details = [_shown(table, row, at) for at in chosen if at != brand]
        unbranded = _joined([plain_name, *details])
        branded = unbranded if brand is None else _joined([row.cells[brand], unbranded])
        name = branded if is_model or brand in chosen else unbranded
        with_model = _joined([plain_name, *(row.cells[at] for at in models)])
        aliases = [plain_name, with_model, unbranded, branded, *_listed_aliases(row, columns)]
        if len(columns.names) > 1:
            aliases.append(one_line(row.cells[columns.names[-1]]))
        others = tuple(alias for alias in dict.fromkeys(aliases) if alias and alias != name)
        named.append((name, others) if plain_name else ("", ()))
    return named


def _looks_merged(table: Table, column: int) -> bool:
    values = table.values(column)
    return bool(table.rows[0].cells[column]) and all(a != b for a, b in pairwise(values))


def _qualifying_columns(table: Table, columns: ProductColumns) -> list[int]:
    known = table.columns_meaning("brand", "model", "variant", "category", "subject")
    before_price = range(min(columns.prices, default=0))
    unfit = {*columns.names, *columns.prices, *columns.aliases, *table.columns_meaning("code")}
    unknown = [at for at in before_price if at not in table.columns_meaning("attribute")]
    return [at for at in dict.fromkeys([*known, *unknown]) if at not in unfit]


def _telling_apart(rows: Sequence[Row], candidates: Sequence[int]) -> list[int]:
    """The fewest columns, in order of preference, that make these rows differ."""
    chosen: list[int] = []
    kinds = 1
    for at in candidates:
        with_it = len({tuple(row.cells[column] for column in [*chosen, at]) for row in rows})
        if with_it > kinds and all(len(row.cells[at]) <= _LONGEST_QUALIFIER for row in rows):
            chosen.append(at)
            kinds = with_it
    return sorted(chosen)


def _shown(table: Table, row: Row, column: int) -> str:
    return read_cell("", row.cells[column], table.headers[column].unit).text


def _listed_aliases(row: Row, columns: ProductColumns) -> list[str]:
    listed = [alias for at in columns.aliases for alias in _LIST_SEPARATOR.split(row.cells[at])]
    # A short number as a name would match every quantity in a question.
    codes = [code for at in columns.codes if not (code := row.cells[at]).isdigit() or len(code) > 4]
    return [one_line(alias) for alias in [*listed, *codes]]


def _joined(parts: Sequence[str]) -> str:
    """Parts of a name, without one that another already holds."""
    parts = list(dict.fromkeys(one_line(part) for part in parts if part))
    if len(parts) > 1 and squash(parts[1]).startswith(squash(parts[0])):
        parts = parts[1:]
    return " ".join(parts)
