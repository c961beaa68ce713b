"""What counts as unanswered, from real conversations."""

import time

import pytest

from bot import Bot
from bot.store import TurnFilter
from bot.store.records import DAY_SECONDS, DayCounts
from tests.server.harness import COMPANY, PRICES

CONTACT_IN_A_DOCUMENT = {"bot.toml": "", "contact.md": "# 联系我们\n\n客服电话：400-800-1234。\n"}


def unanswered(bot):
    return {asked.question: asked.count for asked in bot.store.reports.unanswered(TurnFilter())}


@pytest.mark.parametrize("files", [COMPANY, COMPANY | CONTACT_IN_A_DOCUMENT, {"products.csv": PRICES}])
def test_every_miss_in_a_row_counts_and_a_request_for_a_person_does_not(either, make_folder, files):
    misses = ["有停车位吗", "能分期吗", "你们招人吗", "晨光台灯什么颜色"]
    with Bot(make_folder(files)) as bot:
        statuses = [bot.ask(question, "a").status for question in misses]
        for question in ("转人工", "我要投诉", "我要投诉你们，晨光台灯多少钱"):
            bot.ask(question, "a")
        assert "handoff" in statuses
        assert unanswered(bot) == dict.fromkeys(misses, 1)


def test_an_offer_counts_once_it_is_turned_down(either, make_folder):
    with Bot(make_folder(COMPANY)) as bot:
        offers = {session: bot.ask("多少钱", session) for session in "abcde"}
        for session, message in zip("abc", ("都不是", "转人工", "清风电扇"), strict=True):
            bot.ask(message, session)
        bot.store.set_feedback("d", offers["d"].id, "down")
        assert unanswered(bot) == {"多少钱": 3}
        start = time.time() - 2.7 * DAY_SECONDS
        assert bot.store.reports.by_day(start) == {2: DayCounts(8, 5, handoffs=1, misses=3, down=1)}


def test_an_offer_of_headings_counts_unless_it_is_taken(either, make_folder):
    faq = "问题,答案\n会员卡怎么办理？,到店办理。\n会员卡怎么退？,七天内可退。\n会员卡怎么挂失？,致电前台。\n"
    with Bot(make_folder(COMPANY | {"cards.csv": faq})) as bot:
        offers = {session: bot.ask("会员卡", session) for session in "abcdef"}
        assert offers["a"].status == "clarify"
        messages = (offers["a"].candidates[1], "第一个", "晨光台灯多少钱", "多久发货？")
        for session, message in zip("abcd", messages, strict=True):
            bot.ask(message, session)
        bot.store.set_feedback("e", offers["e"].id, "up")
        bot.ask("会员卡")
        assert unanswered(bot) == {"会员卡": 3}
