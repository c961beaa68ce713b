"""A claim that something was done for the customer, or will be. Each needs a source."""

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import Clause, grammar
from bot.check.statements import SourceClause
from bot.check.vocabulary import CueWords, cue, listed, whole_words
from bot.check.words import Gist, gist

_HALF_A_VERB = 0.25  # 退还 and 退回 are one deed.
_MARKERS = ("drafts.deeds.done", "drafts.deeds.will", "drafts.deeds.for_you", "drafts.deeds.myself")


def unfounded_deed(claim: Claim, grounds: Grounds) -> Mismatch | None:
    """A deed that is done needs a tool's result or a record. One that is promised needs a rule."""
    clause = claim.clause
    if claim.is_implied or clause.is_advice or listed("drafts.handoff").within(clause.text):
        return None
    text = clause.affirmed
    if _is_done(text):
        return _without_a_record(claim, grounds)
    if _is_promised(text):
        return _without_a_rule(clause, grounds)
    return _unexplained_result(claim, grounds)


def _is_done(text: str) -> bool:
    for_you, service = _words("for_you").spans(text), _words("service").spans(text)
    ends_as_past = _words("done_after").ends(text.rstrip("哦呀呢哈的 "))
    if service and ends_as_past and _words("myself").within(text):
        return True
    if _words("will").within(text) or grammar("allowed").within(text):
        return False
    if service and _words("finished").starts(text[service[-1][1] :]):
        return not text.endswith(("后", "的"))
    is_marked = _words("done").within(text)
    if is_marked and any(text.startswith("好", end) for _, end in _words("short_service").spans(text)):
        return True
    if for_you and (is_marked or ends_as_past):
        return bool(service) or not _words("telling").within(text[for_you[0][1] :])
    # 已取消的订单 describes an order, and does not say that one was cancelled.
    return bool(service) and is_marked and not text[service[-1][1] :].startswith("的")


def _is_promised(text: str) -> bool:
    will = _words("will").spans(text)
    if not will:  # 找到后给您打电话 needs no "will".
        return _words("contacting").within(text.partition("后")[2]) and not grammar("allowed").within(text)
    rest = text[will[0][0] :]
    if _words("contacting").within(rest):
        return True
    if _words("myself").within(text) and _words("for_you").within(rest):
        is_a_deed = rest.isascii() or _words("short_service").within(rest)
        return _words("service").within(rest) or (is_a_deed and not _words("telling").within(rest))
    speaks_for_us = any(_words(name).within(text) for name in ("myself", "for_you", "us"))
    return speaks_for_us and _words("service").within(rest)


def _without_a_record(claim: Claim, grounds: Grounds) -> Mismatch | None:
    clause = claim.clause
    deed = _deed(clause)
    records = (
        it for it in grounds.statements if it.source.kind == "tool" or _words("done").within(it.clause.text)
    )
    if any(deed.shares_a_word(it.clause.gist) for it in records):
        return None
    if not _words("for_you").within(clause.text) and any(_reports(it, deed) for it in claim.question.clauses):
        return None
    result = grounds.tool_result
    return Mismatch("deed", source=result, certain=result is None)


def _without_a_rule(clause: Clause, grounds: Grounds) -> Mismatch | None:
    """The company may do what its rules say. The bot itself can do nothing later."""
    is_own, contacts = _words("myself").within(clause.text), _words("contacting").within(clause.text)
    deed = _deed(clause)
    rules = (it for it in grounds.statements if not it.clause.negation and _has_verb(it, deed))
    # "Contact us" in the files is no promise to call back.
    if not is_own and any(not contacts or _is_promised_in(it) for it in rules):
        return None
    is_sure = (is_own or contacts) and not grounds.tool_result and not grounds.is_in_another_language(deed)
    return Mismatch("undertaking", source=grounds.tool_result, certain=is_sure)


def _unexplained_result(claim: Claim, grounds: Grounds) -> Mismatch | None:
    """No list has every verb. What has "already" happened must be known from the evidence or the customer."""
    clause = claim.clause
    done = _words("done").spans(clause.affirmed)
    if not done or clause.is_courtesy or cue("you").starts(clause.text):
        return None
    rest = clause.affirmed[done[0][1] :]
    result = gist(rest)
    if (
        not result
        or "#" in rest
        or "的" in rest
        or _words("state").within(rest)
        or _words("telling").within(rest)
    ):
        return None
    if result.shares_a_word(grounds.words | claim.asked) or grounds.is_in_another_language(result):
        return None
    asks_a_fact = any(
        cue(name).within(it.text) for it in claim.question.clauses for name in ("polar", "how_much")
    )
    return Mismatch("deed", source=grounds.tool_result, certain=not (asks_a_fact or grounds.tool_result))


def _deed(clause: Clause) -> Gist:
    text = clause.text
    verbs = [text[slice(*span)] for name in ("service", "contacting") for span in _words(name).spans(text)]
    return gist(" ".join(verbs)) or gist(text, *_MARKERS)


def _has_verb(statement: SourceClause, deed: Gist) -> bool:
    return any(gist(verb).share_in(statement.clause.gist) >= _HALF_A_VERB for verb in deed.runs)


def _is_promised_in(statement: SourceClause) -> bool:
    return any(_words(name).within(statement.clause.text) for name in ("contacting", "will"))


def _reports(said: Clause, deed: Gist) -> bool:
    """The customer said that they did it themselves."""
    is_past = _words("done").within(said.text) or "了" in said.text or said.text.isascii()
    asks = _words("asking").within(said.text) or said.is_question
    return is_past and not asks and deed.shares_a_word(said.gist)


def _words(name: str) -> CueWords:
    return (whole_words if name == "will" else listed)(f"drafts.deeds.{name}")
