"""Adding to, changing and removing the rows of the taught answers."""

from dataclasses import replace

from bot.api import Bot
from bot.knowledge.index import TAUGHT_FILE
from bot.knowledge.problems import Unreadable
from bot.knowledge.taught import Lesson, format_lessons, parse_lessons
from bot.language.normalise import squash
from bot.server.staff.editing import FolderEditor
from bot.server.wire import Refusal


class TaughtAnswers:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._editor = FolderEditor(bot)

    def all(self) -> list[Lesson]:
        """From the file itself, which may have been edited by hand a moment ago."""
        try:
            return list(parse_lessons(self._editor.read(TAUGHT_FILE) or b"").values())
        except Unreadable as error:
            raise Refusal(409, "taught_unreadable", f"{TAUGHT_FILE}: {error}") from None

    def change(self, old_id: str, lesson: Lesson | None) -> None:
        """Put `lesson` in the place of the row `old_id`. Either may be missing."""
        with self._editor.locked():
            lessons = self.all()
            if old_id and old_id not in (it.id for it in lessons):
                raise Refusal(
                    409, "lesson_changed", "Someone has changed this answer meanwhile. Open it again."
                )
            lessons = [it for it in lessons if it.id != old_id]
            if lesson:
                lessons = [*filter(None, (_giving_way(it, lesson) for it in lessons)), lesson]
            data = format_lessons(lessons, self._bot.knowledge.language) if lessons else None
            self._editor.apply({TAUGHT_FILE: data})


def _giving_way(old: Lesson, new: Lesson) -> Lesson | None:
    """A wording has one answer, and an entry one correction: the latest."""
    is_same_entry = bool(new.entry) and (old.file, old.entry) == (new.file, new.entry)
    if is_same_entry and old.answer and new.answer:
        return None
    taken = set(map(squash, new.questions))
    # Two entries may ask one question of two products.
    if old.answer and new.answer and old.entry and new.entry:
        taken.discard(squash(old.question))
    left = [question for question in old.questions if squash(question) not in taken]
    return replace(old, question=left[0], wordings=tuple(left[1:])) if left else None
