import pytest

from bot.store import TurnFilter, unanswered_groups
from tests.store.samples import save


def counts(log, questions):
    for question in questions:
        save(log, question, status="no_answer")
    return [group.count for group in unanswered_groups(log.reports, TurnFilter())]


@pytest.mark.parametrize(
    "questions",
    [
        ["可以分期吗", "请问支不支持分期付款？", "能分期嗎", "分期怎么办理"],
        ["包邮吗", "包不包邮", "亲，你们家包邮的吧"],
        ["洗牙多少钱", "洗牙的价格是？"],
        ["杭州有门店吗", "你们在杭州有没有实体店"],
        ["支持 Apple Pay 吗", "能用ＡＰＰＬＥ ＰＡＹ吗"],
        ["Do you sell gift cards?", "can I get a gift card", "Gift cards?"],
        ["在吗", "在吗？？"],
    ],
)
def test_like_questions_are_one_group(log, questions):
    assert counts(log, questions) == [len(questions)]


@pytest.mark.parametrize(
    "questions",
    [
        ["北京有门店吗", "上海有门店吗"],
        ["退货流程是什么", "换货流程是什么"],
        ["青禾空气净化器能除甲醛吗", "青禾空气净化器能除烟味吗"],
        ["A1 保修多久", "A2 保修多久"],
        ["可以停车吗", "可以刷卡吗", "可以吗", "有吗"],
        ["Do you ship to Canada?", "Do you ship to Japan?"],
        ["😀", "？"],
    ],
)
def test_different_questions_stay_apart(log, questions):
    assert counts(log, questions) == [1] * len(questions)


def test_a_broad_question_does_not_gather_different_narrow_ones(log):
    assert counts(log, ["冰箱价格", "冰箱尺寸", "冰箱安装", "有冰箱吗", "有冰箱吗"]) == [3, 1, 1]
