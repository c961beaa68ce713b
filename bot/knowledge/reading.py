"""Reading one file into passages, products and problems."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from bot.evidence import Source
from bot.knowledge.blocks import Block, Grid, Paragraph, Remark
from bot.knowledge.contents import Contents
from bot.knowledge.formats import read_blocks
from bot.knowledge.passages import Outline, pieces
from bot.knowledge.price_lines import price_lists
from bot.knowledge.problems import Problem, Severity, Unreadable
from bot.knowledge.profile import FileRules, Profile
from bot.knowledge.sheets import privacy, roles
from bot.knowledge.sheets.header_rows import distinct
from bot.knowledge.sheets.headers import noted_currency
from bot.knowledge.sheets.layout import Layout, find_tables
from bot.knowledge.sheets.naming import with_merged_cells_filled
from bot.knowledge.sheets.notation import with_plain_numbers, with_units
from bot.knowledge.sheets.products import price_problems, read_products
from bot.knowledge.sheets.rows import faq_entries, row_passages, row_text
from bot.knowledge.sheets.table import Table
from bot.knowledge.vocabulary import means
from bot.text.normalise import one_line, shorten, squash

_MOST_PROBLEMS = 50
_TO_CONFIRM = "List it under ignore in bot.toml to confirm, or set its kind there to read it."


def read_file(file: str, data: bytes, profile: Profile) -> Contents:
    """Never raises: a file that cannot be read has an error among its problems."""
    suffix = file[file.rfind(".") :].lower()
    try:
        blocks, is_sheet = (
            read_blocks(data, suffix, profile.rules_for(file).encoding) if data else ([], False)
        )
        return _FileReader(file, profile, is_sheet).read(blocks)
    except Unreadable as error:
        message = str(error)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        cause = shorten(one_line(str(error)), 100) or type(error).__name__
        message = f"it is damaged, or not really a {suffix} file ({cause}). Open it and save it again."
    return Contents(problems=[Problem(file, message, "error")])


class _FileReader:
    def __init__(self, file: str, profile: Profile, is_sheet: bool) -> None:
        self._file = file
        self._stem = file.rpartition("/")[2].rpartition(".")[0]
        self._profile = profile
        self._is_sheet = is_sheet
        self._outline = Outline(file)
        self._contents = Contents()
        self._last_text = ""

    def read(self, blocks: list[Block]) -> Contents:
        contents = self._contents
        if not self._is_sheet and means(self._stem, "titles.internal"):
            self._report(
                "its name suggests that it is internal, yet customers can see it. Move or rename it."
            )
        for block in blocks:
            if isinstance(block, Grid):
                self._read_grid(block)
            elif isinstance(block, Remark):
                self._report(block.message, "warning" if block.warning else "note")
            else:
                self._outline.add(block)
                self._last_text = block.text
        prose = self._outline.passages()
        self._read_price_lists(prose)
        passages = [*prose, *contents.passages]
        contents.passages = [replace(one, title=self._stem) if not one.title else one for one in passages]
        if not (contents.passages or contents.tables or contents.problems):
            self._report("it holds no text or rows. Fill it in, or remove it.")
        contents.problems = list(_abridged(contents.problems))
        return contents

    def _read_price_lists(self, prose: list[Source]) -> None:
        rules = self._profile.rules_for(self._file)
        for table in price_lists(prose):
            if columns := roles.product_columns(table, rules, self._file, in_sheet=False):
                self._contents.tables.append(read_products(table, columns, self._file)[0])

    def _read_grid(self, grid: Grid) -> None:
        rules = self._profile.rules_for(self._file, grid.sheet)
        self._contents.sheets.append(grid.sheet)
        if grid.sheet and f"{self._file}#{grid.sheet}" in self._profile.ignore:
            self._report("skipped: bot.toml ignores it.", "note", grid.sheet)
            return
        layout = find_tables(grid, rules)
        notes = [" ".join(distinct(row)) for row in layout.notes]
        currency = next(filter(None, map(noted_currency, [*notes, self._last_text, grid.sheet])), "")
        tables = [table for table in layout.tables if rules.kind or self._may_be_read(table)]
        if len(tables) == len(layout.tables):
            self._keep_notes(layout, grid)
        for table in tables:
            self._contents.headers.update(
                squash(text) for one in table.headers for text in (one.name, one.text)
            )
            table, problems = privacy.without_hidden_columns(table, self._profile, self._file)
            self._contents.problems += problems
            serial = roles.serial_columns(table)
            table = table.keeping([at for at in range(len(table.headers)) if at not in serial])
            if table.rows:
                self._read_table(
                    self._placed(with_plain_numbers(with_units(table, rules, currency)), grid), rules
                )

    def _may_be_read(self, table: Table) -> bool:
        if table.columns_meaning("expected") and table.columns_meaning("question"):
            self._report("skipped: regression questions are never evidence.", "note", table.sheet)
            return False
        if self._is_sheet and (column := privacy.private_column(table)):
            self._report(
                f'skipped: "{column}" suggests records of people. {_TO_CONFIRM}', "warning", table.sheet
            )
            return False
        titles = (self._stem, table.sheet, table.title) if self._is_sheet else ()
        if title := next((title for title in titles if means(title, "titles.internal")), ""):
            self._report(f'skipped: "{title}" looks internal. {_TO_CONFIRM}', "warning", table.sheet)
            return False
        return True

    def _keep_notes(self, layout: Layout, grid: Grid) -> None:
        titles = {table.title for table in layout.tables}
        notes = [row for row in layout.notes if " ".join(distinct(row)) not in titles]
        if not self._is_sheet:
            notes = sorted(layout.notes + layout.totals, key=lambda row: row.number)
        elif layout.totals:
            numbers = ", ".join(str(row.number) for row in layout.totals[:10])
            self._report(f"totals are left out (row {numbers}).", "note", grid.sheet)
        for row in layout.overlong:
            message = "the row has more cells than the header. Put quotes round text that holds a comma."
            self._report(message, "warning", f"row {row.number}")
        for row in notes:
            text = " ".join(distinct(row))
            if self._is_sheet and layout.tables:
                location = layout.tables[0].location(row)
                title = layout.tables[0].title or grid.sheet
                self._contents.passages += [
                    Source(self._file, location, one, title=title) for one in pieces(text)
                ]
            else:
                self._outline.add(Paragraph(text))

    def _placed(self, table: Table, grid: Grid) -> Table:
        if not self._is_sheet:
            return replace(table, place=self._outline.place, title=table.title or self._outline.place)
        if grid.has_header:  # Records have no header row to count.
            rows = tuple(replace(row, number=row.number - 1) for row in table.rows)
            return replace(table, rows=rows, counted_in="item")
        return table

    def _read_table(self, table: Table, rules: FileRules) -> None:
        if not any(header.name for header in table.headers) and self._is_sheet:
            self._report(
                "no header row was found. Add one, or set header_row in bot.toml.", "note", table.sheet
            )
        if faq := roles.faq_columns(table, rules):
            for entry in faq_entries(table, faq, self._file):
                if isinstance(entry, Problem):
                    self._contents.problems.append(entry)
                else:
                    self._contents.passages.append(entry)
        elif columns := roles.product_columns(table, rules, self._file, self._is_sheet):
            self._read_products(with_merged_cells_filled(table, columns), columns)
        else:
            if self._is_sheet and rules.kind != "passages" and roles.lacks_names(table):
                message = "it has prices but no column of names, so it is kept as text. Set name in bot.toml."
                self._report(message, "warning", table.sheet)
            self._read_as_text(table)

    def _read_products(self, table: Table, columns: roles.ProductColumns) -> None:
        products, unnamed = read_products(table, columns, self._file)
        self._contents.tables.append(products)
        if not columns.is_certain:
            self._read_as_text(table)
            return
        self._contents.problems += price_problems(products)
        self._contents.passages += row_passages(table, unnamed, self._file, products.title)
        for row in unnamed:
            self._report(
                "the row has no name, so it is kept as text. Name it.", "warning", table.location(row)
            )

    def _read_as_text(self, table: Table) -> None:
        if self._is_sheet:
            title = " > ".join(dict.fromkeys(filter(None, (self._stem, table.sheet, table.title))))
            self._contents.passages += row_passages(table, list(table.rows), self._file, title)
        else:
            for row in table.rows:
                self._outline.add(Paragraph(row_text(table, row)))

    def _report(self, message: str, severity: Severity = "warning", location: str = "") -> None:
        self._contents.problems.append(Problem(self._file, message, severity, location))


def _abridged(problems: list[Problem]) -> Iterator[Problem]:
    seen: Counter[Severity] = Counter()
    for problem in dict.fromkeys(problems):
        seen[problem.severity] += 1
        if seen[problem.severity] <= _MOST_PROBLEMS:
            yield problem
    for severity, count in seen.items():
        if count > _MOST_PROBLEMS:
            yield Problem(problems[0].file, f"and {count - _MOST_PROBLEMS:,} more {severity}s.", severity)
