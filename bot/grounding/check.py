"""The check itself: each figure of an answer, tried against each way of being supported."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from bot.events import FigureCheck
from bot.evidence import Source
from bot.grounding.arithmetic import derived
from bot.grounding.calculations import audit, calculated
from bot.grounding.citations import drawn_on
from bot.grounding.counts import counted
from bot.grounding.customer import Customer, echo, hear, wrongly_confirmed
from bot.grounding.facts import AnyEvidence, Facts, as_sources, gather
from bot.grounding.mention import Mention
from bot.grounding.outcome import Outcome
from bot.grounding.reading import Reading, read
from bot.grounding.support import find_support
from bot.text.normalise import Language
from bot.wording import Wording

_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class Verdict:
    supported: bool
    reason: str = ""
    """Why not, worded for the model that wrote the answer."""
    figures: tuple[FigureCheck, ...] = ()
    sources: tuple[Source, ...] = ()
    """What the answer used, not everything that was retrieved."""


def check_answer(
    answer: str,
    evidence: AnyEvidence | Iterable[AnyEvidence],
    question: str = "",
    *,
    earlier_questions: Iterable[str] = (),
    language: Language = "zh",
    products: Iterable[str] = (),
    wording: Wording | None = None,
) -> Verdict:
    """Whether the evidence supports every figure in the answer, by value, unit, product and attribute.

    `products` names products of the sheet that the question or the answer mentions, in case their rows
    are not in the evidence. `wording` applies a company's own phrasing of the reasons.
    """
    facts = gather(as_sources(evidence), tuple(products), question)
    customer = hear((*earlier_questions, question), facts.names)
    reading = read(_without_citations(answer, facts), facts.names, about=customer.topic)
    outcomes = [
        (guess, Outcome(False, "unconfirmed")) for guess in wrongly_confirmed(reading, customer, facts)
    ]
    outcomes += _judge_all(reading, facts, customer)

    wording = wording or _shipped_wording()
    figures = tuple(_explain(claim, outcome, wording, language) for claim, outcome in outcomes)
    sources = [source for _, outcome in outcomes for source in outcome.sources]
    sources += drawn_on(reading.sentences, facts.sources, sources)
    reason = _reason(figures, wording, language)
    return Verdict(not reason, reason, figures, tuple(dict.fromkeys(sources)))


def _judge_all(reading: Reading, facts: Facts, customer: Customer) -> list[tuple[Mention, Outcome]]:
    outcomes = []
    shown: list[Mention] = []
    discussed = frozenset().union(*reading.named, *customer.topic)
    for claim in reading.mentions:
        outcome = find_support(claim, facts, customer.question)
        if not outcome.supported:
            others = [
                calculated(claim, audit(facts, customer.own)),
                echo(claim, customer, facts),
                counted(claim, facts, customer.question, len(set(reading.named))),
                derived(claim, shown, customer.own, facts, discussed, customer.question),
            ]
            tried = [other for other in others if other is not None]
            failure = tried[0] if tried and outcome.why in ("absent", "unit") else outcome
            outcome = next((other for other in tried if other.supported), failure)
        if outcome.supported and outcome.why not in ("denied", "customers", "rounded"):
            shown.append(claim)
        outcomes.append((claim, outcome))
    return outcomes


def _without_citations(answer: str, facts: Facts) -> str:
    """A file's name or a row's number is no claim."""
    for source in facts.sources:
        if source.kind != "outside" and "." in source.file and source.file in answer:
            answer = answer.replace(source.citation, " ").replace(source.file, " ")
    return answer


def _explain(claim: Mention, outcome: Outcome, wording: Wording, language: Language) -> FigureCheck:
    key = f"check.{'passed' if outcome.supported else 'failed'}.{outcome.why}"
    reason = wording.say(language, key, fact=outcome.fact)
    return FigureCheck(claim.figure.text, outcome.supported, reason, next(iter(outcome.sources), None))


def _reason(figures: tuple[FigureCheck, ...], wording: Wording, language: Language) -> str:
    failed = (figure for figure in figures if not figure.supported)
    problems = [wording.say(language, "check.problem", figure=it.text, reason=it.reason) for it in failed]
    if not problems:
        return ""
    listing = wording.say(language, "check.separator").join(list(dict.fromkeys(problems))[:_MOST_PROBLEMS])
    return wording.say(language, "check.rejected", problems=listing)


@cache
def _shipped_wording() -> Wording:
    return Wording()
