"""A claim against a cell that says yes or no, whose header names what the row has or lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.check.assertions import HAVING, Assertion, assertions_of
from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import FREE_OF, grammar, negations
from bot.check.statements import RowCell, gist_of, yes_or_no
from bot.check.vocabulary import cue, listed, whole_words
from bot.check.weekdays import days_of, part_of_week
from bot.check.words import Gist, gist
from bot.language.dictionary import cut
from bot.language.figures import find_figures
from bot.language.lexicon import word_list
from bot.language.text import is_han, keys_of

_A_WORD = 2


@dataclass(frozen=True)
class _Feature:
    """What a header names, without its verb: 早餐 from 是否含早餐."""

    words: tuple[str, ...]
    """Each as `_spaced` writes it."""
    is_negated: bool
    """The header has a negation of its own, so its yes is a no."""

    def is_in(self, text: str) -> bool:
        spaced = _spaced(text)
        return bool(self.words) and all(word in spaced for word in self.words)

    def leaves(self, text: str) -> Gist:
        """What else the text says. A word that holds one of the header's is that word: 预约 for 约."""
        for word in cut(text):
            if any(it in _spaced(word.text) or _spaced(word.text) in it for it in self.words):
                text = f"{text[: word.start]}{' ' * len(word.text)}{text[word.end :]}"
        runs = gist(text, *HAVING).runs
        return Gist(tuple(it for it in runs if f" {it} " not in self.words))


def wrong_switch(claim: Claim, cells: tuple[RowCell, ...], grounds: Grounds) -> Iterator[Mismatch]:
    switches = []
    for cell in (
        it for it in cells if it.answer is not None and not listed("drafts.cells.remarks").within(it.column)
    ):
        before, header, rest = claim.clause.unnamed.partition(cell.column)
        quoted = yes_or_no(rest) if header and not gist(before) else None  # 可下载：否
        if cell.answer is False and rest.rstrip(' .。”"').endswith(cell.value):
            quoted = False
        if quoted is None:
            switches.append((cell, _feature(cell.column)))
        elif quoted != cell.answer:
            yield Mismatch("cell", cell.quote, cell.source)
        else:
            return
    for said in assertions_of(claim) if switches else ():
        if claim.clause.days:
            said = replace(said, text=_by_part_of_week(said.text), lead=_by_part_of_week(said.lead))
        whole = f"{said.lead} {said.text}"
        named = [(cell, feature) for cell, feature in switches if feature.is_in(whole)]
        for cell, feature in named:
            meant = said if FREE_OF.search(cell.column.replace(" ", "-")) else said.spelt_out
            is_part = any({*feature.words} < {*other.words} for _, other in named)  # 天窗 of 全景天窗
            if is_part or meant.denies == (cell.answer == feature.is_negated):
                continue
            is_certain = (_denial if meant.denies else _affirmation)(meant, cell, feature, grounds)
            if is_certain is not None:
                yield Mismatch("cell", cell.quote, cell.source, is_certain)


def _by_part_of_week(text: str) -> str:
    """A header says 周末 where a claim says 周六."""
    for day in (it for it in find_figures(text) if it.kind == "weekday"):
        if part := part_of_week(days_of(day)):
            names = word_list(f"grounding.topics.day.{part}").of("en" if day.text.isascii() else "zh")
            text = text.replace(day.text, names[0])
    return text


def _denial(said: Assertion, cell: RowCell, feature: _Feature, _: Grounds) -> bool | None:
    """Whether the claim certainly denies what the cell affirms. None if it denies something else."""
    items = cue("joiner").split(said.text)
    own = next((it for it in items if feature.is_in(it)), None)
    if own is None and feature.leaves(said.text):
        return None  # 下载后不能退款
    is_narrower = bool(feature.leaves(own or said.lead))  # 不能下载到电脑
    is_costless = listed("drafts.grants.free").within(said.text) and is_narrower
    is_optional = grammar("needless").within(said.text) and (
        is_narrower or grammar("allowed").within(cell.column)
    )
    return None if is_costless or is_optional else not is_narrower


def _affirmation(said: Assertion, cell: RowCell, feature: _Feature, grounds: Grounds) -> bool | None:
    """Whether the claim certainly affirms what the cell denies. None if it affirms something else."""
    text = said.text
    if _is_at_a_price(text, cell.column):
        return None
    verbs = listed("drafts.cells.having").spans(text)
    if not feature.leaves(text):
        # A bare noun may only head what follows.
        return True if verbs or not _is_a_noun(cell.column) else None
    before, _, after = text.partition("的")
    describes_another = feature.is_in(before) and feature.leaves(after)  # 支持下载的书还有很多
    if not verbs or describes_another or sum(len(word.strip()) for word in feature.words) < _A_WORD:
        return None
    items = (it for _, end in reversed(verbs) for it in cue("joiner").split(text[end:]))
    own = next((it for it in items if feature.is_in(it)), None)
    if own is None or feature.leaves(text[: verbs[0][0]]):
        return False
    if not feature.leaves(own):
        return True
    # 电动天窗 is a 天窗 and 下载到手机 is 下载, but 天窗按钮 is neither.
    is_a_kind = _spaced(own).endswith(feature.words[-1]) or (
        _spaced(own).startswith(feature.words[0]) and not _is_a_noun(cell.column)
    )
    # The other words may be an exception, but only if the files speak of the matter elsewhere.
    passages = (gist_of(it) for it in grounds.sources if it.kind != "product")
    return is_a_kind and not any(gist(cell.column, *HAVING).shares_a_word(it) for it in passages)


def _is_at_a_price(text: str, header: str) -> bool:
    """What a row does not come with may still be had for money."""
    lists = (
        listed("drafts.evidence.charged"),
        listed("drafts.cells.optional"),
        whole_words("drafts.cells.bought"),
    )
    return any(text[slice(*span)] not in header for words in lists for span in words.spans(text))


def _is_a_noun(header: str) -> bool:
    if grammar("allowed").within(header) or listed("drafts.grants.free").within(header):
        return False
    words = cut(header)
    return not words or words[-1].tag.startswith("n")


@lru_cache(maxsize=1024)
def _feature(header: str) -> _Feature:
    for prefix in word_list("questions.cells.prefixes"):
        header = header.replace(prefix, " ")
    is_negated = bool(negations(header))
    for start, end in reversed(negations(header)):
        header = f"{header[:start]} {header[end:]}"
    for name in ("having", "vague"):
        header = " ".join(whole_words(f"drafts.cells.{name}").split(header))
    others = [key for key in keys_of(header) if not is_han(key) and (not key.isalpha() or gist(key))]
    return _Feature(
        (*(_spaced(word.text) for word in cut(header)), *(f" {it} " for it in others)), is_negated
    )


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    """So that a search finds whole words only."""
    return f" {' '.join(keys_of(text))} "
