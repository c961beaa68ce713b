"""Folders with labelled questions, in one form, for fitting and scoring the confidence model."""

import json
import random
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bot.documents import TOPIC_MARK
from tests.benchmarks.retrieval import read_lines, write_corpus, write_folder
from tests.documents.trades import TRADES, load_trade

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAMPLE = Path(__file__).parents[2] / "data"
TRADE_FOLDS = 3
RETRIEVAL_QUESTIONS = 250
MISSING_PASSAGES = (
    5  # One in this many is left out of a retrieval set, so that some questions have no answer.
)
NEW_TOPICS = 0.4  # The share of questions that are also asked after an unrelated one.


@dataclass(frozen=True)
class Case:
    conversation: str
    query: str
    accepts: Callable[[str], bool] | None
    """Whether a quote is right. None where the folder has no answer."""
    is_scored: bool = True


@dataclass(frozen=True)
class LabelledFolder:
    group: str
    """The folders of one group are left out of a fit together."""
    path: Path
    cases: list[Case]
    weight: float
    """Of each case. Sets that are large, or that the word lists were written for, count for less."""


def holding(groups, banned=()):
    def plain(text):
        return "".join(unicodedata.normalize("NFKC", text).lower().split()).replace(",", "")

    def accepts(text):
        text = plain(text)
        has_all = all(any(plain(word) in text for word in group) for group in groups)
        return has_all and not any(plain(word) in text for word in banned)

    return accepts


def trades(scratch):
    for number, path in enumerate(TRADES):
        trade = load_trade(path)
        cases = [
            Case(path.stem + query, query, holding([[text]]) if text else None)
            for query, text in trade.questions
        ]
        yield LabelledFolder(
            f"trades {number % TRADE_FOLDS + 1}", write_folder(scratch / path.stem, trade.files), cases, 0.7
        )


def fixtures():
    for folder in [SAMPLE, *sorted((FIXTURES / "folders").iterdir())]:
        path = FIXTURES / "cases" / f"{'tesla' if folder == SAMPLE else folder.name}.jsonl"
        cases = conversations(path, folder, kinds=("document", "unknown")).cases
        yield LabelledFolder("fixtures", folder, cases, 2.0)


def conversations(path, folder, kinds=None):
    """Lines of {"id", "kind", "turns": [{"q", "status", "all", "none"}]}."""
    cases = []
    for case in read_lines(path):
        for at, turn in enumerate(case["turns"] if kinds is None or case["kind"] in kinds else ()):
            query = TOPIC_MARK.join(earlier["q"] for earlier in case["turns"][: at + 1])
            accepts = holding(turn["all"], turn["none"]) if "answered" in turn["status"] else None
            cases.append(Case(case["id"], query, accepts))
    return LabelledFolder(folder.name, folder, cases, 2.5)


def faq(source):
    """`folder/`, and `cases.jsonl` of {"q", "answer"}. Each half of the messages is a group."""
    cases = [
        Case(str(number), line["q"], holding([[line["answer"]]]) if line["answer"] else None)
        for number, line in enumerate(read_lines(source / "cases.jsonl"))
    ]
    return [
        LabelledFolder(f"{source.name} {half + 1}", source / "folder", cases[half::2], 0.8) for half in (0, 1)
    ]


def retrieval(source, scratch):
    corpus = [it for at, it in enumerate(read_lines(source / "corpus.jsonl")) if at % MISSING_PASSAGES]
    folder, ids = write_corpus(scratch / source.name, corpus)
    cases = [
        Case(
            line["q"],
            line["q"],
            holding([line["answers"]]) if set(line["gold"]) & set(ids.values()) else None,
        )
        for line in read_lines(source / "queries.jsonl")[:RETRIEVAL_QUESTIONS]
    ]
    return LabelledFolder(source.name, folder, cases, 0.4)


def with_new_topics(folder):
    """Customers change the subject too, and then the question before must not mislead."""
    rng = random.Random(json.dumps([case.query for case in folder.cases]))
    openers = [case for case in folder.cases if TOPIC_MARK not in case.query]
    pairs = (rng.sample(openers, 2) for _ in range(int(NEW_TOPICS * len(openers))))
    added = [
        replace(case, query=before.query + TOPIC_MARK + case.query, is_scored=False) for before, case in pairs
    ]
    return replace(folder, cases=folder.cases + added)
