import pytest

from bot.check import check_answer
from bot.evidence import Evidence, Source
from bot.wording import Wording
from tests.support.answer_cases import product

K1 = product("Acme K1", 售价="1299-1599元", 净重="4.5kg", 卖点="安静省电，适合卧室")
K1_PRO = product("Acme K1 Pro", 售价="2599元", 净重="6kg")
DEPOSIT = Source("terms.md", "定金", "下单需支付定金200元，3天内可申请退还。", title="定金")
RETURNS = Source("terms.md", "退货", "已拆封的滤芯不适用无理由退货。", title="退货")
EVIDENCE = [K1, K1_PRO, DEPOSIT, RETURNS]


def passes(answer, question="", *more, **options):
    return check_answer(answer, [*EVIDENCE, *more], question, **options).supported


def calculation(text):
    return Source("calculator", "", text, "calculation")


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("K1 1299元起。", "K1 1599元起。"),
        ("K1 最高1599元。", "K1 最高1299元。"),
        ("K1 Pro 售价2599元。", "K1 售价2599元。"),
        ("K1 净重4.5kg。", "K1 Max 净重4.5kg。"),
        ("K1 的定金是200元。", "K1 的售价是200元。"),
        ("K1 重9斤。", "K1 重4.5斤。"),
        ("K1 Pro 约2600元。", "K1 Pro 2600元。"),
        ("K1 Pro 不到2600元。", "K1 Pro 2600多元。"),
        ("K1 和 K1 Pro 分别重4.5kg和6kg。", "K1 和 K1 Pro 都重6kg。"),
        ("K1 Pro 比 K1 更重，有6kg。", "K1 Pro 比 K1 更重，有4.5kg。"),
        ("K1 和 K1 Pro 都不错，后者2599元。", "K1 和 K1 Pro 都不错，前者2599元。"),
        ("The deposit is 200 yuan.", "The deposit is 1,299 yuan."),
        ("定金72小时内可退。", "定金3个工作日内可退。"),
    ],
)
def test_a_figure_needs_its_value_unit_product_and_attribute(good, bad):
    assert passes(good)
    assert not passes(bad)


def test_an_answer_that_names_no_product_is_about_the_questions():
    assert passes("2599元。", "K1 Pro 多少钱")
    assert not passes("2599元。", "K1 多少钱")


def test_a_product_whose_row_was_not_retrieved_gets_no_other_rows_figure():
    assert not passes("静音风扇售价2599元。", "静音风扇多少钱", products=["静音风扇"])


def test_a_note_supports_nothing():
    assert not check_answer("售价888元。", Evidence(note="没有找到：售价888元")).supported


def test_a_figure_that_an_faq_denies_is_not_supported_by_its_question():
    fields = (("question", "能打8折吗？"), ("answer", "不能。"))
    faq = Source("faq.csv", "row 2", "能打8折吗？\n不能。", "faq", title="能打8折吗？", fields=fields)
    assert not check_answer("可以打8折。", faq).supported


def test_the_web_cannot_vouch_for_a_product_of_the_sheet():
    web = Source("https://example.org", "", "静音风扇现价99元。", "outside")
    assert check_answer("静音风扇现价99元。", web).supported
    assert not check_answer("静音风扇现价99元。", web, products=["静音风扇"]).supported


def test_the_companys_own_tool_supports_figures():
    result = Source("stock", "", '{"weight_kg": 7.5, "price": 349}', "tool")
    assert check_answer("售价349元，重7.5公斤。", result).supported
    assert not check_answer("重349公斤。", result).supported


@pytest.mark.parametrize("yes", ["是的。", "您好！没错哦～", "Yes.", "That's right!"])
def test_a_bare_yes_fails_on_its_own_if_the_customers_figure_is_wrong(yes):
    assert passes(yes, "K1 Pro 是2599元对吧？")
    assert not passes(yes, "K1 Pro 是1999元对吧？")


def test_a_yes_to_a_budget_confirms_no_price():
    assert passes("可以的。", "我预算3000元，能买 K1 Pro 吗？")


def test_the_customers_figure_may_be_repeated_or_denied_but_not_vouched_for():
    earlier = {"earlier_questions": ["我预算2000元"]}
    assert passes("您的预算是2000元，可以选 K1。", "推荐一款", **earlier)
    assert passes("2000元买不到 K1 Pro。", "推荐一款", **earlier)
    assert not passes("K1 Pro 售价2000元。", "推荐一款", **earlier)
    assert not passes("K1 Pro 在2000元以内。", "推荐一款", **earlier)


def test_the_customers_quantity_does_not_become_a_price():
    assert passes("For 5, I can check.", "What do 5 cost?")
    assert not passes("$5 each.", "What do 5 cost?")


def test_the_customers_delay_does_not_become_the_deadline():
    assert passes("您已下单10天，超过了3天的期限。", "我下单10天了，定金能退吗")
    assert not passes("10天内可以退。", "我下单10天了，定金能退吗")


@pytest.mark.parametrize(
    ("question", "working", "answer", "supported"),
    [
        ("买仨呢", ["2599 * 3 = 7797"], "7797元。", True),
        ("What about two?", ["2599 * 2 = 5198"], "5,198 yuan.", True),
        ("多少钱", ["2599 * 4 = 10396"], "10396元。", False),
        ("能便宜吗", ["2599 - 100 = 2499"], "2499元。", False),
        ("K1 Pro 1999元，买3台多少钱", ["1999 * 3 = 5997"], "5997元。", False),
        ("每月多少", ["2599 - 200 = 2399", "2399 / 12 = 199.9167"], "每月199.92元。", True),
        ("每月多少", ["2399 / 12 = 199.9167", "2599 - 200 = 2399"], "每月199.92元。", True),
        ("每月多少", ["2599 - 300 = 2299", "2299 / 12 = 191.5833"], "每月191.58元。", False),
        ("买10台", ["2599 * 10 / 10000 = 2.599"], "2.599万元。", True),
        ("买10台", ["2599 * 10 / 10000 = 2.599"], "2.599元。", False),
        ("买3台", ["2599 * 3 = 7797"], "7797公里。", False),
        ("What do 5 cost?", ["5 * 5.000 = 25"], "They cost $25.000.", False),
        ("买5台多少钱", ["5 * 5 = 25"], "总价格25。", False),
        ("K1 买3台", ["2599 * 3 = 7797"], "7797元。", False),
    ],
)
def test_a_calculation_counts_only_if_its_operands_have_a_source(question, working, answer, supported):
    assert passes(answer, question, *map(calculation, working)) == supported


def test_a_right_sum_needs_no_calculator_but_must_be_announced():
    assert passes("K1 Pro 比 K1 贵1300元。")
    assert not passes("K1 Pro 比 K1 贵1200元。")
    assert not passes("K1 Pro 和 K1 的配件1300元。")


def test_sources_are_what_the_answer_used():
    assert check_answer("K1 Pro 2599元。已拆封的滤芯不能无理由退货。", EVIDENCE).sources == (K1_PRO, RETURNS)
    assert check_answer("K1 很安静，适合卧室。", EVIDENCE).sources == (K1,)
    assert check_answer("您好，请问有什么可以帮您？", EVIDENCE).sources == ()


def test_each_figure_is_reported_with_its_source_or_its_fault():
    verdict = check_answer("K1 Pro is 2599 yuan and weighs 4.5 kg.", EVIDENCE, language="en")
    assert [(it.text, it.supported) for it in verdict.figures] == [("2599 yuan", True), ("4.5 kg", False)]
    assert verdict.figures[0].source == K1_PRO
    assert "“4.5 kg” belongs to Acme K1," in verdict.reason


def test_a_citation_is_no_claim():
    row = Source("价目2026.csv", "row 14", "邮费8元")
    assert check_answer("邮费8元 [价目2026.csv · row 14]", row).supported


def test_a_company_can_reword_the_reason(make_folder):
    wording = Wording(make_folder({"prompts/zh/check.toml": 'rejected = "重写：{problems}"'}))
    assert check_answer("只要5元。", [], wording=wording).reason == "重写：“5元”在资料中找不到"


@pytest.mark.parametrize(
    ("evidence", "question", "good", "bad"),
    [
        ("配送免运费。", "运费多少", "运费0元。", "运费5元。"),
        ("每天9:00开门。", "几点开门", "周一至周日9:00开门。", "周一至周日8:00开门。"),
        ("可用微信付款。也收现金。", "怎么付款", "有2种：微信、现金。", "有3种：微信、现金。"),
        ("签收后15天内可换货。", "10天了还能换吗", "才10天，可以换货。", "10天内可以换货。"),
        ("押金500元，不退。", "押金800元能退吗", "800元押金的说法不对，是500元。", "800元押金不能退。"),
        ("每消费1元得1积分，100积分抵2元。", "我有500积分，能抵多少", "能抵10元。", "能抵500元。"),
    ],
)
def test_a_figure_that_the_evidence_only_implies_passes_if_it_is_right(evidence, question, good, bad):
    assert check_answer(good, evidence, question).supported
    assert not check_answer(bad, evidence, question).supported


def test_prices_swapped_under_synonyms_fail():
    rows = [product("Merino Sweater", Price="$120"), product("Canvas Backpack", Price="$45")]
    assert check_answer("The jumper is $120 and the rucksack is $45.", rows).supported
    assert not check_answer("The jumper is $45 and the rucksack is $120.", rows).supported


def test_a_name_inside_another_rows_cell_does_not_take_its_figures():
    rows = [product("蜡像馆", 地址="东城区前门大街18号", 门票="170元"), product("前门大街", 门票="0元")]
    assert check_answer("蜡像馆在东城区前门大街18号，门票170元。", rows).supported
    assert not check_answer("蜡像馆不错，前门大街的门票是170元。", rows).supported


def test_a_far_cell_of_a_very_wide_row_supports_its_figure_and_the_whole_row_is_cited():
    row = product("晨风 A1", **{f"参数{number}": f"{number + 1000}克" for number in range(500)})
    verdict = check_answer("晨风 A1 的参数400是1400克。", row)
    assert (verdict.supported, verdict.sources) == (True, (row,))
    assert not check_answer("晨风 A1 的参数400是2400克。", row).supported


def test_a_figure_at_either_end_of_a_long_message_is_still_the_customers():
    story = "1月1日" * 400
    for question in (f"我预算2000元。{story}", f"{story}，我预算2000元。"):
        assert passes("您的预算是2000元，可以选 K1。", question)
