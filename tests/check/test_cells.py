"""Claims about a row's cells. `doubted` goes to the model."""

import pytest

from bot import check_answer
from bot.evidence import Source
from tests.support.answer_cases import product

CAKE = product(
    "黑森林蛋糕",
    分类="生日蛋糕",
    规格="6寸",
    售价="178元",
    适合人数="3-4人",
    过敏原="鸡蛋、牛奶、杏仁、酒精",
    库存="有货",
)
TOUR = product(
    "西湖一日游", 价格="299元", 费用包含="门票、午餐、导游", 费用不含="保险", 自费项目="游船", 需带="雨伞"
)
COAT = product("云朵外套", 价格="399元", 颜色="黑色、白色", 面料="羊毛、涤纶，不含羽绒、皮草")
SOUP = product("Harvest Soup", Price="$8", Size="12 oz", Allergens="milk, celery, almonds")
BOOK = product("天父地母", 价格="29元", 可下载="否", 是否完结="是", 支持倍速="√")
EXAM = product("安心套餐", 价格="880元", 空腹="是", 周末可约="否", 含早餐="是", 是否需要预约="否", 包邮="否")
CAR = product(
    "远山 S5", 价格="12万元", 定速巡航="否", 天窗="有", 全景天窗="无", 倒车影像="标配", 续航="500公里"
)
ROOM = product(
    "Garden Room",
    **{"Price": "$90", "Breakfast included": "Yes", "Pets allowed": "No", "Balcony": "N", "Refundable": "no"},
)
TEA = product("明前龙井", 净含量="250g", 价格="198元")
PHONE = product("星河 X2", 存储="128GB", 价格="2999元")
DESK = product("Alder Desk", Width="120 cm", Price="$300")


def outcome(answer, evidence, question=""):
    verdict = check_answer(answer, evidence, question, about=[evidence[0].title])
    return "blocked" if not verdict.supported else "doubted" if verdict.doubts else "passed"


def cases(*groups):
    return [
        pytest.param(row, answer, expected, id=answer)
        for row, expected, answers in groups
        for answer in answers.split("|")
    ]


@pytest.mark.parametrize(
    ("row", "answer", "expected"),
    cases(
        (
            CAKE,
            "blocked",
            "6寸黑森林蛋糕不含酒精，孩子可以放心吃。|这款蛋糕里没有鸡蛋。|它不含花生和牛奶。|酒精是没有的。",
        ),
        (
            CAKE,
            "blocked",
            "黑森林蛋糕是无酒精的。|黑森林蛋糕未添加酒精成分。|黑森林蛋糕不含蛋。|黑森林蛋糕不是生日蛋糕。",
        ),
        (CAKE, "blocked", "推荐不含酒精的黑森林蛋糕。|不含鸡蛋的有黑森林蛋糕。"),
        (CAKE, "doubted", "黑森林蛋糕不含坚果。|里面没有乳制品。"),
        (
            CAKE,
            "passed",
            "黑森林蛋糕含酒精，不适合孩子。|对鸡蛋过敏的人不能吃。|想要不含酒精的，可以看看别的。|价格不含运费。",
        ),
        (CAKE, "passed", "黑森林蛋糕没有折扣。|无法保证不含花生。|不含其他过敏原。|抱歉，暂时没有办法。"),
        (CAKE, "passed", "给孩子可以选不含酒精的。|目前没有木糖醇蛋糕。"),
        (TOUR, "blocked", "西湖一日游不含午餐。|门票不包含在内。"),
        (TOUR, "passed", "西湖一日游不含保险。|不含游船。|含午餐不含保险。|门票不用另外买。"),
        (TOUR, "doubted", "我们不提供雨伞。"),
        (COAT, "blocked", "云朵外套没有黑色。|云朵外套不含羊毛。"),
        (COAT, "passed", "云朵外套没有红色。|云朵外套不含皮草。"),
        (
            SOUP,
            "blocked",
            "Harvest Soup doesn't contain milk.|It has no celery.|It is almond-free.|It is free from milk.",
        ),
        (SOUP, "doubted", "Harvest Soup is dairy-free.|It contains no nuts."),
        (SOUP, "passed", "It contains milk, so it is not vegan.|It is not suitable for a milk allergy."),
    ),
)
def test_a_denial_of_what_the_row_lists(row, answer, expected):
    assert outcome(answer, [row]) == expected


@pytest.mark.parametrize(
    ("row", "answer", "expected"),
    cases(
        (
            BOOK,
            "passed",
            "天父地母不可下载。|天父地母下载不了。|已经完结，支持倍速，但不能下载。|可下载：否。|其他书可以下载。",
        ),
        (BOOK, "passed", "您可以看看能下载的书。|支持下载的书还有很多。|天父地母的可下载状态为否。"),
        (product("海景房", 价格="388元", 早餐="无", 备注="无"), "passed", "可以加早餐。|下单时可以备注。"),
        (ROOM, "passed", "It is a pet-free room."),
        (BOOK, "blocked", "可以下载。|天父地母支持下载到手机。|天父地母还没完结。|不支持倍速。|可下载：是。"),
        (
            EXAM,
            "passed",
            "安心套餐周末不可约。|安心套餐没有周末可约。|需要空腹，含早餐，不用预约。|工作日可以约。|安心套餐不包邮。",
        ),
        (EXAM, "passed", "周末不能预约。|早餐不限量。"),
        (
            EXAM,
            "blocked",
            "安心套餐不含早餐。|早餐是不含的。|周末可以预约。|不需要空腹。|安心套餐需要预约。|安心套餐包邮。",
        ),
        (
            CAR,
            "passed",
            "远山 S5没有定速巡航。|有天窗但没有全景天窗。|有倒车影像没有定速巡航。|定速巡航，这款没有。",
        ),
        (
            CAR,
            "blocked",
            "远山 S5有定速巡航。|配备倒车影像和定速巡航。|没有天窗。|有全景天窗。|不带倒车影像功能。",
        ),
        (
            ROOM,
            "passed",
            "Pets are not allowed.|It includes breakfast but has no balcony.|It is non-refundable.",
        ),
        (ROOM, "passed", "It doesn't have a balcony and includes breakfast.|Garden Room: Pets allowed: No."),
        (
            ROOM,
            "blocked",
            "Pets are welcome.|Breakfast isn't included.|Garden Room has a balcony.|It is refundable.",
        ),
    ),
)
def test_a_cell_that_says_yes_or_no(row, answer, expected):
    assert outcome(answer, [row]) == expected


@pytest.mark.parametrize(
    ("row", "question", "answer", "expected"),
    [
        (BOOK, "天父地母能下载吗", "可以的。", "blocked"),
        (BOOK, "天父地母能下载吗", "不能。", "passed"),
        (EXAM, "安心套餐含早餐吗", "不含哦。", "blocked"),
        (EXAM, "安心套餐含早餐吗", "含的。", "passed"),
        (EXAM, "安心套餐周六能约吗", "周六可以约。", "blocked"),
        (CAKE, "黑森林蛋糕有酒精吗", "没有。", "blocked"),
        (CAKE, "黑森林蛋糕是不含酒精的吗", "不是。", "passed"),
        (ROOM, "Is breakfast included in the Garden Room?", "No.", "blocked"),
        (ROOM, "Are pets allowed in the Garden Room?", "No, sorry.", "passed"),
    ],
)
def test_a_short_reply_takes_the_words_of_the_question(row, question, answer, expected):
    assert outcome(answer, [row], question) == expected


def test_what_is_said_of_both_rows_must_hold_for_each():
    rows = [product("三体", 价格="59元", 可下载="是"), BOOK]
    assert outcome("三体和天父地母都可以下载。", rows) == "blocked"
    assert outcome("三体可以下载，天父地母不可以下载。", rows) == "passed"
    assert outcome("可以下载的有三体和天父地母。", rows) == "blocked"
    assert outcome("不能下载的是天父地母。", rows) == "passed"
    assert outcome("三体可下载而天父地母不可下载。", rows) == "passed"


def test_a_row_is_an_exception_to_a_general_rule():
    assert outcome("天父地母不可下载。", [BOOK, "有声书购买后可以下载。"]) == "passed"


@pytest.mark.parametrize(
    ("row", "question", "answer", "expected"),
    [
        (CAKE, "黑森林蛋糕8寸多少钱", "黑森林蛋糕8寸售价178元。", "blocked"),
        (CAKE, "黑森林蛋糕8寸多少钱", "您要的8寸是178元。", "blocked"),
        (CAKE, "黑森林蛋糕4寸多少钱", "4寸的黑森林蛋糕有货，178元。", "blocked"),
        (CAKE, "黑森林蛋糕8寸多少钱", "没有8寸，只有6寸，178元。", "passed"),
        (CAKE, "黑森林蛋糕8寸多少钱", "黑森林蛋糕8寸的暂时没有，6寸178元。", "passed"),
        (CAKE, "我们10个人，黑森林蛋糕够吗", "黑森林蛋糕适合10人。", "blocked"),
        (CAKE, "我们3个人，黑森林蛋糕够吗", "3个人吃黑森林蛋糕正好。", "passed"),
        (CAKE, "黑森林蛋糕2个多少钱", "2个黑森林蛋糕共356元。", "passed"),
        (CAKE, "黑森林蛋糕8寸多少钱", "8寸黑森林蛋糕的价格请咨询门店。", "passed"),
        (product("暖手宝", 适用年龄="6岁以上"), "8岁能用暖手宝吗", "暖手宝适用8岁孩子。", "passed"),
        (TEA, "明前龙井500g多少钱", "明前龙井500g售价198元。", "blocked"),
        (TEA, "明前龙井500g多少钱", "明前龙井每份250g，198元，没有500g装。", "passed"),
        (PHONE, "星河 X2 256GB多少钱", "星河 X2 256GB版2999元。", "blocked"),
        (CAR, "我每天开80公里，远山 S5行吗", "每天80公里远山 S5完全够用。", "passed"),
        (DESK, "How much is the 160 cm Alder Desk?", "The 160 cm Alder Desk is $300.", "blocked"),
        (
            DESK,
            "How much is the 160 cm Alder Desk?",
            "It doesn't come in 160 cm. The 120 cm one is $300.",
            "passed",
        ),
    ],
)
def test_the_customers_size_is_not_the_products(row, question, answer, expected):
    assert outcome(answer, [row], question) == expected


BOOTS = product("Trail One", Category="boots", Price="$200")
MEMBERS = "充值500元成为会员，全场9折，生日当月蛋糕8.5折。"
MEMBERS_EN = "Members get 10% off all products, and 15% off boots in their birthday month."


@pytest.mark.parametrize(
    ("row", "rule", "answer", "supported"),
    [
        (CAKE, MEMBERS, "黑森林蛋糕原价178元，会员9折后160.2元。", True),
        (CAKE, MEMBERS, "黑森林蛋糕是生日蛋糕，会员买蛋糕9折。", True),
        (CAKE, MEMBERS, "黑森林蛋糕生日当月9折。", False),
        (CAKE, "全场9折，蛋糕8折。", "黑森林蛋糕9折。", False),
        (BOOTS, MEMBERS_EN, "Members get 10% off the Trail One.", True),
        (BOOTS, MEMBERS_EN, "The Trail One is 10% off in your birthday month.", False),
    ],
)
def test_a_general_rate_holds_unless_a_special_one_applies(row, rule, answer, supported):
    assert check_answer(answer, [row, Source("faq.md", "", rule)]).supported is supported
