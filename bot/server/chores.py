"""Open WebUI asks its model for a chat's title, tags and follow-ups. No customer asked those."""

import json
import re

from bot.language.normalise import one_line, shorten

_LONGEST_TITLE = 30
_CUSTOMER_LINE = re.compile(r"^USER: (.+)", re.MULTILINE)
# Each chore names the JSON key that it wants.
_NOTHING_TO_ADD: dict[str, object] = {"follow_ups": [], "tags": [], "queries": [], "text": "", "prompt": ""}


def chore_answer(message: str) -> str | None:
    """JSON that does the chore without a turn. None if the message is no chore."""
    task, has_history, history = message.partition("<chat_history>")
    if not (has_history and task.lstrip().startswith("### Task:")):
        return None
    for key, nothing in _NOTHING_TO_ADD.items():
        if f'"{key}"' in task:
            return json.dumps({key: nothing})
    asked = _CUSTOMER_LINE.search(history)
    return json.dumps(
        {"title": shorten(one_line(asked[1]), _LONGEST_TITLE) if asked else ""}, ensure_ascii=False
    )
