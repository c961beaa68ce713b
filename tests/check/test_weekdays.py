import pytest

from bot import check_answer

SPLIT_WEEK = "Open Monday to Friday 8am-6pm, Saturday 9am-2pm and Sunday 10am-1pm."


@pytest.mark.parametrize(
    ("hours", "question", "answer"),
    [
        ("周一闭馆，其他时间9:00-17:00开放。", "周二几点开", "周二9:00开放。"),
        ("除周一外每天9:00-17:00开放。", "周二几点开", "周二9:00开放。"),
        ("开放时间9:00-17:00（周一闭馆）。", "周六几点开", "周六9:00开放。"),
        ("工作日9:00开门、周六10:00开门。", "周六几点开", "周六10:00开门。"),
        ("Open 9am-5pm daily except Monday.", "Open on Friday?", "On Friday we open at 9am."),
        (SPLIT_WEEK, "Hours on Saturday?", "We open at 8am on weekdays. On Saturday, it is 9am."),
        (f"{SPLIT_WEEK} Closed Fridays in May.", "When do you close on Saturday?", SPLIT_WEEK),
        (
            f"{SPLIT_WEEK} Closed Fridays in May.",
            "when do you close saturday",
            "On Saturday we close at 2pm.",
        ),
        (SPLIT_WEEK, "Hours on Saturday?", "Saturday is 9am-2pm, and Sunday is 10am-1pm."),
    ],
)
def test_hours_pass_for_their_own_days(hours, question, answer):
    assert check_answer(answer, hours, question).reason == ""


@pytest.mark.parametrize(
    "answer", ["We open at 10am.", "On Saturday, we close at 1pm.", "8am-6pm on Saturday."]
)
def test_another_days_hours_fail(answer):
    assert not check_answer(answer, SPLIT_WEEK, "hours on saturday?").supported
