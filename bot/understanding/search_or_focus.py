"""Whether words that could be wishes are instead about the rows under discussion."""

from bot.tables.asked import asked_in
from bot.tables.concepts import COLOUR
from bot.tables.cues import BOUNDS, POINTERS, Cue
from bot.tables.links import any_plays
from bot.tables.ordering import Order
from bot.tables.table import Table
from bot.understanding.search import Search


def is_about_the_focus(search: Search) -> bool:
    """ "Does it have a gym" and "which is cheaper" are about the rows under discussion."""
    question, links, wishes, rows = search.question, search.question.links, search.wishes, search.subject.rows
    is_of_a_kind = bool(search.kinds) and (search.is_sought or search.describes)
    if question.says(Cue.FIND, Cue.OTHER) or question.sets_a_budget or is_of_a_kind or search.narrows_a_list:
        return False
    if _only_describes_the_focus(search):
        return True
    if not rows and search.is_sought and any(wish.is_firm for wish in wishes.found):
        return False  # Whatever 那里 points at, it is no row.
    stating = {links[wish.at].clause for wish in wishes.found}
    asking = {links[item.first].clause for item in wishes.asked if item.attribute.is_noun}
    pointing = {link.clause for link in links if link.plays(*POINTERS)}
    is_elsewhere = not search.table.holds_any(rows) and any(
        wish.is_firm and not wish.is_named for wish in wishes.found
    )
    is_asked_of_it = bool(rows) and not pointing.isdisjoint(
        question.open_clauses | question.yes_or_no_clauses
    )
    if is_asked_of_it and not (is_elsewhere or _picks_among_them(search)):
        return True
    if wishes.order and not wishes.found:
        return _orders_the_focus(search, wishes.order)
    is_yes_or_no = not stating.isdisjoint(question.yes_or_no_clauses)
    is_wanted = any(links[at].clause in stating - question.open_clauses for at in question.where(Cue.WANT))
    if not _picks_among_them(search) and (pointing & asking or (pointing & stating and not is_wanted)):
        return True
    if search.is_sought or (is_wanted and not is_yes_or_no):
        return False
    if not search.table.holds_any(rows):
        return bool(rows and asking)
    if is_yes_or_no and not _asks_for_others(search):
        return True
    return (bool(asking) and not search.describes) or _seeks_agreement(search)


def _asks_for_others(search: Search) -> bool:
    """As 有带泳池的吗, 有SUV吗 and 五百以下有没有 do."""
    found, having = search.wishes.found, search.question.where(Cue.HAVE)
    is_bounded = any(
        wish.condition.operator[0] in "<>" and wish.at < max(having, default=0) for wish in found
    )
    is_an_option = all(_is_an_option(search.table, wish.condition.column) for wish in found)
    is_a_kind = any(
        _is_a_kind(search.table, it.condition.column) and it.at > min(having, default=0) for it in found
    )
    return bool(having) and (search.describes or is_bounded or is_a_kind) and not is_an_option


def _seeks_agreement(search: Search) -> bool:
    """经过南站的吧 is said of the one row, if it is true of it."""
    question, rows = search.question, search.subject.rows
    agreeing = {question.links[at].clause for at in question.where(Cue.CONFIRM)}
    wishes = [it for it in search.wishes.found if question.links[it.at].clause in agreeing]
    meeting = question.products.selector.meeting
    is_true = all(rows[0] in meeting(search.table, wish.condition) for wish in wishes)
    return len(rows) == 1 and bool(wishes) and is_true and not question.says(*BOUNDS)


def _only_describes_the_focus(search: Search) -> bool:
    """A cell of the one row is asked for, and the rest is an aside or true of that row: 几点能到南站."""
    question, wishes, rows = search.question, search.wishes, search.subject.rows
    if len(rows) != 1 or search.is_sought or search.describes or not wishes.found:
        return False
    table = question.index.table_of(rows[0])
    asking = {question.links[item.first].clause for item in asked_in(table, question.links) if item.columns}
    wanting = {question.links[at].clause for at in question.where(Cue.WANT, *BOUNDS)}
    return not asking.isdisjoint(question.open_clauses) and all(
        rows[0] in question.products.selector.meeting(search.table, wish.condition)
        or question.links[wish.at].clause not in question.asking_clauses | wanting
        for wish in wishes.found
    )


def _picks_among_them(search: Search) -> bool:
    """The pointer only says where to look: 这里面有带泳池的吗, 有比它便宜的吗."""
    question = search.question
    return search.describes and question.says(Cue.HAVE) and question.says(Cue.THEM, Cue.THAN)


def _orders_the_focus(search: Search, order: Order) -> bool:
    """哪个便宜 compares the rows just listed, and 它的最低价 asks about one; 最轻的呢 searches again."""
    question = search.question
    is_afresh = question.says(Cue.HAVE) or (
        order.extreme and question.says(Cue.AGAIN, Cue.COMPANY, Cue.THING)
    )
    is_of_one = any_plays(question.links[: order.asked.first], *POINTERS) and not order.comparative
    return is_of_one or (len(search.subject.rows) > 1 and not is_afresh)


def _is_a_kind(table: Table, column: str) -> bool:
    """A row is one of the column's values, and does not have it."""
    return column in table.values and table.is_a_choice(column) and not table.is_switch(column)


def _is_an_option(table: Table, column: str) -> bool:
    """One row comes in each of the column's values, as it does in colours."""
    return table.is_list(column) and table.concept_of(column) in (COLOUR, "size")
