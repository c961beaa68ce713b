"""What the place of a word in its clause says: that it is wished for, or ruled out."""

from collections.abc import Sequence

from bot.language.dictionary import part_of_speech
from bot.tables.bounds import handful
from bot.tables.cues import Cue
from bot.tables.links import NOUN, VERB, Link, any_plays, beside, beside_plays, is_denied_before

_SETTINGS = ("t", "f", "s")  # The dictionary's tags for times, directions and places.


def is_ruled_out(links: Sequence[Link], at: int) -> bool:
    """As in "without nuts", 不含糖, "dairy-free", 花生过敏 or 偏贵的就不要了."""
    is_free_of = not links[at].is_chinese and any_plays(links[at + 1 : at + 2], Cue.FREE)
    after = beside(links, at, 1, Cue.WITHOUT) if any_plays(links[at + 1 : at + 2], Cue.OF) else None
    is_refused = after is not None and links[after].plays(Cue.WITHOUT) and beside(links, after, 1) is None
    is_avoided = any_plays(links[at + 1 : at + 2], Cue.AVOID) or beside_plays(links, at, -1, Cue.AVOID)
    is_led = (
        is_denied_before(links, at) or beside_plays(links, at, -1, Cue.WITHOUT) or _is_given_up(links, at)
    )
    return is_free_of or is_refused or is_avoided or is_led


def _is_given_up(links: Sequence[Link], at: int) -> bool:
    """A denied verb too slight to be a word of its own stands before it: 不看日系了."""
    verb = links[max(at - 1, 0)]
    is_slight = (
        verb.cues == {Cue.FILLER} and len(verb.keys) == 1 and part_of_speech(verb.text).startswith("v")
    )
    return at > 1 and is_slight and verb.clause == links[at].clause and is_denied_before(links, at - 1)


def is_in_wish_position(links: Sequence[Link], at: int) -> bool:
    """The word describes what is sought (静音的, "a quiet room"), or is what it should have (带浴缸)."""
    following = [it for it in links[at + 1 : at + 2] if it.clause == links[at].clause]
    if any(it.is_chinese and it.plays(Cue.OF) for it in following):
        return True
    if links[at].word_class == VERB:
        return False
    if any(it.category or it.kinds or it.plays(Cue.THING) for it in following):
        return True
    # In 带朋友去吃饭, the sentence goes on: the friend is no feature.
    goes_on = any(
        it.is_chinese and (it.word_class == VERB or it.plays(Cue.FIND, Cue.FILLER)) for it in following
    )
    is_a_feature = beside_plays(links, at, -1, Cue.WITH) and (bool(links[at].values) or not goes_on)
    return is_a_feature or beside_plays(links, at, -1, Cue.HAVE, Cue.WITHOUT, Cue.SUITS)


def is_an_object(links: Sequence[Link], at: int) -> bool:
    """It follows a verb: 想吃…, 要…"""
    link, before = links[at], links[max(at - 1, 0)]
    is_led = (
        before.word_class == VERB
        or before.plays(Cue.FILLER, Cue.FIND, Cue.ALSO)
        or bool(handful(before.figure))
    )
    return link.word_class == NOUN and is_led


def is_a_setting(links: Sequence[Link], at: int) -> bool:
    """A time, a place or a person says nothing alone, but 周末的课 and 适合老人 are wishes."""
    link, following = links[at], links[at + 1 : at + 2]
    if at and links[at - 1].plays(Cue.SUITS) and link.plays(Cue.FILLER) and not link.plays(Cue.WANT):
        return len(link.text) > 1
    is_plain = len(link.keys) > 1 and not (link.is_linked or link.cues - {Cue.AROUND})
    return (
        is_plain
        and any_plays(following, Cue.OF, Cue.HAVE)
        and part_of_speech("".join(link.keys)) in _SETTINGS
    )


def follows_a_header(links: Sequence[Link], at: int) -> bool:
    before = beside(links, at, -1)
    attribute = None if before is None else links[before].attribute
    return links[at].word_class != VERB and attribute is not None and attribute.is_noun
