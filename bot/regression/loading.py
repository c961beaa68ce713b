"""Finding and opening a case file."""

import re
from pathlib import Path

from bot.regression.cases import Case, with_unique_names
from bot.regression.csv_cases import parse_csv
from bot.regression.files import RegressionError, read_text
from bot.regression.yaml_cases import parse_yaml

TABLE_SUFFIXES = (".csv", ".tsv")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".et")
_FENCE = re.compile(r"^```[a-z]* *$", re.MULTILINE)
_DEFAULT_NAMES = ("questions.yaml", "questions.yml", "questions.csv")


def default_file(folder: Path) -> Path:
    for name in _DEFAULT_NAMES:
        if (folder / name).is_file():
            return folder / name
    raise RegressionError(
        f"There is no {folder / _DEFAULT_NAMES[0]}. Write it, type /save in the chat, or run `bot eval FILE`."
    )


def load_cases(path: Path) -> list[Case]:
    suffix = path.suffix.lower()
    if suffix in _WORKBOOK_SUFFIXES:
        raise RegressionError(f"{path} is a workbook. Save the sheet as CSV, and give that file.")
    parse = parse_csv if suffix in TABLE_SUFFIXES else parse_yaml
    return with_unique_names(parse(case_text(path), path), path)


def case_text(path: Path) -> str:
    """Without the Markdown fence that comes along when cases are pasted from a chat or a web page."""
    return _FENCE.sub("", read_text(path))
