"""`taught-answers.csv`: what staff have taught. docs/staff.md describes the format."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from hashlib import sha256
from pathlib import Path

from bot.evidence import Source
from bot.knowledge.contents import Contents
from bot.knowledge.index import TAUGHT_FILE, headings_of
from bot.knowledge.passages import faq_source
from bot.knowledge.problems import Problem, Unreadable
from bot.knowledge.vocabulary import label, language_of
from bot.language.decoding import decode
from bot.language.normalise import Language, one_line, printable, squash
from bot.spreadsheet import ENCODING, typed_text, write_csv

HEADERS = {
    "zh": ("问题", "答案", "其他问法", "原文件", "原条目"),
    "en": ("Question", "Answer", "Other wordings", "Original file", "Original entry"),
}
_HEADING_SEPARATOR = " > "


@dataclass(frozen=True)
class Lesson:
    """With an answer, it takes the place of the entry that it names. Without, it adds wordings to it."""

    question: str
    answer: str = ""
    wordings: tuple[str, ...] = ()
    file: str = ""
    entry: str = ""

    @property
    def id(self) -> str:
        """Changes with the row, so that nobody edits what a colleague has changed meanwhile."""
        return sha256(repr(self).encode()).hexdigest()[:12]

    @property
    def questions(self) -> tuple[str, ...]:
        return self.question, *self.wordings

    @property
    def topic(self) -> str:
        """A correction stands under the same headings as the entry did."""
        return self.entry.rpartition(_HEADING_SEPARATOR)[0]

    @property
    def heading(self) -> str:
        return _HEADING_SEPARATOR.join(filter(None, (self.topic, self.question)))

    def is_about(self, source: Source) -> bool:
        return (
            source.kind == "faq"
            and self.file == source.file
            and squash(self.entry) == squash(entry_name(source))
        )


def entry_name(entry: Source) -> str:
    """Its question after its topics, since one question may stand under several products."""
    return _HEADING_SEPARATOR.join(headings_of(entry))


def lesson_of(question: str, answer: str, wordings: str, file: str, entry: str) -> Lesson:
    """From cells or a form, where wordings are one to a line."""
    question = _line(question)
    lines = map(_line, wordings.splitlines())
    others = {squash(line): line for line in lines if squash(line) not in ("", squash(question))}
    return Lesson(
        question,
        typed_text(printable(answer).strip()),
        tuple(others.values()),
        typed_text(file.strip()),
        _line(entry),
    )


def _line(text: str) -> str:
    return typed_text(one_line(printable(text)))


def parse_lessons(data: bytes) -> dict[int, Lesson]:
    """By row number. Raises Unreadable."""
    try:
        header, *rows = list(csv.reader(io.StringIO(decode(data), newline=""), strict=True)) or [[]]
    except (ValueError, csv.Error) as error:
        raise Unreadable(f"it is not valid CSV ({error}). Restore an earlier version.") from error
    width = len(HEADERS["en"])
    is_known = any(squash("".join(header)) == squash("".join(names)) for names in HEADERS.values())
    if data.strip() and (not is_known or any("".join(row[width:]).strip() for row in rows)):
        raise Unreadable(f"its columns must be {', '.join(HEADERS['en'])}. Restore them, or rename the file.")
    cells = ([*row, *[""] * width][:width] for row in rows)
    return {number: lesson_of(*row) for number, row in enumerate(cells, 2) if "".join(row).strip()}


def format_lessons(lessons: Sequence[Lesson], language: Language) -> bytes:
    text, header = io.StringIO(newline=""), HEADERS[language]
    write_csv(text, header, (dict(zip(header, astuple(lesson), strict=True)) for lesson in lessons))
    return text.getvalue().encode(ENCODING, "replace")


def lessons_by_file(paths: Mapping[str, str]) -> dict[str, list[Lesson]]:
    """Those that name an entry of another file. If they cannot be read, `read_taught` says why."""
    try:
        lessons = parse_lessons(Path(paths[TAUGHT_FILE]).read_bytes()) if TAUGHT_FILE in paths else {}
    except (OSError, Unreadable):
        return {}
    by_file: dict[str, list[Lesson]] = {}
    for lesson in lessons.values():
        if lesson.question and lesson.file not in ("", TAUGHT_FILE):
            by_file.setdefault(lesson.file, []).append(lesson)
    return by_file


def lessons_mark(lessons: Sequence[Lesson]) -> str:
    """Added to a file's stamp and digest, so that it is read again when its lessons change."""
    return sha256(repr(lessons).encode()).hexdigest()[:16] if lessons else ""


def read_taught(data: bytes) -> Contents:
    contents = Contents()
    for number, lesson in parse_lessons(data).items():
        location = label(language_of([lesson.question]), "row", number)
        if lesson.question and lesson.answer:
            entry = faq_source(TAUGHT_FILE, location, lesson.question, lesson.answer, lesson.topic)
            contents.passages.append(replace(entry, aliases=lesson.wordings))
        elif not (lesson.question and lesson.file and lesson.entry):
            message = "the row needs a question, and an answer or an entry. Fill it in, or remove it."
            contents.problems.append(Problem(TAUGHT_FILE, message, "warning", location))
    if not (contents.passages or contents.problems):
        contents.problems.append(Problem(TAUGHT_FILE, "it has no answers of its own.", "note"))
    return contents


def with_lessons(contents: Contents, lessons: Sequence[Lesson]) -> Contents:
    passages, problems = [], list(contents.problems)
    unused = set(lessons)
    for source in contents.passages:
        own = [lesson for lesson in lessons if lesson.is_about(source)]
        unused.difference_update(own)
        if any(lesson.answer for lesson in own):
            message = f'"{source.title}" is not used: {TAUGHT_FILE} corrects it.'
            problems.append(Problem(source.file, message, "note", source.location))
        else:
            wordings = [question for lesson in own for question in lesson.questions]
            passages.append(replace(source, aliases=(*source.aliases, *wordings)) if own else source)
    problems += lost_entries([lesson for lesson in lessons if lesson in unused])
    return replace(contents, passages=passages, problems=problems)


def lost_entries(lessons: Sequence[Lesson]) -> Iterator[Problem]:
    for lesson in lessons:
        gone = f'"{lesson.question}" refers to "{lesson.entry}", which {lesson.file} no longer has.'
        yield Problem(TAUGHT_FILE, f"{gone} Teach it again, or remove it.", "warning")
