"""Figures that the evidence implies without stating: the length of a list, and zero for what is free."""

import re

from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.outcome import Outcome
from bot.check.vocabulary import characters, cue, terms
from bot.language.sentences import sentences

_PRODUCT_MEASURES = frozenset({"", *"款个种台辆"})
_LIST_MEASURES = _PRODUCT_MEASURES | frozenset("类项条件套份门位名档张本间")
_FEW = 5  # As many people or things as a customer names one by one.
_LONGEST_LIST = 20
_SEPARATOR = re.compile(r"、|/|,? (?:and|or) |, |以及|[和及或与]")


def counted(claim: FigureMention, facts: EvidenceFacts, question: str, named: int) -> Outcome | None:
    """`named` is the number of products that the answer names."""
    if _is_implied(claim, facts):
        return Outcome(True, "stated")
    is_count = claim.dimension in ("count", "") and claim.value <= _LONGEST_LIST and not claim.attributes
    return Outcome(True, "counted") if is_count and _counts_a_list(claim, facts, question, named) else None


def assumed_quantity(claim: FigureMention, customers: tuple[FigureMention, ...]) -> Outcome | None:
    """两位一共…, where the customer said "me and my mother". The answer shows what it took them to mean."""
    is_few = claim.dimension == "count" and claim.value <= _FEW and cue("total").starts(claim.trailing)
    return (
        Outcome(True, "assumed")
        if is_few and not any(it.dimension == "count" and it.value > 1 for it in customers)
        else None
    )


def _is_implied(claim: FigureMention, facts: EvidenceFacts) -> bool:
    figure = claim.figure
    if figure.kind == "weekday":
        return figure.high is not None and cue("any_day").within(facts.text)
    if figure.kind == "quantity" and claim.value == 0 and figure.high is None:
        about = characters(claim.all_terms) | claim.all_terms
        free = (terms(clause) for clause in _clauses(facts) if cue("free").within(clause))
        return any(not about.isdisjoint(words | characters(words)) for words in free)
    # 三家门店 where the evidence has 三店, with no measure word.
    if claim.dimension == "count" and any(
        figure.text[:-1] + noun in facts.text for noun in characters(terms(claim.trailing[:2]))
    ):
        return True
    # The evidence's 一次 was read as an article.
    return claim.value == 1 and claim.dimension == "count" and f"一{figure.unit}" in facts.text


def _counts_a_list(claim: FigureMention, facts: EvidenceFacts, question: str, named: int) -> bool:
    """The list that follows a colon, the answer's own remarks, or a list in the evidence."""
    items = claim.sentence.partition(":")[2]
    if ":" in claim.trailing and _SEPARATOR.search(items):
        return claim.value in (_length(items), len(re.split("[;；]", items.rstrip(";；。"))))
    if claim.figure.unit not in _LIST_MEASURES:
        return False
    if cue("announces").ends(claim.leading) or cue("remarks").within(claim.trailing[:16]):
        return True
    about = claim.all_terms | terms(question)
    related = [it for it in _clauses(facts) if not about.isdisjoint(terms(it))]
    lengths = {_length(it) for it in (claim.clause, *related)}
    if claim.figure.unit in _PRODUCT_MEASURES:
        lengths |= {named, sum(source.kind == "product" for source in facts.sources)}
    return claim.value > 1 and claim.value in lengths


def _length(items: str) -> int:
    return len([item for item in _SEPARATOR.split(items) if item.strip()])


def _clauses(facts: EvidenceFacts) -> list[str]:
    return [clause for sentence in sentences(facts.text) for clause in re.split("[，；;]", sentence)]
