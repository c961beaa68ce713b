"""What calamine does not tell of an .xlsx file: number formats, hidden columns, and its size beforehand."""

import posixpath
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

_BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_MOST_COLUMNS = 16_384


@dataclass
class SheetStyles:
    height: int = 0
    width: int = 0
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: bool = False


def read_styles(archive: ZipFile) -> dict[str, SheetStyles]:
    """By sheet name. Empty for the other formats that are zip files."""
    parts = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/") for link in links}
    formats = _cell_formats(archive.read("xl/styles.xml")) if "xl/styles.xml" in parts else {}
    styles = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        if targets.get(link) in parts:
            styles[sheet.get("name", "")] = _SheetScanner(formats).scan(archive, targets[link])
    return styles


def _cell_formats(xml: bytes) -> dict[str, str]:
    """Each style's number format, by the style's number."""
    root = ElementTree.fromstring(xml)
    custom = {one.get("numFmtId", ""): one.get("formatCode", "") for one in root.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_FORMATS | custom
    styles = root.iterfind("{*}cellXfs/*")
    return {str(number): codes.get(style.get("numFmtId", ""), "") for number, style in enumerate(styles)}


class _SheetScanner:
    """Streams through a sheet's XML, which may be far larger than the memory its cells need."""

    def __init__(self, formats: dict[str, str]) -> None:
        self._formats = formats
        self._styles = SheetStyles()
        self._row = self._column = -1
        self._format = self._tag = ""
        self._awaits_result = self._is_text = False

    def scan(self, archive: ZipFile, part: str) -> SheetStyles:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._text
        with archive.open(part) as stream:
            parser.ParseFile(stream)
        self._styles.uncalculated |= self._awaits_result
        return self._styles

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._tag = name.rpartition(":")[2]
        if self._tag == "c":
            self._styles.uncalculated |= self._awaits_result
            self._awaits_result = False
            self._is_text = attributes.get("t") == "str"
            self._format = self._formats.get(attributes.get("s", "0"), "")
            self._move_to(attributes.get("r", ""))
        elif self._tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif self._tag == "f":
            self._awaits_result = not self._is_text  # A text result may well be empty.
        elif self._tag in ("v", "is"):
            self._styles.height = max(self._styles.height, self._row + 1)
            self._styles.width = max(self._styles.width, self._column + 1)
            if self._format:
                self._styles.formats[self._row, self._column] = self._format
        elif self._tag == "col" and attributes.get("hidden") in ("1", "true"):
            last = min(int(attributes["max"]), _MOST_COLUMNS)
            self._styles.hidden_columns.update(range(int(attributes["min"]) - 1, last))

    def _text(self, text: str) -> None:
        if self._tag == "v" and text.strip():
            self._awaits_result = False

    def _move_to(self, reference: str) -> None:
        self._column += 1
        if parts := _REFERENCE.fullmatch(reference):
            column = 0
            for letter in parts.group(1):
                column = column * 26 + ord(letter) - ord("A") + 1
            self._row, self._column = int(parts.group(2)) - 1, column - 1
