import random
import re

import pytest

from tests.knowledge.samples import best, complaints, facts


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("a.md", "## {}"),
        ("a.md", "##{}"),
        ("a.md", "**{}**"),
        ("a.txt", "【{}】"),
        ("a.txt", "二、{}"),
        ("a.txt", "第二章 {}"),
        ("a.txt", "2. {}"),
        ("a.txt", "{}\n======"),
        ("a.txt", "{}："),
        ("a.txt", "{}"),
    ],
)
def test_a_document_is_split_at_its_headings_however_they_are_marked(read, name, heading):
    sections = [f"{heading.format('配送')}\n市区当天送达。", f"{heading.format('退货')}\n签收后7天内可退。"]
    hit = best(read({name: "\n\n".join(["须知", *sections])}), "退货")
    assert (hit.location[-2:], hit.text) == ("退货", "签收后7天内可退。")


def test_numbered_rules_are_text_and_not_headings(read):
    hit = best(read({"a.txt": "入住须知\n\n一、禁止吸烟\n二、不可携带宠物\n三、押金200元\n"}), "宠物")
    assert (hit.title, hit.text) == ("入住须知", "一、禁止吸烟\n二、不可携带宠物\n三、押金200元")


def test_a_list_stays_with_its_lead_in(read):
    text = "# 退货\n以下商品不能退：\n\n* 定制品\n* 鲜花\n"
    assert best(read({"a.md": text}), "鲜花").text == "以下商品不能退：\n- 定制品\n- 鲜花"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Q: 能开发票吗？\nA: 可以开。\nQ: 几点开门？\nA: 九点。"),
        ("a.txt", "问：能开发票吗\n答：可以开。\n\n问：几点开门\n答：九点。"),
        ("a.txt", "1. 能开发票吗？\n可以开。\n2. 几点开门？\n九点。"),
        ("a.txt", "Q1：能开发票吗？ A1：可以开。\nQ2：几点开门？ A2：九点。"),
        ("a.md", "# 问答\n### 能开发票吗？\n可以开。\n### 几点开门？\n九点。"),
        ("a.md", "**Q：能开发票吗？**\nA：可以开。\n\n**Q：几点开门？**\nA：九点。"),
        ("a.md", "- Q: 能开发票吗？\n- A: 可以开。\n- Q: 几点开门？\n- A: 九点。"),
        ("a.md", "|问题|答案|\n|-|-|\n|能开发票吗？|可以开。|\n|几点开门？|九点。|"),
    ],
)
def test_questions_and_answers_in_a_document_are_faq_entries(read, name, text):
    knowledge = read({name: text})
    answers = [
        dict(knowledge.faq_entry(question).fields)["answer"] for question in knowledge.faq_questions(5)
    ]
    assert answers == ["可以开。", "九点。"]
    assert knowledge.faq_entry("能开发票吗")


def test_hard_wrapped_lines_are_joined_even_inside_a_number(read):
    lines = [
        "凡在本店一次性购买任意商品且实付金额达到人民币12",
        "00元的顾客，均可在付款后的三十天之内到服务台领取",
        "礼品一份。",
    ]
    assert best(read({"a.txt": "\n".join(lines)}), "礼品").text == "".join(lines)


def test_markdown_keeps_sizes_and_links(read):
    text = "箱子尺寸为30*40*50厘米，详见[官网](https://example.com/box)。"
    assert (
        best(read({"a.md": text}), "箱子").text
        == "箱子尺寸为30*40*50厘米，详见官网 ( https://example.com/box )。"
    )


@pytest.mark.parametrize("gap", ["\t", "    ", " | ", " "])
def test_a_table_in_plain_text_keeps_each_row_with_its_header(read, gap):
    table = "地区,运费\n华东,8元\n西北,15元".replace(",", gap)
    knowledge = read({"a.txt": f"配送说明\n\n我们用顺丰发货。\n{table}\n节假日顺延。"})
    assert "地区：西北；运费：15元" in best(knowledge, "西北").text.split("\n")


def test_prices_in_a_document_are_the_offer_only_where_no_sheet_lists_any(read):
    document = {"a.md": "# 洗衣\n\n|项目|价格|\n|-|-|\n|衬衫|15元|\n"}
    assert facts(read(document)) == {"衬衫": {"价格": "15元"}}
    knowledge = read({**document, "b.csv": "房型,价格\n湖景房,480\n"})
    assert list(facts(knowledge)) == ["湖景房"]
    assert facts(knowledge, incidental=True) == {"衬衫": {"价格": "15元"}}
    assert best(knowledge, "衬衫").text == "项目：衬衫；价格：15元"


def test_a_menu_typed_as_lines_gives_products_but_its_charges_do_not(read):
    menu = "# 菜单\n## 面\n牛肉面 18元\n炸酱面……15元\n## 小菜\n- 凉皮：8元/份\n- 打包费：1元\n"
    assert facts(read({"a.md": menu})) == {
        "牛肉面": {"类别": "面", "价格": "18元"},
        "炸酱面": {"类别": "面", "价格": "15元"},
        "凉皮": {"类别": "小菜", "价格": "8元/份"},
    }


@pytest.mark.parametrize("joint", ["。", "，", ""])
def test_long_text_is_cut_into_bounded_passages_and_never_through_a_number(read, joint):
    text = joint.join(f"编号{number}的货物" for number in range(10_000, 11_500))
    passages = read({"a.txt": text}).search("货物", 999)
    assert max(len(passage.text) for passage in passages) < 1_200
    numbers = [int(number) for passage in passages for number in re.findall(r"\d+", passage.text)]
    assert sorted(numbers) == list(range(10_000, 11_500))


@pytest.mark.parametrize("suffix", ["md", "txt"])
def test_no_line_of_a_document_is_lost(read, suffix):
    shapes = [
        "# {}",
        "### {}",
        "【{}】",
        "一、{}",
        "{}",
        "{}？",
        "Q: {}",
        "A: {}",
        "- {}",
        "1. {}",
        "{}。",
        "{}：",
        "**{}**",
    ]
    rng = random.Random(7)
    words = [f"w{number}" for number in range(900)]
    lines = [rng.choice(shapes).format(word) + rng.choice(["\n", "\n\n"]) for word in words]
    knowledge = read({f"{at}.{suffix}": "".join(lines[at : at + 6]) for at in range(0, 900, 6)})
    assert [word for word in words if not knowledge.document_frequency(word)] == []
    assert complaints(knowledge, "error") == []
