"""Which turns left a question unanswered, though they did not end as `no_answer`."""

from bot.events import Reply
from bot.knowledge.profile import PROFILE_FILE
from bot.language.lexicon import word_list
from bot.language.text import keys_of


def is_handed_over_miss(reply: Reply) -> bool:
    """A second miss in a row gives the contact. Unlike a request for a person, it looked for an answer."""
    query = " ".join(word_list("social.contact.query").of("zh" if reply.language == "zh" else "en"))
    contacts = {source.citation for step in reply.steps if step.input == query for source in step.sources}
    has_answered = any(it.file != PROFILE_FILE and it.citation not in contacts for it in reply.sources)
    return not has_answered and any(step.input != query for step in reply.steps)


def turns_down(message: str) -> bool:
    """It says no to the choices that were offered."""
    return keys_of(message) in word_list("questions.words.no").keys
