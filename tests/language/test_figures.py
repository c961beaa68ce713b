import random
from decimal import Decimal

import cn2an
import pytest

from bot.language.figures import canonical_unit, convert, dimension, find_figures, format_number


def amounts(text):
    return [(it.value, it.high, it.unit) for it in find_figures(text)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("两千块", "2000", "CNY"),
        ("预算3万2", "32000", ""),
        ("1w5", "15000", ""),
        ("25万以内", "250000", ""),
        ("预算25W", "250000", ""),
        ("38W", "38", "W"),
        ("65w快充", "65", "W"),
        ("231.9k yuan", "231900", "CNY"),
        ("２６．３９万元", "263900", "CNY"),
        ("兩萬塊", "20000", "CNY"),
        ("壹仟贰佰元", "1200", "CNY"),
        ("两千零五元", "2005", "CNY"),
        ("一亿两千万", "120000000", ""),
        ("23万1900元", "231900", "CNY"),
        ("$1,299", "1299", "USD"),
        ("$1.2 million", "1200000", "USD"),
        ("CNY 363,900", "363900", "CNY"),
        ("9块9", "9.9", "CNY"),
        ("1米8", "1.8", "m"),
        ("18平", "18", "m²"),
        ("35 m²", "35", "m²"),
        ("1760千克", "1760", "kg"),
        ("三成", "30", "%"),
        ("百分之三十", "30", "%"),
        ("千分之五", "0.5", "%"),
        ("三分之一", "33.33", "%"),
        ("九五折", "9.5", "折"),
        ("95折", "9.5", "折"),
        ("半价", "5", "折"),
        ("一个半小时", "1.5", "h"),
        ("十分钟", "10", "min"),
        ("一年半", "1.5", "year"),
        ("3个工作日", "3", "workday"),
        ("a twenty-four month plan", "24", "month"),
        ("within a week", "1", "week"),
        ("零下18度", "-18", "度"),
        ("256G", "256", "GB"),
        ("3平台", "3", ""),
        ("Pro1499元", "1499", "CNY"),
    ],
)
def test_reads_an_amount_as_people_write_it(text, value, unit):
    assert amounts(text) == [(Decimal(value), None, unit)]


@pytest.mark.parametrize(
    ("text", "low", "high", "unit"),
    [
        ("23.19-33.19万", 231900, 331900, ""),
        ("8000-1.2万", 8000, 12000, ""),
        ("三到五万元", 30000, 50000, "CNY"),
        ("七八个小时", 7, 8, "h"),
        ("二十多万", 200000, 300000, ""),
        ("十几天", 10, 20, "day"),
        ("$3-5k", 3000, 5000, "USD"),
        ("between 3 and 5 days", 3, 5, "day"),
        ("-5～40℃", -5, 40, "°C"),
    ],
)
def test_reads_a_range(text, low, high, unit):
    assert amounts(text) == [(low, high, unit)]


def test_a_subtraction_or_a_list_is_no_range():
    assert [it.value for it in find_figures("900 - 80，100，200")] == [900, 80, 100, 200]


def test_the_sides_of_a_size_share_its_unit():
    assert amounts("60x40×30cm") == [(60, None, "cm"), (40, None, "cm"), (30, None, "cm")]


@pytest.mark.parametrize(
    "text",
    [
        "十分方便，千万别错过，万一有事看一下",
        "一对一服务，第一时间回复，快一点",
        "我们一块儿去，全国统一价，一次性付清",
        "百公里加速，零百加速，双十一",
        "X1、4S店、5G、4K屏、KFR-35GW、v1.2.3",
        "one of the best, no one",
    ],
)
def test_sayings_and_names_hold_no_figure(text):
    assert find_figures(text) == []


@pytest.mark.parametrize(
    ("text", "kind", "keys"),
    [
        ("2025年3月31日前", "date", ["2025-03-31"]),
        ("2025/3/31", "date", ["2025-03-31"]),
        ("March 31st, 2025", "date", ["2025-03-31"]),
        ("六月十五号", "date", ["?-06-15"]),
        ("3月1日至15日", "date", ["?-03-01", "?-03-15"]),
        ("2014年创立", "date", ["2014-?-?"]),
        ("400 000 1826，+86 139-0000-1111", "phone", ["4000001826", "13900001111"]),
        ("(555) 010-4477", "phone", ["5550104477"]),
        ("见 https://WWW.Example.com/Drive。", "link", ["example.com/Drive"]),
        ("(see example.org/a1.)", "link", ["example.org/a1"]),
        ("发到Care@example.com即可", "email", ["care@example.com"]),
    ],
)
def test_dates_and_contacts_have_one_spelling(text, kind, keys):
    assert [(it.kind, it.key) for it in find_figures(text)] == [(kind, key) for key in keys]


@pytest.mark.parametrize(
    ("text", "hours"),
    [("下午四点", [16]), ("9:00-21:30", [9, 21.5]), ("晚上9点半", [21.5]), ("9am to 5:30 p.m.", [9, 17.5])],
)
def test_a_time_is_minutes_after_midnight(text, hours):
    assert [(it.kind, it.value) for it in find_figures(text)] == [("time", hour * 60) for hour in hours]


def test_units_convert_only_at_a_fixed_rate():
    assert canonical_unit("公斤") == canonical_unit("KG") == "kg"
    assert canonical_unit("颜色") is None
    assert dimension("斤") == "weight"
    assert convert(Decimal(3), "斤", "kg") == Decimal("1.5")
    assert convert(Decimal(2), "year", "month") == 24
    assert convert(Decimal(1), "USD", "CNY") is None
    assert convert(Decimal(1), "workday", "day") is None


def test_numbers_are_written_plainly():
    assert [format_number(Decimal(it)) for it in ("1E+3", "4.60", "100.0")] == ["1000", "4.6", "100"]


def test_chinese_numerals_agree_with_another_library():
    draw = random.Random(1)
    for _ in range(2000):
        number = draw.randrange(2, 10 ** draw.randint(1, 9))
        assert amounts(f"共{cn2an.an2cn(number)}元") == [(number, None, "CNY")]


def test_any_text_gives_figures_in_order_that_index_it():
    draw = random.Random(2)
    pieces = [
        *"0123456789０５.,-~:/% 万千百十亿点半两一七零年月日元块折成多第周分之wkx$@",
        "to",
        "am",
        "May ",
        ".com",
    ]
    for _ in range(5000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 14)))
        position = 0
        for figure in find_figures(text):
            assert position <= figure.start < figure.end, text
            assert figure.text == text[figure.start : figure.end], text
            position = figure.end
