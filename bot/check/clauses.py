"""A sentence as clauses: what each is about, what it denies, and whether it asserts anything."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from bot.check.products import Subjects
from bot.check.sentence import Sentence
from bot.check.vocabulary import CueWords, cue, listed, whole_words
from bot.check.weekdays import Days, days_of
from bot.check.words import Gist, gist
from bot.language.sentences import clause_spans
from bot.language.spotting import Span

FREE_OF = re.compile(r"\b(?P<before>[a-z]+)-free\b|\bfree (?:of|from) (?P<after>.+)")
_WHOLE_WORDS = ("advice", "condition", "only")
_PARTICLES = " 呢哦呀啊哒亲的啦哈."


def grammar(name: str) -> CueWords:
    path = f"drafts.grammar.{name}"
    return whole_words(path) if name in _WHOLE_WORDS else listed(path, "drafts.grammar.no_negation")


@dataclass(frozen=True, eq=False)
class Clause:
    written: str
    text: str
    """In lower case, with its figures blanked, and without any condition."""
    named: Subjects = frozenset()
    """The products that it names."""
    has_figure: bool = False
    is_question: bool = False
    days: Days = frozenset()
    """The days of the week that it names."""
    names_blanked: str = ""
    """In lower case. A label runs on past its colon."""
    joins_names: bool = False
    """It names products in a list: "A and B"."""

    @cached_property
    def gist(self) -> Gist:
        return gist(self.text)

    @cached_property
    def unnamed(self) -> str:
        """As `text`, but with its figures, and without the names of products."""
        return _without_condition(self.names_blanked)

    @cached_property
    def negation(self) -> Span | None:
        """The stretch that is denied, with the word that denies it. 不影响销售的 is a condition instead."""
        text = self.text
        if grammar("negation_after").within(text):
            return 0, len(text)
        for start, end in negations(text):
            after = [span for span in grammar("scope_end").spans(text) if span[0] >= end]
            stop = after[0][0] if after else len(text)
            if text[stop : stop + 1] != "的" or not text[stop:].strip(_PARTICLES):
                return start, stop
            if not (grammar("affirming").within(text[stop:]) or grammar("negation").within(text[stop:])):
                return start, len(text)
        return None

    @cached_property
    def has_negation(self) -> bool:
        """Even one that only describes something."""
        return bool(self.negation or negations(self.text))

    @property
    def affirmed(self) -> str:
        """The text before any negation."""
        return self.text[: self.negation[0]] if self.negation else self.text

    @cached_property
    def topic(self) -> Gist:
        return gist(self.affirmed)

    @cached_property
    def denied(self) -> tuple[Gist, ...]:
        """Each item of what it denies."""
        return items_of(self.text[slice(*self.negation)], "drafts.grammar.negation") if self.negation else ()

    @cached_property
    def is_yes(self) -> bool:
        bare = self.written.lower().strip(" .")
        return cue("yes").equals(bare) or cue("yes").equals(bare.strip(_PARTICLES))

    @cached_property
    def is_courtesy(self) -> bool:
        """It greets, apologises, declines, asks or hands over."""
        kinds = ("courtesy", "no_answer", "handoff", "request")
        return self.is_question or any(listed(f"drafts.{kind}").within(self.text) for kind in kinds)

    @cached_property
    def is_advice(self) -> bool:
        return grammar("advice").within(self.text)


def negations(text: str) -> list[Span]:
    """不 and 没 deny even inside a word. 别 and 无 mostly do not: 别克, 无线."""
    spans = grammar("negation").spans(text)
    alone = whole_words("drafts.grammar.negation").spans(text) if spans else []
    return [it for it in spans if it in alone or not grammar("weak_negation").equals(text[slice(*it)])]


def items_of(text: str, *stop_lists: str) -> tuple[Gist, ...]:
    """The members of a list such as "A, B or C". Any other text is a list of one."""
    parts = (part for piece in text.split(",") for part in cue("joiner").split(piece))
    return tuple(filter(None, (gist(part, *stop_lists) for part in parts)))


@lru_cache(maxsize=4096)
def clauses_of(sentence: Sentence) -> tuple[Clause, ...]:
    characters = list(sentence.text.lower())
    for figure in sentence.figures:
        kept = "折" if figure.unit == "折" else "%" if figure.unit == "%" else ""
        characters[figure.start : figure.end] = kept.rjust(figure.end - figure.start, "#")
    text = "".join(characters)
    unnamed = sentence.text.lower()
    for name in (it for it in sentence.namings if it.exact):
        unnamed = f"{unnamed[: name.start]}{' ' * (name.end - name.start)}{unnamed[name.end :]}"
    joints = [a.end for a, b in pairwise(sentence.namings) if _only_joins(text[a.end : b.start])]
    spans = _whole_clauses(text)
    asks = text.rstrip().endswith(("?", "？"))
    return tuple(
        Clause(
            sentence.text[start:end].strip(),
            _without_condition(text[start:end]),
            frozenset[str]().union(*(it.subjects for it in sentence.namings if start <= it.start < end)),
            any(start <= it.start < end for it in sentence.figures),
            is_question=asks and end == spans[-1][1],
            days=days_of(
                *(it for it in sentence.figures if it.kind == "weekday" and start <= it.start < end)
            ),
            names_blanked=unnamed[start : following if text[end : end + 1] == ":" else end],
            joins_names=any(start <= it < end for it in joints),
        )
        for (start, end), (_, following) in zip(spans, [*spans[1:], *spans[-1:]], strict=True)
    )


def _only_joins(text: str) -> bool:
    return cue("joiner").equals(text.removesuffix("the ").strip(" ,"))


def _whole_clauses(text: str) -> list[Span]:
    """An English comma also divides the items of a list."""
    spans: list[Span] = []
    previous = ""
    for start, end in clause_spans(text):
        piece = text[start:end]
        in_english = bool(spans) and text[start - 1] == "," and piece.isascii()
        if in_english and not _stands_alone(previous, piece):
            spans[-1] = (spans[-1][0], end)
            previous = previous if grammar("predicate").within(previous) else piece
        else:
            spans.append((start, end))
            previous = piece
    return spans


def _stands_alone(previous: str, piece: str) -> bool:
    is_interjection = not gist(previous, "drafts.courtesy", "grounding.cues.yes")
    if is_interjection or grammar("condition").starts(previous):
        return True
    has_predicate = grammar("predicate").within
    return has_predicate(piece) and (has_predicate(previous) or grammar("conjunction").starts(piece))


def _without_condition(text: str) -> str:
    if grammar("condition_after").ends(text):
        return ""
    conditions = grammar("condition").spans(text)
    if not conditions:
        return text
    start = conditions[0][0]
    rest = [span[1] for span in grammar("consequence").spans(text) if span[0] > start]
    return f"{text[:start]} {text[rest[0] :] if rest else ''}"
