"""A claim against the rule that it is about: one must not allow what the other denies."""

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import grammar
from bot.check.statements import SourceClause
from bot.check.words import Gist, gist

_SAME = 0.75  # With this share of its words in a clause, the clause speaks of the same thing.
_ALIKE = 0.5  # With this share, it may.


def reversed_rule(claim: Claim, grounds: Grounds) -> Mismatch | None:
    clause = claim.clause
    if clause.is_advice or not clause.gist:
        return None
    statements = grounds.about(claim)
    return (
        _denies_the_allowed(claim, statements)
        if clause.negation
        else _allows_the_denied(claim, statements) or _reserved_for_another(claim, grounds)
    )


def _reserved_for_another(claim: Claim, grounds: Grounds) -> Mismatch | None:
    """The rule is "only for" one product, and the claim gives it to another."""
    if not claim.named or not grammar("allowed").within(claim.clause.text):
        return None
    for rule in grounds.statements:
        if rule.source.kind == "product" or not grammar("only").starts(rule.clause.text):
            continue
        is_for_it = (
            gist(rule.clause.gist.runs[0] if rule.clause.gist else "").share_in(claim.setting | claim.asked)
            >= _ALIKE
        )
        if not is_for_it and claim.clause.gist.shares_a_word(rule.setting):
            return Mismatch("reversed", rule.sentence, rule.source, certain=False)
    return None


def _allows_the_denied(claim: Claim, statements: list[SourceClause]) -> Mismatch | None:
    said = claim.clause.gist
    affirms = claim.is_implied or grammar("affirming").within(claim.clause.text)
    found: list[Mismatch] = []
    for rule in statements:
        share, denied = max(
            ((it.share_in(said), it) for it in rule.clause.denied), key=lambda it: it[0], default=(0, Gist())
        )
        if share < _ALIKE or (denied.size < 2 and not rule.clause.topic.shares_a_word(said)):
            continue
        topic = rule.clause.topic
        is_named = topic.shares_a_word(claim.setting)
        applies = not topic or is_named or topic.shares_a_word(claim.asked)
        if not (affirms or (is_named and share == 1 and said.share_in(rule.clause.gist) >= _SAME)):
            continue
        if not applies or _agrees_as_well(claim, rule, denied, statements):
            continue
        # A figure in the rule limits it: "no delivery beyond 10 km".
        certain = (
            share >= _SAME and (not topic or is_named) and not rule.clause.has_figure and not claim.is_implied
        )
        found.append(Mismatch("reversed", rule.sentence, rule.source, certain))
    return max(found, key=lambda it: it.certain, default=None)


def _agrees_as_well(claim: Claim, rule: SourceClause, denied: Gist, statements: list[SourceClause]) -> bool:
    """Another statement allows the same thing, and fits the claim no worse."""
    fit = _fit(claim, rule)
    return any(
        not other.clause.negation
        and denied.share_in(other.clause.gist) >= _ALIKE
        and _fit(claim, other) >= fit
        for other in statements
    )


def _denies_the_allowed(claim: Claim, statements: list[SourceClause]) -> Mismatch | None:
    """A refusal often follows from a limit that the customer is past, so few of these are certain."""
    refuses = grammar("refusing").within(claim.clause.text)
    allowing = [
        it
        for it in statements
        if not it.clause.negation and (refuses or grammar("allowed").within(it.clause.text))
    ]
    for denied in claim.clause.denied:
        about = [it for it in allowing if _speaks_of(claim, denied, it)]
        if denied.size < 2 or not about:
            continue
        rule = max(about, key=lambda it: _fit(claim, it))
        share = denied.share_in(rule.clause.gist)
        denying = [
            it
            for it in statements
            if any(denied.share_in(item) >= min(share, _ALIKE) for item in it.clause.denied)
        ]
        if any(_fit(claim, it) >= _fit(claim, rule) for it in denying) or (
            claim.has_figures and rule.has_figure
        ):
            continue
        gives_no_reason = claim.setting.share_in(rule.setting) >= _SAME
        return Mismatch(
            "refused",
            rule.sentence,
            rule.source,
            certain=share >= _SAME
            and gives_no_reason
            and not denying
            and grammar("allowed").within(rule.clause.text),
        )
    return None


def _speaks_of(claim: Claim, denied: Gist, rule: SourceClause) -> bool:
    share = denied.share_in(rule.clause.gist)
    allows = grammar("allowed").within(rule.clause.text)
    return share >= _SAME or (share > 0 and allows and claim.clause.topic.shares_a_word(rule.clause.gist))


def _fit(claim: Claim, statement: SourceClause) -> float:
    """The claim's own words count twice as much as those around it."""
    words = statement.clause.gist
    around = claim.setting.shared_with(statement.setting) + claim.asked.shared_with(words)
    return claim.clause.gist.shared_with(words) + around / 2
