"""The file of taught answers."""

import random

import pytest

from bot.knowledge.taught import format_lessons, lesson_of, parse_lessons

PIECES = ["问", "a", "7", " ", ",", '"', "'", "=", "-", "@", "\n", "\r\n", "\t", "\0", "？", "\u2028", "😀"]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_any_lesson_is_read_back_as_it_was_saved(language):
    chance = random.Random(1)

    def text():
        return "".join(chance.choices(PIECES, k=chance.randrange(6)))

    lessons = [lesson_of(f"{text()}问", text(), text(), "faq.csv", text()) for _ in range(2000)]
    assert list(parse_lessons(format_lessons(lessons, language)).values()) == lessons
