"""The check of what an answer says in words.

Each clause is tied to the evidence sentence or cell that it is about, by the words that they share, and
compared with it. It can fail in `deeds`, `grants`, `rules` or `cells`. Where the tie is too weak to be
sure, the sentence becomes a `Doubt`, for a model to settle.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.check.cells import lacking_in_row
from bot.check.claim import Claim, CustomerWords, Grounds, Mismatch
from bot.check.clauses import Clause, clauses_of, grammar
from bot.check.deeds import unfounded_deed
from bot.check.grants import unfounded_grant
from bot.check.products import Subjects
from bot.check.rules import reversed_rule
from bot.check.sentence import Sentence
from bot.check.statements import gist_of
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist
from bot.evidence import Source

_SUPPORTED = 0.6  # With this share of its words in one source, a clause rests on that source.
_OPENING_CLAUSES = 3  # A yes comes this early, or answers nothing.


@dataclass(frozen=True)
class SentenceCheck:
    sentence: str
    mismatches: tuple[tuple[str, Mismatch], ...]
    """Each with the clause that has it."""
    is_settled: bool
    """All that it asserts rests on the evidence, so it may be shown before the rest is written."""


def check_claims(
    answer: list[Sentence], question: tuple[Sentence, ...], sources: tuple[Source, ...], topic: Subjects
) -> Iterator[SentenceCheck]:
    """`topic` is what the answer is about until it names a product."""
    grounds, asked = _grounds(sources), CustomerWords(question)
    position = 0
    for sentence in answer:
        checked, topic = _check_sentence(sentence, asked, grounds, topic, position < _OPENING_CLAUSES)
        position += len(clauses_of(sentence))
        yield checked


@lru_cache(maxsize=256)
def _grounds(sources: tuple[Source, ...]) -> Grounds:
    return Grounds(sources)


@lru_cache(maxsize=1024)
def _check_sentence(
    sentence: Sentence, asked: CustomerWords, grounds: Grounds, topic: Subjects, opens: bool
) -> tuple[SentenceCheck, Subjects]:
    """Cached, because a streamed answer is checked again with each new sentence."""
    has_figures = any(it.figures for it in (sentence, *asked.sentences))
    setting = gist(sentence.text.lower(), "drafts.courtesy")
    mismatches: list[tuple[str, Mismatch]] = []
    named, previous = False, None
    for clause in clauses_of(sentence):
        if clause.named:
            topic, named = clause.named, True
        claim = Claim(clause, setting, asked, topic, named, has_figures, previous, opens)
        claims = _agreed_to(claim) if clause.is_yes and opens else [] if clause.is_question else [claim]
        mismatches += [(clause.written, found) for it in claims if (found := _compare(it, grounds))]
        previous = previous if clause.is_yes or clause.is_courtesy else clause
    is_settled = not mismatches and _is_settled(clauses_of(sentence), grounds)
    return SentenceCheck(sentence.text, tuple(mismatches), is_settled), topic


def _agreed_to(yes: Claim) -> list[Claim]:
    """A yes asserts what the customer asked."""
    return [
        replace(
            yes,
            clause=replace(it, is_question=False),
            setting=yes.asked,
            named=bool(it.named),
            is_implied=True,
        )
        for it in yes.question.clauses
        if (cue("polar").within(it.text) or cue("guessing").within(it.text)) and not it.negation
    ]


def _compare(claim: Claim, grounds: Grounds) -> Mismatch | None:
    if any(listed(f"drafts.{kind}").within(claim.clause.text) for kind in ("no_answer", "unable")):
        return None
    found = (
        compare(claim, grounds)
        for compare in (unfounded_deed, unfounded_grant, reversed_rule, lacking_in_row)
    )
    return max(filter(None, found), key=lambda it: it.certain, default=None) or _untied(claim, grounds)


def _is_settled(clauses: tuple[Clause, ...], grounds: Grounds) -> bool:
    """A yes counts only beside a clause that rests on the evidence."""
    unsupported = [it for it in clauses if not (it.has_figure or _rests_on_a_source(it, grounds))]
    may_say_yes = len(unsupported) < len(clauses)
    return all(may_say_yes if it.is_yes else _is_mere_courtesy(it) for it in unsupported)


def _untied(claim: Claim, grounds: Grounds) -> Mismatch | None:
    """It says that something is on offer, and the evidence has no word for that thing."""
    clause = claim.clause
    offers = listed("drafts.grammar.offering").spans(clause.text)
    if claim.is_implied and any(
        listed(f"drafts.grants.{it}").within(clause.text) for it in ("free", "discount")
    ):
        return None
    if not offers or clause.negation or clause.is_advice or clause.is_courtesy or clause.has_figure:
        return None
    thing: Gist = gist(clause.text[offers[0][1] :])
    is_unknown = (
        thing.size >= 2 and not thing.shares_a_word(grounds.words) and thing.share_in(grounds.words) < 0.4
    )
    if is_unknown and not grounds.is_in_another_language(thing) and thing.shares_a_word(claim.asked):
        return Mismatch("untied", certain=False)
    return None


def _rests_on_a_source(clause: Clause, grounds: Grounds) -> bool:
    """A word or two, such as "you can return it", says too little to tell which rule it gives."""
    words = clause.gist
    return words.size > 2 and any(words.share_in(gist_of(source)) >= _SUPPORTED for source in grounds.sources)


def _is_mere_courtesy(clause: Clause) -> bool:
    """Not a refusal or a handover, which a second draft may contradict."""
    declines = any(listed(f"drafts.{kind}").within(clause.text) for kind in ("no_answer", "handoff"))
    return not clause.written.strip(" .") or (
        clause.is_courtesy and not declines and not grammar("negation").within(clause.text)
    )
