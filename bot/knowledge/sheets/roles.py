"""What a table holds (products, an FAQ or something else), and which column is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.knowledge.contents import stem
from bot.knowledge.profile import FileRules
from bot.knowledge.sheets.cells import is_number, read_cell
from bot.knowledge.sheets.headers import is_money, is_price
from bot.knowledge.sheets.table import Table
from bot.knowledge.vocabulary import means
from bot.language.figures import dimension

_QUESTION = re.compile(r"[?？吗嗎呢]$|^(?:如何|怎[么样麼樣]|为什么|為什麼|(?i:how|what|why|can|do)\b)")
_NOT_NAMES = ("alias", "brand", "category", "code", "serial", "subject", "sold_by", "similar")
_SAMPLE = 200
_LONGEST_USUAL_NAME = 60


@dataclass(frozen=True)
class FaqColumns:
    question: int
    answer: int


@dataclass(frozen=True)
class ProductColumns:
    names: tuple[int, ...]
    prices: tuple[int, ...]
    """The main price first."""
    category: int | None
    codes: tuple[int, ...]
    aliases: tuple[int, ...]
    is_certain: bool
    """Otherwise it may only add details to products that another sheet lists."""


def faq_columns(table: Table, rules: FileRules) -> FaqColumns | None:
    if rules.kind not in ("", "faq"):
        return None
    columns = [at for at in range(len(table.headers)) if _is_text(table, at)]
    questions = _called(table, [rules.question]) or table.columns_meaning("question")
    answers = _called(table, [rules.answer]) or table.columns_meaning("answer")
    asking = [at for at in columns if _share([bool(_QUESTION.search(v)) for v in _sample(table, at)]) >= 0.6]
    if not answers and not rules.kind:
        questions = []  # Problems without answers are only a list.
    if not rules.kind and table.columns_meaning("plain_price"):
        asking = []  # The titles of books and courses may be questions.
    question = next(iter(questions or asking or (columns if rules.kind else [])), None)
    others = sorted(columns, key=lambda at: -sum(map(len, _sample(table, at))))
    answer = next((at for at in [*answers, *others] if at != question), None)
    return None if question is None or answer is None else FaqColumns(question, answer)


def product_columns(table: Table, rules: FileRules, file: str, in_sheet: bool) -> ProductColumns | None:
    if rules.kind not in ("", "products"):
        return None
    prices = list(dict.fromkeys(_called(table, [rules.price]) + _price_columns(table)))
    names = _called(table, rules.name) or _name_column(table, prices)
    if not names:
        return None
    is_told = bool(rules.kind or rules.name or rules.price)
    is_named_so = names[0] in table.columns_meaning("product", "model")
    if not (is_told or is_named_so) and _is_about_something_else(table, file):
        return None
    values = table.values(names[0])
    lists_each_once = len(set(values)) > 0.7 * len(values)
    if not (is_told or prices or (in_sheet and lists_each_once)):
        return None
    if is_named_so:
        lists_products = bool(prices) or not _is_about_something_else(table, file)
    else:
        lists_products = _sells(table, names[0], prices)
    categories = _called(table, [rules.category]) or table.columns_meaning("category")
    aliases = _called(table, rules.alias) or table.columns_meaning("alias")
    return ProductColumns(
        names=tuple(names),
        prices=tuple(at for at in prices if at not in names),
        category=next((at for at in categories if at not in names and _is_text(table, at)), None),
        codes=tuple(at for at in table.columns_meaning("model", "code") if at not in names),
        aliases=tuple(at for at in aliases if at not in names),
        is_certain=is_told or (in_sheet and lists_products),
    )


def lacks_names(table: Table) -> bool:
    return bool(table.columns_meaning("plain_price")) and not _name_column(table, _price_columns(table))


def serial_columns(table: Table) -> list[int]:
    """Columns that only number the rows."""
    found = []
    for at, header in enumerate(table.headers):
        values = table.values(at)
        if values and all(value.rstrip(".").isdecimal() and len(value) < 7 for value in values):
            counts_up = values[0] in ("0", "1") and len(set(values)) == len(values)
            may_count = header.name in ("", "#") or means(header.name, "headers.code")
            if means(header.name, "headers.serial") or (counts_up and may_count):
                found.append(at)
    return found


def _price_columns(table: Table) -> list[int]:
    named = [at for at in table.columns_meaning("plain_price", "price") if is_price(table.headers[at].name)]
    named = [at for at in named if _could_be_prices(table, at)]
    # A price that few rows have, such as a sale price, is not the main one.
    named.sort(key=lambda at: 2 * len(table.values(at)) < len(table.rows))
    excluded = table.columns_meaning("not_price")
    in_money = [at for at in range(len(table.headers)) if at not in excluded and _holds_money(table, at)]
    tiers = [at for at in table.columns_meaning("price_tier") if _mostly_numbers(table, at)]
    return named or in_money or sorted(tiers)


def _could_be_prices(table: Table, column: int) -> bool:
    values = _sample(table, column)
    return _share([len(value) > 40 for value in values]) < 0.5


def _holds_money(table: Table, column: int) -> bool:
    header = table.headers[column]
    if header.unit:
        return is_money(header.unit) and header.unit not in ("万", "萬")
    cells = [read_cell("", value, "") for value in _sample(table, column)]
    return _share([dimension(cell.unit) == "money" for cell in cells]) > 0.6


def _name_column(table: Table, prices: list[int]) -> list[int]:
    usable = [at for at in range(len(table.headers)) if at not in prices and table.values(at)]
    others = table.columns_meaning(*_NOT_NAMES)
    named = table.columns_meaning("product")
    named += [at for at in table.columns_meaning("name") if at not in others]
    named += table.columns_meaning("model")
    if found := [at for at in named if at in usable]:
        return found[:1]
    if named:
        return []
    details = table.columns_meaning("attribute")
    texts = [at for at in usable if at not in details and _is_text(table, at) and _is_short(table, at)]
    varied = [at for at in texts if len(set(table.values(at))) > len(table.rows) / 2]
    unknown = [at for at in texts if at not in others and at not in table.columns_meaning("variant")]
    codes = [at for at in table.columns_meaning("code") if at in usable]
    # The first column is the name even where it repeats, once for each size.
    likely = [at for at in unknown if at in varied or at == 0]
    choices = [*likely, *varied, *codes] if prices else [*codes, *varied]
    return choices[:1]


def _is_about_something_else(table: Table, file: str) -> bool:
    categories = table.columns_meaning("category")
    leading = next((at for at in range(len(table.headers)) if at not in categories), 0)
    if leading in table.columns_meaning("subject") or table.columns_meaning("answer"):
        return True
    return any(
        means(title, "titles.not_products") for title in (table.title, table.sheet, table.place, stem(file))
    )


def _sells(table: Table, name: int, prices: list[int]) -> bool:
    """Vouchers and surcharges have names and amounts too, but are not what the company sells."""
    has_price = any(at in prices for at in table.columns_meaning("plain_price", "price", "price_tier"))
    is_unlabelled = bool(prices) and not table.headers[name].name
    charges = _share([means(value, "cells.charge") for value in _sample(table, name)])
    return (has_price or is_unlabelled) and charges <= 0.5


def _called(table: Table, names: Sequence[str]) -> list[int]:
    return [column for name in names if name for column in table.columns_called(name)[:1]]


def _sample(table: Table, column: int) -> list[str]:
    values = table.values(column)
    return values[:: max(1, len(values) // _SAMPLE)]


def _share(checks: Sequence[bool]) -> float:
    return sum(checks) / len(checks) if checks else 0.0


def _mostly_numbers(table: Table, column: int) -> bool:
    return _share([is_number(value) for value in _sample(table, column)]) > 0.5


def _is_text(table: Table, column: int) -> bool:
    return bool(table.values(column)) and not _mostly_numbers(table, column)


def _is_short(table: Table, column: int) -> bool:
    values = _sample(table, column)
    return _share([len(value) <= _LONGEST_USUAL_NAME and "。" not in value for value in values]) > 0.8
