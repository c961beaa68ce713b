import json
import random

import pytest

from bot.answers import CALCULATOR, COMPANY_INFO, PRODUCT_LOOKUP, PRODUCT_TABLE, Answer, Finding
from bot.conversation import Conversation, Exchange
from bot.evidence import Evidence
from tests.answers.harness import shop_of


def opening(shop, question, focus=None):
    conversation = Conversation((Exchange("", "", focus=focus),)) if focus else Conversation()
    return [(lookup.tool, lookup.input) for lookup in shop.planner.plan(question, conversation).lookups]


def test_a_price_question_fetches_just_that_row(home):
    assert opening(home, "a1多少钱") == [(PRODUCT_LOOKUP, "晨风 A1")]


def test_a_model_gets_the_operands_and_no_guessed_sum(home):
    assert opening(home, "A2比A1贵多少") == [(PRODUCT_LOOKUP, "晨风 A2 | 晨风 A1")]
    assert opening(home, "12*3") == [(CALCULATOR, "12*3")]


def test_a_budget_goes_to_the_table(home):
    assert opening(home, "500以内的电饭煲") == [(PRODUCT_TABLE, "name = 电饭煲; 售价 <= 500; sort 售价 asc")]


def test_unexplained_words_fetch_the_documents_as_well_as_the_row(home):
    assert {tool for tool, _ in opening(home, "A1的滤芯多少钱")} == {COMPANY_INFO, PRODUCT_LOOKUP}


def test_a_search_with_an_unknown_word_still_fetches_its_rows_for_a_model(home):
    assert (PRODUCT_TABLE, "name = 净化器; 售价 <= 1000; sort 售价 asc") in opening(
        home, "1000以内的车载净化器"
    )


def test_a_long_question_reaches_the_documents_whole(tmp_path_factory):
    shop = shop_of({"史.md": "# 运河\n运河于1825年通航，由州政府出资。"}, tmp_path_factory)
    question = "这条连接两大水系、长期由人工开凿的运河是哪一年通航的？它又是由谁出资修建的？"
    assert opening(shop, question) == [(COMPANY_INFO, question)]


def test_after_a_model_failure_it_asks_only_for_what_is_missing(home):
    plan = home.planner.plan("A2比A1贵多少", Conversation())
    first, second = home.planner.advance(plan, [])
    unrelated = Finding(COMPANY_INFO, "运费", home.tools[COMPANY_INFO]("运费"))
    done = Finding(first.tool, first.input, home.tools[first.tool](first.input))
    assert (first.tool, second.tool) == (PRODUCT_LOOKUP, CALCULATOR)
    assert home.planner.advance(plan, [unrelated, done]) == [second]


@pytest.mark.parametrize("question", ["A1多少钱", "最便宜的净化器", "A1买3台多少钱", "运费多少"])
def test_tools_that_found_nothing_give_no_answer_and_no_loop(home, question):
    plan = home.planner.plan(question, Conversation())
    failed = [Finding(it.tool, it.input, Evidence(note="failed")) for it in home.planner.advance(plan, [])]
    answer = home.planner.advance(plan, failed)
    assert isinstance(answer, Answer)
    assert answer.status == "no_answer"


def test_a_model_s_answer_sets_what_it_means(home):
    plan = home.planner.plan("给老人用选什么好", Conversation())
    focus = home.planner.focus_after(plan, "推荐谷香 R3，操作简单。", "answered")
    assert opening(home, "它多重", focus) == [(PRODUCT_LOOKUP, "谷香 R3")]


def test_a_model_s_question_back_can_be_answered_briefly(home):
    plan = home.planner.plan("电饭煲多少钱", Conversation())
    focus = home.planner.focus_after(plan, "您问的是谷香 R3还是谷香 R5？", "clarify")
    assert opening(home, "第二个", focus) == [(PRODUCT_LOOKUP, "谷香 R5")]


@pytest.mark.parametrize(
    "focus",
    [
        {"products": ["停产型号"]},
        {"products": 7, "misses": "x", "new": {}},
        {"columns": [None], "language": "fr"},
    ],
)
def test_a_stale_or_unknown_focus_is_ignored(home, focus):
    conversation = Conversation((Exchange("", "", focus=focus),))
    assert home.turn("它多少钱", conversation).answer.status == "clarify"


WORDS = """A1 Pro R5 晨风 净化器 海景 房 Team Plus the 多少钱 多重 最 便宜 比 差 和 呢 它 这俩 第二个 的 有
哪个 0 3 2台 500 1万 30% 八折 分 6期 首付 一共 加 以内 打完折 滤芯 白色 含早餐
周末 3晚 普通 不 吗 ， ？
how much for of cheaper than users a month 😀 {x} İ ² ㍿"""


@pytest.mark.parametrize("name", ["home", "hotel", "software"])
def test_any_conversation_ends_in_answers_with_a_small_focus(request, name):
    shop, rng = request.getfixturevalue(name), random.Random(5)
    for _ in range(150):
        questions = [
            rng.choice(["", " "]).join(rng.choices(WORDS.split(), k=rng.randint(1, 7))) for _ in range(3)
        ]
        for turn in shop.talk(*questions):
            assert turn.answer.text.strip(), questions
            assert len(json.dumps(turn.answer.focus, ensure_ascii=False)) < 1000
            assert len({(it.tool, it.input) for it in turn.findings}) == len(turn.findings)


def test_a_plan_says_whether_it_leaned_on_an_earlier_turn(home):
    turns = home.talk("A1多少钱", "它多重", "A2呢", "R3多少钱")
    assert [turn.plan.follows_up for turn in turns] == [False, True, True, False]


def test_a_focus_stored_by_the_first_release_is_followed(home):
    stored = {
        "version": 1,
        "products": ["晨风 A1"],
        "scope": ["净化器"],
        "columns": ["售价"],
        "after": "多少钱",
    }
    conversation = Conversation((Exchange("", "", focus=stored),))
    assert "4.5" in home.turn("它多重", conversation).answer.text
    assert "2300" in home.turn("A2呢", conversation).answer.text
