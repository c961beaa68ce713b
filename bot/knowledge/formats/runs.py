"""Formatted text as a reader sees it, in whichever format."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from bot.knowledge.marks import with_raised

# These fonts draw boxes and ticks in the places of ordinary letters.
_SYMBOLS = {
    "wingdings": dict(
        zip("\xfe\xfd\x78\xfc\xfb\xa8\x6f\x70\x71\x72\x6c\x6e\xa7\xd8", "☑☒☒✓✗☐☐☐☐☐••••", strict=True)
    ),
    "wingdings2": dict(zip("\x52\x51\x53\x54\x50\x4f\xa3\x2a\x30", "☑☒☒☒✓✗☐☐☐", strict=True)),
    "symbol": dict(zip("\xb7\xb4\xb1\xb0\xa3\xb3\xd6\x6d", "•×±°≤≥√μ", strict=True)),
}
_PRIVATE_BLOCK = 0xF000  # Office stores a symbol font's letters here.


class Look(NamedTuple):
    struck: bool = False
    raised: bool = False
    font: str = ""

    @property
    def changes_text(self) -> bool:
        return self.struck or self.raised or _font_key(self.font) in _SYMBOLS


Run = tuple[str, Look]


def joined(runs: Iterable[Run]) -> str:
    """Without what is crossed out, which is no longer true."""
    text = ""
    seen = (run for run in runs if run[0] and not run[1].struck)
    for raised, group in groupby(seen, lambda run: run[1].raised):
        piece = "".join(in_font(characters, look.font) for characters, look in group)
        text = with_raised(text, piece) if raised else text + piece
    return text


def in_font(text: str, font: str) -> str:
    symbols = _SYMBOLS.get(_font_key(font)) if font else None
    if symbols is None:
        return text
    letters = (
        chr(ord(one) - _PRIVATE_BLOCK) if 0 <= ord(one) - _PRIVATE_BLOCK < 256 else one for one in text
    )
    return "".join(symbols.get(letter, letter) for letter in letters)


def _font_key(font: str) -> str:
    return font.rpartition("+")[2].lower().replace(" ", "").removesuffix("-regular")
