"""Text folded as far as it can be while its capitals, its punctuation and its figures keep their meaning."""

import re

from bot.language.figures import plain
from bot.language.normalise import fold, half_width, has_han
from bot.language.text import Text, read

_DECORATION = re.compile("(?<!\\*)\\*{2,3}(?!\\*)|__|[`\u00ad\u200b-\u200f\u2060\ufeff]")


class _Simplified(dict[int, str]):
    """A translation table that fills as characters are met. Unlike `fold`, it keeps every position."""

    def __missing__(self, code: int) -> str:
        character = plain(chr(code)).replace("’", "'")
        simple = fold(character) if has_han(character) else character
        self[code] = simple if len(simple) == 1 == len(character.lower()) else " "
        return self[code]


class _OneForOne(dict[int, str]):
    """Blanks the characters that `read` would drop or spell out, such as ㎡."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = character if len(half_width(character)) == 1 and character.isprintable() else " "
        return self[code]


_SIMPLIFIED = _Simplified()
_ONE_FOR_ONE = _OneForOne()


def readable(text: str) -> str:
    """Without Markdown emphasis, in half-width and simplified characters."""
    return _DECORATION.sub("", text).translate(_SIMPLIFIED)


def read_in_place(text: str) -> Text:
    """`read`, with the positions of `text` itself, which must be `readable`."""
    return read(text if text.isascii() else text.translate(_ONE_FOR_ONE))
