"""A claim against the rule that it is about: one must not allow what the other denies."""

from collections.abc import Iterator

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import Clause, grammar, items_of
from bot.check.statements import SourceClause
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist
from bot.language.dictionary import part_of_speech

_SAME = 0.75  # With this share of its words in a clause, the clause speaks of the same thing.
_ALIKE = 0.5  # With this share, it may.
_A_WORD = 2  # The size of the least that can name a thing.


def reversed_rule(claim: Claim, grounds: Grounds) -> Mismatch | None:
    clause = claim.clause
    if clause.is_advice or not clause.gist:
        return None
    if clause.negation:
        return _denies_the_allowed(claim, grounds.about(claim))
    rules = grounds.about(claim, restricting=True)
    found = (
        [
            *_allows_the_denied(claim, rules, grounds),
            *_allows_the_reserved(claim, rules),
            *_opens_a_day_off(claim, rules),
        ]
        if rules
        else []
    )
    return max(found, key=lambda it: it.certain, default=None)


def _allows_the_denied(claim: Claim, statements: list[SourceClause], grounds: Grounds) -> Iterator[Mismatch]:
    said = claim.clause.gist
    for rule in statements:
        topic, things = _denial(rule.clause)
        verb = next((it for it in rule.clause.denied if it.size < _A_WORD), None)
        if verb and not topic and rule.source.kind != "product" and not verb.shared_with(said):
            continue  # 余额不退 says nothing of sharing it.
        denied = max(things, key=lambda it: it.share_in(said), default=Gist())
        share = 1 if _allows_the_verb(claim.clause, denied) else denied.share_in(said)
        if share < _ALIKE:
            continue
        is_about_it = not topic or topic.shares_a_word(claim.setting)
        repeats_it = is_about_it and share == 1 and said.share_in(rule.clause.gist) >= _SAME
        affirms = claim.is_implied or grammar("affirming").within(claim.clause.text) or repeats_it
        applies = is_about_it or topic.shares_a_word(claim.asked)
        if affirms and applies and not _is_allowed_elsewhere(claim, rule, denied, grounds.about(claim)):
            # A figure in the rule limits it: "no delivery beyond 10 km".
            is_plain = not (rule.clause.has_figure or claim.is_implied)
            yield Mismatch(
                "reversed", rule.sentence, rule.source, share >= _SAME and is_about_it and is_plain
            )


def _denial(rule: Clause) -> tuple[Gist, tuple[Gist, ...]]:
    """What the rule is about, and the things that it denies. "Parking: none" denies its own topic."""
    things = tuple(it for it in rule.denied if it.size >= _A_WORD)
    if things or not rule.negation or rule.topic.size < _A_WORD:
        return rule.topic, things
    return Gist(), tuple(it for it in items_of(rule.affirmed) if it.size >= _A_WORD)


def _allows_the_verb(claim: Clause, denied: Gist) -> bool:
    """可以转借给朋友 against 不得转借他人: the object is in other words, but the verb is the same."""
    allowed = grammar("allowed").spans(claim.text)
    rest = gist(claim.text[allowed[-1][1] :]) if allowed else Gist()
    return (
        bool(rest and denied)
        and part_of_speech(verb := denied.runs[0][:_A_WORD]) == "v"
        and rest.runs[0].startswith(verb)
    )


def _is_allowed_elsewhere(
    claim: Claim, rule: SourceClause, denied: Gist, statements: list[SourceClause]
) -> bool:
    """Another statement allows the same thing, and fits the claim no worse."""
    fit = _fit(claim, rule)
    others = (it for it in statements if not it.clause.negation and denied.share_in(it.clause.gist) >= _ALIKE)
    return any(_fit(claim, other) >= fit for other in others)


def _allows_the_reserved(claim: Claim, statements: list[SourceClause]) -> Iterator[Mismatch]:
    """The rule is "only for" one product, and the claim gives it to another."""
    if not claim.named or not grammar("allowed").within(claim.clause.text):
        return
    for rule in statements:
        if rule.source.kind != "product" and rule.clause.gist and grammar("only").starts(rule.clause.text):
            is_for_it = gist(rule.clause.gist.runs[0]).share_in(claim.setting | claim.asked) >= _ALIKE
            if not is_for_it and claim.clause.gist.shares_a_word(rule.setting):
                yield Mismatch("reversed", rule.sentence, rule.source, certain=False)


def _opens_a_day_off(claim: Claim, statements: list[SourceClause]) -> Iterator[Mismatch]:
    clause = claim.clause
    if not (clause.days and grammar("open").within(clause.text)) or cue("shut").within(clause.text):
        return
    for rule in statements:
        if (
            rule.clause.days >= clause.days
            and len(rule.clause.days) <= 2
            and cue("shut").within(rule.clause.text)
        ):
            # Only a part of the business may be shut.
            part = gist(rule.clause.text, "grounding.cues.shut", "drafts.grammar.open")
            is_whole = part.size <= _A_WORD or part.shares_a_word(claim.setting | claim.asked)
            yield Mismatch("reversed", rule.sentence, rule.source, certain=is_whole)


def _denies_the_allowed(claim: Claim, statements: list[SourceClause]) -> Mismatch | None:
    """A refusal often follows from a limit that the customer is past, so few of these are certain."""
    text = claim.clause.text
    says_free = any(
        grammar("negation").starts(text[start:]) for start, _ in listed("drafts.grants.free").spans(text)
    )
    if grammar("needless").within(text) or says_free:
        return None
    least_size = 1 if grammar("refusing").within(text) and claim.clause.topic else _A_WORD
    for denied in (it for it in claim.clause.denied if it.size >= least_size):
        allowing = (it for it in statements if not (it.clause.negation or it.is_switch))
        about = [it for it in allowing if _may_allow(it, denied, claim.clause)]
        if not about:
            continue
        rule = max(about, key=lambda it: _fit(claim, it))
        share = denied.share_in(rule.clause.gist)
        least = min(share, _ALIKE)
        denying = [
            it for it in statements if any(denied.share_in(item) >= least for item in _denial(it.clause)[1])
        ]
        is_past_a_limit = claim.has_figures and rule.has_figure
        if not (is_past_a_limit or any(_fit(claim, it) >= _fit(claim, rule) for it in denying)):
            is_flat = (
                denied.size >= _A_WORD
                and share >= _SAME
                and claim.setting.share_in(rule.setting) >= _SAME
                and not denying
            )
            return Mismatch(
                "refused", rule.sentence, rule.source, is_flat and grammar("allowed").within(rule.clause.text)
            )
    return None


def _may_allow(rule: SourceClause, denied: Gist, claim: Clause) -> bool:
    share, allows = denied.share_in(rule.clause.gist), grammar("allowed").within(rule.clause.text)
    if share >= _SAME and denied.size >= _A_WORD:
        return allows or grammar("refusing").within(claim.text)
    return share > 0 and allows and claim.topic.shares_a_word(rule.clause.gist)


def _fit(claim: Claim, statement: SourceClause) -> float:
    """The claim's own words count twice as much as those around it."""
    words = statement.clause.gist
    around = claim.setting.shared_with(statement.setting) + claim.asked.shared_with(words)
    return claim.clause.gist.shared_with(words) + around / 2
