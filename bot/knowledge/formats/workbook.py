"""Excel and OpenDocument workbooks, with cells as the spreadsheet shows them."""

import io
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from bot.knowledge.blocks import Block, Grid, Remark
from bot.knowledge.formats import OLE_MARK, ZIP_MARK
from bot.knowledge.formats.limits import check_cells, open_archive
from bot.knowledge.formats.number_formats import shown
from bot.knowledge.formats.sheet_styles import SheetStyles, read_styles
from bot.knowledge.problems import Unreadable

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_PROTECTED = "it is protected by a password. Save a copy without one."


def read(data: bytes) -> Iterator[Block]:
    if data.startswith(OLE_MARK) and _ENCRYPTED in data:
        raise Unreadable(_PROTECTED)
    styles = read_styles(open_archive(data)) if data.startswith(ZIP_MARK) else {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise Unreadable(_PROTECTED) from error
    cells = 0
    for sheet in book.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            yield Remark(f'sheet "{sheet.name}" is hidden, so it is left out.')
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            sheet_styles = styles.get(sheet.name, SheetStyles())
            # calamine fills the whole rectangle, so one far-off cell could exhaust the memory.
            check_cells(cells := cells + sheet_styles.height * sheet_styles.width)
            yield from _sheet(book.get_sheet_by_name(sheet.name), sheet_styles)


def _sheet(sheet: CalamineSheet, styles: SheetStyles) -> Iterator[Block]:
    check_cells((sheet.total_height + 1) * (sheet.total_width + 1))
    rows = [
        [shown(value, styles.formats.get((y, x), "")) for x, value in enumerate(row)]
        for y, row in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in rows[top : bottom + 1]:
            for x in range(left, min(right + 1, len(row))):
                row[x] = rows[top][left]
    hidden = {x for x in styles.hidden_columns if any(x < len(row) and row[x] for row in rows)}
    if hidden:
        yield Remark(f'sheet "{sheet.name}" has {len(hidden)} hidden column(s), which are left out.')
        rows = [[cell for x, cell in enumerate(row) if x not in hidden] for row in rows]
    if styles.uncalculated:
        remedy = "Open the file in a spreadsheet program and save it."
        yield Remark(f'sheet "{sheet.name}" has formulas with no saved result. {remedy}', warning=True)
    if any(map(any, rows)):
        yield Grid(rows, sheet.name)
