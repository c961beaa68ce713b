"""Figures that the customer stated. An answer may repeat or deny them, but never vouch for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bot.grounding.facts import Facts
from bot.grounding.mention import Mention
from bot.grounding.names import Names
from bot.grounding.outcome import Outcome
from bot.grounding.reading import Reading, read
from bot.grounding.sentence import NAME
from bot.grounding.subjects import Topic
from bot.grounding.support import find_support
from bot.grounding.values import in_units_of, same_moment_or_contact
from bot.grounding.vocabulary import attribute_dimension, attributes_in, cue

# Terms that are the company's to set, unlike a room's size or a number of guests.
_COMPANYS = ("money", "discount", "ratio", "duration", "phone", "link", "email")
_CUSTOMERS_TO_CHOOSE = frozenset({"down_payment", "monthly_payment", "interest_rate", "area", "age", "seats"})
_CLAUSES = re.compile(r"[^\w' ]+")
_PARTICLES = " 呢哦呀啊哒亲的"


@dataclass(frozen=True)
class Customer:
    question: str
    """The latest, in lower case."""
    topic: Topic
    """What an answer that names no product is about."""
    own: tuple[Mention, ...]
    """Their budget, quantity or loan, from any question so far."""
    guesses: tuple[Mention, ...]
    """What they suppose of the company's terms."""
    to_confirm: tuple[Mention, ...]
    """The guesses that a plain yes would confirm."""


@lru_cache(maxsize=512)
def hear(questions: tuple[str, ...], names: Names) -> Customer:
    topic: Topic = ()
    own: list[Mention] = []
    guesses: list[Mention] = []
    reading = Reading()
    for question in questions:
        reading = read(question, names, about=topic)
        topic = tuple(dict.fromkeys(reading.named)) or topic
        for mention in reading.mentions:
            (own if _is_own(mention) else guesses).append(mention)
    latest = " ".join(sentence.words for sentence in reading.sentences)
    to_confirm = [it for it in reading.mentions if it in guesses and _asks_to_confirm(it, latest)]
    # An earlier turn's product is too weak a sign: "anything cheaper?" is about another.
    return Customer(
        latest, tuple(dict.fromkeys(reading.named)), tuple(own), tuple(guesses), tuple(to_confirm)
    )


def _is_own(mention: Mention) -> bool:
    if _is_given_as_a_term(mention) and not mention.hedge:
        return False
    if cue("owner").within(mention.clause):
        return not (cue("guessing").within(mention.clause) and mention.named and mention.dimension == "money")
    if cue("guessing").within(mention.clause) and mention.dimension != "count":
        return False
    if mention.dimension == "duration":
        return mention.trail.startswith(("了", "前"))
    return mention.dimension not in _COMPANYS or mention.hedge != ""


def _is_given_as_a_term(mention: Mention) -> bool:
    """Stated as the price, the warranty or some other property of what is sold."""
    lead = mention.lead[-16 if mention.lead.isascii() else -8 :]
    if (
        mention.dimension == "discount"
        or cue("selling").ends(lead, slack=2)
        or cue("selling").starts(mention.trail)
    ):
        return True
    lead = lead[max(cue("yours").last_end(lead), 0) :] if "预算" in lead or "budget" in lead else lead
    labels = {*attributes_in(lead, vague=True), *attributes_in(mention.trail[:4])} - _CUSTOMERS_TO_CHOOSE
    return any(attribute_dimension(label) == mention.dimension for label in labels)


def _asks_to_confirm(guess: Mention, question: str) -> bool:
    if cue("guessing").within(question):
        return True
    stated = _is_given_as_a_term(guess) or guess.named or guess.lead.rstrip().endswith("是")
    return stated and cue("polar").within(question)


def echo(claim: Mention, customer: Customer, facts: Facts) -> Outcome | None:
    """None if the figure is not one of the customer's."""
    is_own = any(_repeats(claim, said) for said in customer.own)
    if not is_own and not any(_repeats(claim, said) for said in customer.guesses):
        return None
    if _is_denied(claim):
        return Outcome(True, "customers" if is_own else "denied")
    if claim.hedge in ("within", "under", "over") and claim.dimension != "duration":
        accepted = _bound_holds(claim, facts) and (is_own or bool(claim.products))
    elif _is_given_as_a_term(claim) and not cue("yours").ends(claim.lead, slack=2):
        accepted = False
    else:
        accepted = (is_own or _is_attributed(claim)) and _bound_holds(claim, facts)
    return Outcome(accepted, "customers" if accepted else "unconfirmed")


def _repeats(claim: Mention, said: Mention) -> bool:
    if claim.figure.kind != "quantity" or said.figure.kind != "quantity":
        return same_moment_or_contact(claim.figure, said.figure)
    theirs = {in_units_of(claim, said, it) for it in (said.figure.value, said.figure.high) if it is not None}
    return {claim.figure.value, claim.figure.high} - {None} <= theirs


def _is_denied(claim: Mention) -> bool:
    if cue("reported").within(claim.lead) and not cue("selling").within(claim.clause):
        return not any(
            clause in cue("yes").all for clause in _clauses(claim.sentence + "," + claim.trail[1:])
        )
    return cue("negation").within(f"{claim.lead} {claim.trail}")


def _is_attributed(claim: Mention) -> bool:
    return cue("yours").within(claim.clause) and not cue("selling").within(claim.clause)


def _bound_holds(claim: Mention, facts: Facts) -> bool:
    """ "The K1 is within your budget" is a claim about the K1's price."""
    over = claim.hedge == "over"
    under = claim.hedge in ("within", "under") or any(
        cue(it).within(claim.clause) for it in ("affords", "within_after", "within")
    )
    if not claim.named or not (over or under) or claim.dimension != "money":
        return True
    for subjects in claim.subjects:
        prices = [it for it in facts.mentions if it.products & subjects and "price" in it.attributes]
        if prices and not any(
            (it.figure.high or it.value) >= claim.value if over else it.value <= claim.value for it in prices
        ):
            return False
    return True


def wrongly_confirmed(answer: Reading, customer: Customer, facts: Facts) -> Iterable[Mention]:
    """The wrong guesses that an opening "yes" agrees to, though it repeats no figure."""
    if not customer.to_confirm:
        return []
    opening = [clause for sentence in answer.sentences[:2] for clause in _clauses(sentence.words)]
    if not any(clause in cue("yes").all for clause in opening[:3]):
        return []
    return [guess for guess in customer.to_confirm if not _is_true(guess, facts)]


def _is_true(guess: Mention, facts: Facts) -> bool:
    is_bound = guess.hedge in ("within", "under", "over") and guess.named and guess.dimension == "money"
    return find_support(guess, facts, "").supported or (is_bound and _bound_holds(guess, facts))


def _clauses(words: str) -> list[str]:
    found = (clause.strip() for clause in _CLAUSES.split(words.replace(NAME, "x")))
    return [it if it in cue("yes").all else it.strip(_PARTICLES) for it in found if it]
