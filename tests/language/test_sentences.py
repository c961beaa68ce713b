import random

import pytest

from bot.language.normalise import shorten
from bot.language.sentences import sentences, split_finished


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("售价2.5万。他说“好！”再见", ["售价2.5万。", "他说“好！”", "再见"]),
        (
            "See example.com/a?b=1. It is approx. 3.5 kg. Bye",
            ["See example.com/a?b=1.", "It is approx. 3.5 kg.", "Bye"],
        ),
        ("1. Pay\n2. Wait", ["1. Pay", "2. Wait"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_splitting_loses_nothing():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices("好a1.。!?”\n ", k=chance.randrange(30)))
        finished, rest = split_finished(text)
        assert "".join(finished) + rest == text


@pytest.mark.parametrize("limit", range(4, 13))
def test_shortening_never_leaves_part_of_a_figure(limit):
    assert shorten("售价23.19-33.19万元起", limit) == "售价…"
