"""What the word lists know about attributes in general: price, weight, colour and so on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bot.language.lexicon import WordList, lists_under
from bot.language.phrases import Phrases
from bot.language.text import Keys, keys_of, read
from bot.tables.cues import listed

PRICE = "price"
STOCK = "stock"
SEATS = "seats"
COLOUR = "colour"
PLACE = "place"
DESCRIPTION = "description"
UNSPECIFIC = "unspecific"
DEPARTURE, ARRIVAL, STOPS = "departure", "arrival", "stops"
DEPARTURE_TIME, ARRIVAL_TIME = "departure_time", "arrival_time"


@dataclass(frozen=True)
class Concept:
    """`prompts/words/attributes.toml` says what each list holds."""

    key: str
    names: WordList
    labels: WordList
    asks: WordList
    vague: WordList
    more: WordList
    less: WordList
    values: WordList
    endings: WordList
    dimension: str
    near: tuple[str, ...]

    def adjectives(self) -> Iterator[tuple[Keys, int, int]]:
        """Each form, with 1 for a high value or -1 for a low one, and its degree from 0 (plain) to 2."""
        for direction, adjectives in ((1, self.more), (-1, self.less)):
            for forms in adjectives:
                for degree, form in enumerate(forms.split("/")):
                    yield keys_of(form), direction, degree


@cache
def concepts() -> dict[str, Concept]:
    keys = dict.fromkeys(path.partition(".")[0] for path in lists_under("attributes"))
    return {key: _concept(key) for key in keys}


@cache
def group(name: str) -> frozenset[str]:
    """The keys of the concepts that behave alike, such as `policies`."""
    return frozenset(key.replace(" ", "_") for key in listed(f"attributes.{name}"))


def concepts_in(header: str) -> list[str]:
    """The concepts that a header names, the last first, since the last noun says what a column is."""
    text, found, reached = read(header), list[str](), 0
    for start, stop, keys in _header_words().find_all(text.keys):
        if start >= reached and not text.cuts_a_word(start, stop):
            found, reached = keys + found, stop
    by_ending = (it.key for it in concepts().values() if text.keys[-1:] in it.endings.keys)
    return list(dict.fromkeys(found or by_ending))


def is_plain_header(header: Keys) -> bool:
    """The header names a general attribute and nothing more: "weight", but not "battery weight"."""
    return header in _header_words()


@cache
def _header_words() -> Phrases[str]:
    return Phrases((keys, it.key) for it in concepts().values() for keys in it.names.keys | it.labels.keys)


def _concept(key: str) -> Concept:
    lists = lists_under(f"attributes.{key}")
    fields = ("names", "labels", "asks", "vague", "more", "less", "values", "endings")
    near = tuple(other.replace(" ", "_") for other in lists.get("near", ()))
    words = {name: lists.get(name, WordList()) for name in fields}
    return Concept(key, dimension=next(iter(lists.get("dimension", ())), ""), near=near, **words)
