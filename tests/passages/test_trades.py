from collections import Counter

import pytest

from tests.passages.trades import TRADES, load_trade, outcome


def test_most_questions_in_other_trades_are_right_and_few_are_wrong(make_asker):
    tally = Counter()
    for trade in map(load_trade, TRADES):
        ask = make_asker(trade.files)
        tally.update(outcome(ask(question), expected) for question, expected in trade.questions)
    assert tally["right"] >= 0.85 * tally.total()
    assert tally["wrong"] <= 0.05 * tally.total()


@pytest.mark.parametrize("path", TRADES, ids=lambda path: path.stem)
def test_every_candidate_gets_a_sure_answer_when_it_is_asked(make_asker, path):
    trade = load_trade(path)
    ask = make_asker(trade.files)
    excerpts = filter(None, (ask(question) for question, _ in trade.questions))
    for excerpt in excerpts:
        assert bool(excerpt.candidates) == (excerpt.certainty == "unsure")
        assert all(ask(candidate).certainty == "sure" for candidate in excerpt.candidates)
