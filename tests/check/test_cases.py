"""The model-labelled cases. `python -m tests.benchmarks.grounding` prints the error rates."""

import json
from pathlib import Path

import pytest

from bot.check import check_answer
from tests.support.answer_cases import BATCHES, DRAFT_SETS, load_batch, load_drafts, tally

SHORT_CASES = Path(__file__).parents[1] / "fixtures" / "cases" / "grounding.jsonl"


def test_short_answers_get_their_labels():
    cases = [json.loads(line) for line in SHORT_CASES.read_text("utf-8").splitlines()]
    verdicts = {
        it["id"]: check_answer(it["answer"], it["evidence"], it["question"]).supported for it in cases
    }
    assert verdicts == {case["id"]: case["supported"] for case in cases}


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_streamed_answers_get_their_labels_but_for_the_known_misses(batch):
    cases = load_batch(batch)
    wrong = [case.id for case in cases if case.verdict().supported != case.supported]
    assert wrong == [case.id for case in cases if case.known_miss]


@pytest.mark.parametrize("path", DRAFT_SETS, ids=lambda path: path.stem)
def test_true_drafts_pass_and_false_ones_are_blocked_or_doubted(path):
    drafts = load_drafts(path)
    counts, good = tally(drafts), sum(draft.supported for draft in drafts)
    assert counts["good", "blocked"] == 0
    assert counts["good", "doubted"] < good / 10
    assert counts["bad", "passed"] <= 2
    assert counts["bad", "passed"] + counts["bad", "doubted"] <= 5
