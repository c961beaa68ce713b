"""A denial that a product has something, against the cells that list what it has."""

from collections.abc import Iterator

from bot.check.assertions import HAVING, Assertion, assertions_of
from bot.check.claim import Claim, Grounds, Mismatch
from bot.check.clauses import FREE_OF, grammar, items_of, negations
from bot.check.statements import RowCell, cells_of
from bot.check.vocabulary import attributes_in, cue, listed
from bot.check.words import Gist, gist

_SAME = 0.75  # With this share of each one's words in the other, two items are the same.
_NO_INGREDIENTS = ("stock.yes", "stock.no", "grants.free", "grants.discount", "evidence.cost")


def denied_content(claim: Claim, cells: tuple[RowCell, ...], grounds: Grounds) -> Iterator[Mismatch]:
    if not (claim.clause.has_negation or FREE_OF.search(claim.clause.text)):
        return
    for said in (it.spelt_out for it in assertions_of(claim)):
        if not said.denies or grammar("needless").within(said.text):
            continue
        for cell in (it for it in cells if it.answer is None and not _lists_what_is_lacking(it)):
            for thing in said.things:
                is_certain = _compare(thing, said, cell, claim, grounds)
                if is_certain is not None:
                    yield Mismatch("cell", cell.quote, cell.source, is_certain)


def _compare(thing: Gist, said: Assertion, cell: RowCell, claim: Claim, grounds: Grounds) -> bool | None:
    """Whether the cell certainly has the thing. None if nothing suggests that it has."""
    is_made_of = listed("drafts.cells.ingredients").within(cell.column)
    is_contents = is_made_of or listed("drafts.cells.contents").within(cell.column)
    is_had = is_contents or _describes(cell)
    values = _affirmed(cell)
    if any(thing.share_in(it) >= _SAME and it.share_in(thing) >= _SAME for it in values):
        # Other words before the negation may limit it: 儿童款不含酒精.
        is_limited = items_of(said.text, *HAVING) and not _is_the_product(said.lead, cell, claim)
        # 不含酒精的，… may open a remark about other goods.
        may_describe = claim.clause.text.endswith("的") and not (claim.clause.named or "是" in said.lead)
        return is_had and not (is_limited or may_describe)
    if not (is_contents and values and _denies_containing(said, claim, is_made_of)) or _is_denied(
        thing, claim, grounds
    ):
        return None
    if len(thing.runs) == 1 and any(it.runs[-1].endswith(thing.runs[0]) for it in values):
        return is_made_of and thing.is_chinese  # 鸡蛋 is 蛋, but "coconut milk" is no milk.
    if _is_no_content(said, cell):
        return None
    # The sheet's own word for an item would be in this cell too. A class of food need not be.
    in_column = (it for row in grounds.rows for it in cells_of(row) if it.column == cell.column)
    is_sheets_word = any(thing.runs == value.runs for it in in_column for value in it.items)
    return None if is_sheets_word and not is_made_of else False


def _denies_containing(said: Assertion, claim: Claim, is_made_of: bool) -> bool:
    if listed("drafts.cells.lacking").within(claim.clause.text) or FREE_OF.search(claim.clause.text):
        return True
    if not (is_made_of and listed("drafts.cells.none").within(claim.clause.text)):
        return False
    is_asked = any(
        it.named and thing.shares_a_word(it.gist) for it in claim.question.clauses for thing in said.things
    )
    return claim.named or is_asked or listed("drafts.cells.inside").within(said.lead)


def _affirmed(cell: RowCell) -> tuple[Gist, ...]:
    """The cell's items up to its first negation, which may govern all that follow."""
    text = cell.value.replace("，", ",").replace("；", ",").replace(";", ",")
    if denied := negations(text):
        start = denied[0][0]
        text = text[: max(text.rfind(",", 0, start), text.rfind("、", 0, start), 0)]
    # Figures are checked as figures: without them, 6寸 and 8寸 would be the same words.
    items = (it for piece in FREE_OF.sub(",", text).split(",") for it in cue("joiner").split(piece))
    return items_of(",".join(it for it in items if not any(map(str.isdigit, it))), *HAVING)


def _lists_what_is_lacking(cell: RowCell) -> bool:
    lists = ("drafts.cells.optional", "drafts.cells.barred", "drafts.evidence.charged")
    return bool(negations(cell.column)) or any(listed(it).within(cell.column) for it in lists)


def _describes(cell: RowCell) -> bool:
    """Under any other header, a list may be of things to bring or to avoid."""
    return (
        listed("drafts.cells.features").within(cell.column)
        or listed("drafts.grammar.kinds").ends(cell.column)
        or cue("category").within(cell.column)
    )


def _is_the_product(lead: str, cell: RowCell, claim: Claim) -> bool:
    """The words only point to the row or its column: 这款蛋糕里, "the ingredients"."""
    words = gist(lead, *HAVING, "drafts.cells.ingredients", "drafts.cells.contents")
    kinds = (it.value for it in cells_of(cell.source) if cue("category").within(it.column))
    own = gist(" ".join([cell.source.title.lower(), cell.column, *kinds]))
    return words.size - words.shared_with(own | claim.asked) < 2


def _is_denied(thing: Gist, claim: Claim, grounds: Grounds) -> bool:
    """The evidence says so itself."""
    denials = (it.clause for it in grounds.about(claim) if it.clause.negation)
    cells = (it for row in grounds.rows if row.title in claim.subjects for it in cells_of(row))
    lacking = (gist(it.value) for it in cells if _lists_what_is_lacking(it))
    return any(thing.share_in(it) >= _SAME for it in (*(it.gist for it in denials), *lacking))


def _is_no_content(said: Assertion, cell: RowCell) -> bool:
    """It denies stock, a size, a colour, another product or a fee, and not what is in this one."""
    text = said.text
    return (
        any(map(str.isdigit, text if items_of(text, *HAVING) else said.lead))
        or listed("drafts.grammar.kinds").ends(text.rstrip("的."))
        or any(it.runs[-1][-2:] == cell.source.title[-2:] for it in said.things if it.size > 2)
        or bool(attributes_in(text, vague=True))
        or any(listed(f"drafts.{it}").within(text) for it in _NO_INGREDIENTS)
        or any(it.column in text for it in cells_of(cell.source) if it is not cell)
    )
