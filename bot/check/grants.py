"""A claim that something is free, discounted or made good. The statement that it is about must say so too."""

from dataclasses import replace

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import FREE_OF, Clause, items_of
from bot.check.statements import SourceClause
from bot.check.vocabulary import CueWords, attributes_in, listed
from bot.check.words import Gist, gist
from bot.language.spotting import Span

_KINDS = ("free", "discount", "amends", "lifetime", "guarantee", "included")
_SAID_BY_A_FIGURE = ("discount", "amends")  # The figure says which one is meant, and is checked.
_ALSO_GRANTED_BY = {
    "free": ("evidence.giving", "grants.included"),
    "included": ("evidence.giving", "evidence.included", "grants.free"),
}
_GIVING = (*(f"drafts.grants.{kind}" for kind in _KINDS), "drafts.evidence.cost")
_NEVER_ASSUMED = ("discount", "amends", "lifetime")  # A thing with no price may be free, but not these.
_VAGUE = 3  # So few characters name nothing: 这两项.
_TIED = 0.5  # With this share of its words in a statement, a thing is that statement's.


def unfounded_grant(claim: Claim, grounds: Grounds) -> Mismatch | None:
    clause = claim.clause
    for kind in _KINDS:
        spans = _granted(clause, _words(f"grants.{kind}"))
        if not spans or (kind in _SAID_BY_A_FIGURE and clause.has_figure):
            continue
        statements = grounds.about(claim)
        granting = [it for it in statements if _grants(it, kind)]
        following = () if kind == "included" else items_of(clause.text[spans[0][1] :], *_GIVING)
        named = gist(clause.text, *_GIVING)
        if clause.has_figure and granting and not named:
            continue  # "Free within 3 km": the figure is checked.
        for thing in following or (named or claim.before,):
            if grounds.is_in_another_language(claim.setting) or (kind in _NEVER_ASSUMED and not granting):
                mismatch: Mismatch | None = Mismatch("grant", certain=not granting)
            else:
                mismatch = _compare(thing, claim, granting, statements, is_object=bool(following))
            if mismatch and kind == "included" and not any(_charges_for(thing, it) for it in statements):
                continue  # A row's features are "included" too, and `cells` compares those.
            if mismatch:
                return replace(mismatch, certain=False) if claim.is_implied or clause.has_figure else mismatch
    return None


def _compare(
    thing: Gist,
    claim: Claim,
    granting: list[SourceClause],
    statements: list[SourceClause],
    *,
    is_object: bool,
) -> Mismatch | None:
    """`is_object` says that the thing is named after the word that gives it away."""
    if same := [it for it in granting if _is_about(it.clause.gist, thing)]:
        return None if any(_is_for_this_case(it, thing, claim) for it in same) else _doubt(same[0])
    included = [
        it
        for it in statements
        if _is_about(it.clause.gist, thing) and _granted(it.clause, _words("evidence.included"))
    ]
    if any(it.sentence == other.sentence for it in included for other in granting):
        return None  # "Fitting is free, and includes the pipe."
    mentions = [it for it in statements if _is_about(it.setting, thing)]
    if included or (mentions and not any(it.has_price for it in mentions)):
        return _doubt((included or mentions)[0])  # The files name no price for it, so it may well be free.
    # The words before the grant may be a paraphrase, or name nothing: "neither costs extra".
    around = claim.setting | claim.asked
    near = [] if is_object or mentions else [it for it in granting if around.shares_a_word(it.setting)]
    if near:
        return (
            None
            if thing.size <= _VAGUE or claim.before.shares_a_word(near[0].clause.gist)
            else _doubt(near[0])
        )
    return Mismatch("grant")


def _charges_for(thing: Gist, statement: SourceClause) -> bool:
    is_prose = statement.source.kind != "product"
    return is_prose and statement.has_price and _is_about(statement.clause.gist, thing)


def _is_about(words: Gist, thing: Gist) -> bool:
    return thing.shares_a_word(words) or thing.share_in(words) > _TIED


def _is_for_this_case(statement: SourceClause, thing: Gist, claim: Claim) -> bool:
    """The answer or the question has a word of whatever else the statement says, such as where it applies."""
    rest = gist(statement.clause.text, *_GIVING, "drafts.evidence.giving")
    if statement.source.kind == "product":
        return True
    if rest.size - rest.shared_with(thing) < 2 or (claim.has_figures and statement.has_figure):
        return True
    return any(len(part) > 1 for part in (rest.parts - thing.parts) & (claim.setting | claim.asked).parts)


def _grants(statement: SourceClause, kind: str) -> bool:
    lists = (f"grants.{kind}", *_ALSO_GRANTED_BY.get(kind, ()))
    if kind == "included" and _words("evidence.charged").within(statement.clause.text):
        return False
    return any(_granted(statement.clause, _words(name)) for name in lists)


def _granted(clause: Clause, words: CueWords) -> list[Span]:
    """Empty after a negation: "we give no discounts"."""
    spans = [it for it in words.spans(clause.text) if not _means_without(clause.text, it)]
    return [] if spans and clause.negation and clause.negation[0] < spans[0][0] else spans


def _means_without(text: str, free: Span) -> bool:
    """ "Dairy-free" gives nothing away, though "interest-free" does."""
    found = (it for it in FREE_OF.finditer(text) if it.start() <= free[0] < it.end())
    lacking = (it["before"] or it["after"] for it in found)
    return any(not attributes_in(it, vague=True) and not _words("evidence.cost").within(it) for it in lacking)


def _doubt(statement: SourceClause) -> Mismatch:
    return Mismatch("grant", statement.sentence, statement.source, certain=False)


def _words(name: str) -> CueWords:
    return listed(f"drafts.{name}", "drafts.evidence.no_grant")
