"""Setting out chosen statements for a customer to read."""

from collections.abc import Iterable

from bot.documents.statements import LISTED, Passage
from bot.language.normalise import has_han, shorten

# In the measure of `size`.
SHORT_ANSWER, LONGEST_LIST = 200, 500
_QUESTION_MARKS = ("?", "？")


def size(text: str) -> int:
    """In Han characters. English needs about twice as many letters for the same content."""
    return len(text) if has_han(text) else len(text) // 2


def fitting(passage: Passage, places: Iterable[int], limit: int) -> list[int]:
    """The first of `places`, and as many more in a row as fit."""
    chosen: list[int] = []
    for place in dict.fromkeys(places):
        limit -= size(passage.statements[place].shown)
        if chosen and limit < 0:
            break
        chosen.append(place)
    return chosen


def set_out(passage: Passage, places: Iterable[int]) -> str:
    chosen = [passage.statements[place] for place in sorted(set(places))]
    # A question that the document asks itself only repeats the customer's.
    chosen = [statement for statement in chosen if not statement.shown.endswith(_QUESTION_MARKS)] or chosen
    is_list = sum(statement.shape in LISTED for statement in chosen) > 1
    text, previous = "", chosen[0]
    for statement in chosen:
        if text and is_list and (statement.shape in LISTED or previous.shape in LISTED):
            text += "\n"
        elif text and not text.endswith(tuple("。！？：；”」")):
            text += " "
        text += statement.text if is_list and statement.shape == "step" else statement.shown
        previous = statement
    return text


def with_heading(passage: Passage, text: str) -> str:
    heading = passage.heading.rstrip(":：")
    if not heading or heading.endswith(_QUESTION_MARKS) or text.startswith(heading):
        return text
    colon, space = ("：", "") if has_han(heading) else (":", " ")
    subject, has_colon, rest = text.partition("：")
    if (
        has_colon
        and "\n" not in text
        and any(row.shown == text for row in passage.statements if row.shape == "row")
    ):
        return f"{subject}的{heading}：{rest}"
    has_own_colon = "：" in text[:20] or ": " in text[:40]
    return heading + colon + ("\n" if "\n" in text or has_own_colon else space) + text


def opening(passage: Passage) -> str:
    """The start of a passage, for a customer who asks for it by its heading."""
    has_list = any(statement.shape in LISTED for statement in passage.statements)
    places = fitting(passage, range(len(passage.statements)), LONGEST_LIST if has_list else SHORT_ANSWER)
    return shorten(with_heading(passage, set_out(passage, places)), 2 * LONGEST_LIST)
