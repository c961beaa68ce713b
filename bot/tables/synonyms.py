"""Other ways to say a word: the company's own, and common ones for goods."""

from collections import defaultdict
from functools import lru_cache

from bot.language.normalise import fold
from bot.tables.atoms import key_of, words_of
from bot.wording import word_lists

Words = tuple[str, ...]


@lru_cache(maxsize=4)
def synonyms(own: tuple[tuple[str, ...], ...] = ()) -> dict[str, list[Words]]:
    """From a word's key to the words that mean the same."""
    common = (line.split() for line in word_lists("goods", "zh")["same"])
    found: dict[str, list[Words]] = defaultdict(list)
    for group in (*([fold(word) for word in group] for group in own), *common):
        members = [words for words in map(words_of, group) if words]
        # A lone character is half of too many words to be read as another one.
        for member in (words for words in members if len(key_of(words)) > 1):
            found[key_of(member)].extend(other for other in members if other != member)
    return dict(found)
