"""The language to answer in."""

from collections.abc import Sequence

from bot.language.normalise import Language
from bot.tables.cues import listed
from bot.tables.links import Link

_SHORTEST_SENTENCE = 3


def language_of(links: Sequence[Link]) -> Language | None:
    """None if the message has no language of its own: a name, a code or a number is the same in both."""
    own = [
        it for it in links if not (it.name or it.category or it.figure or (it.is_value and not it.attribute))
    ]
    own = [it for it in own if it.keys not in listed("words.borrowed").keys]
    chinese = [it for it in own if it.is_chinese]
    english = [it for it in own if it.text[0].isascii() and it.text[0].isalpha()]
    understood = [it for it in english if not it.word_class]
    if chinese and (len(understood) < 2 or any(not it.word_class for it in chinese)):
        return "zh"
    if any(len(it.text) > 1 for it in understood) or len(english) >= _SHORTEST_SENTENCE:
        return "en"
    return None
