"""Layouts and slips that would otherwise give a wrong figure."""

import csv
import io
import random

import pytest

from tests.knowledge.samples import best, complaints, facts, prices

TRACTOR = "名称,价格\n拖拉机,12\n收割机,30\n"
PARTS = "名称,价格\n皮带,12\n刀片,30\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "农机（单位：万元）\n" + TRACTOR},
        {"a.csv": "农机报价 金额单位：人民币万元\n" + TRACTOR},
        {"a.csv": TRACTOR + "\n注：价格以万元计。\n"},
        {"农机(万元).csv": TRACTOR},
        {"a.md": "# 农机（万元）\n\n欢迎选购。\n\n|名称|价格|\n|-|-|\n|拖拉机|12|\n"},
        {"a.md": "# 农机\n\n|名称|价格|\n|-|-|\n|拖拉机|12|\n\n单位：万元\n"},
        {"a.txt": "农机（单位：万元）\n名称  价格\n拖拉机  12\n收割机  30\n\n欢迎选购。\n"},
    ],
)
def test_a_title_or_a_note_gives_its_table_a_unit(read, files):
    assert prices(read(files))["拖拉机"] == "12万元"


@pytest.mark.parametrize(
    "sheet",
    [
        f"单位：万元\n{TRACTOR}\n单位：元\n{PARTS}",
        f"单位：万元\n{TRACTOR}单位：元\n{PARTS}",
        f"农机（万元）\n{TRACTOR}\n配件\n{PARTS}",
        f"配件\n{PARTS}\n农机（单位：万元）\n{TRACTOR}",
        f"{TRACTOR}单位：万元\n\n{PARTS}",
        "名称,价格\n农机（万元）,\n拖拉机,12\n配件（元）,\n皮带,12\n",
        "名称,价格\n一、农机（万元）,\n拖拉机,12\n二、配件,\n皮带,12\n",
    ],
)
def test_each_table_of_a_sheet_has_its_own_unit(read, sheet):
    found = prices(read({"a.csv": sheet}))
    assert (found["拖拉机"], found["皮带"]) == ("12万元", "12元")


def test_a_unit_that_may_be_another_tables_withholds_the_prices(read):
    knowledge = read({"a.csv": f"单位：万元\n{TRACTOR}\n配件\n{PARTS}"})
    assert (prices(knowledge)["拖拉机"], prices(knowledge)["皮带"]) == ("12万元", None)
    assert "a.csv · 第8行" in complaints(knowledge)[0] and "万元" in complaints(knowledge)[0]


@pytest.mark.parametrize(
    ("sheet", "amount"),
    [
        ("名称,售价（分）\n甲,1250\n", 12.5),
        ("名称,售价(单位：分)\n甲,1250\n", 12.5),
        ("单位：分\n名称,售价\n甲,1250\n", 12.5),
        ("name,price_cents\nA,1250\n", 12.5),
        ("name,priceInCents\nA,1250\n", 12.5),
        ("名称,售价(千元)\n甲,12\n", 12_000),
        ("Prices in thousands of dollars\nName,Price\nA,12\n", 12_000),
    ],
)
def test_a_price_in_a_smaller_or_larger_unit_is_converted(read, sheet, amount):
    catalog = read({"a.csv": sheet}).catalog
    assert catalog.products[0].cells[catalog.price_column.name].low == amount


@pytest.mark.parametrize(
    "cell", ["88¹", "88①", "88[2]", "88<sup>1</sup>", "<del>120</del>88", "~~120~~88", "1̶2̶0̶88"]
)
def test_marks_and_crossed_out_text_do_not_join_a_price(read, cell):
    assert prices(read({"a.csv": f"名称,价格\n甲,{cell}\n"})) == {"甲": "88元"}


def test_a_power_or_an_area_stays_what_it_is(read):
    knowledge = read({"a.txt": "菌落少于10⁵个，适用30m²，押金200²元。"})
    assert best(knowledge, "菌落").text == "菌落少于10^5个，适用30m²，押金200元。"


SOFAS = "Name,Fabric,Price,Colour,Seats\nOslo,wool,$899,grey,2\nBergen,linen,$950,blue,3\n"


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (SOFAS + "Tromso,wool,$1,299,red,4\n", {"Price": "$1,299", "Colour": "red", "Seats": "4"}),
        (SOFAS + "Tromso,wool,$1,299,red,\n", {"Price": "$1,299", "Colour": "red"}),
        (SOFAS + "Tromso,wool,$1,299,red\n", {"Price": "$1,299", "Colour": "red"}),
        (
            SOFAS.replace("\n", ",\n") + "Tromso,wool,$1,299,red,4\n",
            {"Price": "$1,299", "Colour": "red", "Seats": "4"},
        ),
        (SOFAS + "Tromso,wool,$700,red, white,4\n", {"Price": "$700", "Colour": "red, white", "Seats": "4"}),
        (SOFAS + "Tromso,wool,,$700,red,4\n", {"Price": "$700", "Colour": "red", "Seats": "4"}),
        (SOFAS + "Tromso,$700,red,4\n", {"Price": "$700", "Colour": "red", "Seats": "4"}),
    ],
)
def test_a_shifted_row_is_put_back_where_only_one_reading_fits(read, sheet, expected):
    knowledge = read({"a.csv": sheet})
    assert {name: text for name, text in facts(knowledge)["Tromso"].items() if name != "Fabric"} == expected
    assert "row 4" in complaints(knowledge)[0]


def test_a_shifted_row_that_reads_two_ways_has_its_doubtful_cells_withheld(read):
    knowledge = read({"a.csv": "名称,颜色,价格,库存\n甲,红,900,120\n乙,蓝,1,200,300\n"})
    assert facts(knowledge)["乙"] == {"颜色": "蓝"}
    assert "row 3" in complaints(knowledge)[0] and "价格, 库存 is withheld" in complaints(knowledge)[0]


def test_a_trailing_comma_or_a_short_row_shifts_nothing(read):
    knowledge = read({"a.csv": SOFAS + "Tromso,wool,$700,red,4,\nBodo,wool,$600\n"})
    assert (prices(knowledge)["Tromso"], prices(knowledge)["Bodo"], complaints(knowledge)) == (
        "$700",
        "$600",
        [],
    )


def test_an_unquoted_comma_never_gives_another_price(read):
    rng, files, truth = random.Random(7), {}, {}
    for number in range(60):
        makers = [
            lambda: rng.choice(["oak", "pine", ""]),
            lambda: str(rng.randint(100, 999)),
            lambda: rng.choice(["red", "blue"]),
        ]
        before, after = (rng.choices(makers, k=rng.randint(0, 2)) for _ in range(2))
        rows = [
            [f"item{number}x{at}", *(m() for m in before), "500", *(m() for m in after)] for at in range(5)
        ]
        truth[rows[2][0]] = rows[2][len(before) + 1] = f"{rng.randint(1000, 9999):,}"
        header = ["Name", *(f"Width{at}" for at in range(len(before))), "Price"]
        header += [f"Depth{at}" for at in range(len(after))]
        files[f"{number}.csv"] = "\n".join(map(",".join, [header, *rows]))
    found = prices(read(files))
    assert {name: found[name] for name in truth if found[name] not in (None, truth[name])} == {}
    assert sum(found[name] is not None for name in truth) > 30


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "油条 2元 豆花 5元\n烧饼 3元 米粥 4元\n"},
        {"a.md": "- 油条：2元，豆花：5元\n- 烧饼：3元，米粥：4元\n"},
        {"a.csv": "油条,2元,豆花,5元\n烧饼,3元,米粥,4元\n"},
        {"a.md": "|干的|价格|稀的|价格|\n|-|-|-|-|\n|油条|2|豆花|5|\n|烧饼|3|米粥|4|\n"},
    ],
)
def test_two_dishes_on_a_line_are_two_rows(read, files):
    found = {name: list(fields.values())[-1] for name, fields in facts(read(files)).items()}
    assert found == {"油条": "2元", "豆花": "5元", "烧饼": "3元", "米粥": "4元"}


def test_two_sizes_on_a_line_are_one_dish_twice(read):
    found = prices(read({"a.txt": "馄饨 小碗 8元 大碗 11元\n烧饼 3元\n"}))
    assert found == {"馄饨 小碗": "8元", "馄饨 大碗": "11元", "烧饼": "3元"}


@pytest.mark.parametrize("gap", ["\n", ""])
def test_a_table_under_another_keeps_its_own_headers(read, gap):
    knowledge = read({"a.csv": f"{PARTS}{gap}楼层,搬运费\n二楼,20\n三楼,30\n"})
    assert prices(knowledge) == {"皮带": "12元", "刀片": "30元"}
    assert best(knowledge, "三楼").text.startswith("楼层：三楼；搬运费：30")


@pytest.mark.parametrize(
    "sheet",
    [
        "参数,单位,甲,乙\n价格,万元,12,15\n重量,kg,80,95\n",
        "参数,甲,乙,单位\n价格,12,15,万元\n重量,80,95,kg\n",
        "分组,参数,甲,乙\n基本,价格(万元),12,15\n,重量(kg),80,95\n",
        "类别,项目,单位,甲,乙\n商务,价格,万元,12,15\n机身,重量,kg,80,95\n",
    ],
)
def test_a_column_of_units_or_groups_in_a_transposed_sheet_is_no_product(read, sheet):
    assert facts(read({"a.csv": sheet})) == {
        "甲": {"价格": "12万元", "重量": "80kg"},
        "乙": {"价格": "15万元", "重量": "95kg"},
    }


@pytest.mark.parametrize(
    ("sheet", "category"),
    [
        ("菜名,价格\n清蒸石斑,\n回锅肉,38\n烤羊腿,\n口水鸡,32\n", None),
        ("菜名,价格\n热菜,\n清蒸石斑,\n回锅肉,38\n烤羊腿,\n口水鸡,32\n", "热菜"),
        ("菜名,价格\n一、川味,\n清蒸石斑,\n回锅肉,38\n烤羊腿,\n口水鸡,32\n", "川味"),
    ],
)
def test_a_dish_without_a_price_is_no_category(read, sheet, category):
    found = facts(read({"a.csv": sheet}))
    assert {name: fields.get("类别") for name, fields in found.items()} == dict.fromkeys(
        ["清蒸石斑", "回锅肉", "烤羊腿", "口水鸡"], category
    )


def test_no_cell_that_stands_alone_is_lost(read):
    knowledge = read(
        {"a.csv": "事项,说明\n一、总则,\n二、寄存,\n小件,免费\n,大件5元\n,超时加倍\n失物,保管一周\n"}
    )
    text = str(knowledge.passages_of("a.csv"))
    assert [word for word in ("总则", "寄存", "大件5元", "超时加倍") if word not in text] == []


def entry(knowledge, question):
    return dict(knowledge.faq_entry(question).fields)["answer"]


def test_an_answer_goes_on_over_the_rows_below(read):
    sheet = (
        "分类,问题,答案\n预约,怎么预约？,先选门店。\n,,再选时间，然后付款。\n,,完成\n预约,能改期吗？,可以。\n"
    )
    knowledge = read({"a.csv": sheet})
    assert entry(knowledge, "怎么预约") == "先选门店。\n再选时间，然后付款。\n完成"
    assert complaints(knowledge) == []


def test_commas_in_an_unquoted_answer_stay_in_it(read):
    knowledge = read({"a.csv": "Question,Answer\nOpen late?,Yes, on Fridays, until 9.\nParking?,No.\n"})
    assert entry(knowledge, "Open late") == "Yes, on Fridays, until 9."


def test_fastgpt_gives_each_further_wording_a_cell(read):
    sheet = "q,a,indexes\n能带宠物吗？,可以。,狗能进吗,猫能进吗\n本店创立于2001年。,\n"
    knowledge = read({"a.csv": sheet})
    assert (entry(knowledge, "猫能进吗"), complaints(knowledge)) == ("可以。", [])
    assert best(knowledge, "创立").text == "本店创立于2001年。"


def test_maxkb_gives_a_title_a_content_and_a_wording_to_a_line(read):
    stream = io.StringIO()
    header = [
        "分段标题（选填）",
        "分段内容（必填，问题答案，最长不超过4096个字符）",
        "问题（选填，单元格内一行一个）",
    ]
    csv.writer(stream).writerows(
        [header, ["宠物", "可以带。", "能带狗吗\n能带猫吗"], ["停车", "免费停。", ""]]
    )
    knowledge = read({"a.csv": stream.getvalue()})
    assert [entry(knowledge, question) for question in ("能带狗吗", "能带猫吗", "停车")] == [
        "可以带。",
        "可以带。",
        "免费停。",
    ]
    assert complaints(knowledge) == []


def test_no_jumble_of_units_states_and_costs_breaks_the_reader(read):
    words = "名称 价格 价格(分) 单位 单位：万元 配件（元） "
    words += "参数 分组 备注 状态 下架 协议价 成本价 问题 答案 相似问 必填"
    choices = [*words.split(), "王芳", "13900001111", "甲", "乙", "1", "299", "12.5", "1-2", "3元", *[""] * 6]
    rng = random.Random(5)
    files = {
        f"{number}.csv": "\n".join(
            ",".join(rng.choices(choices, k=width + rng.choice([0, 0, 0, 1, -1])))
            for _ in range(rng.randint(2, 7))
        )
        for number in range(400)
        for width in [rng.randint(2, 5)]
    }
    assert [files[error.split(":")[0]] for error in complaints(read(files), "error")] == []
