"""What has changed since an earlier result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.regression.files import RegressionError, read_versioned
from bot.regression.report import FORMAT, VERSION
from bot.regression.results import AgentResult, total_usage

_REMEDY = "Write one with `bot eval --json > FILE`."


@dataclass(frozen=True)
class Standing:
    """One case's outcome, and its cost for one run."""

    outcome: str
    model_calls: float
    tokens: float


Baseline = dict[str, dict[str, Standing]]
"""By agent, then by case name."""


@dataclass(frozen=True)
class Change:
    before: float
    after: float


@dataclass(frozen=True)
class Comparison:
    agent: str
    baseline_agent: str
    broke: list[str]
    mended: list[str]
    new: list[str]
    absent: list[str]
    """In the baseline, but not in this run."""
    not_compared: list[str]
    """Could not run, then or now."""
    model_calls: Change
    """For one run of each case that ran both times; `tokens` too."""
    tokens: Change


def read_baseline(path: Path, agents: Sequence[str]) -> Baseline:
    document = read_versioned(path, FORMAT, VERSION, _REMEDY)
    try:
        baseline = {
            str(item["agent"]): {str(case["name"]): _standing(case) for case in item["cases"]}
            for item in document["agents"]
        }
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise RegressionError(f"{path} is damaged ({error!r}). {_REMEDY}") from error
    if not any(_counterpart(agent, baseline) for agent in agents):
        raise RegressionError(f"{path} has no result for the agent {' or '.join(agents)}. {_REMEDY}")
    return baseline


def compare(results: Sequence[AgentResult], baseline: Baseline) -> list[Comparison]:
    return [
        _compare(result, name, baseline[name])
        for result in results
        if (name := _counterpart(result.agent, baseline))
    ]


def _counterpart(agent: str, baseline: Baseline) -> str | None:
    """The same agent, or else the baseline's only one: a change of agent is a change like any other."""
    if agent in baseline:
        return agent
    return next(iter(baseline)) if len(baseline) == 1 else None


def _standing(case: dict[str, Any]) -> Standing:
    runs = len(case["runs"])
    tokens = float(case["input_tokens"]) + float(case["output_tokens"])
    return Standing(str(case["outcome"]), float(case["model_calls"]) / runs, tokens / runs)


def _standings(result: AgentResult) -> dict[str, Standing]:
    standings = {}
    for case in result.cases:
        usage = total_usage(case.replies)
        calls, tokens = usage.model_calls, usage.input_tokens + usage.output_tokens
        standings[case.case.name] = Standing(case.outcome, calls / result.repeat, tokens / result.repeat)
    return standings


def _compare(result: AgentResult, baseline_agent: str, before: dict[str, Standing]) -> Comparison:
    after = _standings(result)
    outcomes = {name: (before[name].outcome, after[name].outcome) for name in after if name in before}
    ran = [name for name, pair in outcomes.items() if "error" not in pair]
    return Comparison(
        agent=result.agent,
        baseline_agent=baseline_agent,
        broke=[name for name in ran if outcomes[name] == ("passed", "failed")],
        mended=[name for name in ran if outcomes[name] == ("failed", "passed")],
        new=[name for name in after if name not in before],
        absent=[name for name in before if name not in after],
        not_compared=[name for name, pair in outcomes.items() if "error" in pair],
        model_calls=Change(*(sum(side[name].model_calls for name in ran) for side in (before, after))),
        tokens=Change(*(sum(side[name].tokens for name in ran) for side in (before, after))),
    )
