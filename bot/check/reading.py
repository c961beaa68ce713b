"""Reading a text into mentions. Answers, questions and evidence are all read this way."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bot.check.layout import PARAGRAPH, Block, blocks
from bot.check.mention import FigureMention
from bot.check.products import ProductNames, Subjects
from bot.check.sentence import Sentence, parse_sentence
from bot.check.subjects import Topic, follow
from bot.check.weekdays import days_of
from bot.evidence import Source
from bot.language.figures import Figure, canonical_unit
from bot.language.numerals import MAGNITUDES
from bot.language.readable import readable
from bot.language.sentences import sentences

# An endless sentence is read in pieces, which keeps the time linear.
_PIECE = re.compile(r".{1,1000}(?:$|[^\d.,-](?<![A-Za-z]))|.{1,1000}")
# 售价（万元）, weight (kg): and "weight_kg":
_UNIT_LABEL = re.compile(
    r"""(?:[(（] ?(?P<bracketed>[^()（）]{1,12}?) ?[)）]|_(?P<suffix>[a-z]{1,8}))[ "':=]*$"""
)


@dataclass
class ParsedText:
    mentions: list[FigureMention] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    named: list[Subjects] = field(default_factory=list)


@dataclass(frozen=True)
class _Parent:
    depth: int
    words: str
    topic: Topic | None


def read(
    text: str, names: ProductNames, *, about: Topic = (), heading: str = "", source: Source | None = None
) -> ParsedText:
    """`about` is what the text is about until it names something else.

    A document (one with a `source`) returns to its heading's subject on each line; talk carries on.
    """
    reading = ParsedText()
    lines = blocks(readable(text))
    parents: list[_Parent] = []
    topic, was_list = about, False
    for block in [Block(readable(heading), -1), *lines] if heading else lines:
        parents = [parent for parent in parents if parent.depth < block.depth]
        inherited = next((parent.topic for parent in reversed(parents) if parent.topic), None)
        if source is not None or block.in_list:
            topic = inherited or (about if source is not None else topic)
        elif was_list and len(set(reading.named)) > 1:
            topic = (frozenset().union(*reading.named),)  # a closing remark may be about any of them
        already_named = len(reading.named)
        topic, words = _read_block(block, names, topic, " ".join(it.words for it in parents), source, reading)
        parents.append(_Parent(block.depth, words, topic if len(reading.named) > already_named else None))
        was_list = block.depth > PARAGRAPH
    return reading


def _read_block(
    block: Block, names: ProductNames, topic: Topic, above: str, source: Source | None, reading: ParsedText
) -> tuple[Topic, str]:
    """Add the block's mentions. Gives the topic at its end, and its words as a heading for what follows."""
    labels = tuple(parse_sentence(label, names) for label in (block.column, block.row) if label)
    for label in labels:
        topic = tuple(naming.subjects for naming in label.namings) or topic
    words = ""
    for number, text in enumerate(
        piece for whole in sentences(block.text) for piece in _PIECE.findall(whole)
    ):
        sentence = parse_sentence(text, names)
        reading.sentences.append(sentence)
        owners, carried = follow(sentence, topic, reading.named, in_document=source is not None)
        # A paragraph about no product, which then names one, is a list of separate rules.
        topic = carried if source is None or topic or not number else topic
        for index, (subjects, named) in enumerate(owners):
            mention = _mention(sentence, index, labels, above, subjects, named, source)
            reading.mentions.append(mention)
        words = sentence.words
        if not sentence.figures and text.endswith(("?", "？")):
            above = f"{above} {words}"
    return topic, words


@lru_cache(maxsize=4096)
def _mention(
    sentence: Sentence,
    index: int,
    labels: tuple[Sentence, ...],
    above: str,
    subjects: Topic,
    named: bool,
    source: Source | None,
) -> FigureMention:
    """Cached so that a streamed answer's earlier figures are the same objects, whose verdicts are cached."""
    setting = sentence.settings[index]
    label = " ".join(it.words for it in labels)
    return FigureMention(
        _with_labelled_unit(sentence.figures[index], [setting.leading, *(it.words for it in labels)]),
        leading=setting.leading,
        trailing=setting.trailing,
        near=f"{label} {setting.near}" if label else setting.near,
        wide=f"{above} {setting.wide}",
        clause=setting.clause,
        sentence=sentence.words,
        quote=" ".join([*(it.text for it in labels), setting.quote]),
        subjects=subjects,
        named=named or any(it.namings for it in labels),
        source=source,
        neighbours=(*setting.neighbours, *(figure for it in labels for figure in it.figures)),
        days=setting.days or days_of(*(day for it in labels for day in it.figures if day.kind == "weekday")),
    )


def _with_labelled_unit(figure: Figure, labels: list[str]) -> Figure:
    if figure.unit or figure.kind != "quantity" or figure.value is None:
        return figure
    for match in filter(None, (_UNIT_LABEL.search(label[-24:]) for label in labels)):
        word = (match["bracketed"] or match["suffix"]).removeprefix("单位:")
        scale = MAGNITUDES[word[0]] if word[0] in "万亿" else 1
        word = word.lstrip("万亿")
        unit = canonical_unit(word) or canonical_unit(word.partition("/")[0])
        if unit or scale > 1:
            scale = 1 if figure.text[-1] in "万亿" else scale
            high = figure.high and figure.high * scale
            return replace(figure, value=figure.value * scale, high=high, unit=unit or "CNY")
    return figure
