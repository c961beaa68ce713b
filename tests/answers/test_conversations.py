"""Model-labelled conversations on whole folders, in six trades."""

import json
import unicodedata
from pathlib import Path

import pytest

from bot.resources import SAMPLE_DATA
from tests.answers.harness import Shop

FIXTURES = Path(__file__).parents[1] / "fixtures"
# The least share of conversations right, and the most turns answered wrongly, in percent.
BARS = {
    "tesla": (90, 3),
    "appliances": (90, 3),
    "tea": (85, 5),
    "bikes": (85, 5),
    "school": (85, 5),
    "phones": (85, 5),
}


def squashed(text):
    return "".join(unicodedata.normalize("NFKC", text).lower().split()).replace(",", "")


def is_right(expected, answer):
    text = squashed(answer.text)
    return (
        answer.status in expected["status"]
        and all(any(squashed(word) in text for word in group) for group in expected["all"])
        and not any(squashed(word) in text for word in expected["none"])
    )


@pytest.mark.parametrize("name", BARS)
def test_most_conversations_are_right_and_few_answers_are_wrong(name, tmp_path):
    shop = Shop(SAMPLE_DATA if name == "tesla" else FIXTURES / "folders" / name, tmp_path)
    lines = (FIXTURES / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line)["turns"] for line in lines]
    misses = []
    for number, case in enumerate(cases):
        answers = [turn.answer for turn in shop.talk(*(expected["q"] for expected in case))]
        pairs = zip(case, answers, strict=True)
        misses += [(number, it["q"], answer) for it, answer in pairs if not is_right(it, answer)]
    right = 100 - 100 * len({number for number, _, _ in misses}) / len(cases)
    wrong = 100 * sum(answer.status == "answered" for _, _, answer in misses) / sum(map(len, cases))
    report = "\n".join(f"{question} -> {answer.status}: {answer.text}" for _, question, answer in misses)
    print(f"{name}: {right:.1f}% right, {wrong:.1f}% wrong")
    assert right >= BARS[name][0], report
    assert wrong <= BARS[name][1], report
