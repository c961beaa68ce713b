from collections import Counter

from tests.documents.trades import TRADES, load_trade, outcome


def test_questions_in_other_trades_are_mostly_right_and_every_candidate_leads_to_an_answer(make_asker):
    tally = Counter()
    for trade in map(load_trade, TRADES):
        ask = make_asker(trade.files)
        for question, expected in trade.questions:
            excerpt = ask(question)
            tally[outcome(excerpt, expected)] += 1
            if excerpt and excerpt.certainty == "unsure":
                assert {ask(candidate).certainty for candidate in excerpt.candidates} == {"sure"}
    assert tally["right"] >= 0.72 * tally.total()
    assert tally["wrong"] <= 0.07 * tally.total()
