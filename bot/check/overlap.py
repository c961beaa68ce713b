"""How much two sets of `terms` have in common."""

from bot.check.vocabulary import attributes_asked, characters, terms

Terms = frozenset[str]

_GENERAL_ATTRIBUTES = ("price", "duration", "size")
_PRICE_TERMS = frozenset({"#price", "price", "cost", "start", "费用", "收费", "起售"})


def overlap(one: Terms, other: Terms) -> bool:
    """Whether they share a term, or so much as a Han character."""
    return not one.isdisjoint(other) or not characters(one).isdisjoint(characters(other))


def weight(shared: Terms) -> int:
    """A word counts two, so a Han character counts one."""
    telling = [term for term in without_price(shared) if len(term) > 1]
    return len(characters(telling)) + 2 * sum(term.isascii() for term in telling)


def without_price(words: Terms) -> Terms:
    """The word "price" goes with anything, so it does not say what is priced."""
    return frozenset(term for term in words if "价" not in term and term not in _PRICE_TERMS)


def asked_about(question: str) -> Terms:
    return terms(question) | {f"#{it}" for it in attributes_asked(question) if it not in _GENERAL_ATTRIBUTES}
