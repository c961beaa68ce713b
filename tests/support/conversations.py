"""Model-labelled conversations on whole folders, and how a reply to one is judged."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from bot import Bot
from bot.resources import SAMPLE_DATA

FIXTURES = Path(__file__).parents[1] / "fixtures"
FOLDERS = ("tesla", "appliances", "tea", "bikes", "school", "phones")


@dataclass
class Score:
    cases: int = 0
    turns: int = 0
    failed_cases: int = 0
    wrong_turns: int = 0
    """Answered, and not rightly."""
    misses: list = field(default_factory=list)

    @property
    def right(self):
        return 100 - 100 * self.failed_cases / self.cases

    @property
    def wrong(self):
        return 100 * self.wrong_turns / self.turns

    def add(self, judged):
        """`judged` has each turn of one case: its question, its reply, and whether that was right."""
        misses = [(question, reply) for question, reply, is_right in judged if not is_right]
        self.cases, self.turns = self.cases + 1, self.turns + len(judged)
        self.failed_cases += bool(misses)
        self.wrong_turns += sum(reply.status == "answered" for _, reply in misses)
        self.misses += [f"{question} -> {reply.status}: {reply.answer}" for question, reply in misses]


def squashed(text):
    return "".join(unicodedata.normalize("NFKC", text).lower().split()).replace(",", "")


def has_all(groups, answer):
    """One spelling from each group."""
    return all(any(squashed(word) in squashed(answer) for word in group) for group in groups)


def read_cases(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines() if line.strip()]


def score_folder(name):
    score = Score()
    with Bot(
        data=SAMPLE_DATA if name == "tesla" else FIXTURES / "folders" / name, agent="offline", log=False
    ) as bot:
        for case in read_cases(FIXTURES / "cases" / f"{name}.jsonl"):
            replies = [(turn, bot.ask(turn["q"], session=case["id"])) for turn in case["turns"]]
            score.add([(turn["q"], reply, _is_right(turn, reply)) for turn, reply in replies])
    return score


def _is_right(expected, reply):
    is_clean = not any(squashed(word) in squashed(reply.answer) for word in expected["none"])
    return reply.status in expected["status"] and has_all(expected["all"], reply.answer) and is_clean
