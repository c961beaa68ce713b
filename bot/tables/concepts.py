"""What the word lists know about attributes in general: price, weight, colour and so on."""

from dataclasses import dataclass
from functools import cache

from bot.language.normalise import LANGUAGES
from bot.tables.atoms import words_of
from bot.tables.lexicon import entries
from bot.wording import word_lists

Words = tuple[str, ...]
PRICE, STOCK, SEATS, COLOUR, DESCRIPTION, ANY = "price", "stock", "seats", "colour", "description", "any"
# These are often the same for everything on sale, and then the documents say so.
POLICIES = (
    "warranty",
    "delivery_time",
    "shipping_fee",
    "deposit",
    "validity",
    "discount",
    "schedule",
    "place",
)
# These differ from one product to the next, so a passage that names none says nothing of them.
INDIVIDUAL = (
    "material", "ingredients", "colour", "size", "weight", "length", "width", "height", "thickness", "area",
    "capacity", "power", "noise", "speed", "range", "flavour", "description", "calories", "memory", "storage",
)  # fmt: skip


@dataclass(frozen=True)
class Concept:
    key: str
    dimension: str
    names: tuple[Words, ...]
    asks: tuple[Words, ...]
    vague: tuple[Words, ...]
    more: tuple[str, ...]
    less: tuple[str, ...]
    values: tuple[str, ...]
    near: tuple[str, ...]
    qualifier: bool


@cache
def concepts() -> dict[str, Concept]:
    lists = [word_lists(file, language) for file in ("attributes", "columns") for language in LANGUAGES]
    keys = dict.fromkeys(key for tables in lists for key in tables if key != "forms")
    return {key: _concept(key) for key in keys}


def spelled(key: str, field: str) -> list[str]:
    """A field's entries as written, from both files and every language."""
    shared = [word.lower() for words in entries("attributes", key, field) for word in words]
    return shared + [word for words in entries("columns", key, field) for word in words.split()]


def _concept(key: str) -> Concept:
    def phrases(field: str) -> tuple[Words, ...]:
        return tuple(map(words_of, spelled(key, field)))

    return Concept(
        key=key,
        dimension=next(iter(entries("attributes", key, "dimension")), ""),
        names=phrases("names"),
        asks=phrases("asks"),
        vague=phrases("vague"),
        more=tuple(spelled(key, "more")),
        less=tuple(spelled(key, "less")),
        values=tuple(spelled(key, "values")),
        near=tuple(dict.fromkeys(spelled(key, "near"))),
        qualifier=any(entries("columns", key, "qualifier")),
    )
