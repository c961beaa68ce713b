"""Teaching from, and keeping, a turn that leans on an earlier one."""

import pytest

from bot.regression.loading import load_cases
from bot.regression.runner import Runner
from tests.server.browser import button, expect
from tests.server.harness import COMPANY
from tests.server.staff import PASSWORD, sign_in, signed_in
from tests.server.test_teaching import review, teach

CAKES = "品名,规格,售价(元)\n黑森林蛋糕,6寸,178\n黑森林蛋糕,8寸,258\n芒果慕斯,6寸,188\n榴莲千层,6寸,218\n"


@pytest.fixture
def server(serve, make_folder):
    return serve(make_folder(COMPANY | {"products.csv": CAKES}), BOT_STAFF_PASSWORD=PASSWORD)


def last_turn(server, *questions):
    conversation = server.start()
    return [server.reply(conversation, question) for question in questions][-1]["turn_id"]


@pytest.mark.parametrize("question", ["有8寸的吗", "这款有坚果吗"])
def test_a_follow_up_is_taught_only_in_full(server, question):
    staff, turn = signed_in(server), last_turn(server, "芒果慕斯多少钱", question)
    lesson = {"turn": turn, "answer": "芒果慕斯没有。", "is_general": True}
    for bare in ({"question": f"{question}？"}, {"question": f"芒果慕斯{question}", "wordings": question}):
        assert teach(staff, **lesson, **bare).json()["error"]["code"] == "follow_up"
    teach(staff, **lesson, question=f"芒果慕斯{question}").raise_for_status()
    assert server.answer(f"芒果慕斯{question}") == "芒果慕斯没有。"
    server.bot.ask("榴莲千层多少钱", "another")
    assert server.bot.ask(question, "another").answer != "芒果慕斯没有。"


def test_staff_say_whether_a_doubtful_one_stands_alone(server):
    staff = signed_in(server)
    lesson = {"question": "有停车位吗", "answer": "有的。"}
    turn = last_turn(server, "芒果慕斯多少钱", "有停车位吗")
    assert teach(staff, **lesson, turn=turn).status_code == 400
    assert teach(staff, **lesson, turn=turn, is_general=True).status_code == 200
    for questions in (
        ["你们招人吗"],
        ["芒果慕斯多少钱", "黑森林有10寸的吗"],
        ["芒果慕斯多少钱", "多久发货？"],
    ):
        assert review(staff, f"turn/{last_turn(server, *questions)}")["depends"] == ""


def test_a_kept_follow_up_passes_and_checks_only_itself(server):
    conversation = server.start()
    questions = ["芒果慕斯多少钱", "13800138000", "榴莲千层呢", "它多大", "多久发货？"]
    turns = [server.reply(conversation, question)["turn_id"] for question in questions]
    signed_in(server).post("/staff/api/review/keep", json={"id": turns[3]}).raise_for_status()
    (case,) = load_cases(server.bot.knowledge.folder / "questions.yaml")
    kept = [(turn.question, bool(turn.checks)) for turn in case.turns]
    assert kept == [("芒果慕斯多少钱", False), ("榴莲千层呢", False), ("它多大", True)]
    (result,) = Runner(server.bot).run([case], lambda _: None)
    assert [turn.failures for turn in result.runs[0].turns] == [()] * 3


def test_the_page_shows_the_earlier_turn_and_says_why_it_refuses(server, visit):
    turn = last_turn(server, "芒果慕斯多少钱", "有8寸的吗")
    staff = sign_in(visit(server), server, tab=f"review/turn/{turn}")
    expect(staff.get_by_role("heading", name="芒果慕斯多少钱")).to_be_visible()
    staff.get_by_label("原样发给顾客").fill("这款只有6寸。")
    button(staff, "保存并试问").tap()
    expect(staff.locator("#notice")).to_contain_text("写完整")
    staff.get_by_label("问题", exact=True).fill("芒果慕斯有8寸的吗")
    button(staff, "保存并试问").tap()
    expect(staff.locator(".said").last).to_have_text("这款只有6寸。")
