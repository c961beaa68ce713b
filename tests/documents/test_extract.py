import random

import pytest

SHOP = {
    "须知.md": """# 购物须知

## 运费
订单满88元包邮，不满的收取8元运费。

## 发票
电子发票在签收后发送到邮箱。

## 保修
| 品类 | 保修期 | 备注 |
|---|---|---|
| 台灯 | 2年 | 灯泡除外 |
| 风扇 | 3年 | 含电机 |

## 退货步骤
请按以下步骤办理：
1. 在订单页提交申请。
2. 等待审核。
3. 寄回商品。

## 不予退换的商品
定制款和赠品。

## 体验店
只有一家，在梧桐路12号。店内不得携带宠物。

## 会员
会员生日当月享9折。

积分每年底清零。
""",
    "问答.csv": """问题,答案
风扇有异响怎么办？,请拧紧网罩卡扣，再试一次。
台灯可以调色温吗？,可以，长按开关即可。""",
    "商品.csv": "名称,品类,价格\n晨光 L1,台灯,99\n清风 F2,风扇,199\n暖阳 H3,取暖器,299\n",
}


def is_sure(excerpt):
    return excerpt is not None and excerpt.certainty == "sure"


@pytest.fixture
def ask(make_asker):
    return make_asker(SHOP)


@pytest.mark.parametrize(
    "question",
    [
        "运费是多少",
        "买多少才不用出邮费啊",
        "運費怎麼算",
        "包不包邮",
        "运废多少钱",
        "How much is shipping?",
        "is postge free",
    ],
)
def test_any_wording_of_a_question_gets_the_same_sentence(ask, question):
    excerpt = ask(question)
    assert (excerpt.text, excerpt.certainty) == ("订单满88元包邮，不满的收取8元运费。", "sure")
    assert [source.location for source in excerpt.sources] == ["运费"]


def test_a_chinese_question_is_answered_from_english_documents(make_asker):
    ask = make_asker(
        {"help.md": "# Help\n## Refunds\nWe refund within 14 days.\n## Parking\nParking is free."}
    )
    assert ask("多久能退款").text == "We refund within 14 days."


def test_a_compound_pulled_apart_is_still_understood(ask):
    assert "电子发票" in ask("能给开个票吗").text


def test_a_rule_about_a_class_answers_for_its_members(ask):
    assert "不得携带宠物" in ask("能带狗吗").text


def test_a_place_without_delivery_terms_of_its_own_gets_the_usual_ones(make_asker):
    ask = make_asker(
        {"a.md": "# 须知\n## 运费\n满88元包邮。\n\n新疆、西藏每单运费25元。\n## 发票\n随货附送。"}
    )
    assert "25元" in ask("寄到乌鲁木齐运费多少").text
    assert "满88元包邮" in ask("寄到武汉包邮吗").text


def test_a_mention_of_the_class_does_not_show_that_a_member_is_sold(make_asker):
    assert make_asker({"a.md": "# 服务\n旧家具可免费清运。"})("有茶几吗") is None


def test_a_general_word_does_not_vouch_for_one_kind_of_it(make_asker):
    assert make_asker({"a.md": "# 付款\n请在下单后一小时内付款。"})("能分期吗") is None


def test_the_companys_own_synonyms_count(make_asker):
    files = {"a.md": "# 服务\n星享计划每年98元。"}
    assert make_asker(files)("黑钻多少钱") is None
    assert "98元" in make_asker({**files, "bot.toml": 'synonyms = [["星享计划", "黑钻"]]'})("黑钻多少钱").text


def test_an_unrelated_neighbouring_paragraph_is_left_out(ask):
    assert ask("生日有优惠吗").text == "会员生日当月享9折。"


def test_a_sentence_that_means_nothing_alone_gets_its_heading(ask):
    assert ask("有实体店吗").text.startswith("体验店：只有一家，在梧桐路12号。")


def test_a_heading_that_negates_is_never_dropped(ask):
    assert ask("定制款").text == "不予退换的商品：定制款和赠品。"


def test_an_exception_follows_its_rule(make_asker):
    ask = make_asker({"a.md": "# 规则\n门票可随时退款。但特价票除外。园内设有餐厅。"})
    assert ask("门票能退款吗").text == "门票可随时退款。但特价票除外。"


def test_a_table_row_is_worded_with_its_header(ask):
    assert ask("风扇保修几年").text == "风扇：保修期3年，含电机。"


def test_the_product_under_discussion_picks_the_row(ask):
    assert ask("晨光 L1 保修多久", ["晨光 L1", "台灯"]).text == "台灯：保修期2年，灯泡除外。"


def test_another_products_row_is_not_an_answer(ask):
    excerpt = ask("暖阳 H3 保修多久", ["暖阳 H3", "取暖器"])
    assert excerpt is None or excerpt.certainty == "unsure"


def test_steps_come_whole(ask):
    assert ask("怎么退货").text.endswith(
        "请按以下步骤办理：\n1. 在订单页提交申请。\n2. 等待审核。\n3. 寄回商品。"
    )


def test_one_item_of_a_list_comes_with_its_lead_in(make_asker):
    ask = make_asker({"a.md": "# 寄件\n以下物品不能寄：\n- 烟花\n- 香水\n- 活体动物\n"})
    assert ask("香水能寄吗").text == "以下物品不能寄：香水"


def test_an_faq_answer_is_word_for_word(ask):
    assert ask("风扇声音大 有噪音").text == "请拧紧网罩卡扣，再试一次。"


def test_a_bare_yes_comes_with_the_question_that_it_answers(ask):
    assert ask("台灯色温怎么调").text == "台灯可以调色温吗？\n可以，长按开关即可。"
    assert ask("台灯能不能调色温").text == "台灯可以调色温吗？\n可以，长按开关即可。"
    assert ask("台灯可以调色温吗").text == "可以，长按开关即可。"


def test_an_overlong_sentence_is_cut_between_clauses(make_asker):
    padding = "，".join(f"第{number}展厅陈列各地民间器物" for number in range(1, 16))
    text = make_asker({"a.md": f"# 展馆\n{padding}，屋顶花园每天18:00关闭，{padding}。"})(
        "屋顶花园几点关"
    ).text
    assert "屋顶花园每天18:00关闭" in text
    assert len(text) <= 200


@pytest.mark.parametrize(
    "question",
    [
        "体验店电话多少",
        "体验店几点开门",
        "发票多少钱",
        "风扇多重",
        "风扇显示E7是什么意思",
        "体验店有停车场吗",
        "红烧肉怎么做",
        "",
        "？？",
    ],
)
def test_related_text_that_lacks_the_asked_thing_is_no_answer(ask, question):
    assert not is_sure(ask(question))


def test_sections_of_one_name_are_told_apart_or_offered(make_asker):
    ask = make_asker(
        {
            "a.md": "# 湖滨店\n## 营业时间\n每天10:00-22:00。\n## 停车\n门口可停车。",
            "b.md": "# 机场店\n## 营业时间\n每天6:00-23:00。",
        }
    )
    assert "6:00" in ask("机场店几点开门").text
    assert "湖滨店 营业时间：每天10:00-22:00。" in ask("几点开门").text.splitlines()
    answers = {name: ask(name) for name in ask("营业时间").candidates}
    assert all(map(is_sure, answers.values()))
    assert "10:00" in answers["湖滨店 营业时间"].text
    assert "6:00" in answers["机场店 营业时间"].text


def test_a_rare_word_carries_a_question_whose_story_the_folder_lacks(make_asker):
    ask = make_asker({"a.md": "# 须知\n## 板材\n甲醛检测报告随货附带。\n## 退货\n七天内可退。"})
    assert ask("家里有孕妇，甲醛超不超标").certainty == "sure"


def test_an_unmarked_heading_belongs_to_the_text_below_it(make_asker):
    ask = make_asker({"a.md": "# 规定\n七天内可退货。\n\n运输破损\n\n请在48小时内拍照联系客服。"})
    assert ask("运输破损怎么办").text == "运输破损：请在48小时内拍照联系客服。"


def test_the_next_code_along_is_not_an_answer(make_asker):
    ask = make_asker({"a.md": "# 故障\n烤箱显示屏显示E1表示温度过高，请断电冷却。"})
    assert "断电" in ask("烤箱显示屏显示E1").text
    assert not is_sure(ask("烤箱显示屏显示E2"))


COMPANY = {
    "a.md": "# 关于青禾\n## 创立\n青禾成立于2015年。店名取自一首诗。\n"
    "## 业务\n我们生产台灯。\n## 工厂\n工厂在佛山。",
    "b.md": "# 售后服务\n## 报修\n请在小程序报修。\n## 上门\n师傅48小时内上门。",
    "c.md": "# 会员\n## 银卡\n银卡享95折。\n## 铂钻\n铂钻享8折。\n## 期限\n银卡和铂钻都在一年后到期。",
}


@pytest.mark.parametrize(
    "question", ["介绍一下你们公司", "你们是做什么的", "公司简介", "tell me about your company"]
)
def test_a_request_for_an_overview_gets_the_opening_of_the_about_page(make_asker, question):
    text = make_asker(COMPANY)(question).text
    assert text.startswith("创立：青禾成立于2015年。店名取自一首诗。\n")
    assert "业务：我们生产台灯。" in text.splitlines()


@pytest.mark.parametrize("question", ["售后", "售后政策是什么", "说说你们的售后"])
def test_a_bare_topic_gets_the_sections_of_its_document(make_asker, question):
    lines = make_asker(COMPANY)(question).text.splitlines()
    assert lines == ["报修：请在小程序报修。", "上门：师傅48小时内上门。"]


def test_a_difference_gets_the_section_on_each_side(make_asker):
    assert set(make_asker(COMPANY)("银卡和铂钻有什么区别").text.splitlines()) == {
        "银卡享95折。",
        "铂钻享8折。",
    }


def test_any_text_can_be_asked_and_any_text_can_be_read(make_asker):
    pieces = [
        *"退货运费不没的吗：；，。？|(*\\[ \n-1２😀",
        "1. ",
        "- ",
        "how much",
        "几公里",
        "\x00",
        "é",
        "# ",
    ]
    rng = random.Random(4)

    def noise(length):
        return "".join(rng.choices(pieces, k=rng.randrange(length)))

    ask = make_asker({f"{number}.md": "退货" + noise(200).replace("\x00", "") for number in range(20)})
    excerpts = [ask(noise(12), [noise(3)]) for _ in range(300)] + [ask("退货" * 5000)]
    assert any(excerpts)
    assert all(excerpt.text and 0 <= excerpt.score <= 1 for excerpt in excerpts if excerpt)
