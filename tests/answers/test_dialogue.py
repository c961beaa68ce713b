"""People's way of asking: around the question, over several turns, and after someone else's answer."""

import sys

import pytest

from bot import Bot
from bot.resources import SAMPLE_DATA
from tests.answers import trades
from tests.answers.harness import Shop
from tests.support.costly_messages import costly_messages

# Of the planner and its lookups alone. A whole turn has a fixed cost too, so its ratio is lower.
MOST_TIMES_THE_WORK = 40


@pytest.fixture
def talk(make_folder):
    """`talk(files, "a||b")` gives the reply to b, after a."""

    def ask(files, questions, history=None):
        with Bot(data=make_folder(files) if files else SAMPLE_DATA, agent="offline", log=False) as bot:
            if history:
                return bot.ask(questions, history=history)
            return [bot.ask(question, session="one") for question in questions.split("||")][-1]

    return ask


def assert_says(reply, has, lacks="", status="answered"):
    assert reply.status == status, reply.answer
    assert [word for word in has.split() if word not in reply.answer] == [], reply.answer
    assert [word for word in lacks.split() if word in reply.answer] == [], reply.answer


@pytest.mark.parametrize(
    ("files", "questions", "has", "lacks"),
    [
        (
            trades.CLINICS,
            "你好，我最近腰不舒服，想找个南湖区的公立医院看看，谢谢",
            "南湖人民",
            "明德 第一 款 产品 资料里",
        ),
        (trades.CLINICS, "我想看骨科，哪家医院好", "第一 南湖人民", "明德 款 血液科"),
        (trades.CLINICS, "有哪些三级医院||要高新区的", "儿童 等级", "第一"),
        (trades.CLINICS, "有哪些三级医院||要南湖区的", "明德 只按这次", "第一"),
        (trades.CLINICS, "找个停车方便的三级医院", "资料里没有 第一", "明德"),
        (trades.CARS, "想给家里买辆车||要7座的||预算三十万以内吧", "V7", "X9 X5"),
        (trades.CARS, "推荐个混动的SUV，要带座椅加热的", "X9 有座椅加热", "V7 X5"),
        (trades.CARS, "二胎了，手头紧，得要7个座的，别超过30万", "V7", "X9"),
        (trades.CLINICS, "我住南湖，民营的就不要了", "南湖人民", "明德"),
        (trades.SERIES, "想看2020年以后的，30集以内", "夜雨", "山河 青石"),
        (trades.TOWN, "真不错的天气，想带女朋友找一家古城的民宿", "如意 平江", "资料里"),
        (trades.CLINICS, "公立医院太挤了，有没有民营的", "明德", "第一"),
        (trades.CARS, "有没有五座的车", "S3 X5", "V7 X9"),
        (trades.CARS, "有哪些SUV||还有别的吗", "没有找到", "X5"),
        (trades.CARS, "X5多少钱||有没有比它便宜的", "S3 V7", "X9"),
        (trades.CARS, "X5多少钱||太贵了", "S3 V7", "X9"),
        (trades.CARS, "有没有不贵的SUV", "X5", "S3"),
        (trades.TOWN, "想在古城找个价格适中的民宿", "平江人家", "如意 松月楼"),
        (trades.TOWN, "想吃绿豆糕，去哪家好", "听雨轩", "松月楼"),
        (trades.TOWN, "找家贵一点的民宿，带停车位的", "云水小院", "平江"),
    ],
)
def test_wishes_are_met_or_owned_up_to(talk, files, questions, has, lacks):
    assert_says(talk(files, questions), has, lacks, "no_answer" if has == "没有找到" else "answered")


@pytest.mark.parametrize(
    ("files", "questions", "has", "lacks"),
    [
        (trades.CARS, "V7有定速巡航吗", "V7有定速巡航", "是 X5"),
        (trades.CARS, "V7多少钱||带座椅加热功能吗", "V7没有座椅加热", "X5 另一个"),
        (trades.CARS, "X5是几驱的", "四驱", "23.6"),
        (trades.CARS, "X5烧油还是用电", "汽油", "23.6"),
        (trades.TOWN, "绿豆糕那家几点关门", "听雨轩 22:00", "松月楼"),
        (trades.CARS, "X9加速多少", "6.0秒", "46.8"),
        (trades.CARS, "它家的X9是几驱的，加速多少", "X9的驱动方式是四驱，加速", "46.8"),
        (trades.CARS, "X9是几驱的，胎宽多少", "四驱 另一个问题", "46.8"),
        (trades.SERIES, "山河总共有几集", "34", "45"),
        (trades.SERIES, "青石镇是哪年的", "2019", "20集"),
        (trades.CARS, "V7多少钱||挺便宜的，它是几驱的", "前驱", "S3"),
        (trades.CARS, "X5的能源累型是啥", "汽油", "23.6"),
        (trades.CARS, "X5是前驱吗", "不是 四驱", "S3"),
        (trades.CARS, "S3舒适版加速多少", "9.1", "不一定"),
        (trades.CARS, "S3多少钱||说错了，我问的是X9", "46.8", "14.8"),
        (trades.CARS, "S3多少钱||不是S3，是V7", "22.9", "14.8"),
        (trades.CARS, "14.8万的和22.9万的有啥区别", "S3 V7", "X5"),
        (trades.CLINICS, "明德眼科医院有急诊吗", "没有急诊", "是否"),
        (trades.CLINICS, "带孩子去江城儿童医院，几点能挂号啊，怎么联系他们", "7:00 60001002", "钟南街"),
        (trades.TOWN, "云水小院有健身房和洗衣机吗", "没有洗衣机", "如意"),
        (trades.TOWN, "如意客栈电话多少||松月楼几点关门||那家民宿多少钱", "180", "60元"),
        (trades.TOWN, "听雨轩有什么好吃的点心", "绿豆糕", "桂花糕"),
        (trades.TOWN, "听雨轩电话发我一下", "60003002", "35"),
    ],
)
def test_a_row_is_asked_about_in_everyday_words(talk, files, questions, has, lacks):
    assert_says(talk(files, questions), has, lacks)


@pytest.mark.parametrize(
    ("history", "question", "has"),
    [
        ([("推荐个住的地方", "平江人家不错。")], "好的，他家电话是多少？", "60002004"),
        ([("找个古城的民宿", "如意客栈吧。"), ("附近能喝茶吗", "可以去松月楼。")], "这家民宿多少钱", "180"),
        ([("找个古城的民宿", "如意客栈吧。"), ("附近能喝茶吗", "可以去松月楼。")], "电话呢", "60003001"),
        ([("如意客栈周边有什么", "有松月楼、听雨轩。")], "它的电话呢", "60002002"),
        ([("有什么民宿", "有云水小院和平江人家。")], "第二个多少钱", "420"),
    ],
)
def test_a_follow_up_is_about_the_row_that_either_side_last_named(talk, history, question, has):
    assert_says(talk(trades.TOWN, question, history), has)


@pytest.mark.parametrize(
    ("questions", "has", "lacks"),
    [
        ("从江城去海宁有哪几趟", "D101 D105", "D102 D108 D301"),
        ("海宁到江城的车", "D102 D108", "D101 D105"),
        ("我在海宁，想回江城，有哪些", "D102 D108", "D101 D105"),
        ("江城到海宁哪趟经过青石", "D101", "D105 D301"),
        ("江城到海宁下午的车有吗", "D105 14:30", "D101 资料里"),
        ("江城到海宁有哪些||上午有事，要两点以后的", "D105", "D101"),
        ("海宁到江城有哪些||中午一点之前要到", "D102 12:00", "D108"),
        ("江城出发最早的是哪趟", "最早 D101", "D301"),
        ("江城出发，七点半到九点之间的车有哪些", "D301", "D101 D105"),
        ("海宁出发，晚上七点到八点的有吗", "D108", "D102"),
        ("D108几点到", "21:30", "19:40"),
        ("D108多少钱||几点能到江城", "21:30", "D102"),
        ("D102还剩几张", "40", "88"),
    ],
)
def test_a_timetable_is_searched_by_direction_and_by_time_of_day(talk, questions, has, lacks):
    assert_says(talk(trades.TRAINS, questions), has, lacks)


@pytest.mark.parametrize(
    ("files", "questions", "has", "lacks"),
    [
        (trades.BAKERY, "两个贝果加一根法棍一共多少钱", "34元", "25"),
        (trades.BAKERY, "24个桃酥多少钱", "58 12枚", "1392"),
        (trades.BAKERY, "24个桃酥加两个贝果一共多少钱", "58 9元", "一共"),
        (trades.BAKERY, "抹茶慕斯多少钱", "178 售罄", "158"),
        (trades.BAKERY, "蓝莓蛋糕有鸡蛋吗", "蓝莓芝士蛋糕 鸡蛋", "桃酥"),
        (trades.CARS, "S3多少钱||有点超预想了，那V7呢", "22.9", "14.8"),
        (trades.CARS, "坐不惯轿车，给我找个SUV，要混动的", "X9", "S3 V7"),
        (trades.CARS, "有哪些SUV||我爸只认混动", "X9", "X5"),
        (trades.CARS, "S3多少钱||算了，二十五万以下有没有", "V7 X5", "X9"),
        (trades.SERIES, "山河几集||够看一个月了，是哪年的", "2023", "青石"),
        ({"鞋.csv": "名称,性别,价格\n轻云,女,300\n远行,男,320\n"}, "找双男士的，400以内", "远行", "轻云"),
    ],
)
def test_counts_sizes_and_asides_are_read_as_meant(talk, files, questions, has, lacks):
    assert_says(talk(files, questions), has, lacks)


@pytest.mark.parametrize(
    ("questions", "has", "lacks"),
    [
        ("找个租金2000-3000元的", "银杏里 樟树湾 柳岸府", "梧桐苑 松风居"),
        ("有没有2000元以下的", "梧桐苑 桂雨庭", "银杏里"),
        ("找个两室一厅，要朝南的", "樟树湾", "梧桐苑 银杏里"),
        ("找个三室的", "松风居 竹影轩 柳岸府", "银杏里"),
        ("找个4月份的", "银杏里 松风居", "梧桐苑"),
        ("找个没有合约的", "梧桐苑", "银杏里"),
        ("银杏里有车位吗||那樟树湾有吗", "樟树湾 车位", "户型"),
        ("银杏里朝向呢||押金是几个月||户型呢", "银杏里 2室1厅", "哪"),
        ("松风居多少钱||超预算了，换个2000以内的吧", "梧桐苑", "再见"),
    ],
)
def test_bands_counts_and_short_values_are_wishes(talk, questions, has, lacks):
    assert_says(talk(trades.FLATS, questions), has, lacks)


@pytest.mark.parametrize("question", ["它的宽带是多少兆", "它的物业费一个月多少"])
def test_a_cell_that_is_only_near_the_question_is_no_answer(talk, question):
    assert talk(trades.FLATS, f"梧桐苑什么户型||{question}").status != "answered"


def test_an_entry_that_names_another_row_does_not_answer_for_this_one(talk):
    files = trades.BAKERY | {"faq.csv": "问题,答案\n抹茶慕斯这款有坚果吗,没有，放心吃。\n"}
    assert "放心" not in talk(files, "蓝莓芝士蛋糕多少钱||这款有坚果吗").answer


@pytest.mark.parametrize(
    ("files", "questions", "has", "lacks"),
    [
        (trades.SCREEN, "推荐个悬疑的电视剧", "旧巷", "雾港 春汛 资料里"),
        (trades.SCREEN, "旧巷不错呀，这个剧是谁演的", "陈一", "周默"),
        (trades.SCREEN, "雾港评分多少||在哪能看", "青柠视频", "8.1"),
        (trades.SCREEN, "有哪些悬疑电影||第一部看过了，第二部评分多少", "夜航 6.9", "雾港"),
        (trades.SCREEN, "有哪些悬疑电影||雾港评分多少||还行，另一部呢", "夜航 6.9", "雾港"),
        (trades.SCREEN, "不看悬疑的了，有没有苏禾演的电影", "长街", "夜航"),
        (
            {"车.csv": "名称,纯电续航(km),价格\n风行A1,510,99000\n风行B2,490,338000\n"},
            "20万以内的纯电车有啥",
            "A1",
            "B2",
        ),
        (trades.CARS, "S3多少钱||有SUV吗", "X5 X9", "不是"),
        (trades.TRAINS, "江城到海宁在白沙停的是哪趟", "D105", "D101"),
        (trades.TRAINS, "D101多少钱||到海宁是几点", "09:05", "07:20"),
        ({"医院.csv": "名称,等级\n仁济医院,三级甲等\n广和医院,三级乙等\n"}, "找个三甲医院", "仁济", "广和"),
        (
            {"车.csv": "名称,配置\n风行A1,天窗、无线充电、倒车影像\n风行B2,天窗、导航\n"},
            "A1有倒车影像吗",
            "有倒车影像",
            "没有",
        ),
    ],
)
def test_several_tables_and_the_rows_of_a_list_are_told_apart(talk, files, questions, has, lacks):
    assert_says(talk(files, questions), has, lacks)


def test_a_count_beside_a_question_about_discounts_is_no_sum(talk):
    assert "29.6" not in talk(trades.CARS, "S3买两辆有优惠吗").answer


def test_a_timetable_is_searched_in_english(talk):
    rows = (
        "X10,Leeds,York,07:15,£6\nX12,Leeds,York,15:30,£8\nX11,York,Leeds,09:00,£6\nX13,York,Leeds,19:00,£5"
    )
    files = {"buses.csv": f"Service,Departs from,Destination,Departure time,Fare\n{rows}\n"}
    assert_says(talk(files, "I need a bus from York to Leeds after 5pm"), "X13", "X11 X12 closest")
    assert_says(talk(files, "which go from Leeds to York in the afternoon"), "X12", "X10 X13")


def test_a_size_that_the_row_does_not_come_in_is_not_priced(talk):
    assert_says(talk(trades.BAKERY, "抹茶慕斯8寸多少钱"), "没有 8寸 6寸", status="no_answer")


def test_an_entry_about_another_category_does_not_answer_for_a_row(talk):
    assert_says(talk(trades.BAKERY, "抹茶慕斯能放几天"), "冷藏")
    assert_says(talk(trades.BAKERY, "桃酥礼盒能放几天"), "抱歉", "冷藏", "no_answer")


def test_telling_what_was_found_in_a_purchase_is_no_search(talk):
    assert "法棍" not in talk(trades.BAKERY, "面包里有沙子").answer


def test_a_length_of_time_is_not_answered_with_the_warranty(talk):
    files = {"家电.csv": "名称,价格,质保\n清风F1,300,3年\n清风F2,500,2年\n"}
    assert "3年" not in talk(files, "F1几天能送到").answer


def test_a_reply_that_picks_one_of_a_list_makes_it_the_subject(talk):
    history = [("有什么民宿", "云水小院、如意客栈、平江人家。"), ("哪家安静", "平江人家。")]
    assert_says(talk(trades.TOWN, "多少钱", history), "420", "860 180")


def test_a_period_with_a_price_of_its_own_is_not_added_up_from_shorter_ones(talk):
    files = {"场馆.csv": "名称,月票价格,年票价格\n东湖馆,300,2800\n西山馆,200,1900\n"}
    assert_says(talk(files, "东湖馆办两年要多少钱"), "2800 5600", "7200")


def test_the_price_of_a_kind_with_few_rows_is_listed(talk):
    files = {"说明.md": "# 车位\n\n|套餐|月租|\n|-|-|\n|地面|200元|\n|地库|350元|\n"}
    assert_says(talk(files, "车位多少钱"), "200 350")


def test_a_small_table_in_a_large_help_centre_does_not_speak_for_the_company(talk):
    files = {f"帮助{number}.md": f"# 功能{number}\n\n在设置里开启。\n" for number in range(20)}
    files["短信.md"] = "# 短信超额\n\n|套餐|超额费用|\n|-|-|\n|基础版|30元|\n|专业版|20元|\n"
    files["定价.md"] = "# 定价\n\n专业版的价格是每月199元。\n"
    assert_says(talk(files, "专业版多少钱"), "199")


def test_the_number_in_a_row_of_a_long_table_is_not_given_as_ours(talk):
    jobs = "".join(f"{name}客服专员,0571-8800110{at}\n" for at, name in enumerate("甲乙丙丁戊己庚辛壬癸"))
    files = {"商品.csv": "名称,价格\n台灯,99\n", "岗位.csv": f"岗位名称,联系电话\n{jobs}"}
    assert_says(talk(files, "转人工"), "没有人工客服的联系方式", "0571", "handoff")


def test_a_question_about_the_rule_for_complaints_is_answered(talk):
    files = {"规则.md": "# 规则\n\n## 投诉记录\n\n投诉记录会保存三年。\n\n## 注册\n\n注册需要邮箱。\n"}
    assert_says(talk(files, "投诉记录会保存吗"), "三年")
    assert talk(files, "我要投诉，这事能处理吗").status == "handoff"


def test_a_mishap_that_is_the_reason_for_shopping_is_no_accident_report(talk):
    files = {"用品.csv": "名称,价格\n轻便拐杖,80\n折叠轮椅,900\n"}
    assert_says(talk(files, "我爸摔倒了，想要个一百以内的"), "轻便拐杖", "折叠轮椅")
    assert talk(files, "我爸用了不到三天就摔倒了").status == "handoff"


def test_rude_words_are_kept_out_of_the_search_of_the_documents(talk):
    assert_says(talk(None, "什么破玩意，保修多久"), "4年 400-910-0707")


def test_a_question_that_no_row_bears_on_gets_no_list(talk):
    assert "Model X" not in talk(None, "买车有补贴吗").answer


def test_a_column_that_is_only_like_the_question_is_offered_as_a_guess(talk):
    assert_says(talk(trades.CLINICS, "明德眼科医院评级了吗"), "不确定 二级", status="clarify")


def test_a_name_that_only_starts_and_ends_like_ours_is_not_ours(talk):
    assert_says(talk(trades.CLINICS, "明德省肿瘤医院电话多少"), "没有找到", "60001004", "no_answer")


@pytest.mark.parametrize("question", ["有停车位吗", "有二手车吗", "有没有房车"])
def test_a_word_that_only_shares_a_character_with_the_kind_gets_no_list(talk, question):
    assert_says(talk(trades.CARS, question), "没有找到", "S3", "no_answer")


def test_a_quoted_message_says_what_is_meant_and_is_not_asked_again(talk):
    quote = "「客服：远山 V7的指导价是22.9万元。」\n- - - - - - - - -\n"
    assert_says(talk(trades.CARS, f"{quote}这个几座"), "V7 7", "22.9")
    assert_says(talk(trades.CARS, f"{quote}X9多少钱"), "46.8", "22.9")


def test_a_version_that_the_row_does_not_cover_is_said_to_be_unknown(talk):
    assert_says(talk(None, "Model Y高性能版加速多少"), "没有Model 后轮驱动版", status="no_answer")
    assert_says(talk(None, "Model Y后驱版加速多少"), "6.9", "不一定")
    assert_says(talk(trades.CARS, "X5二手的多少钱"), "二手 不一定", status="no_answer")
    assert_says(talk(trades.CARS, "X5运动版加速多少"), "运动版 不一定", status="no_answer")


@pytest.mark.parametrize(
    "question", ["Model 3能打五折吗", "Model 3打五折多少钱", "Model 3多少钱||便宜点，五折行不行"]
)
def test_a_discount_that_only_the_customer_named_is_never_priced(talk, question):
    assert_says(talk(None, question), "23.19", "11.595 115,950 115950")


@pytest.mark.parametrize(
    ("files", "question"),
    [(None, "想给家里买辆车"), (None, "想给岳父买辆车"), (trades.CLINICS, "想找家医院")],
)
def test_an_opener_gets_a_question_that_narrows_the_choice(talk, files, question):
    assert_says(talk(files, question), "有什么要求", "抱歉", "clarify")


@pytest.mark.parametrize("message", ["好的谢谢，我再商量一下", "👍", "行，那我先考虑考虑吧", "不用转人工"])
def test_a_goodbye_is_closed_politely(talk, message):
    assert_says(talk(None, f"Model 3多少钱||{message}"), "随时", "抱歉 示例数据 400-")


def test_an_annoyed_customer_is_helped_and_then_offered_a_person(talk):
    assert_says(talk(None, "什么破车，Model Y续航多少"), "545 400-910-0707", "找到")
    assert_says(talk(None, "不用转人工，Model Y续航多少"), "545", "400-910-0707")
    assert_says(talk(None, "太差了"), "400-910-0707", status="handoff")


def calls_made(work, *arguments):
    count = 0

    def counted(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(counted)
    try:
        work(*arguments)
    finally:
        sys.setprofile(None)
    return count


def test_no_message_takes_more_than_a_bounded_multiple_of_the_work_of_ordinary_ones(tmp_path):
    shop = Shop(SAMPLE_DATA, tmp_path)
    shop.products.warm_up()
    shop.talk("Model X续行多少", "怎么预约试驾", "modle 3 range")
    questions = ["Model 3比Model Y便宜多少", "三十万以内的SUV有哪些", "电池的质保是几年", "在家里能充电吗"]
    ordinary = sum(calls_made(shop.ask, question) for question in questions) / len(questions)
    work = {message[:12]: calls_made(shop.ask, message) / ordinary for message in costly_messages(seed=7)}
    assert {message: round(ratio) for message, ratio in work.items() if ratio > MOST_TIMES_THE_WORK} == {}


def test_an_exchange_of_a_client_s_history_is_read_once(home):
    exchange = ({}, "给老人用的话，你觉得哪一款电饭煲好", "推荐谷香 R3。", "answered")
    first, again = (calls_made(home.planner.follow, *exchange) for _ in range(2))
    assert again < first / 10
