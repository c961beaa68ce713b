"""A grid's way through the stages: find its tables, hide what is internal, and read what each holds."""

from dataclasses import dataclass, replace

from bot.evidence import Source
from bot.knowledge.blocks import Grid, Paragraph
from bot.knowledge.contents import Contents, stem
from bot.knowledge.passages import Outline, pieces
from bot.knowledge.problems import Problem, Severity
from bot.knowledge.profile import FileRules, Profile
from bot.knowledge.sheets import privacy, roles
from bot.knowledge.sheets.header_rows import distinct
from bot.knowledge.sheets.headers import noted_currency
from bot.knowledge.sheets.layout import Layout, find_tables
from bot.knowledge.sheets.naming import with_merged_cells_filled
from bot.knowledge.sheets.notation import with_plain_numbers, with_units
from bot.knowledge.sheets.products import price_problems, read_products
from bot.knowledge.sheets.rows import faq_entries, row_passages, row_text
from bot.knowledge.sheets.table import SheetRow, SheetTable
from bot.language.normalise import squash


@dataclass(frozen=True)
class GridReader:
    """Adds one file's grids to `contents`. In a document, rows of text join the `outline` instead."""

    file: str
    is_sheet: bool
    profile: Profile
    contents: Contents
    outline: Outline

    def read(self, grid: Grid, lead_in: str) -> None:
        self.contents.sheets.append(grid.sheet)
        if f"{self.file}#{grid.sheet}" in self.profile.ignore:
            self._report("skipped: bot.toml ignores it.", "note", grid.sheet)
            return
        rules = self.profile.rules_for(self.file, grid.sheet)
        layout = find_tables(grid, rules)
        tables = [table for table in layout.tables if rules.kind or self._may_be_read(table)]
        if len(tables) == len(layout.tables):
            self._keep_notes(layout)
            self._report_rows(layout, grid.sheet)
        notes = [*map(_text, layout.notes), lead_in, grid.sheet]
        currency = next(filter(None, map(noted_currency, notes)), "")
        for table in map(self._shown_part, tables):
            if table.rows:
                table = with_plain_numbers(with_units(table, rules, currency))
                self._read_table(self._placed(table, grid), rules)

    def _may_be_read(self, table: SheetTable) -> bool:
        if table.columns_meaning("expected") and table.columns_meaning("question"):
            self._report("skipped: regression questions are never evidence.", "note", table.sheet)
            return False
        if self.is_sheet and (reason := privacy.reason_to_withhold(table, self.file)):
            remedy = "List it under ignore in bot.toml to confirm, or set its kind there to read it."
            self._report(f"skipped: {reason}. {remedy}", "warning", table.sheet)
            return False
        return True

    def _keep_notes(self, layout: Layout) -> None:
        if not (self.is_sheet and layout.tables):
            for row in sorted(layout.notes + layout.totals, key=lambda row: row.number):
                self.outline.add(Paragraph(_text(row)))
            return
        first, titles = layout.tables[0], {table.title for table in layout.tables}
        for row in layout.notes:
            for piece in [] if _text(row) in titles else pieces(_text(row)):
                self.contents.passages.append(
                    Source(self.file, first.location(row), piece, title=self._title(first))
                )

    def _report_rows(self, layout: Layout, sheet: str) -> None:
        if layout.totals and self.is_sheet:
            numbers = ", ".join(str(row.number) for row in layout.totals[:10])
            self._report(f"totals are left out (row {numbers}).", "note", sheet)
        for row in layout.overlong:
            message = "the row has more cells than the header. Put quotes round text that holds a comma."
            self._report(message, "warning", f"row {row.number}")

    def _shown_part(self, table: SheetTable) -> SheetTable:
        self.contents.headers.update(squash(text) for one in table.headers for text in (one.name, one.text))
        table, problems = privacy.without_hidden_columns(table, self.profile, self.file)
        self.contents.problems.extend(problems)
        serial = roles.serial_columns(table)
        return table.keeping([at for at in range(len(table.headers)) if at not in serial])

    def _placed(self, table: SheetTable, grid: Grid) -> SheetTable:
        if not self.is_sheet:
            return replace(table, place=self.outline.place, title=table.title or self.outline.place)
        if grid.has_header:  # Records have no header row to count.
            rows = tuple(replace(row, number=row.number - 1) for row in table.rows)
            return replace(table, rows=rows, counted_in="item")
        if not any(header.name for header in table.headers):
            self._report(
                "no header row was found. Add one, or set header_row in bot.toml.", "note", grid.sheet
            )
        return table

    def _read_table(self, table: SheetTable, rules: FileRules) -> None:
        if faq := roles.faq_columns(table, rules):
            for entry in faq_entries(table, faq, self.file):
                if isinstance(entry, Problem):
                    self.contents.problems.append(entry)
                else:
                    self.contents.passages.append(entry)
        elif columns := roles.product_columns(table, rules, self.file, self.is_sheet):
            self._read_products(with_merged_cells_filled(table, columns), columns)
        else:
            if self.is_sheet and rules.kind != "passages" and roles.lacks_names(table):
                message = "it has prices but no column of names, so it is kept as text. Set name in bot.toml."
                self._report(message, "warning", table.sheet)
            self._read_as_text(table)

    def _read_products(self, table: SheetTable, columns: roles.ProductColumns) -> None:
        products, unnamed = read_products(table, columns, self.file)
        self.contents.tables.append(products)
        if columns.standing != "offer":
            self._read_as_text(table)
            return
        self.contents.problems.extend(price_problems(products))
        self.contents.passages.extend(row_passages(table, unnamed, self.file, products.title))
        for row in unnamed:
            self._report(
                "the row has no name, so it is kept as text. Name it.", "warning", table.location(row)
            )

    def _read_as_text(self, table: SheetTable) -> None:
        if self.is_sheet:
            self.contents.passages.extend(
                row_passages(table, list(table.rows), self.file, self._title(table))
            )
        else:
            for row in table.rows:
                self.outline.add(Paragraph(row_text(table, row)))

    def _title(self, table: SheetTable) -> str:
        return " > ".join(dict.fromkeys(filter(None, (stem(self.file), table.sheet_title, table.title))))

    def _report(self, message: str, severity: Severity, location: str) -> None:
        self.contents.problems.append(Problem(self.file, message, severity, location))


def _text(row: SheetRow) -> str:
    return " ".join(distinct(row))
