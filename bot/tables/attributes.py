"""The phrases that ask about a column: headers, their parts, and everyday wordings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product

from bot.language.figures import canonical_unit, dimension
from bot.language.phrases import Phrases
from bot.language.text import Keys, is_han, keys_of, read
from bot.language.units import spellings
from bot.tables.concepts import UNSPECIFIC, concepts, group
from bot.tables.cues import Cue, cue_phrases

_LONGEST_HEADER = 16  # In atoms. A longer one is a sentence, whose parts are not its name.
_TOPICS = frozenset(
    {Cue.INSTALMENT, Cue.DEPOSIT, Cue.DISCOUNT, Cue.OVERVIEW}
)  # General words that name things.
_UNIT_QUESTIONS = ("多少", "几", "多少个", "几个", "how many ")


@dataclass(frozen=True, slots=True)
class Attribute:
    """What a phrase may ask about. Each table turns this into columns of its own."""

    concepts: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    """Those that the phrase is the whole of."""
    parts_of: tuple[str, ...] = ()
    """The headers that it is a part of."""
    unit: str = ""
    """It asks for an amount in this unit: 多少瓦."""
    is_noun: bool = False
    """As "weight" is, and "how heavy" is not."""
    is_vague: bool = False
    direction: int = 0
    """For an adjective: 1 if it means a high value, -1 a low one."""
    degree: int = 0
    """1 for "cheaper", 2 for "cheapest"."""

    @property
    def is_of_a_header(self) -> bool:
        return bool(self.headers or self.parts_of)

    @property
    def is_qualifier(self) -> bool:
        """It chooses between columns, as "weekend" does between prices."""
        return bool(self.concepts) and group("qualifiers").issuperset(self.concepts)


def attribute_phrases(
    headers: Iterable[str], present: set[str], measures: set[str], synonyms_of: Callable[[Keys], list[Keys]]
) -> Phrases[Attribute]:
    """`present` has the concepts that some table has a column for, and `measures` what its cells count in."""
    found = {keys: kept for keys, it in _general().items() if (kept := _among(it, present))}
    for measure, form in product(measures, _UNIT_QUESTIONS):
        if (keys := keys_of(form + measure)) not in cue_phrases() and not form.isascii():
            found[keys] = replace(found.get(keys, Attribute(is_vague=True)), unit=measure)
    whole: dict[Keys, list[str]] = defaultdict(list)
    parts: dict[Keys, list[str]] = defaultdict(list)
    for header in headers:
        whole[keys_of(header)].append(header)
        for part in dict.fromkeys(_parts(header)):
            parts[part].append(header)
    for keys in {*whole, *parts}:
        known = found.get(keys, Attribute(is_noun=True))
        found[keys] = replace(
            known,
            headers=tuple(whole.get(keys, ())),
            parts_of=tuple(parts.get(keys, ())),
            is_noun=known.is_noun or (keys in whole and not known.direction),
            is_vague=known.is_vague and keys not in whole,
        )
    alike = {other: found[keys] for keys in (*parts, *whole) for other in synonyms_of(keys)}
    return Phrases((alike | found).items())


def _among(attribute: Attribute, present: set[str]) -> Attribute | None:
    absent = (group("qualifiers") | group("occasional")) - present
    if absent.isdisjoint(attribute.concepts):
        return attribute
    kept = tuple(key for key in attribute.concepts if key not in absent)
    return replace(attribute, concepts=kept) if kept else None


@cache
def _general() -> dict[Keys, Attribute]:
    senses: dict[Keys, list[Attribute]] = defaultdict(list)
    for it in concepts().values():
        key = (it.key,) if it.key != UNSPECIFIC else ()
        for keys in it.names.keys | it.labels.keys:
            senses[keys].append(Attribute(key, is_noun=True))
        for keys in it.asks.keys:
            senses[keys].append(Attribute(key))
        for keys in it.vague.keys:
            senses[keys].append(Attribute(key, is_vague=True))
        for keys, direction, degree in it.adjectives():
            senses[keys].append(Attribute(key, is_vague=not key, direction=direction, degree=degree))
    found = {keys: _merged(meanings) for keys, meanings in senses.items()}
    for keys, unit in _unit_questions():
        if keys not in cue_phrases() or keys in found:
            found[keys] = replace(found.get(keys, Attribute(is_vague=True)), unit=unit)
    return found


def _merged(senses: Sequence[Attribute]) -> Attribute:
    adjective = next((it for it in senses if it.direction), Attribute())
    return Attribute(
        tuple(dict.fromkeys(key for it in senses for key in it.concepts)),
        is_noun=any(it.is_noun for it in senses) and not adjective.direction,
        is_vague=any(it.is_vague for it in senses) and not any(it.is_noun for it in senses),
        direction=adjective.direction,
        degree=adjective.degree,
    )


def _unit_questions() -> Iterator[tuple[Keys, str]]:
    for spelling, unit in spellings().items():
        if dimension(unit) not in ("money", "count"):
            forms = (form for form in _UNIT_QUESTIONS if spelling.isascii() or not form.isascii())
            yield from ((keys_of(form + spelling), unit) for form in forms)


def _parts(header: str) -> Iterator[Keys]:
    """The runs of a header's words that could stand for it: no lone characters, units or general words."""
    text = read(header)
    keys = text.keys[:_LONGEST_HEADER]
    spans = combinations(range(len(keys) + 1), 2)
    for part in (keys[start:stop] for start, stop in spans if not text.cuts_a_word(start, stop)):
        is_lone = len(part) == 1 and (is_han(part[0]) or not part[0].isalpha())
        if not (
            is_lone
            or part == keys
            or not _TOPICS.issuperset(cue_phrases().meanings(part))
            or canonical_unit("".join(part))
        ):
            yield part
