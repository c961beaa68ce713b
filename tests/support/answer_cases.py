"""Model-labelled answers for the figure check, from `tests/fixtures/cases/answers-*.yaml`.

A case has a good answer and a bad one. `bad` is a whole answer, or `[old, new]` to make it from the good one.
"""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import yaml

from bot.check import check_answer
from bot.evidence import Source
from bot.language.normalise import has_han
from bot.language.sentences import split_finished

BATCHES = sorted((Path(__file__).parents[1] / "fixtures" / "cases").glob("answers-*.yaml"))


@dataclass(frozen=True)
class AnswerCase:
    id: str
    question: str
    earlier: tuple
    sources: tuple
    answer: str
    supported: bool
    known_miss: bool

    def verdict(self):
        """As when streaming: the first prefix of whole sentences to fail, or else the whole answer."""
        finished, rest = split_finished(self.answer)
        for prefix in accumulate([*finished, rest]):
            verdict = check_answer(prefix, self.sources, self.question, earlier_questions=self.earlier)
            if not verdict.supported:
                break
        return verdict


def product(name, **cells):
    colon, semicolon = ("：", "；") if has_han("".join(cells)) else (": ", "; ")
    fields = tuple((column, str(value)) for column, value in cells.items())
    text = name + colon + semicolon.join(" ".join(field) for field in fields)
    return Source("products.csv", name, text, "product", title=name, fields=fields)


def load_batch(path):
    batch = yaml.safe_load(path.read_text("utf-8"))
    sources = {key: _source(key, spec) for key, spec in batch["sources"].items()}
    cases = []
    for number, case in enumerate(batch["cases"], start=1):
        used = [sources[key] for key in case["uses"].split()]
        used += [Source("calculator", "", text, "calculation") for text in case.get("calculated", ())]
        for label, answer in (("good", case["good"]), ("bad", _bad_answer(case))):
            name, earlier = f"{path.stem}-{number}-{label}", tuple(case.get("earlier", ()))
            missed = label in case.get("missed", "")
            cases.append(AnswerCase(name, case["q"], earlier, tuple(used), answer, label == "good", missed))
    return cases


def _bad_answer(case):
    if isinstance(case["bad"], str):
        return case["bad"]
    old, new = case["bad"]
    assert old in case["good"], old
    return case["good"].replace(old, new, 1)


def _source(key, spec):
    if "product" in spec:
        return product(spec["product"], **spec["cells"])
    if "faq" in spec:
        fields = (("question", spec["faq"]), ("answer", spec["text"]))
        return Source(
            "faq.csv", key, f"{spec['faq']}\n{spec['text']}", "faq", title=spec["faq"], fields=fields
        )
    return Source(f"{key}.md", "", spec["text"], spec.get("kind", "passage"), title=spec.get("title", ""))


DRAFT_SETS = sorted((Path(__file__).parents[1] / "fixtures" / "cases").glob("drafts*"))


@dataclass(frozen=True)
class Draft:
    """An answer whose claims, sums or dates are true or false, with its evidence as strings."""

    question: str
    answer: str
    evidence: list
    supported: bool

    def verdict(self):
        return check_answer(self.answer, self.evidence, self.question)


def load_drafts(path):
    text = path.read_text("utf-8")
    if path.suffix == ".jsonl":
        cases = map(json.loads, text.splitlines())
        return [Draft(it["question"], it["answer"], it["evidence"], it["supported"]) for it in cases]
    return [
        Draft(question, answer, business["evidence"], label == "good")
        for business in yaml.safe_load(text).values()
        for label in ("good", "bad")
        for _, question, answer in business[label]
    ]


def tally(cases):
    """Counts by label and outcome, as in `("bad", "doubted")`."""
    counts = Counter()
    for case in cases:
        verdict = case.verdict()
        outcome = "blocked" if not verdict.supported else "doubted" if verdict.doubts else "passed"
        counts["good" if case.supported else "bad", outcome] += 1
    return counts
