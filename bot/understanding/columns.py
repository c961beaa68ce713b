"""Which cells answer a question about rows, and whether they are to be compared."""

from collections.abc import Iterator, Sequence

from bot.language.figures import dimension, find_figures
from bot.tables.asked import Asked, asked_in
from bot.tables.concepts import DESCRIPTION, SEATS, STOCK, concepts, group
from bot.tables.cues import Cue
from bot.tables.links import beside
from bot.tables.ordering import is_praised, read_order
from bot.tables.table import Table
from bot.tables.values import affirms
from bot.understanding.quantities import is_periodic, pack_column
from bot.understanding.question import Question
from bot.understanding.requests import Facts, RowList
from bot.understanding.subjects import Subject

_AMOUNTS = ("weight", "volume")
_MOST_COLUMNS = 3  # For one word of the question, such as "size".


def asked_of(question: Question, table: Table, rows: RowList) -> list[Asked]:
    """Without what is said in passing, as in "I am afraid it is dear", and what may be only a filler."""
    asked = []
    for item in asked_in(table, question.links):
        link = question.links[item.first]
        is_idle = item.first == item.last and link.plays(Cue.FILLER) and not link.plays(Cue.WHAT)
        # 小孩 is mostly background, but 小孩能进吗 asks about the column for children.
        is_meant = any(map(table.is_switch, item.columns)) or (
            bool(item.attribute.headers) and link.clause in question.open_clauses
        )
        is_idle = is_idle or (
            is_praised(question.links, item) and _is_beside_the_question(question, link.clause)
        )
        if (is_meant or not is_idle) and link.clause in question.asking_clauses:
            asked.append(_in_prose(table, rows, item))
    return asked


def _is_beside_the_question(question: Question, clause: int) -> bool:
    return (
        bool(question.open_clauses) and clause < min(question.open_clauses) and not question.says(Cue.WHICH)
    )


def facts_for(question: Question, subject: Subject, table: Table, asked: Sequence[Asked]) -> Facts:
    rows, is_a_difference = subject.rows, asks_for_a_difference(question)
    order = read_order(table, question.links, asked) if len(rows) > 1 else None
    others = (item for item in asked if order is None or item != order.asked)
    columns = [name for item in others for name in _best_columns(item)]
    if order and columns and question.says(Cue.IT, Cue.THING) and not is_a_difference:
        # "What colours does the cheaper one have" is about that one.
        ranked = question.products.selector.ranked(table, rows, order.column, order.descending)
        return Facts(tuple(ranked[:1]), tuple(columns))
    columns = [order.column, *columns] if order else columns
    columns += _kind_if_supposed(question, subject, table)
    columns = columns if asked or columns else _unspoken(question, subject, table, is_a_difference)
    columns += _what_the_price_buys(question, table, rows, columns)
    columns += _stock_if_sold_out(table, rows, columns)
    # A yearly price less a monthly one means nothing.
    is_comparable = bool(columns) and (len(rows) > 1 or not any(is_periodic(table, it) for it in columns))
    is_top = question.says(Cue.TOP)
    return Facts(rows, tuple(dict.fromkeys(columns)), (), order, is_a_difference and is_comparable, is_top)


def asks_for_a_difference(question: Question) -> bool:
    """差多少, 贵多少, 多几公里, "how much more"."""
    links = question.links
    if question.says(Cue.DIFFERENCE):
        return question.says(Cue.AMOUNT) or any(it.attribute for it in links)
    for at, link in enumerate(links):
        if link.is_adjective or (link.plays(Cue.MORE, Cue.LESS) and not link.is_chinese):
            other = beside(links, at, 1 if link.is_chinese else -1)
            if other is not None and (links[other].is_an_ask or links[other].plays(Cue.AMOUNT)):
                return True
    return False


def _best_columns(item: Asked) -> tuple[str, ...]:
    return item.columns[: 1 if item.attribute.is_vague and not item.is_price else _MOST_COLUMNS]


def _unspoken(question: Question, subject: Subject, table: Table, is_a_difference: bool) -> list[str]:
    """差多少 is about the last column, and a bare 多少 about the price."""
    links = question.links
    if is_a_difference and len(subject.rows) > 1:
        return [name for name in (*question.focus.columns[:1], *table.prices) if name in table.columns][:1]
    is_bare = not any(link.word_class or link.attribute for link in links)
    return list(table.prices) if subject.named and is_bare and links[-1].plays(Cue.AMOUNT) else []


def _what_the_price_buys(
    question: Question, table: Table, rows: RowList, columns: Sequence[str]
) -> list[str]:
    """Whoever asks about 半斤 or 12个 must be told that the price is for 150克, or for a box of four."""
    is_priced = not set(columns).isdisjoint(table.prices)

    def found() -> Iterator[str | None]:
        for at, figure in ((at, it.figure) for at, it in enumerate(question.links) if it.figure and rows):
            if columns or question.says(Cue.WHAT):
                yield pack_column(question, at, rows[0], of_packs=not columns)
            if is_priced and dimension(figure.unit) in _AMOUNTS:
                yield from table.in_unit(figure.unit)[:1]

    return list(filter(None, found()))


def _kind_if_supposed(question: Question, subject: Subject, table: Table) -> list[str]:
    """它是滚筒还是波轮 asks for the row's category."""
    links = question.links
    choices = (links[at - 1 : at + 2 : 2] for at in question.where(Cue.OR) if 0 < at < len(links) - 1)
    is_asked = any(all(it.category for it in pair) for pair in choices)
    return [table.category] if is_asked and subject.is_explicit and table.category else []


def _stock_if_sold_out(table: Table, rows: RowList, columns: Sequence[str]) -> list[str]:
    """Whoever asks the price of one row should hear that it cannot be had."""
    cells = table.products[rows[0]].cells if len(rows) == 1 else {}
    is_priced = any(name in columns and name in cells for name in table.prices)
    return [it for it in table.of_concept(STOCK)[:1] if is_priced and it in cells and not affirms(cells[it])]


def _in_prose(table: Table, rows: RowList, item: Asked) -> Asked:
    """Where a row has no cell for a measure, its description may give it: 适合3-5人."""
    cells = table.products[rows[0]].cells if len(rows) == 1 else {}
    keys = [key for key in item.attribute.concepts if key in (*group("individual"), SEATS)]
    if item.attribute.is_vague or not keys or not cells.keys().isdisjoint(item.columns):
        return item
    measures = {concepts()[key].dimension for key in keys} - {"", "duration"}
    prose = (cells[name] for name in table.of_concept(DESCRIPTION) if name in cells)
    giving = (it for it in prose if any(dimension(one.unit) in measures for one in find_figures(it.text)))
    return item._replace(columns=tuple(cell.column for cell in giving) or item.columns)
