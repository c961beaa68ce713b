"""`bot.toml`: the company's name and words, and its corrections to what the reader guesses."""

import codecs
import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NoReturn

from bot.errors import DataError
from bot.language.decoding import decode, unfenced
from bot.language.normalise import LANGUAGES, Language, one_line, printable

PROFILE_FILE = "bot.toml"
KINDS = ("products", "faq", "passages")
STRICTNESS = ("relaxed", "normal", "strict", "faq_only")
_MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class FileRules:
    """One `[files."…"]` table. Whatever is left empty is guessed."""

    kind: str = ""
    encoding: str = ""
    header_row: int = 0
    transposed: bool | None = None
    name: tuple[str, ...] = ()
    alias: tuple[str, ...] = ()
    price: str = ""
    category: str = ""
    question: str = ""
    answer: str = ""
    units: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    name: str = ""
    greeting: Mapping[Language, str] = field(default_factory=dict)
    contact: str = ""
    language: Language | None = None
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    synonyms: tuple[tuple[str, ...], ...] = ()
    ignore: tuple[str, ...] = ()
    hide_columns: tuple[str, ...] = ()
    show_columns: tuple[str, ...] = ()
    files: Mapping[str, FileRules] = field(default_factory=dict)
    strictness: str = "normal"

    def rules_for(self, file: str, sheet: str = "") -> FileRules:
        """The rules under `file#sheet`, or else under the first pattern that matches the file."""
        if rules := self.files.get(f"{file}#{sheet}"):
            return rules
        return next((rules for pattern, rules in self.files.items() if matches(file, pattern)), FileRules())


def matches(file: str, pattern: str) -> bool:
    """A pattern is a path, a folder that holds the file, or either with `*` and `?`."""
    pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/").replace("[", "[[]").lower()
    return fnmatchcase(file.lower(), pattern) or fnmatchcase(file.lower(), f"{pattern}/*")


def load_profile(folder: Path | str) -> Profile:
    folder = Path(folder)
    remedy = "Point --data or BOT_DATA at the folder that holds your files."
    try:
        if not folder.is_dir():
            cause = "is a file, not a folder" if folder.exists() else "does not exist"
            raise DataError(f"The data folder {folder} {cause}. {remedy}")
        path = folder / PROFILE_FILE
        return _ProfileReader(path).read() if path.is_file() else Profile()
    except OSError as error:
        raise DataError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.") from error


class _ProfileReader:
    """Checks each value's type, and names the line of a mistake."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._source = ""

    def read(self) -> Profile:
        table = self._parse()
        self._check_keys(table, [known.name for known in fields(Profile)], "")
        aliases, files = self._table(table, "aliases"), self._table(table, "files")
        return Profile(
            name=self._text(table, "name"),
            greeting=self._greeting(table),
            contact=self._text(table, "contact"),
            language=self._language(table),
            aliases={name: self._product_aliases(aliases, name) for name in aliases},
            synonyms=self._synonyms(table),
            ignore=self._texts(table, "ignore"),
            hide_columns=self._texts(table, "hide_columns"),
            show_columns=self._texts(table, "show_columns"),
            files={pattern: self._file_rules(files, pattern) for pattern in files},
            strictness=self._choice(table, "strictness", STRICTNESS) or Profile.strictness,
        )

    def _parse(self) -> dict[str, Any]:
        if self._path.stat().st_size > _MAX_BYTES:
            raise DataError(f"{self._path} is over 5 MB. Move long lists of aliases into the product sheet.")
        try:
            self._source = unfenced(decode(self._path.read_bytes())).replace("\u00a0", " ")
            return tomllib.loads(self._source)
        except tomllib.TOMLDecodeError as error:
            remedy = 'Write key = "text" with straight quotes, and quote keys that hold Chinese or spaces.'
            raise DataError(f"{self._path} is not valid TOML: {error}. {remedy}") from error
        except (ValueError, RecursionError) as error:
            raise DataError(f"Cannot read {self._path}: {error}.") from error

    def _file_rules(self, files: dict[str, Any], pattern: str) -> FileRules:
        table = self._table(files, pattern)
        if any(isinstance(value, dict) for key, value in table.items() if key != "units"):
            self._fail(pattern, 'a file name needs quotes. Write it as [files."prices.csv"]')
        self._check_keys(table, [known.name for known in fields(FileRules)], f' in [files."{pattern}"]')
        header_row, transposed = table.get("header_row", 0), table.get("transposed")
        if type(header_row) is not int or header_row < 0:
            self._fail("header_row", "header_row must be a row number, such as 3")
        if not isinstance(transposed, bool | None):
            self._fail("transposed", "transposed must be true or false, without quotes")
        units = self._table(table, "units")
        return FileRules(
            kind=self._choice(table, "kind", KINDS),
            encoding=self._encoding(table),
            header_row=header_row,
            transposed=transposed,
            name=self._texts(table, "name"),
            alias=self._texts(table, "alias"),
            price=self._text(table, "price"),
            category=self._text(table, "category"),
            question=self._text(table, "question"),
            answer=self._text(table, "answer"),
            units={column: self._text(units, column) for column in units},
        )

    def _greeting(self, table: dict[str, Any]) -> dict[Language, str]:
        greeting = table.get("greeting")
        if not isinstance(greeting, dict):
            text = self._text(table, "greeting")
            return dict.fromkeys(LANGUAGES, text) if text else {}
        self._check_keys(greeting, LANGUAGES, " in [greeting]")
        return {language: self._text(greeting, language) for language in LANGUAGES if language in greeting}

    def _language(self, table: dict[str, Any]) -> Language | None:
        chosen = self._choice(table, "language", LANGUAGES)
        return next((language for language in LANGUAGES if language == chosen), None)

    def _product_aliases(self, aliases: dict[str, Any], name: str) -> tuple[str, ...]:
        if name in (known.name for known in fields(Profile)):
            self._fail(name, f"{name} stands under [aliases]. Move it to the top of the file")
        return self._texts(aliases, name)

    def _synonyms(self, table: dict[str, Any]) -> tuple[tuple[str, ...], ...]:
        groups = table.get("synonyms", [])
        if not isinstance(groups, list) or not all(isinstance(group, list) for group in groups):
            self._fail("synonyms", 'synonyms must be a list of lists, such as [["points", "credits"]]')
        return tuple(self._texts({"synonyms": group}, "synonyms") for group in groups)

    def _encoding(self, table: dict[str, Any]) -> str:
        encoding = self._text(table, "encoding")
        try:
            codecs.lookup(encoding or "utf-8")
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            self._fail("encoding", f'"{encoding}" is not an encoding. Use utf-8, gbk, big5 or cp1252')
        return encoding

    def _choice(self, table: dict[str, Any], key: str, choices: Collection[str]) -> str:
        value = self._text(table, key).lower()
        if value and value not in choices:
            self._fail(key, f'{key} cannot be "{value}". Use one of: {", ".join(choices)}')
        return value

    def _text(self, table: dict[str, Any], key: str) -> str:
        value = table.get(key, "")
        if not isinstance(value, str):
            self._fail(key, f'{key} must be text in quotes: {key} = "…"')
        return printable(value).strip()

    def _texts(self, table: dict[str, Any], key: str) -> tuple[str, ...]:
        value = table.get(key, [])
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
            self._fail(key, f'{key} must be a list of texts in quotes: ["…", "…"]')
        return tuple(one_line(printable(item)) for item in values if item.strip())

    def _table(self, table: dict[str, Any], key: str) -> dict[str, Any]:
        value = table.get(key, {})
        if not isinstance(value, dict):
            self._fail(key, f'{key} must be a table, such as {{ key = "text" }}')
        return value

    def _check_keys(self, table: dict[str, Any], known: Collection[str], where: str) -> None:
        for key in table:
            if key not in known:
                near = difflib.get_close_matches(key.lower(), known, n=1)
                remedy = f'Write "{near[0]}"' if near else f"Use one of: {', '.join(known)}"
                self._fail(key, f'unknown key "{key}"{where}. {remedy}, or remove it')

    def _fail(self, key: str, message: str) -> NoReturn:
        written = re.compile(rf"""(?:^|[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=\].]""")
        lines = [number for number, line in enumerate(self._source.split("\n"), 1) if written.search(line)]
        place = f"{self._path}, line {lines[0]}" if len(lines) == 1 else str(self._path)
        raise DataError(one_line(printable(f"{place}: {message}.")))
