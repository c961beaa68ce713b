"""A claim against a cell that says yes or no, whose header names what the row has or lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from bot.check.assertions import HAVING, Assertion, assertions_of
from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import grammar, negations
from bot.check.statements import RowCell, gist_of, yes_or_no
from bot.check.vocabulary import cue, listed, whole_words
from bot.check.weekdays import part_of_week
from bot.check.words import Gist, gist
from bot.language.dictionary import cut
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
    for cell in (it for it in cells if it.answer is not None):
        before, header, rest = claim.clause.unnamed.partition(cell.column)
        quoted = yes_or_no(rest) if header and not gist(before) else None  # 可下载：否
        if quoted is None:
            switches.append((cell, _feature(cell.column)))
        elif quoted != cell.answer:
            yield Mismatch("cell", cell.quote, cell.source)
        else:
            return
    part = part_of_week(claim.clause.days)
    days = " ".join(word_list(f"grounding.topics.day.{part}")) if part else ""  # 周六 is 周末.
    for said in assertions_of(claim) if switches else ():
        whole = f"{said.lead} {said.text} {days}"
        named = [(cell, feature) for cell, feature in switches if feature.is_in(whole)]
        for cell, feature in named:
            is_part = any({*feature.words} < {*other.words} for _, other in named)  # 天窗 of 全景天窗
            if is_part or said.denies == (cell.answer == feature.is_negated):
                continue
            is_certain = (_denial if said.denies else _affirmation)(said, cell, feature, grounds)
            if is_certain is not None:
                yield Mismatch("cell", cell.quote, cell.source, is_certain)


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
    if any(listed(it).within(text) for it in ("drafts.evidence.charged", "drafts.cells.optional")):
        return None
    verbs = listed("drafts.cells.having").spans(text)
    if not feature.leaves(text):
        # A bare noun may only head what follows.
        return True if verbs or not _is_a_noun(cell.column) else None
    if not verbs or sum(len(word.strip()) for word in feature.words) < _A_WORD:
        return None
    items = (it for _, end in verbs for it in cue("joiner").split(text[end:]))
    own = next((it for it in items if feature.is_in(it)), None)
    # The other words may be an exception, but only if the files speak of the matter elsewhere.
    passages = (gist_of(it) for it in grounds.sources if it.kind != "product")
    is_discussed = any(gist(cell.column, *HAVING).shares_a_word(it) for it in passages)
    is_plain = own is not None and not feature.leaves(own) and not feature.leaves(text[: verbs[0][0]])
    is_an_act = not _is_a_noun(cell.column)
    return is_plain or (own is not None and is_an_act and not is_discussed)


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
