"""Numbers that count the items of a list, and zero for what is free."""

import re

from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.outcome import Outcome
from bot.grounding.vocabulary import characters, cue, terms
from bot.text.sentences import sentences

_KINDS = frozenset({"", *"个种款类项条台件套份门位名辆档张本间"})
_MOST = 20
_SEPARATOR = re.compile(r"、|/|,? (?:and|or) |, |以及|[和及或与]")


def counted(claim: Mention, facts: Facts, question: str, named: int) -> Outcome | None:
    """`named` is the number of products that the answer names."""
    figure = claim.figure
    if figure.kind == "weekday":
        return Outcome(True, "stated") if cue("any_day").within(facts.text) and figure.high else None
    if figure.kind == "quantity" and claim.value == 0 and figure.high is None:
        return Outcome(True, "stated") if _is_free(claim, facts) else None
    if claim.value == 1 and claim.dimension == "count" and f"一{figure.unit}" in facts.text:
        return Outcome(True, "stated")
    if (
        figure.kind != "quantity"
        or claim.dimension not in ("count", "")
        or claim.value > _MOST
        or claim.attributes
    ):
        return None
    return Outcome(True, "counted") if _counts_a_list(claim, facts, question, named) else None


def _counts_a_list(claim: Mention, facts: Facts, question: str, named: int) -> bool:
    _, colon, items = claim.sentence.partition(":")
    if colon and claim.trail.count(":") and _SEPARATOR.search(items):
        return claim.value in (_length(items), len(re.split("[;；]", items.rstrip(";；。"))))
    if claim.figure.unit not in _KINDS:
        return False
    if cue("announces").ends(claim.lead) or cue("remarks").within(claim.trail[:16]):
        return True
    rows = sum(source.kind == "product" for source in facts.sources)
    if (
        claim.figure.unit in ("款", "个", "种", "台", "辆", "")
        and claim.value in (rows, named)
        and claim.value > 1
    ):
        return True
    if _length(claim.clause) == claim.value > 1:
        return True
    about = characters(claim.all_terms | terms(question)) | claim.all_terms | terms(question)
    related = (it for it in _clauses(facts) if not about.isdisjoint(terms(it) | characters(terms(it))))
    return any(_length(it) == claim.value > 1 for it in related)


def _length(items: str) -> int:
    return len([item for item in _SEPARATOR.split(items) if item.strip()])


def _clauses(facts: Facts) -> list[str]:
    return [clause for sentence in sentences(facts.text) for clause in re.split("[，；;]", sentence)]


def _is_free(claim: Mention, facts: Facts) -> bool:
    about = characters(claim.all_terms) | claim.all_terms
    free = (it for it in _clauses(facts) if cue("free").within(it))
    return any(not about.isdisjoint(terms(it) | characters(terms(it))) for it in free)
