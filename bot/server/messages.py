"""Reading a question and its history out of OpenAI's `messages`."""

from bot.server.wire import Refusal, invalid

History = list[tuple[str, str]]

# Whatever these say, it is neither an instruction nor evidence.
_IGNORED_ROLES = ("system", "developer", "tool", "function")


def read_messages(messages: object, limit: int) -> tuple[str, History]:
    if not isinstance(messages, list) or not messages:
        raise invalid("messages", "`messages` must be a list with at least one message.")
    if len(messages) > limit:
        message = f"There are over {limit} messages. Send only the latest ones."
        raise Refusal(413, "too_many_messages", message, param="messages")
    spoken = [_read_message(message, f"messages[{index}]") for index, message in enumerate(messages)]
    spoken = [(role, text) for role, text in spoken if role not in _IGNORED_ROLES]
    # Some clients end with an empty assistant message, for the reply to fill.
    if spoken and spoken[-1] == ("assistant", ""):
        spoken.pop()
    if not spoken or spoken[-1][0] != "user":
        raise invalid("messages", "The last message must be the user's.")
    return spoken[-1][1], _paired(spoken[:-1])


def _read_message(message: object, param: str) -> tuple[str, str]:
    if not isinstance(message, dict) or message.get("role") not in ("user", "assistant", *_IGNORED_ROLES):
        raise invalid(f"{param}.role", "Each message needs a `role`: user, assistant or system.")
    return message["role"], _text(message.get("content"), f"{param}.content")


def _text(content: object, param: str) -> str:
    """Pictures, sounds and files are left out."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        texts = [part.get("text") for part in content if part.get("type") == "text"]
        if all(isinstance(text, str) for text in texts):
            return "\n".join(texts)
    raise invalid(param, "`content` must be text, or a list of parts such as {type: text, text: …}.")


def _paired(spoken: list[tuple[str, str]]) -> History:
    """A question may have had no answer or several. A greeting before any question is dropped."""
    history: History = []
    for role, text in spoken:
        if role == "user" and text.strip():
            history.append((text, ""))
        elif role == "assistant" and history:
            question, answer = history[-1]
            history[-1] = (question, f"{answer}\n{text}".strip())
    return history
