"""A claim that something was done for the customer, or will be. Each needs a source."""

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import Clause, grammar
from bot.check.statements import SourceClause
from bot.check.vocabulary import CueWords, listed, whole_words
from bot.check.words import Gist, gist

_HALF_A_VERB = 0.25
_CUES = ("drafts.deeds.done", "drafts.deeds.will", "drafts.deeds.for_you")


def unfounded_deed(claim: Claim, grounds: Grounds, customer: list[Clause]) -> Mismatch | None:
    """A deed that is done needs a tool's result or a record. One that is promised needs a rule."""
    clause = claim.clause
    if claim.is_implied or clause.is_advice or listed("drafts.handoff").within(clause.text):
        return None
    if _is_done(clause.affirmed):
        deed = _deed(clause)
        records = [
            it
            for it in grounds.statements
            if it.source.kind == "tool" or _deeds("done").within(it.clause.text)
        ]
        if any(deed.shares_a_word(it.clause.gist) for it in records):
            return None
        if not _deeds("for_you").within(clause.text) and any(_reports(it, deed) for it in customer):
            return None
        result = next((it.source for it in records if it.source.kind == "tool"), None)
        return Mismatch("deed", result.text if result else "", result, certain=result is None)
    if not _is_promised(clause.affirmed):
        return None
    is_own = _deeds("myself").within(clause.text)
    deed = _deed(clause)
    rules = [it for it in grounds.statements if not it.clause.negation and _has_verb(it, deed)]
    contacts = _deeds("contacting").within(clause.text)
    if contacts:  # "Contact us" in the files is no promise to call back.
        rules = [
            it
            for it in rules
            if _deeds("contacting").within(it.clause.text) or _deeds("will").within(it.clause.text)
        ]
    if rules and not is_own:
        return None
    has_tool = any(source.kind == "tool" for source in grounds.sources)
    return Mismatch(
        "undertaking",
        certain=(is_own or contacts) and not has_tool and not grounds.is_in_another_language(deed),
    )


def _is_done(text: str) -> bool:
    if _deeds("will").within(text) or grammar("allowed").within(text):
        return False
    for_you, service = _deeds("for_you").spans(text), _deeds("service").spans(text)
    if service and _deeds("finished").starts(text[service[-1][1] :]):
        return not text.endswith(("后", "的"))
    is_marked = _deeds("done").within(text)
    if for_you and (is_marked or _deeds("done_after").ends(text.rstrip("哦呀呢哈的 "))):
        rest = text[for_you[0][1] :]
        return bool(service) or (
            not _deeds("telling").within(rest) and (is_marked or _deeds("short_service").within(rest))
        )
    # 已取消的订单 describes an order, and does not say that one was cancelled.
    return bool(service) and is_marked and not text[service[-1][1] :].startswith("的")


def _is_promised(text: str) -> bool:
    will = _deeds("will").spans(text)
    if not will:
        return False
    rest = text[will[0][0] :]
    speaks_for_us = any(_deeds(name).within(text) for name in ("myself", "for_you", "us"))
    return _deeds("contacting").within(rest) or (speaks_for_us and _deeds("service").within(rest))


def _deed(clause: Clause) -> Gist:
    text = clause.text
    verbs = [text[slice(*span)] for name in ("service", "contacting") for span in _deeds(name).spans(text)]
    return gist(" ".join(verbs)) or gist(text, *_CUES)


def _has_verb(statement: SourceClause, deed: Gist) -> bool:
    """退还 and 退回 are one deed, so half a verb will do."""
    return any(gist(verb).share_in(statement.clause.gist) >= _HALF_A_VERB for verb in deed.runs)


def _reports(said: Clause, deed: Gist) -> bool:
    """The customer said that they did it themselves."""
    is_past = _deeds("done").within(said.text) or "了" in said.text or said.text.isascii()
    asks = _deeds("asking").within(said.text) or said.is_question
    return is_past and not asks and deed.shares_a_word(said.gist)


def _deeds(name: str) -> CueWords:
    return (whole_words if name == "will" else listed)(f"drafts.deeds.{name}")
