"""What could not be read, and what an edit to the folder has broken."""

import logging

from bot.knowledge.manifest import FileRecord
from bot.knowledge.problems import Problem
from bot.knowledge.snapshot import Knowledge

_FILES_NAMED = 5

logger = logging.getLogger(__name__)


def report_unreadable(knowledge: Knowledge, earlier: Knowledge | None = None) -> None:
    """A notice for each file that was left out, unless it was left out of `earlier` too."""
    known = set(earlier.problems) if earlier else set()
    errors = [one for one in knowledge.problems if one.severity == "error" and one not in known]
    for problem in errors[:_FILES_NAMED]:
        logger.warning("Not read: %s", problem)
    if len(errors) > _FILES_NAMED:
        logger.warning("%d more files were not read. `bot check` lists them.", len(errors) - _FILES_NAMED)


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
    emptied = (was.tables or was.passages) and not (now.tables or now.passages)
    return bool(emptied or (was.tables and not now.tables and now.problems))
