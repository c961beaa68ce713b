"""Finds the number that a customer leaves to be called on."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.language.contacts import find_phones
from bot.language.lexicon import word_list
from bot.language.normalise import fold, half_width
from bot.language.text import keys_of

_CLAUSE = re.compile(r"[^,，。;!?\n]+[,，。;!?\n]*")
# A local or foreign number has no shape of its own, so it counts only after words such as "my number".
_ANY_NUMBER = re.compile(r"(?<![\w.+-])\+?\d(?:[- ]?\d){6,14}(?![\w-]|\.\d)", re.ASCII)
_FREE_PHONE = re.compile(r"[48]00\d{7}")
_MAY_HOLD_NUMBER = re.compile(r"\d(?:[- ().]{0,2}\d){6}")


@dataclass(frozen=True)
class LeftNumber:
    phone: str
    rest: str
    """The message without the number, and without the words that offer it."""
    rest_asks: bool


def may_hold_number(message: str) -> bool:
    return _MAY_HOLD_NUMBER.search(message) is not None


def left_number(
    message: str, *, invited: bool, has_other_use: bool, ours: Collection[str]
) -> LeftNumber | None:
    """`invited`: the customer has been sent to a person. `has_other_use`: a tool may want the number.

    `ours` are texts whose numbers are the company's own.
    """
    text = half_width(message)
    company = {phone.key for own in ours for phone in find_phones(half_width(own))}
    wants_a_call = _says(text, "call_me")
    for start, end, is_phone in _numbers(text):
        digits = re.sub(r"^\+?86|\D", "", text[start:end])
        before, after = _CLAUSE.findall(text[:start] + " "), _CLAUSE.findall(" " + text[end:])
        lead, tail = before.pop(), after.pop(0)
        if digits in company or _FREE_PHONE.fullmatch(digits) or _names_another(lead):
            continue
        is_offered = _says(lead, "mine") or _says(lead, "call_me")
        others = [it for it in (*before, "" if is_offered else lead, tail, *after) if keys_of(it)]
        rest = [it for it in others if not _says(it, "call_me")]
        ends_its_clause = not keys_of(tail)
        is_given = (ends_its_clause and (is_offered or not others) and not has_other_use) or (
            invited and (is_offered or not _asks(lead + tail))
        )
        if (is_phone or is_offered) and (wants_a_call or is_given):
            return LeftNumber(text[start:end], "".join(rest).strip(" ,，"), any(map(_asks, rest)))
    return None


def _numbers(text: str) -> list[tuple[int, int, bool]]:
    phones = [(phone.start, phone.end, True) for phone in find_phones(text)]
    return phones or [(*match.span(), False) for match in _ANY_NUMBER.finditer(text)]


def _names_another(lead: str) -> bool:
    """By the cue nearest to the number: 订单没到我电话 is the customer's, 你们的电话 is not."""
    keys = keys_of(fold(lead))

    def last_end(cue: str) -> int:
        return max(
            (match[1] for match in word_list(f"callbacks.cues.{cue}").phrases.find_all(keys)), default=0
        )

    return last_end("not_mine") > max(last_end("call_me"), last_end("speaker"))


def _asks(clause: str) -> bool:
    factual = word_list("social.hand_over.factual")
    return "?" in clause or _says(clause, "asks") or factual.occurs_in(keys_of(fold(clause)))


def _says(text: str, cue: str) -> bool:
    return word_list(f"callbacks.cues.{cue}").occurs_in(keys_of(fold(text)))
