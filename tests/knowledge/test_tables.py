"""Which sheets become which tables, and what their rows are called."""

import pytest

from bot.knowledge import kinds
from tests.knowledge.samples import complaints, facts, prices

CLINICS = "诊所名称,等级,区域,电话\n仁和诊所,一级,东区,66001234\n康宁诊所,二级,西区,66005678\n"
GYMS = "名称,区域,月卡费,泳池,器械\n力源健身,东区,299,有,跑步机、划船机\n轻氧健身,西区,199,无,跑步机\n"


def outline(knowledge):
    return [
        (table.kind, len(table.rows), table.price_column and table.price_column.name)
        for table in knowledge.catalog.tables
    ]


def test_sheets_of_different_kinds_keep_their_own_columns_and_prices(read):
    knowledge = read({"Sheet1.csv": CLINICS, "健身房一览表.csv": GYMS})
    assert outline(knowledge) == [("健身房", 2, "月卡费"), ("诊所", 2, None)]
    gyms, clinics = knowledge.catalog.tables
    assert (gyms.rows, clinics.rows) == (range(2), range(2, 4))
    assert [(column.name, column.numeric) for column in clinics.columns][-1] == ("电话", False)
    assert facts(knowledge)["力源健身"] == {
        "区域": "东区",
        "月卡费": "299元",
        "泳池": "有",
        "器械": "跑步机、划船机",
    }


@pytest.mark.parametrize(
    ("file", "header", "kind"),
    [
        ("products.csv", "Name", ""),
        ("2024年价目表.csv", "商品名称", ""),
        ("课程表.csv", "名称", "课程"),
        ("机械手表.csv", "名称", "机械手表"),
        ("a.csv", "Tour name", "Tour"),
    ],
)
def test_a_kind_comes_from_the_header_or_the_title(read, file, header, kind):
    assert outline(read({file: f"{header},价格\nAlpha,1\n"}))[0][0] == kind


def test_a_title_that_differs_from_the_header_is_another_word_for_the_rows(read):
    (table,) = read({"a.md": "# 宽带\n\n|套餐|月费|\n|-|-|\n|百兆|59元|\n"}).catalog.tables
    assert (table.kind, table.title) == ("套餐", "宽带")


def test_sheets_with_the_same_columns_are_categories_of_one_table_even_without_prices(read):
    header = "名称,区域,电话\n"
    knowledge = read({"药房.csv": header + "济生堂,东区,1\n", "牙科.csv": header + "皓齿,西区,2\n"})
    assert outline(knowledge) == [("", 2, None)]
    assert facts(knowledge)["皓齿"]["类别"] == "牙科"


def test_many_tables_cost_work_in_proportion_to_their_number(read, monkeypatch):
    compared = []
    is_like = kinds._Shape.is_like
    monkeypatch.setattr(kinds._Shape, "is_like", lambda *pair: compared.append(1) or is_like(*pair))
    monkeypatch.setattr(kinds, "_GROUPS_COMPARED", 5)
    files = {f"{at}.csv": f"名称,价格,甲{at},乙{at}\n品{at},5,红,大\n" for at in range(80)}
    assert (len(read(files).catalog.tables), len(compared) <= 5 * 80) == (80, True)


def test_sheets_in_different_currencies_are_not_ranked_together(read):
    assert len(read({"a.csv": "Name,Price\nTea,$3\n", "b.csv": "Name,Price\nPie,£4\n"}).catalog.tables) == 2


def test_one_name_may_stand_in_two_tables(read):
    films = "片名,导演,年份,片长\n长城,甲,2016,104分钟\n归来,乙,2014,109分钟\n山河,丙,2015,126分钟\n"
    wines = "商品名称,价格\n长城,88\n张裕,98\n王朝,78\n"
    catalog = read({"电影.csv": films, "酒.csv": wines}).catalog
    assert (len(catalog.tables), [one.name for one in catalog.products].count("长城")) == (2, 2)


@pytest.mark.parametrize(
    ("sheet", "names"),
    [
        ("车型,名称,价格\nSUV,远山,9\nSUV,近水,8\n", ["远山", "近水"]),
        ("航班号,出发,机长,票价\nXA101,甲城,老张,900\nXA102,甲城,老李,800\n", ["XA101", "XA102"]),
        (
            "片区,驿站,床位\n东,云栖,8\n东,山语,9\n东,听涛,7\n西,望湖,6\n西,竹里,5\n",
            ["云栖", "山语", "听涛", "望湖", "竹里"],
        ),
        (
            "名称,区域,房型,价格\n云栖,东区,单间,300\n云栖,西区,套间,500\n山语,东区,单间,200\n",
            ["云栖 单间", "云栖 套间", "山语"],
        ),
        ("名称,价格,店面\n云栖,300,河东\n云栖,500,河西\n", ["云栖 河东", "云栖 河西"]),
        ("菜名,价格\n一、午市,\n例汤,8\n二、晚市,\n例汤,12\n", ["例汤 午市", "例汤 晚市"]),
    ],
)
def test_a_row_is_called_by_its_name_and_by_no_more_than_tells_it_apart(read, sheet, names):
    assert list(facts(read({"a.csv": sheet}))) == names


def test_the_model_of_a_shared_part_is_no_alias(read):
    rows = "".join(f"本{number},R7,{number}999\n" for number in range(1, 5))
    assert read({"a.csv": "商品名称,芯片型号,价格\n" + rows}).catalog.products[0].aliases == ()


@pytest.mark.parametrize(
    ("file", "sheet", "expected"),
    [
        ("a.csv", "名称,入园,星级\n甲园,免费,4\n乙园,35,5\n", {"甲园": "免费", "乙园": "35元"}),
        ("a.csv", "名称,星级,一小时\n甲馆,4,40元\n乙馆,5,35\n", {"甲馆": "40元", "乙馆": "35元"}),
        ("a.csv", "名称,价位,床位费\n甲舍,实惠,60\n乙舍,高端,90\n", {"甲舍": "60元", "乙舍": "90元"}),
        ("洗衣价目表.csv", "衣物,水洗,干洗\n衬衫,10,18\n大衣,30,45\n", {"衬衫": "10元", "大衣": "30元"}),
    ],
)
def test_amounts_of_money_are_the_price_under_any_header(read, file, sheet, expected):
    knowledge = read({file: sheet})
    assert (prices(knowledge), complaints(knowledge)) == (expected, [])


@pytest.mark.parametrize("header", ["余票", "年款", "用户评价", "性价比"])
def test_a_header_that_only_looks_like_money_is_no_price(read, header):
    assert outline(read({"a.csv": f"名称,区域,{header}\n甲,东,20\n乙,西,35\n"})) == [("", 2, None)]


def test_price_levels_and_counts_are_not_prices(read):
    knowledge = read({"a.csv": "名称,价格,车位\n甲舍,实惠,60\n乙舍,高端,90\n"})
    assert (outline(knowledge), complaints(knowledge)) == ([("", 2, None)], [])
    assert facts(knowledge)["甲舍"] == {"价格": "实惠", "车位": "60"}


@pytest.mark.parametrize(
    ("files", "category"),
    [
        ({"a.csv": "分类,名称,价格\n新品,Mocha,25\n咖啡,Mocha,25\n咖啡,Latte,22\n"}, "新品、咖啡"),
        ({"a.csv": "Category,Name,Price\nNew,Mocha,$5\nCoffee,Mocha,$5\n"}, "New, Coffee"),
        ({"a.csv": "名称,价格\n一、新品,\nMocha,25\n二、咖啡,\nMocha,25\n"}, "新品、咖啡"),
        ({"咖啡.csv": "名称,价格\nMocha,25\nLatte,22\n", "新品.csv": "名称,价格\nMocha,25\n"}, "咖啡、新品"),
    ],
)
def test_an_item_under_two_categories_is_one_row(read, files, category):
    knowledge = read(files)
    assert facts(knowledge)["Mocha"][knowledge.catalog.category_column.name] == category
    assert complaints(knowledge) == []


def test_a_table_with_two_keys_has_a_row_for_each_pair(read):
    sheet = "宠物,项目,价格\n猫,洗澡,80\n猫,剪毛,120\n狗,洗澡,60\n狗,剪毛,100\n"
    assert prices(read({"a.csv": sheet}))["剪毛 狗"] == "100元"


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("菜单.json", '{"面食": {"素面": 9, "肉面": 15}, "饮品": {"豆浆": 3}}'),
        (
            "a.json",
            '{"menu": {"面食": {"素面": 9, "肉面": 15}, "饮品": {"豆浆": 3}}, "limits": {"seats": 40}}',
        ),
        ("a.json", '{"面食": {"素面": "9元", "肉面": "15元"}, "饮品": {"豆浆": "3元"}}'),
        (
            "a.json",
            '{"面食": [{"名称": "素面", "价格": 9}, {"名称": "肉面", "价格": 15}], '
            '"饮品": [{"名称": "豆浆", "价格": 3}]}',
        ),
    ],
)
def test_a_menu_in_json_is_one_table(read, file, content):
    found = facts(read({file: content}))
    assert (len(found), found["豆浆"]) == (3, {"类别": "饮品", "价格": "3元"})


def test_a_document_does_not_price_a_product_of_the_sheet_again(read):
    repairs = "# 维修\n\n|机型|换屏|\n|-|-|\n|K2|300元|\n|K3|400元|\n"
    knowledge = read({"a.csv": "名称,价格\n远山 K2,1999\n远山 K3,2999\n", "b.md": repairs})
    assert [product.name for product in knowledge.catalog.products] == ["远山 K2", "远山 K3"]


@pytest.mark.parametrize(
    "sheet", ["星期,开门,关门\n周一,9:00,18:00\n周二,9:00,17:00\n", "重量,价格\n1kg以内,8\n1-3kg,12\n"]
)
def test_a_table_of_rules_stays_text(read, sheet):
    knowledge = read({"a.csv": sheet})
    assert (knowledge.catalog.tables, knowledge.passage_count) == ((), 2)


@pytest.mark.parametrize(
    "sheet",
    [
        "房源,区域,户型,月租金\n锦绣3栋,东区,单间,900元\n青年公寓,西区,单间,950元\n蓝湾6栋,西区,单间,990元\n",
        "班级编号,科目,年级,授课老师,学费\n锦绣3栋,数学,初一,王丽,900\n青年公寓,数学,初一,陈国,950\n蓝湾6栋,数学,初二,唐宇,990\n",
    ],
)
def test_a_first_column_that_tells_the_rows_apart_names_them(read, sheet):
    products = read({"表.csv": sheet}).catalog.products
    assert [product.name for product in products] == ["锦绣3栋", "青年公寓", "蓝湾6栋"]


@pytest.mark.parametrize("headers", ["门店名称,服务项目,起价", "场馆,课程,月费"])
def test_a_column_of_lists_never_names_the_rows(read, headers):
    sheet = f"{headers}\n东湖店,甲类、乙类,90\n西山店,乙类、丙类、丁类,95\n南园店,甲类、丁类,99\n"
    assert [product.name for product in read({"表.csv": sheet}).catalog.products] == [
        "东湖店",
        "西山店",
        "南园店",
    ]


@pytest.mark.parametrize("title", ["春季价目表", "春季价目表（单位：元）"])
def test_a_sheet_s_title_is_no_passage_to_quote(read, title):
    knowledge = read({"表.csv": f"{title},\n名称,价格\n松香,80\n海盐,120\n"})
    assert (prices(knowledge), knowledge.passage_count) == ({"松香": "80元", "海盐": "120元"}, 0)
