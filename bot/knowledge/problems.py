"""What reading a folder has to tell its owner."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Problem:
    """An `error` is a file that was not read, a `warning` looks wrong, and a `note` is a choice made."""

    file: str
    message: str
    severity: Severity = "warning"
    location: str = ""

    def __str__(self) -> str:
        place = " · ".join(part for part in (self.file, self.location) if part)
        return f"{place}: {self.message}" if place else self.message


class Unreadable(Exception):
    """A file cannot be read. The message gives the cause and the remedy."""
