import pytest

from bot import check_answer

DELIVERY = ["Delivery costs $49 and takes 4 days.", "上门配送每单49元。"]


@pytest.mark.parametrize(
    ("question", "answer", "evidence", "supported"),
    [
        ("How much is a spare battery?", "A spare battery costs $49.", DELIVERY[0], False),
        ("How much is shipping?", "Shipping is $49.", DELIVERY[0], True),
        ("备用电池多少钱", "备用电池售价49元。", DELIVERY[1], False),
        ("运费多少", "运费是49元。", DELIVERY[1], True),
        ("换个屏幕多少钱", "换屏幕需要200元。", "押金能退吗？押金为200元，不可退款。", False),
    ],
)
def test_a_fee_supports_only_what_it_is_the_fee_for(question, answer, evidence, supported):
    assert check_answer(answer, [evidence], question).supported is supported


@pytest.mark.parametrize(
    ("answer", "supported"), [("是的，每位68元。", False), ("不是68元，是每位98元。", True)]
)
def test_a_customers_bare_price_per_item_is_their_guess(answer, supported):
    assert check_answer(answer, ["体验课每位98元。"], "体验课是68一位吧？").supported is supported
