"""What the customer has seen of the answer so far. Nothing shown is ever taken back."""

from collections.abc import Callable

from bot.text.normalise import has_han, squash
from bot.text.sentences import sentences, split_finished


class ShownText:
    def __init__(self, send: Callable[[str], None]) -> None:
        self.text = ""
        self._send = send

    def continued_by(self, draft: str) -> str:
        """The whole answer if `draft` were accepted.

        A second draft, or the fallback, follows what an earlier draft has already shown, less the
        sentences that it opens by repeating.
        """
        if draft.startswith(self.text):
            return draft.rstrip()
        seen = {squash(sentence) for sentence in sentences(self.text)} | {""}
        finished, rest = split_finished(draft)
        repeated = ""
        for sentence in [*finished, rest]:
            if squash(sentence) not in seen:
                break
            repeated += sentence
        fresh = draft[len(repeated) :].strip()
        return self.text + self._separator(repeated) + fresh if fresh else self.text

    def extend_to(self, text: str) -> None:
        """`text` comes from `continued_by`, so it starts with what is shown."""
        if addition := text[len(self.text) :]:
            self.text = text
            self._send(addition)

    def _separator(self, repeated: str) -> str:
        if "\n" in repeated[len(repeated.rstrip()) :] or not self.text.endswith(tuple("。！？.!?")):
            return "\n"
        return "" if has_han(self.text) else " "
