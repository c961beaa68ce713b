"""What the check concludes about one figure."""

from dataclasses import dataclass

from bot.check.mention import FigureMention
from bot.evidence import Source


@dataclass(frozen=True, slots=True)
class Outcome:
    supported: bool
    why: str
    """A phrase of `check.toml`, under `passed` or `failed`."""
    fact: str = ""
    """The phrase's placeholder."""
    sources: tuple[Source, ...] = ()
    quoted: FigureMention | None = None
    """The figure of the evidence that it quotes."""


ABSENT = Outcome(False, "absent")
UNCONFIRMED = Outcome(False, "unconfirmed")
