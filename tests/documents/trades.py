"""Small invented businesses with model-written questions, and how the reader fares on them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from bot.documents import TOPIC_MARK
from bot.language.normalise import squash

TRADES = sorted((Path(__file__).parent / "trades").glob("*.toml"))


@dataclass(frozen=True)
class Trade:
    files: dict
    questions: list
    """(question, text that the answer must hold), which is empty where the folder has no answer."""


def load_trade(path):
    table = tomllib.loads(path.read_text("utf-8"))
    lines = "".join(table.get(key, "") for key in ("answerable", "unanswerable", "follow_ups")).splitlines()
    return Trade(table["files"], [line.replace(" | ", TOPIC_MARK).partition(" => ")[::2] for line in lines])


def outcome(excerpt, expected):
    """`right`, `wrong` (a sure answer that is not the one), `unsure` or `refused`."""
    if excerpt is None:
        return "refused" if expected else "right"
    if excerpt.certainty == "unsure":
        return "unsure"
    return "right" if expected and squash(expected) in squash(excerpt.text) else "wrong"
