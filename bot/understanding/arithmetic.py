"""A message that is only a sum, such as "what is 120 * 3"."""

import re

from bot.language.normalise import fold
from bot.tables.calculator import calculate
from bot.tables.lexicon import Role
from bot.tables.sheet import Sheet
from bot.understanding.requests import Arithmetic

_EXPRESSION = re.compile(r"[(\d](?:[\d.,()%万\s*×x÷/^+\-]|[乘除]以?|加上?|减去?)*[\d)%万]")
# A dash or a slash alone is more likely a phone number, a range or a date.
_OPERATOR = re.compile(r"[*×x÷^+乘除加减]|\s[-/]\s")
_ASKING = frozenset({Role.FILLER, Role.WHAT, Role.AMOUNT, Role.TOTAL})


def read_arithmetic(sheet: Sheet, message: str) -> Arithmetic | None:
    text = fold(message)
    match = _EXPRESSION.search(text)
    if match is None or not _OPERATOR.search(match.group()):
        return None
    rest = sheet.read(f"{text[: match.start()]} {text[match.end() :]}")
    if not all(token.roles & _ASKING for token in rest):
        return None
    try:
        calculate(match.group())
    except ValueError:
        return None
    return Arithmetic(match.group())
