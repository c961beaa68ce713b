"""Small invented businesses with model-written questions, and how the reader fares on them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from bot.language.normalise import squash

TRADES = sorted((Path(__file__).parent / "trades").glob("*.toml"))


@dataclass(frozen=True)
class Trade:
    files: dict
    questions: list
    """(question, text that the answer must hold), with None where the folder has no answer."""


def load_trade(path):
    table = tomllib.loads(path.read_text("utf-8"))
    answerable = [tuple(line.split(" => ")) for line in table["answerable"].strip().splitlines()]
    unanswerable = [(line, None) for line in table["unanswerable"].strip().splitlines()]
    return Trade(table["files"], answerable + unanswerable)


def outcome(excerpt, expected):
    """`right`, `wrong` (a sure answer that is not the one), `unsure` or `refused`."""
    if excerpt is None:
        return "refused" if expected else "right"
    if excerpt.certainty == "unsure":
        return "unsure"
    return "right" if expected and squash(expected) in squash(excerpt.text) else "wrong"
