"""Excel and OpenDocument workbooks, with cells as the spreadsheet shows them."""

from collections.abc import Iterator

from bot.knowledge.blocks import Block
from bot.knowledge.formats import OLE_MARK, ods, xls, xlsx
from bot.knowledge.formats.limits import PROTECTED
from bot.knowledge.formats.package import OfficePackage
from bot.knowledge.problems import Unreadable

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(data: bytes) -> Iterator[Block]:
    if data.startswith(OLE_MARK):
        if _ENCRYPTED in data:
            raise Unreadable(PROTECTED)
        sheets = xls.sheets(data)
    else:
        package = OfficePackage(data)
        sheets = ods.sheets(package) if ods.CONTENT in package else xlsx.sheets(package, data)
    for sheet in sheets:
        yield from sheet.blocks()
