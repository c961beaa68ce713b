"""Whether a question wants rows chosen, and from which table."""

from bot.tables.concepts import PLACE, STOCK
from bot.tables.cues import BOUNDS, Cue
from bot.tables.links import NOUN, VERB
from bot.tables.query import YES
from bot.tables.tools import MOST_ROWS
from bot.tables.wish_reader import read_wishes
from bot.understanding.question import Question
from bot.understanding.search import SEEKING, Search
from bot.understanding.search_or_focus import is_about_the_focus
from bot.understanding.subjects import MOST_UNASKED, Subject

_MOST_TABLES = 3


def searches_in(question: Question, subject: Subject) -> list[Search]:
    """Empty if the question is no search. Several, if it is as much about one table as about another."""
    if any(len(name.rows) == 1 for name in subject.named) and not question.says(*SEEKING, Cue.THAN, Cue.HAVE):
        return []
    index = question.index
    searches = [
        Search(question, subject, read_wishes(index, table, question.links)) for table in index.tables
    ]
    if len(searches) > 1:
        best = max(search.claim for search in searches)
        searches = [search for search in searches if search.claim == best][:_MOST_TABLES]
    return searches if _is_a_search(searches[0]) else []


def _is_a_search(search: Search) -> bool:
    question, named = search.question, search.named
    if any(len(name.rows) == 1 for name in named):
        # A row that is named is the subject, unless rows of a kind are plainly sought after it.
        is_kind_after = any(at > named[-1].at for at in search.kinds)
        return search.has_wishes and is_kind_after and question.says(Cue.FIND, Cue.LISTING)
    is_asked_of_them = any(
        question.links[it.at].clause in question.yes_or_no_clauses and it.at < min(search.placed, default=0)
        for it in named
        if len(it.rows) <= MOST_UNASKED
    )
    if is_asked_of_them and not (search.describes or question.says(*SEEKING)):
        return False  # 草莓蛋糕有鸡蛋吗, where it comes in two sizes.
    if search.has_wishes:
        return (bool(named) or not is_about_the_focus(search)) and _wants_rows(search)
    is_of_a_row = bool(named) or (search.subject.is_pointed_at and question.says(Cue.IT, Cue.THEM))
    if search.wishes.unchecked and search.kinds and search.is_sought and not is_of_a_row:
        return True
    if search.wishes.asked:
        return not named and _asks_for_a_column_of_all(search)
    return bool(named) and question.says(*SEEKING) if is_of_a_row else _asks_what_there_is(search)


def _asks_for_a_column_of_all(search: Search) -> bool:
    """电饭煲多少钱, or 套餐多少钱 where there are few."""
    is_plain = not any(link.word_class for link in search.question.links)
    is_small = bool(search.kinds) and not search.subject.rows and len(search.table.rows) <= MOST_ROWS
    return (search.is_scoped or is_small) and is_plain and all(item.columns for item in search.wishes.asked)


def _asks_what_there_is(search: Search) -> bool:
    question = search.question
    if not search.heads:
        if question.index.has_documents and not search.table.is_offered and not search.subject.rows:
            return False  # 这事找谁 asks for no row of a table that some page happens to have.
        return question.says(Cue.FIND, Cue.LISTING, Cue.OTHER) and not search.other_words
    # With a row under discussion, 去哪些地方 asks about that row.
    if search.subject.rows and not (
        search.kinds or question.says(Cue.COMPANY, Cue.OTHER, Cue.HAVE, Cue.FIND)
    ):
        return False
    if all(question.links[at].word_class for at in search.heads) and not question.says(Cue.FIND, Cue.BUY):
        return False  # 有货车吗 only shares a character with what we have.
    is_wanted = search.is_described or (question.says(Cue.BUY) and not question.asks_outright)
    return search.is_sought or is_wanted or (search.is_scoped and not search.other_words)


def _wants_rows(search: Search) -> bool:
    """Wishes alone are a search; but beside a question about something else they are only its setting."""
    if _asks_about_something_else(search):
        return False
    if search.is_sought or _states_firm_wishes(search) or search.narrows_a_list:
        return True
    is_a_feature = search.question.open_clauses and all(
        it.condition.value == YES for it in search.wishes.found
    )
    return not search.other_words and (
        search.describes or not (is_a_feature or search.question.says(Cue.WHAT))
    )


def _asks_about_something_else(search: Search) -> bool:
    """预售的多久发货 asks for what no column has, and 本田飞度油耗多少 about one model of the make."""
    question, links = search.question, search.question.links
    asked = [it for it in search.wishes.asked if links[it.first].clause in question.open_clauses]
    is_lacking = any(
        not (it.columns or it.attribute.is_vague or it.attribute.direction or STOCK in it.attribute.concepts)
        for it in asked
    )
    # Asked of another table's column, a yes or no is not a search of this one.
    is_lacking = is_lacking or any(
        not it.columns
        and links[it.first].has_columns
        and links[it.first].clause in question.yes_or_no_clauses
        for it in search.wishes.asked
        if it.attribute.is_noun and it.first not in search.wishes.unchecked
    )
    goes_on = any(it.word_class == NOUN for at in search.placed for it in links[at + 1 : at + 2])
    return (is_lacking and not question.says(*SEEKING)) or (bool(asked) and goes_on and not search.is_sought)


def _states_firm_wishes(search: Search) -> bool:
    question, links = search.question, search.question.links
    firm = [wish for wish in search.wishes.found if wish.is_firm]
    if not firm:
        return False
    stating = {links[wish.at].clause for wish in firm}
    is_had = any(links[at].clause in stating for at in question.where(Cue.HAVE))
    is_of_a_kind = any(links[at].is_linked for at in search.kinds)
    asks_where = any(PLACE in item.attribute.concepts for item in search.wishes.asked)
    if asks_where or (search.describes and (is_of_a_kind or (is_had and not question.says(Cue.WHY)))):
        return True
    asking = question.open_clauses | question.yes_or_no_clauses
    others = (links[at] for at in search.other_words if links[at].clause in asking)
    if any(it.word_class != VERB or it.clause in stating for it in others):
        return False
    return search.ends_in_a_description or question.says(Cue.WANT, Cue.HAVE, Cue.WITHOUT, *BOUNDS)
