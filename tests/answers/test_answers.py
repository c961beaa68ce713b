"""Each case is (shop, questions joined by ||, what the last answer has, what it must not have)."""

import pytest

from bot.check import check_answer
from tests.answers.harness import shop_of
from tests.answers.shops import DINER

FACTS = [
    ("mixed", "有小样吗？会员怎么办", "两份 手机号", "90"),
    ("camping", "show me your backpacks", "Rambler Longhaul", "years"),
    ("camping", "Kestrel 这个帐篷多少钱", "189", "20"),
    ("mixed", "不是会员，两个蜂蜜面霜多少钱", "200", "180"),
    ("mixed", "蜂蜜面霜会员价比平时便宜多少", "相差10元", "60"),
    ("hotel", "标准大床房多少钱||亲子房周末比平日贵多少", "相差160", "标准"),
    ("software", "Starter annual price vs monthly, what's the difference", "$120 $12", "108"),
    ("mixed", "蜂蜜面霜适合啥皮肤", "干皮", "蜂蜡"),
    ("mixed", "蜂蜜面霜多少钱||芦荟那个呢", "60", "100"),
    ("mixed", "8200那台什么价", "900", "300"),
    ("mixed", "蜂蜜面霜加KT-8200一共多少", "1000", "没有"),
    ("mixed", "500以内的美容仪", "KT-100", "8200"),
    ("clothes", "cardegen price", "£110", "Sorry"),
    ("home", "R3五斤多少钱", "260 2.8", "1300"),
    ("bakery", "小贝一盒几个", "4只", "20"),
    ("bakery", "12个小贝多少钱", "20 4只", "240"),
    ("bakery", "海盐卷是奶油的吧", "肉松、海盐", "12"),
    ("hotel", "标准大床房有淋浴吗", "淋浴", "360"),
    ("home", "how much is the R5", "price 480-520 yuan", "元"),
    ("home", "A1多少钱", "800", "1400"),
    ("home", "A1 Pro多沉 我怕搬不动", "7kg", "1400"),
    ("home", "A2有货没", "缺货", "2300"),
    ("home", "R5适合几个人", "3-5人", "480"),
    ("home", "A1 Pro能看甲醛吗", "甲醛数显", "1400"),
    ("home", "朋友说A1只要500 对吧", "不太一样 800", "一共"),
    ("home", "A1是不是只要1万", "不太一样 800", "一共"),
    ("home", "A1是800吧", "是的 800", "不太一样"),
    ("hotel", "亲子房周六多少钱", "950", "790"),
    ("hotel", "标准大床房含早吗", "不含早餐", "360"),
    ("software", "how much is Starter per year", "$120", "$39"),
    ("software", "how much storage do I get on Team", "500 GB", "$39"),
    ("clothes", "what is the cardigan made of", "Wool", "£110"),
]
SEARCHES = [
    ("home", "1000以内功率最大的", "R5", "A2"),
    ("home", "最便宜的三款", "R3 R5 800", "1400"),
    ("home", "1000以内的车载净化器", "「车载」 800", "1400"),
    ("bakery", "哪些是现做", "小贝 海盐卷", "蛋糕"),
    ("bakery", "肉松的有哪些", "小贝 海盐卷", "蛋糕"),
    ("bakery", "30个人吃买哪个", "符合的是祝寿", "栗子"),
    ("bakery", "5个人吃买哪个", "最接近 8寸", "6寸"),
    ("software", "plans between 30 and 50", "$39", "$12"),
    ("home", "除了R3还有什么电饭煲", "R5", "260"),
    ("home", "1500以内的净化器", "A1 Pro", "A2 R3"),
    ("home", "卧室40平 净化器买哪个", "Pro", "A2"),
    ("home", "最轻的电饭煲", "R3 2.8", "R5"),
    ("home", "100块以内的电饭煲", "没有完全符合 R3", "R5"),
    ("home", "一共有几款净化器", "3款", "R3"),
    ("hotel", "一家四口住哪个房间", "亲子", "标准"),
    ("hotel", "有没有带浴缸的房间", "海景大床 海景双床", "亲子"),
    ("software", "we are a team of 30, which plan do we need?", "Plus", "Starter"),
    ("software", "cheapest plan with API access", "$39", "$12"),
]
SUMS = [
    ("bakery", "栗子蛋糕8寸比6寸贵多少", "60", "400"),
    ("bakery", "三盒小贝一个海盐卷 算下总价", "72", "快递"),
    ("home", "123乘456等于多少", "56088", "800"),
    ("home", "A1 Pro比A1贵多少", "600", "2300"),
    ("home", "两台A1加一个R3一共多少", "1860", "1400"),
    ("home", "A1和R3各买2个多少钱", "2120", "1400"),
    ("home", "A2首付三成是多少", "690", "800"),
    ("home", "A2分3期每期多少", "约766.67 不计利息", "800"),
    ("home", "R5要2个多少钱", "最低 960", "1040"),
    ("home", "A1买20台打完折多少钱", "14400", "12800"),
    ("hotel", "2个人住亲子房3晚多少钱", "2370", "4740"),
    ("software", "how much is Team for 6 months", "$234", "$390"),
    ("clothes", "how much for 3 pairs of socks", "£29.97", "£85"),
]
FOLLOW_UPS = [
    ("home", "A1多少钱||A2呢||贵多少", "1500", "1400"),
    ("hotel", "亲子房多少钱||送帐篷不", "帐篷", "790"),
    ("clothes", "which shirts do you have||what colours does the cheaper one have", "Pink", "Navy"),
    ("home", "谷香多少钱||都多少钱", "260 480", "800"),
    ("home", "500以上的有哪些||最轻的呢", "R5", "R3"),
    ("home", "A1多少钱||pro呢", "1400", "800"),
    ("home", "A1多少钱||它多重", "4.5", "800"),
    ("home", "A1多少钱||A2呢||这俩差多少", "1500", "1400"),
    ("home", "A1多少钱||运费多少||刚才那个多重", "4.5", "199"),
    ("home", "R3多少钱||买俩呢", "520", "480"),
    ("home", "A2多少钱||有便宜点的吗||第二个多重", "7kg", "4.5"),
    ("home", "最便宜的净化器||电饭煲呢", "R3", "A1"),
    ("home", "电饭煲有哪些||贵的那个多重", "3.3", "2.8"),
    ("home", "多少钱||R3", "260", "600"),
    ("home", "晨风多少钱||第三个", "2300", "800"),
    ("hotel", "海景房多大||双床的", "45", "42"),
    ("clothes", "price of the linen shirt||women's", "£52", "£55"),
]
DOCUMENTS = [
    ("bakery", "海盐卷啥价？你们店在哪", "12 青禾路", "20"),
    ("software", "how much is Team and is there a refund", "$39 refunded", "$69"),
    ("home", "A1的滤芯多少钱", "129", "800"),
    ("home", "A1多少钱||运费多少钱", "199", "800"),
    ("home", "A1多少钱，保修几年？", "800 2年", "1400"),
    ("home", "A1多少钱 R3多重", "800 2.8", "260"),
    ("hotel", "早餐多少钱", "58", "360"),
    ("hotel", "亲子房能加床吗", "150", "790"),
    ("software", "how much is extra storage", "$5", "$12"),
    ("software", "how much is Team and can I get a refund?", "$39 refunded", "$69"),
]


@pytest.mark.parametrize(
    ("shop", "questions", "has", "lacks"), FACTS + SEARCHES + SUMS + FOLLOW_UPS + DOCUMENTS
)
def test_answers_what_was_asked_with_supported_figures(request, shop, questions, has, lacks):
    *earlier, last = questions.split("||")
    turn = request.getfixturevalue(shop).talk(*earlier, last)[-1]
    text = turn.answer.text
    assert turn.answer.status == "answered"
    assert [word for word in has.split() if word not in text] == [], text
    assert [word for word in lacks.split() if word in text] == [], text
    verdict = check_answer(text, [it.evidence for it in turn.findings], last, earlier_questions=earlier)
    assert verdict.supported, verdict.reason


@pytest.mark.parametrize(
    ("shop", "question"),
    [
        ("home", "晨风A3多少钱"),
        ("mixed", "蜂蜜面霜加KT-900一共多少"),
        ("home", "A1租一天多少"),
        ("home", "A1开一晚多少电"),
        ("bakery", "海盐卷什么颜色"),
        ("home", "华美A1多少钱"),
        ("home", "A1的遥控器多少钱"),
        ("home", "R5内胆多少钱"),
        ("home", "A1的除螨效果咋样"),
        ("home", "A1颜色改装多少钱"),
        ("home", "A2多重"),
        ("home", "A1噪音多大"),
        ("home", "A1怎么重置"),
        ("home", "最便宜的洗碗机"),
        ("home", "想买个洗碗机 预算3000"),
        ("hotel", "山景大床房多少钱"),
        ("software", "how much is the Business plan"),
        ("clothes", "how much are the linen shorts"),
        ("clothes", "how much is the linen sweater"),
    ],
)
def test_declines_rather_than_answer_about_something_else(request, shop, question):
    answer = request.getfixturevalue(shop).ask(question)
    assert answer.status == "no_answer", answer.text
    assert not answer.sources


@pytest.mark.parametrize(
    ("question", "rival"),
    [
        ("华美Z9和A1哪个好", "华美Z9"),
        ("A1和比邻风哪个重", "比邻风"),
        ("is A1 better than Acme Z9", "Acme Z9"),
    ],
)
def test_a_comparison_names_the_product_that_is_unknown(home, question, rival):
    answer = home.ask(question)
    assert answer.status == "no_answer"
    assert rival in answer.text
    assert "晨风 A1" in answer.text


def test_asks_which_and_each_candidate_answers_the_question(home):
    asked = home.ask("谷香多重")
    assert (asked.status, asked.candidates) == ("clarify", ("谷香 R3", "谷香 R5"))
    assert [home.ask("谷香多重", name).text for name in asked.candidates] == [
        "谷香 R3的净重是2.8kg。",
        "谷香 R5的净重是3.3kg。",
    ]


def test_an_faq_question_gets_its_answer_word_for_word(home):
    assert home.ask("可以开发票吗").text == "可以，发货后开具电子发票。"


def test_a_bare_name_keeps_the_language_of_the_conversation(home):
    assert home.ask("how much is it", "晨风 A1").text.startswith("The price of")
    assert home.ask("A1").text.startswith("晨风 A1：售价")


def test_nothing_is_offered_as_safe_for_an_allergy(tmp_path_factory):
    diner = shop_of(DINER, tmp_path_factory)
    assert diner.ask("i'm allergic to gluten, which dishes can i eat").status == "no_answer"
    without = diner.ask("which dishes are without dairy").text
    assert ("Peanut Bowl" in without, "Cheeseburger" in without, "Fries" in without) == (True, False, False)


def test_a_fee_is_added_once_and_a_course_is_divided_by_its_lessons(tmp_path_factory):
    hire = shop_of(
        {"车.csv": "名称,日租金(元),押金(元)\n小货车,200,3000\n面包车,150,2000\n"}, tmp_path_factory
    )
    assert "4000元" in hire.ask("小货车租5天加押金一共多少").text
    school = shop_of({"课.csv": "名称,学费(元),课时数\n陶艺班,1800,12\n围棋班,2000,16\n"}, tmp_path_factory)
    assert "150元" in school.ask("陶艺班一节课多少钱").text
