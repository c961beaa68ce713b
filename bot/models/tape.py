"""The seam at which model replies are recorded and replayed."""

from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Completion:
    """One whole reply from a model."""

    text: str
    tool_calls: tuple[dict[str, Any], ...] = ()
    """Each has `name` and `arguments`, the JSON text as the model wrote it."""
    input_tokens: int = 0
    output_tokens: int = 0


class ReplayMiss(Exception):
    """The recording has no reply to this prompt. The message becomes the turn's fault."""


class Tape(Protocol):
    """Prompts come with `{today}` for the date. A tape may have a `recorded_on` date for the turn to use."""

    @property
    def replaying(self) -> bool:
        """True: every reply comes from `play`, and no model is called. False: replies go to `record`."""

    def play(self, prompt: str) -> Completion: ...

    def record(self, prompt: str, completion: Completion) -> None: ...
