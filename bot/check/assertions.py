"""What a clause says that a product has or lacks, in the form that is compared with its cells."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from bot.check.claim import Claim
from bot.check.clauses import FREE_OF, Clause, grammar, items_of, negations
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist

HAVING = ("drafts.cells.having", "drafts.cells.vague", "drafts.grammar.negation", "drafts.courtesy")
"""The lists of words that say whether a thing is had, and not which thing."""


@dataclass(frozen=True)
class Assertion:
    text: str
    """Without the product's name."""
    denies: bool
    lead: str = ""
    """What stands before the negation: the 周末 of 周末不能约."""

    @cached_property
    def things(self) -> tuple[Gist, ...]:
        """In 早餐不含, the thing comes first."""
        return items_of(self.text, *HAVING) or items_of(self.lead, *HAVING)

    @cached_property
    def spelt_out(self) -> "Assertion":
        """With "egg-free" as "without egg"."""
        things = [it["before"] or it["after"] for it in FREE_OF.finditer(self.text)]
        return Assertion(f"without {', '.join(things)}", denies=True) if things and not self.denies else self


def assertions_of(claim: Claim) -> tuple[Assertion, ...]:
    """A bare "no" denies what the customer asked."""
    own = _assertions(_predicate(claim.clause))
    if len(claim.clause.named) > 1 and len({it.denies for it in own}) > 1:
        return ()  # One product has it and one has not, and the names are gone that would say which.
    if not (claim.opens and len(own) == 1 and not own[0].things) or claim.clause.is_courtesy:
        return own
    asked = [it for it in claim.question.clauses if cue("polar").within(it.text)]
    if len(asked) != 1 or asked[0].negation or claim.previous:
        return own
    answered = _assertions(asked[0].unnamed)
    says_which = own[0].denies or listed("drafts.cells.having").within(own[0].text)
    return (replace(answered[0], denies=own[0].denies),) if says_which and len(answered) == 1 else own


def _predicate(clause: Clause) -> str:
    """不含鸡蛋的有… and 推荐不含鸡蛋的… say so of the products that they go on to name."""
    choosing = listed("drafts.cells.choosing")
    if not clause.named:
        return "" if choosing.within(clause.unnamed) else clause.unnamed
    text = " ".join(choosing.split(clause.unnamed))
    quality, _, rest = text.rpartition("的")
    return quality if quality.strip() and not gist(rest, *HAVING) and not negations(rest) else text


@lru_cache(maxsize=4096)
def _assertions(text: str) -> tuple[Assertion, ...]:
    if any(listed(f"drafts.cells.{it}").within(text) for it in ("elsewhere", "unsure")):
        return ()
    if ":" in text:
        return ()  # A label asserts nothing.
    return tuple(it for part in _parts(text.replace("non-", "not ")) for it in _by_polarity(part))


def _parts(text: str) -> list[str]:
    """A negation does not reach past "but", nor past an "and" that has a verb of its own."""
    cuts = [start for start, _ in listed("drafts.cells.contrast").spans(text)]
    for start, end in listed("drafts.cells.further").spans(text):
        if listed("drafts.cells.having").starts(text[end:]) or grammar("negation").starts(text[end:]):
            cuts.append(start)
    edges = [0, *sorted(cuts), len(text)]
    return [text[start:end] for start, end in pairwise(edges) if text[start:end].strip()]


def _by_polarity(text: str) -> list[Assertion]:
    found = negations(text)
    if not found:
        return [Assertion(text, denies=False)]
    scope = Clause(text, text).negation
    if scope is None or len(found) > 1:
        return []  # It only describes something, as in 不含酒精的有…, or denies a denial.
    lead, denial = text[: scope[0]], text[slice(*scope)]
    verbs = listed("drafts.cells.having").spans(lead)
    # In 含早餐不含晚餐, what stands before the negation is a statement of its own.
    if verbs and gist(lead[verbs[0][1] :], *HAVING) and gist(denial, *HAVING):
        return [Assertion(lead, denies=False), Assertion(denial, denies=True)]
    return [Assertion(denial, denies=True, lead=lead)]
