"""The results of `bot eval` in the terminal: traces, then why each case failed, then the totals."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from rich import box
from rich.console import Console
from rich.table import Table

from bot.cli.terminal import plain
from bot.cli.trace_view import print_trace
from bot.language.normalise import one_line, shorten
from bot.regression.baseline import Change, Comparison
from bot.regression.results import AgentResult, CaseResult, TurnResult, total_seconds, total_usage

_STYLES = {"passed": "green", "failed": "red", "error": "yellow"}
_ANSWER_LENGTH = 200
_NAMES_SHOWN = 3


def print_results(
    console: Console, path: Path, results: Sequence[AgentResult], verbosity: int, *, replayed: bool
) -> None:
    for result in results:
        for case in result.cases:
            _print_traces(console, path, result.agent, case, verbosity)
    for result in results:
        if result.count("passed") < len(result.cases):
            _print_faults(console, result)
    if len(results) > 1:
        _print_side_by_side(console, results, replayed)
    else:
        _print_totals(console, results[0], replayed)


def print_comparison(console: Console, comparison: Comparison) -> None:
    agents = dict.fromkeys((comparison.baseline_agent, comparison.agent))
    counts = f"{len(comparison.broke)} broke, {len(comparison.mended)} mended"
    _line(console, f"\nSince the baseline ({' → '.join(agents)}): {counts}", "bold")
    for name in comparison.broke:
        _line(console, f"  broke: {name}", "red")
    for name in comparison.mended:
        _line(console, f"  mended: {name}", "green")
    others = {
        "new": comparison.new,
        "not run now": comparison.absent,
        "could not run": comparison.not_compared,
    }
    for label, names in others.items():
        if names:
            _line(console, f"  {label}: {_some(names)}")
    _line(console, f"  model calls: {_change(comparison.model_calls)}")
    _line(console, f"  tokens: {_change(comparison.tokens)}")


def _print_traces(console: Console, path: Path, agent: str, case: CaseResult, verbosity: int) -> None:
    for turn in case.worst_run.turns:
        # An outage has no trace worth reading: the table gives its cause.
        is_outage = turn.reply.fault and turn.reply.fault.unreachable
        if verbosity or (turn.outcome != "passed" and not is_outage):
            title = f"{turn.outcome.upper()} {case.case.name} ({agent}; {path}, line {turn.turn.line})"
            _line(console, title, f"bold {_STYLES[turn.outcome]}")
            print_trace(console, turn.reply, prompts=verbosity > 1)
            console.print()


def _print_faults(console: Console, result: AgentResult) -> None:
    table = _table("Result", f"Case ({result.agent})", "Why", show_lines=True)
    errors = defaultdict(list)
    for case in result.cases:
        if case.outcome == "error":
            errors[case.faulty_turns[-1].error].append(case.case.name)
        elif case.outcome == "failed":
            runs = f"\n{case.passes} of {result.repeat} runs passed" if result.repeat > 1 else ""
            why = "\n".join(_why(turn, case) for turn in case.faulty_turns)
            table.add_row(plain("failed", "red"), plain(f"{case.case.name}{runs}"), plain(why))
    for error, names in errors.items():
        table.add_row(plain("error", "yellow"), plain(_some(names)), plain(error))
    console.print(table)


def _why(turn: TurnResult, case: CaseResult) -> str:
    lines = [] if turn.turn.question == case.case.name else [f"Question: {one_line(turn.turn.question)}"]
    lines.append(f"Answer: {shorten(one_line(turn.reply.answer), _ANSWER_LENGTH)}")
    return "\n".join([*lines, *(f"✗ {reason}" for reason in turn.reasons)])


def _print_side_by_side(console: Console, results: Sequence[AgentResult], replayed: bool) -> None:
    table = _table("Replayed" if replayed else "", *(result.agent for result in results))
    columns = [_figures(result) for result in results]
    for label in columns[0]:
        table.add_row(label, *(plain(column[label]) for column in columns))
    console.print(table)


def _figures(result: AgentResult) -> dict[str, str]:
    usage = total_usage(result.replies)
    figures = {
        "Model": result.model or "none",
        "Cases passed": f"{result.count('passed')} of {len(result.cases)}",
        "Pass rate" if result.repeat == 1 else "pass^1": _percent(result.pass_1),
    }
    if result.repeat > 1:
        figures[f"pass^{result.repeat}"] = _percent(result.pass_k)
    return figures | {
        "Could not run": str(result.count("error")),
        "Fallbacks": str(result.fallbacks),
        "Model calls": f"{usage.model_calls:,}",
        "Tokens in": f"{usage.input_tokens:,}",
        "Tokens out": f"{usage.output_tokens:,}",
        "Time": f"{total_seconds(result.replies):.2f} s",
        # The first agent's total includes loading the dictionaries.
        "Median turn": f"{median(reply.seconds for reply in result.replies):.2f} s",
    }


def _print_totals(console: Console, result: AgentResult, replayed: bool) -> None:
    counts = [f"{result.count('passed')} passed"]
    if failed := result.count("failed"):
        counts.append(f"{failed} failed")
    if errors := result.count("error"):
        counts.append(f"{errors} could not run")
    parts = [", ".join(counts)]
    if result.repeat > 1:
        parts.append(f"pass^1 {_percent(result.pass_1)}, pass^{result.repeat} {_percent(result.pass_k)}")
    if result.agent == "offline":
        parts.append("offline agent, no language model")
    else:
        usage = total_usage(result.replies)
        parts.append(f"{result.agent} on {result.model or 'no model'}{', replayed' if replayed else ''}")
        parts.append(f"{usage.model_calls:,} model call{'' if usage.model_calls == 1 else 's'}")
        parts.append(f"{usage.input_tokens + usage.output_tokens:,} tokens")
    if result.fallbacks:
        parts.append(f"{result.fallbacks} fallback{'' if result.fallbacks == 1 else 's'}")
    parts.append(f"{total_seconds(result.replies):.2f} s")
    _line(console, " · ".join(parts), "bold red" if failed or errors else "bold green")


def _table(*headers: str, show_lines: bool = False) -> Table:
    table = Table(box=box.SQUARE, show_lines=show_lines)
    table.add_column(headers[0], no_wrap=True)
    for header in headers[1:]:
        table.add_column(header, overflow="fold")
    return table


def _line(console: Console, text: str, style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def _percent(share: float) -> str:
    return f"{share:.1%}"


def _change(change: Change) -> str:
    before, after = (f"{value:,.1f}".removesuffix(".0") for value in (change.before, change.after))
    if before == after:
        return f"{after}, unchanged"
    return f"{before} → {after}" + (f" ({change.after / change.before - 1:+.1%})" if change.before else "")
