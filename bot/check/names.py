"""Which products a text names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from bot.check.vocabulary import attributes_in, listed, readable
from bot.language.figures import find_figures
from bot.language.normalise import HAN, has_han

Subjects = frozenset[str]
"""The products that a name may stand for. Several, if the name is short and they share it."""

_GAPS = " -_·"
_PARTS = re.compile(r"[^\s()（）/·]+")


@dataclass(frozen=True, slots=True)
class Naming:
    start: int
    end: int
    subjects: Subjects


@dataclass(frozen=True, slots=True)
class _Code:
    """A name known by its shape, such as `K2 Pro` or `Series 5`. Those of one family share a stem."""

    text: str
    stem: str
    start: int
    end: int


class Names:
    """The products in play, under their names, aliases and short forms."""

    def __init__(
        self, products: Iterable[tuple[str, tuple[str, ...]]], codes: Iterable[tuple[str, str]]
    ) -> None:
        products = list(products)
        self.in_sheet: Subjects = frozenset(name for name, _ in products)
        short: dict[str, set[str]] = defaultdict(set)
        full: dict[str, set[str]] = defaultdict(set)
        self._stems: set[str] = set()
        for name, aliases in products:
            for spelling in map(readable, (name, *aliases)):
                full[_key(spelling)].add(name)
                self._stems.update(code.stem for code in _codes(spelling))
                for part in _parts(spelling):
                    short[_key(part)].add(name)
        short |= _by_ending(self.in_sheet) | _by_code(self.in_sheet)
        self._keys = {key: frozenset(names) for key, names in (short | full).items() if key}
        self._full = frozenset(full)
        self._add_families(codes)

    def find(self, text: str) -> list[Naming]:
        """In order, the longest where names overlap. `text` is `readable`."""
        candidates = [*self._known(text), *self._unknown(text)]
        found: list[Naming] = []
        for naming in sorted(candidates, key=lambda it: (it.start, -it.end)):
            if not found or naming.start >= found[-1].end:
                found.append(naming)
            elif naming.end <= found[-1].end:
                continue
            else:  # "Acme K2" and then "K2 Max": the end says which product it is.
                found[-1] = Naming(found[-1].start, naming.end, naming.subjects)
            _narrow(found, text)
        return found

    def _add_families(self, codes: Iterable[tuple[str, str]]) -> None:
        """Codes count as names once two share a stem. One alone is more often a standard or a grade."""
        families: dict[str, set[str]] = defaultdict(set)
        for text, stem in codes:
            families[stem].add(_key(text))
        self._stems.update(stem for stem, members in families.items() if len(members) > 1)

    def _known(self, text: str) -> Iterable[Naming]:
        squeezed = _key(text)
        keys = [key for key in self._keys if key in squeezed]
        places = [index for index, character in enumerate(text) if character not in _GAPS] if keys else []
        for key in keys:
            at = squeezed.find(key)
            while at >= 0:
                start, end = places[at], places[at + len(key) - 1] + 1
                common_word = (
                    key not in self._full and key.isascii() and key.isalpha() and text[start].islower()
                )
                if not common_word and _stands_alone(text, start, end):
                    yield Naming(start, end, self._keys[key])
                at = squeezed.find(key, at + 1)

    def _unknown(self, text: str) -> Iterable[Naming]:
        for code in _codes(text) if self._stems else ():
            if code.stem in self._stems and _key(code.text) not in self._keys:
                yield Naming(code.start, code.end, frozenset({_key(code.text).upper()}))


@lru_cache(maxsize=256)
def names_of(products: frozenset[tuple[str, tuple[str, ...]]], codes: frozenset[tuple[str, str]]) -> Names:
    return Names(products, codes)


@lru_cache(maxsize=2048)
def codes_in(text: str) -> frozenset[tuple[str, str]]:
    return frozenset((code.text, code.stem) for code in _codes(readable(text)))


def _codes(text: str) -> list[_Code]:
    return [
        _Code(match.group(), (match["letters"] or match["word"]).lower(), *match.span())
        for match in _code_pattern().finditer(text)
        if (match["word"] or "").lower() not in listed("stop_words") | listed("list_words")
        and not (match["word"] and _is_amount(text, match))
    ]


def _is_amount(text: str, match: re.Match[str]) -> bool:
    """`Weight 5 kg` has the shape of a name."""
    figures = find_figures(text[match.start() : match.end() + 14])
    starts_inside = figures and figures[0].start < len(match.group())
    return bool(starts_inside and not figures[0].text.isdigit()) or bool(attributes_in(match["word"].lower()))


@cache
def _code_pattern() -> re.Pattern[str]:
    variants = "|".join(sorted(listed("variants")))
    return re.compile(
        rf"""(?<![A-Za-z\d./])
        (?: (?P<letters>[A-Z]{{1,3}}|[a-z]) (?<!CNY|RMB|USD) \d{{1,4}} [A-Za-z]?
          | (?P<word>[a-z]?[A-Z][a-z]{{2,12}}) [ ] (?:[A-HJ-Z]|\d{{1,2}}) )
        (?![A-Za-z\d]|[.,]\d) (?i:[ ]?(?:{variants})(?![a-z])){{0,2}}""",
        re.VERBOSE,
    )


def _key(text: str) -> str:
    return text.lower().replace(" ", "").replace("-", "").replace("_", "").replace("·", "")


def _parts(name: str) -> list[str]:
    """Words of a name that may stand for it. A figure, such as a size, never does."""
    words = [
        word for word in _PARTS.findall(name) if len(word) > 1 and word.lower() not in listed("stop_words")
    ]
    return [word for word in words if not word[0].isdigit() and not attributes_in(word.lower())]


def _by_ending(names: Subjects) -> dict[str, set[str]]:
    """Beside 安心保基础版 and 安心保尊享版, 基础版 is a name."""
    owners: dict[str, set[str]] = defaultdict(set)
    for one, other in pairwise(sorted(filter(has_han, names))):
        shared = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))
        for name in (one, other) if shared >= 2 else ():
            if re.fullmatch(f"[{HAN}]{{2,}}", name[shared:]):
                owners[readable(name[shared:])].add(name)
    return owners


def _by_code(names: Subjects) -> dict[str, set[str]]:
    """`K2` is the K2 alone, though it is also a word in the name of the K2 Pro."""
    owners: dict[str, set[str]] = defaultdict(set)
    for name in names:
        for code in _codes(readable(name)):
            owners[_key(code.text)].add(name)
            first_word = code.text.split()[0]
            if not first_word.isalpha():
                owners.setdefault(_key(first_word), set())
    return {key: found or {key.upper()} for key, found in owners.items()}


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the name is no part of a longer word or number. K1 is not in K12, or in K1.5."""

    def joined(inner: str, outer: str) -> bool:
        return (inner + outer).isascii() and inner.isalnum() and outer.isalnum()

    runs_on = text[end - 1].isdigit() and re.match(r"[.,]\d", text[end : end + 2])
    plural = text[end - 1].isalpha() and re.match(r"s\b", text[end : end + 2])
    price_follows = text[end - 1].isalpha() and re.match(r"[\d,.]{3,}[元块万]", text[end : end + 20])
    if runs_on or joined(text[start], text[max(start - 1, 0) : start]):
        return False
    return bool(plural or price_follows) or not joined(text[end - 1], text[end : end + 1])


def _narrow(found: list[Naming], text: str) -> None:
    """A brand and then a model are one name."""
    if len(found) < 2 or text[found[-2].end : found[-1].start].strip() not in ("", "的"):
        return
    first, second = found[-2:]
    shared = first.subjects & second.subjects
    is_brand = len(first.subjects) > 1 or (not text[first.end - 1].isascii() and text[second.start].isascii())
    if shared or is_brand:
        found[-2:] = [Naming(first.start, second.end, shared or second.subjects)]
