"""One question being answered: its limits, and the gate between the model and the customer."""

from bot.agents.drafts import split_tag
from bot.agents.feedback import FORMAT_CHECK
from bot.agents.kit import Kit
from bot.agents.record import TurnRecord
from bot.agents.review import Judgement, Reviewer
from bot.agents.shown import ShownText
from bot.agents.style import Style
from bot.agents.trail import Trail
from bot.conversation import Conversation
from bot.events import ModelCall, Status
from bot.models.failures import ModelFailure
from bot.models.guarded import caller
from bot.text.normalise import printable
from bot.text.sentences import split_finished

MAX_MODEL_CALLS = 10
MAX_FORMAT_CORRECTIONS = 2

_SENTENCE_MARKS = frozenset("。！？.!?\n")


class Turn:
    """Agents hold no state, so one executor serves many turns at once. It all lives here."""

    def __init__(
        self, kit: Kit, style: Style | None, conversation: Conversation, record: TurnRecord, shown: ShownText
    ) -> None:
        self.conversation = conversation
        self.record = record
        self.shown = shown
        self.plan = kit.planner.plan(record.question, conversation)
        self.trail = Trail(kit, record)
        self.reviewer = Reviewer(kit, self.plan, conversation)
        self.calls = 0
        self._style = style
        self._timeout = kit.settings.timeout
        self._sentence_may_end = False

    def time_left(self) -> float:
        return self._timeout - self.record.elapsed()

    def judge(self, draft: str) -> tuple[str, Judgement]:
        """The whole answer as it would stand with this draft, and the verdict on it."""
        return self._judge(*split_tag(draft))

    def _judge(self, declared: Status | None, text: str) -> tuple[str, Judgement]:
        answer = self.shown.continued_by(text)
        return answer, self.reviewer.judge(answer, declared, self.trail.evidence)

    # What the model calls: see `bot.models.guarded.Caller`.

    def elapsed(self) -> float:
        return self.record.elapsed()

    def before_call(self) -> None:
        if self.trail.is_looping:
            raise ModelFailure("loop")
        if self.trail.feedback_from(FORMAT_CHECK) > MAX_FORMAT_CORRECTIONS:
            raise ModelFailure("malformed")
        if self.calls >= MAX_MODEL_CALLS:
            raise ModelFailure("step_limit")
        self.calls += 1

    def may_retry(self, pause: float) -> bool:
        # A second reply would not know what the first has shown.
        return not self.shown.text and pause < self.time_left() / 2

    def on_call(self, call: ModelCall) -> None:
        self.record.add(call)

    def on_text(self, text_so_far: str, newest: str) -> None:
        """Show the sentences that are finished, if the answer passes the check up to there."""
        # A full stop is known to end a sentence only when the next piece arrives.
        was_due, self._sentence_may_end = self._sentence_may_end, not _SENTENCE_MARKS.isdisjoint(newest)
        style = self._style
        if style is None or style.read_draft is None or not (was_due or self._sentence_may_end):
            return
        declared, text = split_tag(style.read_draft(printable(text_so_far)))
        finished, rest = split_finished(text)
        # A preamble to a tool call is followed by no more text, and seldom draws on the evidence.
        draft = "".join(finished if rest or style.labels_answer else finished[:-1])
        if self.shown.continued_by(draft) == self.shown.text:
            return
        answer, judgement = self._judge(declared, draft)
        if not judgement.objection and (judgement.sources or style.labels_answer):
            self.shown.extend_to(answer)


def current_turn() -> Turn:
    """For the LangChain hooks that are not handed the executor's inputs."""
    turn = caller.get()
    assert isinstance(turn, Turn)
    return turn
