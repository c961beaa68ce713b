import random
from decimal import Decimal
from fractions import Fraction

import pytest

from bot.tables.calculator import calculate, result_of


def value(expression):
    return result_of(calculate(expression).sources[0])


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.1 + 0.2", "0.3"),
        ("26.5万 - 23.1万", "34000"),
        ("1,200 × 3", "3600"),
        ("（１００＋２０）÷４", "30"),
        ("899元 x 2台 =", "1798"),
        ("$1,000 * 30%", "300"),
        ("500 * 8.5折", "425"),
        ("2 ** 10", "1024"),
        ("3²", "9"),
        ("-2^2", "-4"),
        ("3千克 * 2", "6"),
        ("2.5k + 1w", "12500"),
        ("100 / 3", "33.3333"),
        ("'12 乘以 12 = ?'", "144"),
    ],
)
def test_reads_arithmetic_as_people_write_it(expression, expected):
    assert value(expression) == Decimal(expected)


def test_evidence_shows_the_operands_and_the_result():
    assert str(calculate("（2万-500）×30%")) == "(20000 - 500) * 0.3 = 5850"


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1 +",
        "(1",
        "1 2",
        "1 / 0",
        "0 / 0",
        "9^9^9",
        "10^500",
        "(-8)^0.5",
        "price * 2",
        "len('a')",
        "(" * 100 + "1" + ")" * 100,
        "1+" * 200 + "1",
        "2^" * 140 + "2",
        "1e5",
    ],
)
def test_refuses_what_has_no_value_with_advice(expression):
    with pytest.raises(ValueError, match=r"\. [A-Z]"):
        calculate(expression)


def test_agrees_with_exact_fractions():
    rng = random.Random(1)
    for _ in range(300):
        a, b, c, d = (rng.randint(1, 9999) for _ in range(4))
        exact = a + Fraction(b * (c - d), 8)
        assert value(f"{a:,} + {b} * ({c} - {d}) / 8") == Decimal(exact.numerator) / exact.denominator


def test_any_text_gives_a_result_or_a_value_error():
    rng = random.Random(2)
    results = 0
    for _ in range(2000):
        try:
            calculate("".join(rng.choices("0123456789.+-*/^()% 万×,x元", k=rng.randint(1, 12))))
            results += 1
        except ValueError:
            pass
    assert results > 100
