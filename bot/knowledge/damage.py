"""What could not be read or looks wrong, and what an edit to the folder has broken."""

import logging
import re

from bot.errors import DataError
from bot.knowledge.changes import catalog_changes
from bot.knowledge.manifest import FileRecord
from bot.knowledge.problems import Problem
from bot.knowledge.snapshot import Knowledge

_PROBLEMS_NAMED = 5
_ROW_NUMBERS = re.compile(r"(?:第|\b(?:row|item|column) )\d+")

logger = logging.getLogger(__name__)


def report_problems(knowledge: Knowledge, earlier: Knowledge | None = None) -> None:
    """A notice for each file that was left out and each warning, unless `earlier` had it too."""
    new = new_problems(knowledge, earlier)
    for severity, lead, things in (
        ("error", "Not read", "files were not read"),
        ("warning", "Warning", "warnings"),
    ):
        problems = [problem for problem in new if problem.severity == severity]
        for problem in problems[:_PROBLEMS_NAMED]:
            logger.warning("%s: %s", lead, problem)
        if len(problems) > _PROBLEMS_NAMED:
            logger.warning("%d more %s. `bot check` lists them.", len(problems) - _PROBLEMS_NAMED, things)
    if earlier:
        _report_price_jumps(earlier, knowledge)


def _report_price_jumps(before: Knowledge, after: Knowledge) -> None:
    """Not refused: a price per box may have become one per piece."""
    jumps = catalog_changes(before.catalog, after.catalog).jumps
    for it in jumps[:_PROBLEMS_NAMED]:
        message = 'Warning: %s of "%s" went from %s to %s, and is in use. Check its digits.'
        logger.warning(message, it.column, it.name, it.before, it.after)
    if len(jumps) > _PROBLEMS_NAMED:
        logger.warning("%d more prices changed as much.", len(jumps) - _PROBLEMS_NAMED)


def check_edit(before: Knowledge, after: Knowledge, strict: bool) -> None:
    """Refuses a likely wrong figure or a leak, and with `strict` a file that has lost its content."""
    if strict and (lost := losses(before, after)):
        raise DataError(str(lost[0]))
    if risks := [problem for problem in new_problems(after, before) if problem.is_risk]:
        others = f" `bot check` lists {len(risks) - 1} more." if len(risks) > 1 else ""
        raise DataError(f"{risks[0]}{others} The edit is not in use; if it is right, restart the bot.")


def new_problems(knowledge: Knowledge, earlier: Knowledge | None) -> list[Problem]:
    known = set(map(_identity, earlier.problems)) if earlier else set()
    return [problem for problem in knowledge.problems if _identity(problem) not in known]


def _identity(problem: Problem) -> tuple[str, str, bool]:
    """A problem is the same one after a row is added above it."""
    return problem.file, _ROW_NUMBERS.sub("", problem.message), problem.is_risk


def losses(before: Knowledge, after: Knowledge) -> list[Problem]:
    """Files that are still there but no longer give what they gave. Deleting a file is no loss."""
    lost = []
    for file, was in before.files.items():
        now = after.files.get(file)
        if now is None:
            errors = (one for one in after.problems if one.severity == "error")
            lost += [one for one in errors if one.file == file or file.startswith(one.file.rstrip("/") + "/")]
        elif _has_lost_content(was, now):
            lost.append(
                next(iter(now.problems), Problem(file, "it holds nothing. Restore it, or remove it."))
            )
    return lost


def _has_lost_content(was: FileRecord, now: FileRecord) -> bool:
    """A file whose every row was switched off has only a note, and has lost nothing."""
    is_meant = bool(now.problems) and all(problem.severity == "note" for problem in now.problems)
    emptied = (was.tables or was.passages) and not (now.tables or now.passages)
    return bool(emptied or (was.tables and not now.tables and now.problems)) and not is_meant
