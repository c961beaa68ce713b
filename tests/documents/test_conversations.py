"""Documents as a customer meets them, through `Bot`."""

import pytest

from bot import Bot
from bot.documents import DocumentQuery
from bot.errors import DataError
from bot.events import Note
from tests.documents.trades import TRADES, load_trade

HOTEL = {
    "须知.md": """# 须知
## 早餐
早餐供应时间为7:00-10:00，每位68元。
## 泳池
泳池开放时间为9:00-21:30，每次30元。
## 宠物
导盲犬可以进入客房。
""",
    "问答.csv": "问题,答案\n可以开发票吗？,可以，退房时在前台领取。\n",
}


@pytest.fixture
def make_bot(make_folder):
    return lambda files: Bot(make_folder(files), "offline", log=False)


@pytest.mark.parametrize(("first", "price"), [("早餐几点开始", "68元"), ("泳池几点开", "30元")])
def test_a_follow_up_keeps_its_topic(make_bot, first, price):
    bot = make_bot(HOTEL)
    opening = bot.ask(first, "s")
    for reply in (bot.ask("多少钱", "s"), bot.ask("多少钱", history=[(first, opening.answer)])):
        assert (price in reply.answer, len(reply.sources)) == (True, 1)


def test_a_follow_up_is_not_answered_by_an_entry_on_another_subject(make_bot):
    bot = make_bot(
        {"faq.csv": "问题,答案\n押金多久退,三天。\n怎么开发票,在订单页申请。\n发票何时寄出,每月5日。\n"}
    )
    bot.ask("怎么开发票", "s")
    assert "三天" not in bot.ask("多久能退", "s").answer


def test_a_yes_or_no_is_not_lent_to_another_question(make_bot):
    bot = make_bot({"faq.csv": "问题,答案\n会员卡能转让吗,不能。\n怎么停车,在地下一层。\n"})
    assert bot.ask("会员卡能挂失吗").status != "answered"


def test_a_new_topic_is_not_held_back_by_the_last(make_bot):
    bot = make_bot(HOTEL)
    bot.ask("早餐几点开始", "s")
    assert [source.location for source in bot.ask("泳池几点开", "s").sources] == ["泳池"]


def test_a_follow_up_goes_with_the_latest_topic(make_bot):
    bot = make_bot(HOTEL)
    for question in ("早餐几点开始", "泳池开放到几点，游泳有什么要求"):
        bot.ask(question, "s")
    assert [source.location for source in bot.ask("多少钱", "s").sources] == ["泳池"]


def test_a_related_word_alone_is_no_answer(make_bot):
    bot = make_bot({"a.md": "# 须知\n## 储值\n退款时扣除赠送部分。\n## 预约\n请提前预约。"})
    assert bot.ask("最近有啥活动").status != "answered"


def test_a_named_product_gets_the_general_rule_and_its_own_but_no_other():
    answer = Bot(agent="offline", log=False).ask("Model Y保修几年").answer
    assert ("4年" in answer, "16万公里" in answer, "24万公里" in answer) == (True, True, False)


def test_a_document_named_by_its_title_is_not_answered_from_its_neighbour(make_bot):
    files = {"a.md": "# 储值卡\n## 用不完可以退吗？\n可以。余额随时退。", "b.md": "# 月卡\n月卡售出不退。"}
    assert "随时退" not in make_bot(files).ask("月卡用不完可以退吗").answer


def test_a_doubtful_passage_is_marked_and_choosing_it_gives_it(make_bot):
    shown = 0
    for trade in map(load_trade, TRADES[:8]):
        bot = make_bot(trade.files)
        for reply in (bot.ask(question, question) for question, _ in trade.questions):
            if reply.answer.partition("\n")[0].endswith(("可能相关：", "may be related:")):
                chosen = bot.ask("1", reply.session)
                assert (chosen.status, chosen.sources) == ("answered", reply.sources)
                assert reply.answer.partition("\n")[2].startswith(chosen.answer)
                assert reply.status == "clarify"
                shown += 1
    assert shown


def test_faq_only_keeps_the_documents_from_every_agent(make_bot):
    bot = make_bot({**HOTEL, "bot.toml": 'strictness = "faq_only"'})
    assert "前台" in bot.ask("能开发票不").answer
    for question in ("早餐几点开始", "泳池"):
        reply = bot.ask(question)
        assert reply.status != "answered"
        assert not any(source.kind == "passage" for step in reply.steps for source in step.sources)


def test_a_stricter_company_answers_less(make_folder):
    trade = load_trade(TRADES[0])
    folder = make_folder(trade.files)
    counts = []
    for level in ("relaxed", "normal", "strict"):
        (folder / "bot.toml").write_text(f'strictness = "{level}"')
        bot = Bot(folder, "offline", log=False)
        counts.append(sum(bot.ask(question).status == "answered" for question, _ in trade.questions))
    assert counts[0] >= counts[1] >= counts[2] < counts[0]


def test_an_unknown_strictness_names_the_choices(make_bot):
    with pytest.raises(DataError, match="faq_only"):
        make_bot({**HOTEL, "bot.toml": 'strictness = "high"'})


@pytest.mark.parametrize(
    ("text", "contact"),
    [
        ("# 帮助\n客服邮箱：help@qinghe.cn", "help@qinghe.cn"),
        ("# 帮助\n请填写联系邮箱，例如 zhangsan@qq.com。", None),
        ("# 发送邮件\n把发件邮箱设为 hello@qinghe.cn。", None),
        ("# Help\nContact: user@example.com", None),
    ],
)
def test_a_contact_is_never_taken_from_an_example(make_bot, text, contact):
    answer = make_bot({"a.md": text}).ask("转人工").answer
    assert contact in answer if contact else "@" not in answer


def test_the_trace_says_why_a_hit_was_used(make_bot):
    events = make_bot(HOTEL).stream("早餐几点开始", trace=True)
    notes = [it.entry.text for it in events if it.kind == "trace" and isinstance(it.entry, Note)]
    assert any("须知.md · 早餐: answers" in note and "weight_found +" in note for note in notes)


def test_a_time_with_a_full_width_colon_is_no_table_row(make_bot):
    hours = "周一18：00-21：30；周二至周日6：30-21：30"
    assert hours in make_bot({"a.md": f"# 泳池\n{hours}"}).ask("泳池周一开吗").answer


def test_a_query_reads_back_as_it_was_written():
    query = DocumentQuery("保修多久", ("多少钱", "有货吗"), ("晨光 L1", "台灯"))
    assert DocumentQuery.read(str(query)) == query
