"""The check's entry point, and the wording of its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from bot.check.citations import drawn_on
from bot.check.codes import invented_codes
from bot.check.customer import read_customer_figures, wrongly_confirmed
from bot.check.facts import AnyEvidence, EvidenceFacts, as_sources, read_evidence
from bot.check.judging import judge
from bot.check.outcome import ABSENT, UNCONFIRMED, Outcome
from bot.check.reading import read
from bot.events import FigureCheck
from bot.evidence import Source
from bot.language.normalise import Language
from bot.tables.naming import Synonyms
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
    about: Iterable[str] = (),
    wording: Wording | None = None,
    synonyms: Synonyms = (),
) -> Verdict:
    """Whether the evidence supports every figure in the answer, by value, unit, product and attribute.

    `products` names products of the sheet that the question or the answer mentions, in case their rows
    are not in the evidence. `about` names those meant by a question that does not spell them out, such as
    a follow-up. `wording` applies a company's own phrasing of the reasons, and `synonyms` its own words.
    """
    facts = read_evidence(as_sources(evidence), tuple(products), question, synonyms)
    questions = (*earlier_questions, question)
    customer = read_customer_figures(questions, facts.names)
    topic = customer.topic or tuple(frozenset({name}) for name in about)
    reading = read(_without_citations(answer, facts), facts.names, about=topic)
    outcomes = [
        *((guess.figure.text, UNCONFIRMED) for guess in wrongly_confirmed(reading, customer, facts)),
        *((claim.figure.text, outcome) for claim, outcome in judge(reading, facts, customer)),
        *((code, ABSENT) for code in invented_codes(reading.sentences, facts, questions)),
    ]

    wording = wording or _shipped_wording()
    figures = tuple(_explain(text, outcome, wording, language) for text, outcome in outcomes)
    sources = [source for _, outcome in outcomes if outcome.supported for source in outcome.sources]
    sources += drawn_on(reading.sentences, facts.sources, sources)
    reason = _reason(figures, wording, language)
    return Verdict(not reason, reason, figures, tuple(dict.fromkeys(sources)))


def _without_citations(answer: str, facts: EvidenceFacts) -> str:
    """A file's name or a row's number is no claim."""
    for source in facts.sources:
        if source.kind != "outside" and "." in source.file and source.file in answer:
            answer = answer.replace(source.citation, " ").replace(source.file, " ")
    return answer


def _explain(text: str, outcome: Outcome, wording: Wording, language: Language) -> FigureCheck:
    key = f"check.{'passed' if outcome.supported else 'failed'}.{outcome.why}"
    reason = wording.say(language, key, fact=outcome.fact)
    return FigureCheck(text, outcome.supported, reason, next(iter(outcome.sources), None))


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
