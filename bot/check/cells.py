"""A claim about a product against that product's row: no value, feature or stock state that it lacks."""

from collections.abc import Iterator
from itertools import pairwise

from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import grammar, items_of
from bot.check.contents import denied_content
from bot.check.statements import RowCell, cells_of, gist_of, statements_of
from bot.check.switches import wrong_switch
from bot.check.vocabulary import cue, listed
from bot.check.words import Gist, gist
from bot.evidence import Source
from bot.language.readable import readable

_SAME = 0.75  # With this share of its words in a clause, a value is said there.
_UNKNOWN = 0.3  # With less than this share of its words in the row, an item is none of the row's.
_LONGEST_VALUE = 12  # A longer cell is prose, whose words any row may share.


def lacking_in_row(claim: Claim, grounds: Grounds) -> Mismatch | None:
    rows = [row for row in grounds.rows if row.title in claim.subjects and row.fields]
    if denial := _denies_what_we_have(claim, grounds):
        return denial
    if not rows or claim.clause.is_advice:
        return None
    # A short name may stand for several rows, and the claim then need fit only one.
    found = [max(_mismatches(claim, row, grounds), key=lambda it: it.certain, default=None) for row in rows]
    if all(found):
        return min(filter(None, found), key=lambda it: it.certain)
    return next(_false_of_any(claim, rows, grounds), None)


def _false_of_any(claim: Claim, rows: list[Source], grounds: Grounds) -> Iterator[Mismatch]:
    """What is said of "A and B" must hold for each."""
    clause = claim.clause
    if not clause.joins_names or any(cue(it).within(clause.text) for it in ("respectively", "compared")):
        return
    for cells in map(cells_of, rows):
        yield from wrong_switch(claim, cells, grounds)
        yield from denied_content(claim, cells, grounds)


def _denies_what_we_have(claim: Claim, grounds: Grounds) -> Mismatch | None:
    """ "We have no X", where a row is an X."""
    clause = claim.clause
    if not listed("drafts.have_none").within(clause.text) or clause.topic.size > 2 or len(clause.denied) != 1:
        return None
    thing = gist(clause.text[len(clause.affirmed) :], "drafts.have_none")
    for row in grounds.rows if thing.size >= 2 else ():
        kinds = [cell.value for cell in cells_of(row) if cue("category").within(cell.column)]
        is_one = thing.share_in(gist(readable(" ".join([row.title, *kinds])).lower())) == 1
        if is_one and all(_in_stock(cell.value) is not False for cell in cells_of(row)):
            return Mismatch("refused", row.text, row, certain=False)
    return None


def _mismatches(claim: Claim, row: Source, grounds: Grounds) -> Iterator[Mismatch]:
    cells = cells_of(row)
    yield from _stock(claim, cells)
    is_of_stock = _in_stock(claim.clause.text) is False
    yield from wrong_switch(
        claim, tuple(it for it in cells if not (is_of_stock and _in_stock(it.column))), grounds
    )
    yield from denied_content(claim, cells, grounds)
    if claim.clause.has_negation:
        return
    own = gist_of(row)
    is_a_list = cue("joiner").within(claim.clause.text)
    for cell in (it for it in cells if it.answer is None):
        if is_a_list and cell.is_list_of_words:
            yield from _added_to_the_list(claim, cell, grounds)
        if _gives_another_value(claim, cell, own):
            yield Mismatch("cell", cell.quote, row, certain=claim.named or not claim.is_implied)
    yield from _borrowed(claim, row, grounds)


def _known(claim: Claim, row: Source, grounds: Grounds) -> Gist:
    """The row's words. What a passage says on the claim's subject may be the product's too."""
    passages = (it for source in grounds.sources if source.kind != "product" for it in statements_of(source))
    related = (it.setting.parts for it in passages if it.setting.shares_a_word(claim.clause.gist))
    return Gist((), gist_of(row).parts.union(*related))


def _stock(claim: Claim, cells: tuple[RowCell, ...]) -> Iterator[Mismatch]:
    clause = claim.clause
    said = _in_stock(clause.text)
    # "Not in stock in red" denies less than the cell affirms.
    # 预售商品… is a rule about all such goods.
    is_general = not claim.named and cue("goods").within(clause.text)
    if said is None or is_general or (said and clause.negation):
        return
    for cell in cells:
        is_a_switch = cell.answer is not None and _in_stock(cell.column)
        state = cell.answer if is_a_switch else _in_stock(cell.value)  # In stock: No
        if len(cell.value) <= 2 * _LONGEST_VALUE and state == (not said):
            yield Mismatch("cell", cell.quote, cell.source)


def _in_stock(text: str) -> bool | None:
    if listed("drafts.stock.no").within(text):
        return False
    return True if listed("drafts.stock.yes").within(text) else None


def _added_to_the_list(claim: Claim, cell: RowCell, grounds: Grounds) -> Iterator[Mismatch]:
    """Beside the cell's values it lists something that the row has no word for."""
    text = claim.clause.text.replace(cell.column, " ")
    items = items_of(text, "drafts.cells.having")
    in_cell = [any(value.share_in(item) >= _SAME for value in cell.items) for item in items]
    # The first and last items run on into the rest of the clause, so only the nearest words count.
    pairs = list(pairwise(zip(items, in_cell, strict=True)))
    extra = [gist(item.runs[0]) for (_, before), (item, own) in pairs if before and not own]
    extra += [gist(item.runs[-1]) for (item, own), (_, after) in pairs if after and not own]
    for item in extra:
        if (
            item.shares_a_word(_known(claim, cell.source, grounds))
            or item.share_in(gist_of(cell.source)) >= _UNKNOWN
        ):
            continue
        # With one of the cell's values left out, the item may be that value in other words.
        has_all = all(any(value.share_in(it) >= _SAME for it in items) for value in cell.items)
        in_column = (it for row in grounds.rows for it in cells_of(row) if it.column == cell.column)
        is_anothers = any(item.shares_a_word(value) for it in in_column for value in it.items)
        yield Mismatch("cell", cell.quote, cell.source, certain=has_all or is_anothers)


def _gives_another_value(claim: Claim, cell: RowCell, own: Gist) -> bool:
    """It names the column and then another value, or has a word of the column's kind: 红色 for 颜色."""
    text, column = claim.clause.text, cell.column
    if (
        column[-1:] not in text
        or any(map(str.isdigit, cell.value))
        or len(cell.value) > _LONGEST_VALUE
        or not cell.items
    ):
        return False
    _, named, rest = text.partition(column)
    if named and listed("drafts.grammar.copula").starts(rest):
        value = gist(rest)
        if value and value.is_chinese == cell.items[0].is_chinese and not value.shared_with(own):
            return True
    kind = column[-1:]
    if not listed("drafts.grammar.kinds").equals(kind):
        return False
    words = (
        run[at - 1 : at + 1] for run in claim.clause.gist.runs for at in range(1, len(run)) if run[at] == kind
    )
    return any(
        word != column and word[0] not in own.parts and not listed("drafts.grammar.kind_names").equals(word)
        for word in words
    )


def _borrowed(claim: Claim, row: Source, grounds: Grounds) -> Iterator[Mismatch]:
    """A value that another row has in one of this row's columns."""
    clause = claim.clause
    others = [
        it for it in grounds.rows if it.title not in claim.subjects and clause.gist.shares_a_word(gist_of(it))
    ]
    if not others or cue("compared").within(clause.text):
        return
    columns = {cell.column: cell for cell in cells_of(row)}
    for cell in (cell for other in others for cell in cells_of(other) if cell.column in columns):
        for value in cell.items:
            is_said = 2 <= value.size <= _LONGEST_VALUE and value.share_in(clause.gist) == 1
            if not is_said or value.share_in(gist_of(row)) >= _SAME:
                continue
            is_unknown = value.share_in(_known(claim, row, grounds)) < 1
            if claim.named or (is_unknown and grammar("affirming").within(clause.text)):
                certain = claim.named and (is_unknown or len(items_of(clause.text)) > 1)
                yield Mismatch("cell", columns[cell.column].quote, row, certain)
