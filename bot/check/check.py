"""The check's entry point, and the wording of its verdict."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

from bot.check.citations import drawn_on, evidence_for
from bot.check.claim import Mismatch
from bot.check.claims import check_claims
from bot.check.codes import invented_codes
from bot.check.customer import read_customer_figures, wrongly_confirmed
from bot.check.facts import AnyEvidence, EvidenceFacts, as_sources, narrowed, read_evidence
from bot.check.judging import judge
from bot.check.mention import FigureMention
from bot.check.outcome import ABSENT, UNCONFIRMED, Outcome
from bot.check.quotation import quoted_from, wholly_quoted
from bot.check.reading import read
from bot.check.sentence import Sentence
from bot.events import FigureCheck
from bot.evidence import Source
from bot.language.figures import find_figures
from bot.language.normalise import Language, shorten
from bot.language.readable import readable
from bot.tables.naming import Synonyms
from bot.wording import Wording

_MOST_PROBLEMS = 5  # More would bury the first, and lengthen the prompt.
_QUOTE_LENGTH = 100  # Enough for one sentence of the evidence.

_Say = Callable[..., str]


@dataclass(frozen=True)
class Doubt:
    """A sentence that code can neither pass nor fail with confidence."""

    text: str
    why: str
    """Worded for the model that wrote the answer."""
    evidence: str
    """What the sentence seems to be about."""


@dataclass(frozen=True)
class Verdict:
    supported: bool
    reason: str = ""
    """Why not, worded for the model that wrote the answer."""
    figures: tuple[FigureCheck, ...] = ()
    """Every figure, and each claim that failed."""
    sources: tuple[Source, ...] = ()
    """What the answer used, not everything that was retrieved."""
    doubts: tuple[Doubt, ...] = ()
    """They do not count against `supported`."""
    settled: bool = True
    """Every clause that asserts something was found in the evidence, and not merely left unrefuted."""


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
    """Whether the evidence supports every figure in the answer, and contradicts or lacks none of its claims.

    `products` names products of the sheet that the question or the answer mentions, in case their rows
    are not in the evidence. `about` names those meant by a question that does not spell them out, such as
    a follow-up. `wording` applies a company's own phrasing of the reasons, and `synonyms` its own words.
    """
    say = partial((wording or _shipped_wording()).say, language)
    given, about = as_sources(evidence), tuple(about)
    # With a product in question, even a quotation may be about another.
    if not (about or any(it.kind == "product" for it in given)) and (quoted := wholly_quoted(answer, given)):
        return _as_quoted(quoted, say)
    said = f"{answer}\n{question}"
    whole = {narrowed(source, said): source for source in given}
    facts = read_evidence(tuple(whole), tuple(products), question, synonyms)
    questions = (*earlier_questions, question)
    customer = read_customer_figures(questions, facts.names)
    topic = customer.topic or tuple(frozenset({name}) for name in about)
    reading = read(_without_citations(answer, facts), facts.names, about=topic)
    copied = _copied(reading.sentences, facts)
    copied_figures = {
        (it.words, figure.start): source for it, source in copied.items() for figure in it.figures
    }
    outcomes = [
        *((guess.figure.text, UNCONFIRMED) for guess in wrongly_confirmed(reading, customer, facts)),
        *(
            (claim.figure.text, _unless_copied(claim, outcome, copied_figures))
            for claim, outcome in judge(reading, facts, customer)
        ),
        *((code, ABSENT) for code in invented_codes(reading.sentences, facts, questions)),
    ]

    about_products = frozenset[str]().union(*topic)
    composed = [sentence for sentence in reading.sentences if sentence not in copied]
    checked = list(check_claims(composed, customer.sentences, facts.sources, about_products))
    mismatches = [(it.sentence, *mismatch) for it in checked for mismatch in it.mismatches]

    figures = [_explain(text, outcome, say) for text, outcome in outcomes]
    claims = [
        FigureCheck(clause, False, _why(it, say), it.source) for _, clause, it in mismatches if it.certain
    ]
    doubts = {
        sentence: Doubt(sentence, _why(it, say), evidence_for(sentence, it.source, facts.sources))
        for sentence, _, it in mismatches
        if not it.certain
    }
    sources = [source for _, outcome in outcomes if outcome.supported for source in outcome.sources]
    sources += drawn_on(reading.sentences, facts.sources, sources)
    failed = [outcome.why for _, outcome in outcomes if not outcome.supported]
    remedy = "claims_rejected" if not failed else "sum_rejected" if "underived" in failed else "rejected"
    reason = _reason([*figures, *claims], remedy, say)
    return Verdict(
        not reason,
        reason,
        tuple(_with_whole_source(it, whole) for it in (*figures, *claims)),
        tuple(dict.fromkeys(whole[source] for source in sources)),
        tuple(doubts.values()),
        settled=not reason and all(it.is_settled for it in checked),
    )


def _with_whole_source(figure: FigureCheck, whole: dict[Source, Source]) -> FigureCheck:
    source = figure.source and whole[figure.source]
    return figure if source is figure.source else replace(figure, source=source)


def _copied(sentences: list[Sentence], facts: EvidenceFacts) -> dict[Sentence, Source]:
    """But not from a passage whose heading names a product, since it could be quoted for the wrong one."""
    found = ((sentence, quoted_from(sentence.text, facts.sources)) for sentence in sentences)
    return {it: source for it, source in found if source and not facts.names.find(readable(source.title))}


def _unless_copied(claim: FigureMention, outcome: Outcome, copied: dict[tuple[str, int], Source]) -> Outcome:
    source = (
        None
        if outcome.supported or outcome.why == "product"
        else copied.get((claim.sentence, claim.figure.start))
    )
    return Outcome(True, "stated", sources=(source,)) if source else outcome


def _as_quoted(quoted: list[tuple[str, Source]], say: _Say) -> Verdict:
    stated = say("check.passed.stated")
    figures = (
        FigureCheck(it.text, True, stated, source) for text, source in quoted for it in find_figures(text)
    )
    return Verdict(True, "", tuple(figures), tuple(dict.fromkeys(source for _, source in quoted)))


def _without_citations(answer: str, facts: EvidenceFacts) -> str:
    """A file's name or a row's number is no claim."""
    for source in facts.sources:
        if source.kind != "outside" and "." in source.file and source.file in answer:
            answer = answer.replace(source.citation, " ").replace(source.file, " ")
    return answer


def _explain(text: str, outcome: Outcome, say: _Say) -> FigureCheck:
    reason = say(f"check.{'passed' if outcome.supported else 'failed'}.{outcome.why}", fact=outcome.fact)
    return FigureCheck(text, outcome.supported, reason, next(iter(outcome.sources), None))


def _why(mismatch: Mismatch, say: _Say) -> str:
    return say(f"check.claims.{mismatch.why}", fact=shorten(mismatch.fact, _QUOTE_LENGTH))


def _reason(checks: list[FigureCheck], remedy: str, say: _Say) -> str:
    problems = [say("check.problem", figure=it.text, reason=it.reason) for it in checks if not it.supported]
    listing = say("check.separator").join(list(dict.fromkeys(problems))[:_MOST_PROBLEMS])
    return listing and say(f"check.{remedy}", problems=listing)


@cache
def _shipped_wording() -> Wording:
    return Wording()
