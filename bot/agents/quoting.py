"""Puts other people's text into a prompt so that it cannot pass for part of the prompt."""

import json
import re

from bot.agents.resources import Resources
from bot.conversation import Conversation, Exchange
from bot.language.normalise import one_line, shorten

_LABELS = "observation|final ?answer|action ?input|action|thought|question|观察|最终答案|行动输入|行动|思考"
_LABEL_AND_COLON = re.compile(rf"({_LABELS})([ *\d]{{0,4}})[:：]", re.IGNORECASE)
_HISTORY_LIMIT = 900
_EARLIER_QUESTION_LIMIT = 150
_EARLIER_ANSWER_LIMIT = 250


def defuse(text: str) -> str:
    """Break ReAct labels and chat-template tokens, and indent every later line."""
    text = _LABEL_AND_COLON.sub(r"\1\2 -", text).replace("<|", "< |")
    return "\n  ".join(text.splitlines())


def quote(text: str) -> str:
    return json.dumps(defuse(one_line(text)), ensure_ascii=False)


def recent_exchanges(conversation: Conversation) -> list[Exchange]:
    """The latest exchanges, cut to fit a fixed share of the prompt."""
    kept: list[Exchange] = []
    room = _HISTORY_LIMIT
    for exchange in reversed(conversation.exchanges):
        question = shorten(exchange.question, _EARLIER_QUESTION_LIMIT)
        answer = shorten(exchange.answer, _EARLIER_ANSWER_LIMIT)
        room -= len(question) + len(answer)
        if room < 0:
            break
        kept.insert(0, Exchange(question, answer))
    return kept


def history_text(resources: Resources, conversation: Conversation) -> str:
    exchanges = [
        resources.say("agent.exchange", question=quote(exchange.question), answer=quote(exchange.answer))
        for exchange in recent_exchanges(conversation)
    ]
    return resources.say("agent.history", exchanges="\n".join(exchanges)) if exchanges else ""
