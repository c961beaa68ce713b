"""What the model wrote and what the customer was shown, for reading and for counting."""

from collections import Counter, defaultdict

_COLUMNS = ("questions", "calls", "drafts", "rejected", "shown", "fallbacks")


class Transcript:
    def __init__(self, path):
        self._path = path
        self._counts = defaultdict(Counter)
        path.write_text("")

    def add(self, group, reply):
        rejected = [review for review in reply.reviews if not review.accepted]
        shown = reply.agent != "offline"
        self._counts[group].update(
            questions=1,
            calls=len(reply.calls),
            drafts=len(rejected) + shown,
            rejected=len(rejected),
            shown=shown,
            fallbacks=not shown,
        )
        outcome = reply.fault.kind if reply.fault else reply.agent
        lines = [
            f"[{group}] {reply.question} ({reply.seconds:.0f} s)",
            *(f"  model: {call.output!r} {call.error}" for call in reply.calls),
            *(f"  rejected: {review.reason}" for review in rejected),
            f"  shown ({outcome}, {reply.status}): {reply.answer!r}",
        ]
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n\n")

    def summary(self):
        rows = {**self._counts, "all": sum(self._counts.values(), Counter())}
        lines = [_row("", _COLUMNS)]
        lines += [_row(group, [counts[column] for column in _COLUMNS]) for group, counts in rows.items()]
        return "\n".join([*lines, f"Transcript: {self._path}"])


def _row(title, cells):
    return f"{title:<14}" + "".join(f"{cell:>11}" for cell in cells)
