"""Figures that the customer stated. An answer may repeat or deny them, but never vouch for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.outcome import UNCONFIRMED, Outcome
from bot.check.products import ProductNames
from bot.check.reading import ParsedText, read
from bot.check.rivals import SupportContext
from bot.check.sentence import FIGURE, NAME, Sentence, ends_a_name
from bot.check.subjects import Topic
from bot.check.support import find_support
from bot.check.values import in_units_of, same_moment_or_contact
from bot.check.variants import variant_instead
from bot.check.vocabulary import attribute_dimension, attributes_in, cue
from bot.check.weekdays import Days, days_of
from bot.language.figures import find_figures
from bot.language.normalise import shorten
from bot.language.numerals import NUMBER_WORDS

# Terms that are the company's to set, unlike a room's size or a number of guests.
_COMPANYS = ("money", "discount", "ratio", "duration", "phone", "link", "email")
_CUSTOMERS_TO_CHOOSE = frozenset({"down_payment", "monthly_payment", "interest_rate", "area", "age", "seats"})
_CLAUSES = re.compile(r"[^\w' ]+")
_NEEDS = ("area", "age", "label", "date", "time", "weekday", "")
"""Asked beside a product, these are what the customer needs, not what they suppose of it."""
_BOUNDS = ("within", "under", "over")
_SMALL_NUMBER = re.compile(
    r"(?<!ty[ -])\b(?:two|three|four|five|six|seven|eight|nine|ten)\b(?! hundred| thousand| million|-)", re.I
)
# In 68一位, the yuan goes unsaid.
_PRICE_PER_ITEM = re.compile(r"(?<![A-Za-z\d.])(\d{2,}(?:\.\d+)?)(?=一(?![般共样下起直定]))")
_SPOKEN_COUNTS = {
    "俩": "2个",
    "仨": "3个",
    "两大": "2个大人",
    "两小": "2个小孩",
    "a couple of": "2",
    "a pair of": "2",
}
_AFTER_A_NAME = re.compile(f"{NAME}(?:.{{0,10}}(?: is|是|为|要)| ?:?) ?$")
_END_LENGTH = 250  # Characters. Few messages are twice as long.
_MOST_FIGURES = 24  # More is a pasted list, not a budget or a quantity.
_PARTICLES = " 呢哦呀啊哒亲的"


@dataclass(frozen=True)
class CustomerFigures:
    question: str
    """The latest, in lower case."""
    topic: Topic
    """What an answer that names no product is about."""
    own: tuple[FigureMention, ...]
    """Their budget, quantity or loan, from any question so far."""
    guesses: tuple[FigureMention, ...]
    """What they suppose of the company's terms."""
    to_confirm: tuple[FigureMention, ...]
    """The guesses that a plain yes would confirm."""
    sentences: tuple[Sentence, ...]
    """Of the latest question."""
    days: Days
    """The days of the week that the latest question names."""


@lru_cache(maxsize=512)
def read_customer_figures(questions: tuple[str, ...], names: ProductNames) -> CustomerFigures:
    topic: Topic = ()
    own: list[FigureMention] = []
    guesses: list[FigureMention] = []
    reading = ParsedText()
    prepared = [_prepared(question) for question in questions]
    # Earlier questions matter only for their figures, and for what those were about.
    has_earlier_figures = any(has_figures for _, has_figures in prepared[:-1])
    for question, _ in prepared if has_earlier_figures else prepared[-1:]:
        reading = read(question, names, about=topic)
        topic = tuple(dict.fromkeys(reading.named)) or topic
        for mention in reading.mentions:
            (own if _is_own(mention) else guesses).append(mention)
    latest = " ".join(sentence.words for sentence in reading.sentences)
    to_confirm = [it for it in reading.mentions if it in guesses and _asks_to_confirm(it, latest)]
    return CustomerFigures(
        question=latest,
        # An earlier turn's product is too weak a sign: "anything cheaper?" is about another.
        topic=tuple(dict.fromkeys(reading.named)),
        own=tuple(own),
        guesses=tuple(guesses),
        to_confirm=tuple(to_confirm),
        sentences=tuple(reading.sentences),
        days=days_of(*(it.figure for it in reading.mentions if it.figure.kind == "weekday")),
    )


def gives_figures(question: str) -> bool:
    return _prepared(question)[1]


@lru_cache(maxsize=1024)
def _prepared(question: str) -> tuple[str, bool]:
    """The question as it is read, and whether it has a figure."""
    text = _in_digits(_abridged(question))
    return text, any(not ends_a_name(text, figure) for figure in find_figures(text))


def _abridged(question: str) -> str:
    """A long message by its two ends, where the question and its figures are. This bounds the work."""
    if len(question) > 2 * _END_LENGTH:
        question = f"{shorten(question, _END_LENGTH)}\n{question[-_END_LENGTH:].lstrip('0123456789.,')}"
    if len(question) < _MOST_FIGURES or len(figures := find_figures(question)) <= _MOST_FIGURES:
        return question
    half = _MOST_FIGURES // 2
    return f"{question[: figures[half].start]}\n{question[figures[-half].start :]}"


def _is_own(mention: FigureMention) -> bool:
    """Whether the figure is the customer's to state, like a budget, or a guess at the company's terms."""
    if _is_given_as_a_term(mention) and not mention.hedge:
        return False
    guessing = cue("guessing").within(mention.clause) or _ends_in_a_tag(mention)
    prices_a_product = mention.named and mention.dimension == "money"
    if cue("owner").within(mention.clause):
        return not (guessing and prices_a_product)
    if mention.dimension not in _COMPANYS:
        asks_of_a_product = NAME in mention.leading and cue("polar").within(mention.clause)
        supposes_a_property = asks_of_a_product and mention.dimension not in _NEEDS
        return mention.dimension == "count" or not (guessing or supposes_a_property)
    if guessing:
        return False
    if mention.dimension == "duration" and mention.trailing.startswith(("了", "前")):
        return True  # time gone by, as in 10天了
    if mention.dimension == "duration" and not mention.hedge and not cue("polar").within(mention.sentence):
        return True  # how long they want something for
    if cue("how_much").within(mention.clause):  # the figure is what they want priced
        return not prices_a_product
    return mention.hedge != "" and mention.dimension != "duration"


def _ends_in_a_tag(mention: FigureMention) -> bool:
    """As in "…, right?" and "…，对吧？", straight after the figure's clause."""
    rest = mention.sentence.partition(mention.clause)[2]
    return cue("guessing").equals(rest.strip(" ?？")) and not cue("owner").within(mention.clause)


def _in_digits(question: str) -> str:
    """A small number in words, with no unit, is no figure in an answer. In a question it is a quantity."""
    for words, digits in _SPOKEN_COUNTS.items():
        question = question.replace(words, digits)
    question = _PRICE_PER_ITEM.sub(r"\1元", question)
    return _SMALL_NUMBER.sub(lambda match: str(NUMBER_WORDS[match.group().lower()]), question)


def _is_given_as_a_term(mention: FigureMention) -> bool:
    """Stated as the price, the warranty or some other property of what is sold."""
    if mention.dimension not in _COMPANYS and not mention.products:
        return False
    leading = mention.leading[-16 if mention.leading.isascii() else -8 :]
    if mention.dimension == "discount" or cue("selling").ends(leading, slack=2):
        return True
    if cue("selling").starts(mention.trailing):
        return True
    if cue("yours").ends(leading, slack=3) or cue("yours").within(mention.trailing[:8]):
        return False
    if mention.dimension == "money" and _AFTER_A_NAME.search(mention.leading):
        return True
    labels = {
        *attributes_in(leading, vague=True),
        *attributes_in(mention.trailing[:4]),
    } - _CUSTOMERS_TO_CHOOSE
    return any(attribute_dimension(label) == mention.dimension for label in labels)


def _asks_to_confirm(guess: FigureMention, question: str) -> bool:
    if cue("guessing").within(question):
        return True
    is_contact = guess.figure.kind in ("phone", "link", "email")
    stated = is_contact or _is_given_as_a_term(guess) or guess.named or guess.leading.rstrip().endswith("是")
    return stated and cue("polar").within(question)


def repeated_from_customer(
    claim: FigureMention, customer: CustomerFigures, facts: EvidenceFacts
) -> Outcome | None:
    """None if the figure is not one of the customer's."""
    own = [said for said in customer.own if _repeats(claim, said)]
    if not own and not any(_repeats(claim, said) for said in customer.guesses):
        return None
    if _replaces_a_threshold(claim, facts):
        return UNCONFIRMED
    if actual := variant_instead(claim, facts):
        return Outcome(False, "variant", actual.quote.strip())
    if _is_denied(claim):
        return Outcome(True, "customers" if own else "denied")
    accepted = _may_repeat(claim, own, facts) and _bound_holds(claim, facts)
    return Outcome(True, "customers") if accepted else UNCONFIRMED


def _may_repeat(claim: FigureMention, own: list[FigureMention], facts: EvidenceFacts) -> bool:
    """`own` holds the customer's own figures of this value. It is empty if they only guessed it."""
    if claim.dimension == "duration" and claim.hedge == "within":  # their ten days, made into a deadline
        return _is_attributed(claim) or any(said.hedge == "within" for said in own)
    if claim.figure.kind in ("date", "time") and claim.end:  # their hour, made into the closing time
        return _is_attributed(claim) or any(said.end for said in own)
    if claim.hedge in _BOUNDS:
        return bool(own or claim.products) or _is_attributed(claim)
    if _is_given_as_a_term(claim):
        return False
    return bool(own) or _is_attributed(claim) or _is_within_reach(claim, facts)


def _repeats(claim: FigureMention, said: FigureMention) -> bool:
    if claim.figure.kind != "quantity" or said.figure.kind != "quantity":
        return same_moment_or_contact(claim.figure, said.figure)
    if said.counts_items and claim.dimension in _COMPANYS:
        return False
    theirs = {in_units_of(claim, said, it) for it in (said.figure.value, said.figure.high) if it is not None}
    return {claim.figure.value, claim.figure.high} - {None} <= theirs


def _is_denied(claim: FigureMention) -> bool:
    if cue("reported").within(claim.leading) and not cue("selling").within(claim.clause):
        return not cue("agrees").within(claim.sentence)
    if claim.attributes.intersection(
        attributes_in(claim.trailing[:4])
    ):  # 500元押金不退 takes the 500 as given
        return cue("negation").within(claim.leading) or cue("mistaken").within(claim.trailing)
    return cue("negation").within(f"{claim.leading} {claim.trailing}")


def _replaces_a_threshold(claim: FigureMention, facts: EvidenceFacts) -> bool:
    """Their amount given as what an order must reach, where the evidence sets its own."""
    if claim.dimension != "money" or claim.named or not cue("threshold").ends(claim.leading):
        return False
    if cue("negation").within(" ".join(cue("threshold").split(claim.clause))) or _is_attributed(claim):
        return False
    thresholds = (it for it in facts.of_dimension("money") if cue("threshold").ends(it.leading))
    return any(not it.near_terms.isdisjoint(claim.near_terms) for it in thresholds)


def _is_attributed(claim: FigureMention) -> bool:
    is_their_doing = cue("you").starts(claim.clause) and not claim.hedge
    return (is_their_doing or cue("yours").within(claim.clause)) and not cue("selling").within(claim.clause)


def _bound_holds(claim: FigureMention, facts: EvidenceFacts) -> bool:
    """To say that a product is within the budget is to say something of its price."""
    over = claim.hedge == "over"
    fits = any(cue(name).within(claim.clause) for name in ("affords", "within", "within_after"))
    if not claim.named or claim.dimension != "money" or not (fits or claim.hedge in _BOUNDS):
        return True
    for subjects in claim.subjects:
        prices = [it for it in facts.mentions if it.products & subjects and "price" in it.attributes]
        holds = [
            (it.figure.high or it.value) >= claim.value if over else it.value <= claim.value for it in prices
        ]
        if holds and not any(holds):
            return False
    return True


def wrongly_confirmed(
    answer: ParsedText, customer: CustomerFigures, facts: EvidenceFacts
) -> Iterable[FigureMention]:
    """The wrong guesses that an opening "yes" agrees to, though it repeats no figure."""
    if not customer.to_confirm:
        return []
    opening = [clause for sentence in answer.sentences[:2] for clause in _clauses(sentence.words)]
    if not any(cue("yes").equals(clause) for clause in opening[:3]):
        return []
    return [guess for guess in customer.to_confirm if not _is_true(guess, facts)]


def _is_true(guess: FigureMention, facts: EvidenceFacts) -> bool:
    if guess.hedge in _BOUNDS and guess.named and guess.dimension == "money":
        return _bound_holds(guess, facts)
    return find_support(guess, SupportContext(facts)).supported or _is_within_reach(guess, facts)


def _is_within_reach(mention: FigureMention, facts: EvidenceFacts) -> bool:
    """What can go 150 km can go 100, and what suits 16-22 m² suits 20."""
    if mention.dimension in _COMPANYS or _is_given_as_a_term(mention):
        return False
    is_guess = cue("guessing").within(mention.clause)
    for fact in facts.of_dimension(mention.dimension):
        low = in_units_of(mention, fact, fact.value)
        top = in_units_of(mention, fact, fact.figure.high or fact.value)
        if low is None or top is None or fact.products.isdisjoint(mention.products):
            continue
        is_suited = mention.dimension in _NEEDS and low <= mention.value
        if mention.value <= top and (is_suited or not is_guess):
            return True
    return False


def _clauses(words: str) -> list[str]:
    found = (clause.strip() for clause in _CLAUSES.split(words.replace(NAME, "x").replace(FIGURE, "0")))
    return [it if cue("yes").equals(it) else it.strip(_PARTICLES) for it in found if it]
