"""The language to answer in."""

from collections.abc import Sequence

from bot.language.normalise import Language
from bot.tables.atoms import is_han
from bot.tables.lexicon import Role, listed, phrase_key
from bot.tables.tokens import Token

_SHORTEST_SENTENCE = 3


def language_of(tokens: Sequence[Token]) -> Language | None:
    """None if the message has no language of its own: a name, a code or a number is the same in both."""
    own = [token for token in tokens if not token.plays(Role.NAME, Role.VALUE, Role.FIGURE)]
    own = [token for token in own if phrase_key(token.text.lower()) not in listed("answers", "borrowed")]
    chinese = [token for token in own if is_han(token.text)]
    english = [token for token in own if token.text[0].isascii() and token.text[0].isalpha()]
    understood = [token for token in english if not token.plays(Role.UNKNOWN)]
    if chinese and (len(understood) < 2 or any(not token.plays(Role.UNKNOWN) for token in chinese)):
        return "zh"
    if any(len(token.text) > 1 for token in understood) or len(english) >= _SHORTEST_SENTENCE:
        return "en"
    return None
