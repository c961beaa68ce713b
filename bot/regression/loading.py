"""Finding and opening a case file."""

import logging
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
    found = [folder / name for name in _DEFAULT_NAMES if (folder / name).is_file()]
    if not found:
        remedy = "Write it, type /save in the chat, or run `bot eval FILE`."
        raise RegressionError(f"There is no {folder / _DEFAULT_NAMES[0]}. {remedy}")
    for other in found[1:]:
        logging.getLogger(__name__).warning(
            "Running %s only. Give %s by name to run it.", found[0].name, other
        )
    return found[0]


def load_cases(path: Path) -> list[Case]:
    suffix = path.suffix.lower()
    if suffix in _WORKBOOK_SUFFIXES:
        raise RegressionError(f"{path} is a workbook. Save the sheet as CSV, and give that file.")
    parse = parse_csv if suffix in TABLE_SUFFIXES else parse_yaml
    return with_unique_names(parse(case_text(path), path), path)


def case_text(path: Path) -> str:
    """Without the Markdown fence that comes along when cases are pasted from a chat or a web page."""
    return _FENCE.sub("", read_text(path))
