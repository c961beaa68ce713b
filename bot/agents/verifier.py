"""Puts the sentences that the check is in doubt about to the model, each with its evidence, in one call."""

from collections.abc import Sequence

from langchain_core.callbacks import Callbacks

from bot.agents.feedback import VERIFIER
from bot.agents.quoting import defuse, quote
from bot.agents.resources import Resources
from bot.agents.turn import Turn
from bot.check import Doubt
from bot.language.normalise import shorten
from bot.language.text import keys_of
from bot.models.guarded import GuardedModel

_EVIDENCE_LIMIT = 2400  # As much as one lookup may put in a prompt.
_AGREEMENT = (("yes",), ("是",), ("是", "的"))


class Verifier:
    def __init__(self, resources: Resources, model: GuardedModel) -> None:
        self._resources = resources
        self._model = model.model_copy(update={"role": VERIFIER})

    async def objection(self, doubts: Sequence[Doubt], turn: Turn, callbacks: Callbacks) -> str:
        """Empty if the model finds them all supported. Any reply but a yes counts as a no."""
        evidence = dict.fromkeys(line for doubt in doubts for line in doubt.evidence.splitlines())
        prompt = self._resources.say(
            VERIFIER,
            evidence=defuse(shorten("\n".join(evidence), _EVIDENCE_LIMIT)),
            question=quote(turn.plan.question),
            sentences=quote(" ".join(doubt.text for doubt in doubts)),
        )
        reply = await self._model.ainvoke(prompt, {"callbacks": callbacks})
        verdict = reply.text.rpartition("</think>")[2].strip().partition("\n")[0]
        keys = keys_of(verdict)
        if keys in _AGREEMENT or keys[:1] == _AGREEMENT[0]:
            return ""
        say = self._resources.say
        return " ".join(say("agent.feedback.doubted", sentence=it.text, reason=it.why) for it in doubts)
