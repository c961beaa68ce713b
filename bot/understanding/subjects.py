"""Which rows a question is about: those that it names, or those that it points back at."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.language.figures import dimension
from bot.tables.bounds import operator_at
from bot.tables.cues import ORDINALS, POINTERS, Cue
from bot.tables.links import NOUN, Link, any_plays, beside_plays
from bot.tables.naming import NameLink, Rows
from bot.tables.positions import is_ruled_out
from bot.tables.query import Condition
from bot.understanding.question import Question
from bot.understanding.requests import RowList

MOST_UNASKED = 3  # Up to this many rows are all answered for, rather than asking which is meant.
_MOST_NAMES = 8
_MOST_SAMPLED = 20
_JOINING = (Cue.ALSO, Cue.THAN, Cue.PLUS, Cue.COMPARE, Cue.EACH, Cue.TOTAL)
_MEANING_ALL = (Cue.EACH, Cue.THEM, Cue.WHICH, Cue.COMPARE, Cue.DIFFERENCE)


@dataclass(frozen=True)
class Named:
    """One name in a question."""

    at: int
    rows: Rows


@dataclass(frozen=True)
class Subject:
    rows: RowList = ()
    """Those that are named; with no name, those under discussion that the question may be about."""
    named: tuple[Named, ...] = ()
    is_pointed_at: bool = False
    """A word such as "it" or 这家门店 stands for the rows."""
    is_ambiguous: bool = False
    """A name or a pointer fits several rows, and nothing says that all of them are meant."""
    version: str = ""
    """A version of the row that the customer names, such as 高性能版."""
    missing: str = ""
    """A name that no row has."""
    relatives: RowList = ()
    """The rows with a name like the missing one."""

    @property
    def is_explicit(self) -> bool:
        return bool(self.named) or self.is_pointed_at


def subject_of(question: Question) -> Subject:
    named: list[Named] = []
    discussed = question.index.rows_named(question.focus.offered) or question.in_focus or question.earlier[:2]
    for at, link in enumerate(question.links):
        if not (link.name or link.hint or link.figure or link.is_value) or len(named) >= _MOST_NAMES:
            continue
        if missing := _missing_name(question, at):
            return Subject(
                _rows_of(named),
                tuple(named),
                missing=missing,
                relatives=tuple(sorted(link.name.rows if link.name else ())),
            )
        context = [*(min(name.rows) for name in named if len(name.rows) == 1), *discussed]
        rows = _rows_at(question, at, context, bool(named))
        if rows and not is_ruled_out(question.links, at) and all(rows != name.rows for name in named):
            named.append(Named(at, _narrowed(question, rows)))
    if named := _clearest(question, named, discussed):
        return Subject(
            _rows_of(named), tuple(named), is_ambiguous=any(_is_ambiguous(question, it) for it in named)
        )
    recalled, is_pointed_at = _recalled(question)
    means_all = question.says(*_MEANING_ALL) or any(link.is_adjective for link in question.links)
    return Subject(
        recalled,
        (),
        (is_pointed_at or (question.goes_on and _is_about_a_column(question))) and bool(recalled),
        len(recalled) > MOST_UNASKED and not means_all,
    )


def _is_about_a_column(question: Question) -> bool:
    return any(link.has_columns for link in question.links) and not question.says(Cue.COMPANY)


def with_names_linked(question: Question, subject: Subject) -> Question:
    """A figure or a common word that turned out to be a name is nothing else, and a wish is no name."""
    names, links = {it.at: it.rows for it in subject.named}, list(question.links)
    for at, it in enumerate(links):
        if at in names and it.name is None:
            links[at] = Link(
                it.start, it.stop, it.text, it.keys, it.clause, name=NameLink(it.start, it.stop, names[at])
            )
        elif at not in names and it.name and (it.is_value or _describes_a_kind(question, at)):
            links[at] = it._replace(name=None, word_class="" if it.is_value else NOUN)
    return question if links == question.links else replace(question, links=links)


def described_by(question: Question, link: Link) -> Rows:
    """The rows that a category, a value or a word of their names fits."""
    if link.name or not (link.category or link.values or link.figure or link.word_class):
        return Rows()
    columns = (question.index.tables[it.table].values.get(it.column) for it in link.values)
    return link.category.union(link.hint, *(values.rows_saying(link.keys) for values in columns if values))


def _rows_of(named: Sequence[Named]) -> RowList:
    return tuple(dict.fromkeys(row for name in named for row in sorted(name.rows)))


def _rows_at(question: Question, at: int, context: Sequence[int], follows_a_name: bool) -> Rows:
    link, names = question.links[at], question.index.names
    if link.name and link.name.exact:
        return names.related(link.name.rows, context) or link.name.rows
    if link.is_value and any_plays(question.links[at + 1 : at + 2], Cue.IT):
        # 九寨沟那个团: a value says which row is meant.
        valued = described_by(question, link._replace(name=None))
        valued = valued.intersection(context) or valued
        if len(valued) == 1:
            return valued
    if link.name and _describes_a_kind(question, at):
        return Rows()
    if link.name and link.is_value:
        # 美术 is every art class, though only one has it in its name.
        columns = ((question.index.tables[it.table], it.column) for it in link.values)
        is_a_kind = any(not table.is_list(column) for table, column in columns)
        valued = described_by(question, link._replace(name=None)) if is_a_kind else link.name.rows
        return Rows() if follows_a_name or names.is_long or not valued <= link.name.rows else link.name.rows
    if link.name:
        return names.plainest(names.related(link.name.rows, context) or link.name.rows, link.keys[-1])
    if link.figure and _may_be_a_name(question.links, at):
        rows = names.holding(link.keys)
        rows = names.related(rows, context) or (rows if len(rows) == 1 and not link.figure.unit else Rows())
        return rows or _costing(question, at)
    # A common word is a name once that row is under discussion: 博物馆, after the museum was suggested.
    return link.hint.intersection(context) if link.word_class == NOUN else Rows()


def _costing(question: Question, at: int) -> Rows:
    """The one row whose price the figure is: 39的和59的, 2999那款."""
    figure, index = question.links[at].figure, question.index
    is_sought = question.says(Cue.FIND, Cue.HAVE, Cue.LISTING) and not question.says(Cue.COMPARE)
    is_a_label = any_plays(question.links[at + 1 : at + 2], Cue.OF, Cue.IT) and not is_sought
    if (
        figure is None
        or figure.value is None
        or figure.high
        or not is_a_label
        or dimension(figure.unit) not in ("money", "")
    ):
        return Rows()
    priced = ((it, Condition(it.prices[0], "=", figure.value)) for it in index.tables if it.prices)
    rows = Rows(
        row for table, condition in priced for row in question.products.selector.meeting(table, condition)
    )
    return rows if len(rows) == 1 else Rows()


def _describes_a_kind(question: Question, at: int) -> bool:
    """In 想要个i5的游戏本, the part of a name is one more wish."""
    following = question.links[at + 1 : at + 3]
    is_before_a_kind = any_plays(following[:1], Cue.OF) and any(
        it.category or it.kinds or it.plays(Cue.THING) for it in following[1:]
    )
    return is_before_a_kind and question.says(Cue.FIND, Cue.LISTING, Cue.HAVE, Cue.WHICH)


def _may_be_a_name(links: Sequence[Link], at: int) -> bool:
    """The 3 of "3和Y", the 200 of "than the 200", or the 6寸 of 8寸比6寸."""
    if beside_plays(links, at, -1, Cue.THAN):
        return True
    is_joined = any(beside_plays(links, at, step, Cue.ALSO, Cue.IT, Cue.AGAIN) for step in (-1, 1))
    return is_joined and operator_at(links, at) is None


def _missing_name(question: Question, at: int) -> str:
    """A name that is not ours, or a part of ours that another maker's name stands before: 华美A1."""
    links, link = question.links, question.links[at]
    if link.name is None or link.name.missing:
        return link.text if link.name else ""
    if other := _other_name(question, at):
        return other
    first = at - 2 if at > 1 and links[at - 1].plays(Cue.OF) else at - 1
    if (
        link.name.exact
        or question.says(Cue.FIND, Cue.LISTING)
        or first < 0
        or links[first].clause != link.clause
    ):
        return ""
    before = links[first]
    is_a_proper_noun = before.word_class == NOUN and len(before.text) > 1 and not before.text.islower()
    return (
        question.written(links[first : at + 1])
        if is_a_proper_noun and not _is_ours(question, before, link.name.rows)
        else ""
    )


def _other_name(question: Question, at: int) -> str:
    """A name that starts and ends as one of ours does, with something else between: 浙江省肿瘤医院."""
    links, name = question.links, question.links[at].name
    rest = list(
        takewhile(
            lambda it: bool(it.kinds) or (it.word_class == NOUN and not it.hint), links[at + 1 : at + 4]
        )
    )
    if links[at].is_value:
        return ""  # 摇滚演唱会 is a wish and a kind.
    if name is None or name.exact or len(name.rows) > 1 or len(ending := question.written(rest)) <= 2:
        return ""
    is_alike = ending[-2:] == question.index.products[min(name.rows)].name[-2:]
    return links[at].text + ending if is_alike else ""


def _is_ours(question: Question, word: Link, rows: Rows) -> bool:
    """The word is the company's name, says what the rows are, or is in their names or cells."""
    index = question.index
    if word.hint & rows or index.is_the_company(word.text) or index.kinds_like(word):
        return True
    cells = (cell for row in sorted(rows)[:_MOST_SAMPLED] for cell in index.products[row].cells.values())
    return any(word.text.lower() in cell.text.lower() for cell in cells)


def _narrowed(question: Question, rows: Rows) -> Rows:
    """Of the rows that a name fits, those that the other words fit too: 8寸的栗子蛋糕, "the white one"."""
    for link in question.links:
        if len(rows) == 1:
            break
        kinds = (question.index.tables[number].rows for number in link.kinds)
        rows = (
            rows & described_by(question, link)
            or Rows(row for kind in kinds for row in rows if row in kind)
            or rows
        )
    return rows


def _clearest(question: Question, named: list[Named], discussed: Collection[int]) -> list[Named]:
    """Without a part of a name that only repeats a fuller one, or that is said in passing."""
    links = question.links
    kept = [it for it in named if not any(other.rows < it.rows for other in named)]
    if question.says(*_JOINING):
        return kept
    kept = [it for it in kept if (name := links[it.at].name) and name.exact] or kept
    if asking := [it for it in kept if links[it.at].clause in question.asking_clauses]:
        return asking
    if not question.says(Cue.IT):
        return kept
    # In "I love barbecue, what is its address", the pointer passes over a word that many names have.
    return [it for it in kept if len(it.rows) == 1 or not discussed][-1:]


def _is_ambiguous(question: Question, name: Named) -> bool:
    link, count = question.links[name.at].name, len(name.rows)
    if count == 1 or (link is not None and link.exact and count <= MOST_UNASKED):
        return False
    is_counted = any(it.figure and it.figure.value == count for it in question.links)
    return count > _MOST_NAMES or not (question.says(*_MEANING_ALL) or is_counted)


def _recalled(question: Question) -> tuple[RowList, bool]:
    """The rows under discussion that the question may be about, and whether a word points at them."""
    in_focus, recent = question.in_focus, (*question.in_focus, *question.earlier)
    asking = [link for link in question.links if link.clause in question.asking_clauses]
    listed = question.index.rows_named(question.focus.offered) or (
        in_focus if len(in_focus) > 1 else recent[::-1][-2:]
    )
    if question.says(Cue.THE_OTHER) and len(in_focus) == 1:
        others = (row for row in question.earlier if row in question.index.table_of(in_focus[0]).rows)
        return tuple(others)[:1], True
    # In 第一个看过了，第二个呢, the one that is asked about counts.
    ordinals = [ORDINALS[cue] for link in (*question.links, *asking) for cue in link.cues if cue in ORDINALS]
    for place in ordinals[-1:] if listed else ():
        return (listed[place],) if place < len(listed) else (), True
    if kind := _kind_pointed_at(question, asking) or _kind_pointed_at(question, question.links):
        return tuple(row for row in in_focus if row in kind) or tuple(row for row in recent if row in kind)[
            :1
        ], True
    if (
        question.says(Cue.THEM)
        and len(in_focus) == 1
        and not any_plays(asking, Cue.IT)
        and question.earlier
        and not question.says(Cue.OF)
    ):
        return (question.earlier[0], *in_focus), True
    looks_back = question.says(Cue.RECALL) or (question.says(Cue.IT) and question.focus.about == "listing")
    return in_focus or (question.earlier[:1] if looks_back else ()), any_plays(asking, *POINTERS)


def _kind_pointed_at(question: Question, links: Sequence[Link]) -> Collection[int]:
    """The rows of the last kind that the words name."""
    tables = question.index.tables
    for at, link in reversed(list(enumerate(links))):
        if link.category and beside_plays(links, at, -1, Cue.IT, Cue.RECALL):
            return link.category
        if len(link.kinds) == 1:
            return tables[link.kinds[0]].rows
        alike = question.index.kinds_like(link) if link.word_class == NOUN else ()
        if len(alike) == 1 and tables[alike[0]].holds_any((*question.in_focus, *question.earlier)):
            return tables[alike[0]].rows
    return ()
