import pytest

from bot.language.text import read
from bot.tables.naming import NameLinker

NAMES = [
    "晨风 A1",
    "晨风 A1 Pro",
    "晨风 A2",
    "谷香 R3",
    "Series 3",
    "Series Y",
    "Ridge Merino Sweater",
    "Linen Shirt",
    "Packmule Cargo",
    "K20 Pro Max",
    "K20 Pro",
    "豪华海景大床房",
    "豪华海景双床房",
]
LINKER = NameLinker([[name] for name in NAMES], synonyms=(("谷香", "饭香"),))


def linked(text):
    return [
        sorted(NAMES[row] for row in link.rows) if not link.missing else None
        for link in LINKER.find(read(text))
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a1多少钱", ["晨风 A1"]),
        ("A1 A1 Pro", ["晨风 A1", "晨风 A1 Pro"]),
        ("k20promax", ["K20 Pro Max"]),
        ("seriesy和Series 3", ["Series Y", "Series 3"]),
        ("is the jumper warm", ["Ridge Merino Sweater"]),
        ("the pack mule", ["Packmule Cargo"]),
        ("海景大床还有吗", ["豪华海景大床房"]),
        ("饭香R3", ["谷香 R3"]),
        ("晨风A1 800元", ["晨风 A1"]),
        ("A2 plus a shirt", ["晨风 A2", "Linen Shirt"]),
    ],
)
def test_a_row_is_found_by_its_name_a_part_or_a_synonym(text, names):
    assert linked(text) == [[name] for name in names]


@pytest.mark.parametrize("text", ["晨风A3", "A9", "晨风 R3", "A1 Max", "Series 2", "linen sweater"])
def test_a_name_that_no_row_has_is_missing_and_not_the_nearest(text):
    assert linked(text) == [None]


def test_a_common_word_is_a_name_only_in_a_list_too_short_to_hold_it_by_chance():
    def finds(size):
        names = [["朋友小馆"], *([f"第{number}号门店"] for number in range(size))]
        return bool(NameLinker(names).find(read("朋友怎么样")))

    assert (finds(3), finds(3000)) == (True, False)
