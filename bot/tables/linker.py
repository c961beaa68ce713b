"""Linking a message to the folder's own words: names, kinds, headers, cell values and figures.

Every phrase that could be one of these is a candidate. The division of the message that explains most of it
wins, and the rest is divided as a general dictionary would.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise

from bot.language.dictionary import Word, part_of_speech
from bot.language.figures import Figure
from bot.language.phrases import Phrases
from bot.language.text import Keys, Text, is_han
from bot.tables.attributes import Attribute
from bot.tables.counts import figures_by_span
from bot.tables.cues import Cue, cue_phrases, listed
from bot.tables.links import MODIFIER, NOUN, VERB, Link, Value
from bot.tables.naming import NO_ROWS, NameLink, NameLinker, Rows

# What one atom is worth, by what explains it. Every span has a cost, so that longer ones win.
_WHOLE_NAME = 3.4
_FOLDER_WORD = 3.0
_PART = 2.4
_SET_PHRASE = 2.7
_GENERAL_WORD = 2.0
_SLIGHT_WORD = 1.6  # A lone filler is as often the half of some other word.
_DICTIONARY_WORD = 3.3  # For the whole word: it beats two general characters, but no two known ones.
_COUNTING_WORD = 2.2
_LONE_CHARACTER = 2.3
_SPAN_COST = 0.8
_TIE_BREAK = 0.01  # For an attribute that some table has: 带宽带 is 带 and 宽带.
_LONGEST_STRAY = 4
_SLIGHT = frozenset({Cue.FILLER, Cue.THING, Cue.WANT})
_WORD_CLASSES = {
    "n": NOUN,
    "j": NOUN,
    "x": NOUN,
    "g": NOUN,
    "v": VERB,
    "l": VERB,
    "a": MODIFIER,
    "b": MODIFIER,
}


@dataclass(frozen=True)
class FolderWords:
    names: NameLinker
    categories: NameLinker
    category_rows: Sequence[Rows]
    nouns: Mapping[str, Rows]
    """The characters that several names, or a category, end in: 面 for 牛肉面 and 素面."""
    measures: Set[str]
    kinds: Phrases[int]
    attributes: Phrases[Attribute]
    values: Phrases[Value]
    has_columns: Callable[[Attribute], bool]
    is_of_another_table: Callable[[Value, Rows], bool]


@dataclass(slots=True)
class _Candidate:
    """Everything that one span could be."""

    worth: float = 0.0
    cues: Sequence[Cue] = ()
    name: NameLink | None = None
    category: NameLink | None = None
    kinds: Sequence[int] = ()
    attribute: Attribute | None = None
    figure: Figure | None = None
    values: Sequence[Value] = ()
    tag: str = ""


@dataclass
class _Candidates:
    by_span: dict[tuple[int, int], _Candidate] = field(default_factory=lambda: defaultdict(_Candidate))

    def offer(self, start: int, stop: int, each: float) -> _Candidate:
        candidate = self.by_span[start, stop]
        worth = each * (stop - start) if stop - start > 1 else min(each, _LONE_CHARACTER)
        candidate.worth = max(candidate.worth, worth)
        return candidate


def link(words: FolderWords, text: Text) -> list[Link]:
    found = _candidates(words, text)
    links, clause = [], 0
    for start, stop in _best_division(found, len(text.atoms)):
        clause += start > 0 and _starts_a_clause(text, start)
        links.append(_link(words, text, start, stop, clause, found.get((start, stop)) or _Candidate()))
    links = [
        it._replace(category=words.nouns[it.text], word_class="")
        if it.word_class and it.text in words.nouns
        else it
        for it in _with_words_whole(text, links)
    ]
    # In 不要会员的那种, 那种 points at nothing earlier.
    links = (
        [
            it._replace(cues=it.cues - {Cue.IT} | {Cue.THING})
            if before.plays(Cue.OF)
            and it.plays(Cue.IT)
            and it.is_chinese
            and before.clause == it.clause
            and before.start
            else it
            for before, it in pairwise([links[0], *links])
        ]
        if links
        else links
    )
    return _with_names_settled(words.names, text, links)


def _candidates(words: FolderWords, text: Text) -> dict[tuple[int, int], _Candidate]:
    found, keys = _Candidates(), text.keys
    for start, stop, cues in cue_phrases().find_all(keys):
        if _fits(text, start, stop):
            is_slight = stop - start == 1 and is_han(keys[start]) and _SLIGHT.issuperset(cues)
            found.offer(
                start, stop, _SLIGHT_WORD if is_slight else _GENERAL_WORD if stop - start < 3 else _SET_PHRASE
            ).cues = cues
    for start, stop, attributes in words.attributes.find_all(keys):
        # "Shorts" has the stem of "short".
        is_a_plural = (
            attributes[0].direction
            and text.folded[text.atoms[stop - 1].end - 1] == "s"
            and keys[stop - 1][-1] != "s"
        )
        if _fits(text, start, stop) and not is_a_plural:
            worth = _FOLDER_WORD + _TIE_BREAK * words.has_columns(attributes[0])
            found.offer(start, stop, worth).attribute = attributes[0]
    for start, stop, kinds in words.kinds.find_all(keys):
        found.offer(start, stop, _FOLDER_WORD).kinds = kinds
    for start, stop, values in words.values.find_all(keys):
        if _fits(text, start, stop) and (stop - start > 3 or not text.cuts_a_word(start, stop)):
            found.offer(start, stop, _PART if values[0].by_chance else _FOLDER_WORD).values = values
    for (start, stop), figure in figures_by_span(text, words.measures).items():
        found.offer(start, stop, _FOLDER_WORD).figure = figure
    _leave_headers_whole(found)
    _offer_names(found, words, text)
    _offer_dictionary_words(found, text)
    return found.by_span


def _leave_headers_whole(found: _Candidates) -> None:
    """找一个月薪… has no month in it."""
    spans = found.by_span
    starts = {start for (start, _), it in spans.items() if it.attribute and it.attribute.is_of_a_header}
    for (start, stop), it in list(spans.items()):
        if it.figure and it.figure.value == 1 and stop - start > 2 and stop - 1 in starts:
            del spans[start, stop]


def _offer_names(found: _Candidates, words: FolderWords, text: Text) -> None:
    for name in words.names.candidates(text):
        each = _SLIGHT_WORD if name.by_chance else _WHOLE_NAME if name.exact else _PART
        candidate = found.offer(name.start, name.stop, each)
        candidate.name = candidate.name or name
    for name in words.categories.candidates(text):
        if not name.missing:
            candidate = found.offer(name.start, name.stop, _FOLDER_WORD if name.exact else _PART)
            candidate.category = candidate.category or name


def _offer_dictionary_words(found: _Candidates, text: Text) -> None:
    starts = {atom.start: at for at, atom in enumerate(text.atoms)}
    for word in text.words:
        start = starts[word.start]
        # The dictionary has 不错呀 as a noun.
        if len(word.text) > 1 and not (
            len(word.text) > 2 and (word.text[-1],) in listed("words.particles").keys
        ):
            candidate = found.by_span[start, start + len(word.text)]
            candidate.worth = max(
                candidate.worth,
                (_COUNTING_WORD if _is_a_count(word) else _DICTIONARY_WORD) + len(word.text) / 100,
            )
            candidate.tag = word.tag


def _is_a_count(word: Word) -> bool:
    """The dictionary has 辆车 and 几室 as words."""
    return word.tag in ("m", "q") or (word.tag == "n" and Cue.WHAT in cue_phrases().meanings((word.text[0],)))


def _best_division(found: dict[tuple[int, int], _Candidate], length: int) -> list[tuple[int, int]]:
    ending: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for (start, stop), candidate in found.items():
        ending[stop].append((start, candidate.worth))
    totals, previous = [0.0], [0]
    for stop in range(1, length + 1):
        best, chosen = totals[stop - 1], stop - 1
        for start, worth in ending.get(stop, ()):
            if totals[start] + worth > best:
                best, chosen = totals[start] + worth, start
        totals.append(best - _SPAN_COST)
        previous.append(chosen)
    spans = []
    while length:
        spans.append((previous[length], length))
        length = previous[length]
    return spans[::-1]


def _link(words: FolderWords, text: Text, start: int, stop: int, clause: int, found: _Candidate) -> Link:
    """Of all that a span could be, the likeliest. Its cues and values stay beside that."""
    keys, name, category = text.keys[start:stop], found.name, found.category
    hint = name.rows if name and not name.missing else NO_ROWS
    plain = Link(start, stop, text.written(start, stop), keys, clause, frozenset(found.cues), hint=hint)
    valued = plain._replace(values=tuple(found.values)) if found.values else plain
    attribute, is_general = found.attribute, bool(found.cues) and not _is_capital_letter(plain)
    if name and name.exact and not name.by_chance and not found.kinds:
        return valued._replace(name=name, cues=frozenset())
    if found.kinds and not (category and category.exact):
        return plain._replace(kinds=tuple(found.kinds))
    if (
        category
        and not (attribute and attribute.headers)
        and (category.exact or not (is_general or attribute))
    ):
        rows = NO_ROWS.union(*(words.category_rows[number] for number in category.rows))
        # One table's category may be another's value.
        others = tuple(it for it in found.values if words.is_of_another_table(it, rows))
        return plain._replace(category=rows if category.exact else rows | hint, values=others)
    is_part = name is not None and not name.by_chance
    has_columns = attribute is not None and words.has_columns(attribute)
    if attribute and (has_columns or not (is_part or valued.is_value or found.figure)):
        return valued._replace(attribute=attribute, has_columns=has_columns, figure=found.figure)
    if found.figure:
        return valued._replace(figure=found.figure)
    if is_general and not (name and name.missing):
        return valued if valued.is_value and not plain.is_idle else plain
    if is_part:
        return valued._replace(name=name, cues=frozenset())
    return valued if valued.is_value else valued._replace(word_class=_word_class(keys, found.tag))


def _word_class(keys: Keys, tag: str) -> str:
    """Empty for a particle, an adverb, a pronoun and the like."""
    if not is_han(keys[0]):
        return NOUN if keys[0][0].isalnum() else ""
    if keys in listed("words.particles").keys:
        return ""
    if len(keys) > 2 and all((key,) in cue_phrases() for key in keys):
        return ""  # The dictionary has 给我发 as a noun.
    tag = tag or part_of_speech("".join(keys)) or "n"
    return _WORD_CLASSES.get(tag[0], "")


def _with_words_whole(text: Text, links: list[Link]) -> list[Link]:
    """Unknown pieces of one word, or of a run that the dictionary lacks, are one unknown word."""
    word_at = {at: word for word in text.words if len(word.text) > 2 for at in range(word.start, word.end)}
    whole: list[Link] = []
    for link in links:
        last = whole[-1] if whole and link.word_class else None
        atom = text.atoms[link.start]
        word = word_at.get(atom.start)
        # 电话卡 is no 电话: the end of a word says what it is.
        ends_a_word = (
            word
            and last
            and last.attribute
            and not last.attribute.parts_of
            and word[2:] == (text.atoms[last.start].start, atom.end)
        )
        if (
            last
            and not atom.spaced
            and (ends_a_word or (atom.glued and last.word_class) or _are_strays(last, link))
        ):
            keys = last.keys + link.keys
            whole[-1] = Link(last.start, link.stop, last.text + link.text, keys, last.clause, word_class=NOUN)
        else:
            whole.append(link)
    return whole


def _are_strays(first: Link, second: Link) -> bool:
    """Characters side by side that make no word in the dictionary more likely make one that it lacks."""
    if not (first.word_class and first.is_chinese and second.is_chinese) or first.values or second.values:
        return False
    is_stray = len(first.keys) == 1 or (len(first.keys) < _LONGEST_STRAY and not part_of_speech(first.text))
    return is_stray and len(second.keys) == 1 and (first.word_class != VERB or second.word_class == VERB)


def _with_names_settled(names: NameLinker, text: Text, links: list[Link]) -> list[Link]:
    """Neighbouring parts of a name become one link."""
    parts = [link.name for link in links if link.name]
    if not parts:
        return links
    settled = {name.start: name for name in names.settle(text, parts)}
    result: list[Link] = []
    for link in links:
        if result and link.start < result[-1].stop:
            continue
        name = settled.get(link.start)
        if name and name.stop != link.stop:
            written, keys = text.written(name.start, name.stop), text.keys[name.start : name.stop]
            link = Link(name.start, name.stop, written, keys, link.clause)
        result.append(link._replace(name=name) if name else link)
    return result


def _fits(text: Text, start: int, stop: int) -> bool:
    """The span cuts no code, and no punctuation cuts it."""
    is_unbroken = stop - start == 1 or not any(atom.pause for atom in text.atoms[start + 1 : stop])
    return is_unbroken and not text.cuts_a_code(start, stop)


def _starts_a_clause(text: Text, at: int) -> bool:
    """In Chinese a space does for a comma."""
    atom, before = text.atoms[at], text.atoms[at - 1]
    is_spaced = atom.spaced and text.folded[before.end : atom.start].isspace()
    return atom.pause or (is_spaced and is_han(before.key) and is_han(atom.key))


def _is_capital_letter(link: Link) -> bool:
    """The A of "plan A" is no article."""
    return len(link.text) == 1 and link.text.isupper() and link.text != "I" and link.start > 0
