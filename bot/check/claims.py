"""The check of what an answer says in words.

Each clause is tied to the evidence sentence or cell that it is about, by the words that they share, and
compared with it. It can fail in `deeds`, `grants`, `rules` or `cells`. Where the tie is too weak to be
sure, the sentence becomes a `Doubt`, for a model to settle.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.check.cells import lacking_in_row
from bot.check.claim import Claim, Grounds, Mismatch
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
_MOST_ASKED = 6  # Clauses at the end of a message that a yes may answer.


@dataclass(frozen=True)
class SentenceCheck:
    sentence: str
    mismatches: tuple[tuple[str, Mismatch], ...]
    """Each with the clause that has it."""
    is_settled: bool
    """All that it asserts rests on the evidence, so it may be shown before the rest is written."""


def check_claims(
    answer: list[Sentence], question: list[Sentence], sources: tuple[Source, ...], topic: Subjects
) -> Iterator[SentenceCheck]:
    """`topic` is what the answer is about until it names a product."""
    grounds, asked = _grounds(sources), tuple(question[-_MOST_ASKED:])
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
    sentence: Sentence, question: tuple[Sentence, ...], grounds: Grounds, topic: Subjects, opens: bool
) -> tuple[SentenceCheck, Subjects]:
    """Cached, because a streamed answer is checked again with each new sentence."""
    said = [clause for it in question for clause in clauses_of(it)][-_MOST_ASKED:]
    asked = gist(" ".join(clause.text for clause in said))
    has_figures = any(it.figures for it in (sentence, *question))
    clauses = clauses_of(sentence)
    setting = gist(sentence.text.lower(), "drafts.courtesy")
    mismatches, named, unsettled, supported = [], False, False, False
    before = asked
    for clause in clauses:
        if clause.named:
            topic, named = clause.named, True
        claim = Claim(clause, sentence.text, setting, asked, topic, named, has_figures, before)
        before = before if clause.is_yes or clause.is_courtesy else clause.gist
        claims = list(_agreed_to(claim, said)) if clause.is_yes and opens else [claim]
        found = [it for each in claims if not clause.is_question for it in _compare(each, grounds, said)]
        mismatches += [(clause.written, it) for it in found]
        rests = clause.has_figure or _rests_on_a_source(clause, grounds)
        supported |= rests
        unsettled |= not (rests or clause.is_yes or _is_mere_courtesy(clause))
    is_bare_yes = any(clause.is_yes for clause in clauses) and not supported
    return SentenceCheck(
        sentence.text, tuple(mismatches), not (mismatches or unsettled or is_bare_yes)
    ), topic


def _agreed_to(yes: Claim, said: list[Clause]) -> Iterator[Claim]:
    """A yes asserts what the customer asked."""
    for clause in said:
        if (cue("polar").within(clause.text) or cue("guessing").within(clause.text)) and not clause.negation:
            asserted = replace(clause, is_question=False)
            yield replace(yes, clause=asserted, setting=yes.asked, named=bool(clause.named), is_implied=True)


def _compare(claim: Claim, grounds: Grounds, said: list[Clause]) -> Iterator[Mismatch]:
    if listed("drafts.no_answer").within(claim.clause.text):
        return
    found = (
        unfounded_deed(claim, grounds, said),
        unfounded_grant(claim, grounds),
        reversed_rule(claim, grounds),
        lacking_in_row(claim, grounds),
    )
    if worst := max(filter(None, found), key=lambda it: it.certain, default=None) or _untied(claim, grounds):
        yield worst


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
