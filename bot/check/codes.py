"""Digits joined to letters, which have no value to compare: IP68, 4000K, an order number, a coupon."""

import re
from collections.abc import Iterable

from bot.check.facts import EvidenceFacts
from bot.check.sentence import Sentence
from bot.check.vocabulary import listed
from bot.language.readable import readable

_WORD = re.compile(r"[a-z\d]+(?:[.-][a-z\d]+)*")
_FEWEST_DIGITS = 2
"""With one digit it is an everyday word, such as 4S or 3D."""


def invented_codes(
    sentences: Iterable[Sentence], facts: EvidenceFacts, questions: Iterable[str]
) -> list[str]:
    """Those of the answer that are in neither the evidence nor a question."""
    found = [
        sentence.text[match.start() : match.end()]
        for sentence in sentences
        for match in _WORD.finditer(sentence.words)
        if _is_code(match.group())
    ]
    known = re.sub("[ -]", "", facts.text + readable("\n".join(questions)).lower()) if found else ""
    return [code for code in found if code.lower().replace("-", "") not in known]


def _is_code(word: str) -> bool:
    if (
        word.isalpha()
        or word.startswith(("0-100", "0-60", "100km", "60mph"))
        or listed("grounding.common_codes").equals(word)
    ):
        return False
    return sum(map(str.isdigit, word)) >= _FEWEST_DIGITS and any(map(str.isalpha, word))
