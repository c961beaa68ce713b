"""From a search to the query that answers it, with the wishes of earlier turns."""

from collections.abc import Sequence
from dataclasses import replace

from bot.tables.bounds import handful
from bot.tables.cues import Cue
from bot.tables.links import NOUN, any_plays, beside_plays
from bot.tables.positions import is_ruled_out
from bot.tables.query import ANY_COLUMN, Condition, Query, sort_keys
from bot.tables.tools import MOST_ROWS
from bot.understanding.requests import Decline, Documents, Facts, Listing, Opening, Request
from bot.understanding.search import Search

_LEADING = (Cue.OF, Cue.FIND, Cue.BUY, Cue.HAVE, Cue.WHICH, Cue.LISTING)


def listings_for(searches: Sequence[Search]) -> list[Request]:
    """One listing for each table that has something to show."""
    selector = searches[0].question.products.selector
    listings = [
        _with_earlier_wishes(search, _without_guesses(search, _listing(search))) for search in searches
    ]
    listings = [it for it in listings if selector.select(it.query).rows] or listings[:1]
    if len(listings) > 1 and all(it.query.limit == 1 for it in listings):
        listings = [_best(searches[0], listings)]
    first = _unless_about_something_else(searches[0], listings[0])
    return [first, *listings[1:]] if isinstance(first, Listing) else [first]


def _listing(search: Search) -> Listing:
    question, links, table, wishes = search.question, search.question.links, search.table, search.wishes
    naming = [at for at, it in enumerate(links) if (it.category or it.name) and at not in search.placed]
    naming = [at for at in naming if not beside_plays(links, at, -1, Cue.THAN)]
    unwanted = [at for at in naming if is_ruled_out(links, at)]
    scope = [at for at in naming if at not in unwanted and _is_a_scope(search, at)]
    # In 游戏装得多, the word is the subject of a remark.
    scope = [at for at in scope if not _opens_a_remark(search, at)]
    # In 草莓蛋糕, the kind adds nothing to the part of a name before it.
    scope = [at for at in scope if not (links[at].category and at - 1 in scope and links[at - 1].name)]
    # In 用不惯滚筒，找个波轮的, only the clause that seeks says what is sought.
    seeking = {links[at].clause for at in question.where(Cue.FIND, Cue.LISTING, Cue.WHICH, Cue.HAVE)}
    passed_over = [at for at in scope if links[at].clause < min(seeking, default=0)]
    if len(passed_over) < len(scope) or any(
        links[at].kinds and links[at].clause in seeking for at in search.heads
    ):
        scope, naming = ([at for at in it if at not in passed_over] for it in (scope, naming))
    # A row that the others are to be near, or to go with, is a wish that no column answers.
    landmarks = [
        at
        for at in naming
        if at not in (*unwanted, *scope) and any_plays(links[at + 1 : at + 3], Cue.OF, Cue.AROUND)
    ]
    seen = question.focus.products if question.says(Cue.OTHER, Cue.THE_OTHER) else ()
    conditions, order = wishes.conditions, wishes.order
    used = {condition.column for condition in conditions}
    asked = (
        it
        for it in wishes.asked
        if it.is_price or (it.attribute.is_noun and (it.attribute.headers or it.attribute.concepts))
    )
    budget = next((it.column for it in conditions if it.column in table.prices and it.value), "")
    query = Query(
        names=tuple(dict.fromkeys(links[at].text for at in scope)),
        conditions=conditions,
        order=order.column if order else budget,
        descending=bool(order and order.descending),
        limit=_limit(search),
        show=tuple(
            dict.fromkeys(
                name
                for it in asked
                for name in it.columns[:2]
                if name not in used and not links[it.first].cues
            )
        ),
        without=tuple(links[at].text for at in unwanted) or seen,
        table=question.products.selector.label(table),
    )
    unchecked = tuple(links[at].text for at in (*wishes.unchecked, *landmarks))
    return Listing(_with_comparison(search, query), question.says(Cue.COUNT), unchecked)


def _is_a_scope(search: Search, at: int) -> bool:
    link = search.question.links[at]
    return search.table.holds_any(link.name.rows if link.name and len(link.name.rows) > 1 else link.category)


def _opens_a_remark(search: Search, at: int) -> bool:
    links = search.question.links
    clause = [place for place, it in enumerate(links) if it.clause == links[at].clause]
    is_plain = not any(
        links[it].plays(*_LEADING, Cue.WHAT, Cue.WHETHER) or it in search.placed for it in clause
    )
    return (
        is_plain
        and bool(search.placed)
        and len(clause) > 2
        and not any_plays(links[clause[0] : at], Cue.WANT)
    )


def _limit(search: Search) -> int | None:
    question, order = search.question, search.wishes.order
    picks_one = question.says(Cue.WHICH) and not question.says(Cue.SECOND, Cue.THIRD)
    if order is None or not (order.extreme or picks_one):
        return None
    return max(1, *(handful(it.figure) for at, it in enumerate(question.links) if at not in search.placed))


def _with_comparison(search: Search, query: Query) -> Query:
    """ "Anything cheaper?" is bounded by the row named after "than", or else by those under discussion."""
    question, order = search.question, search.wishes.order
    if order is None:
        return query
    named = [min(it.rows) for it in search.subject.named if beside_plays(question.links, it.at, -1, Cue.THAN)]
    is_relative = order.comparative and not search.wishes.found and len(question.in_focus) == 1
    rows = [row for row in named or (question.in_focus if is_relative else ()) if row in search.table.rows]
    products = [question.index.products[row] for row in rows]
    keys = [key for key in sort_keys(products, order.column, order.descending) if key is not None]
    if not keys:
        return query
    bound = Condition(
        order.column, ">" if order.descending else "<", -min(keys) if order.descending else min(keys)
    )
    names = query.names or tuple(question.index.categories_of(rows)[:1])
    return replace(query, names=names, conditions=(*query.conditions, bound))


def _without_guesses(search: Search, listing: Listing) -> Listing:
    """If nothing fits, the words that cells merely happen to hold become wishes that we could not check."""
    guesses = {wish.condition: wish.at for wish in search.wishes.found if not wish.is_firm}
    query = listing.query
    firm = tuple(it for it in query.conditions if it not in guesses)
    if not guesses or not (firm or query.names) or search.question.products.selector.select(query).rows:
        return listing
    words = (search.question.links[at].text for at in guesses.values())
    return replace(listing, query=replace(query, conditions=firm), unchecked=(*listing.unchecked, *words))


def _with_earlier_wishes(search: Search, listing: Listing) -> Listing:
    """Wishes build up: those of the last search hold until they are replaced, or until nothing meets them."""
    query, question, table = listing.query, search.question, search.table
    selector, earlier = question.products.selector, question.last_search(table)
    is_narrowing = bool(query.conditions or query.without or query.order) and not query.limit
    is_narrowing = is_narrowing or search.is_described
    if earlier is None or ((search.heads or question.says(Cue.COMPANY)) and not is_narrowing):
        return listing
    if query.names and earlier.names and selector.scope(query.names) != selector.scope(earlier.names):
        return listing
    restated = {
        it.column for it in query.conditions if it.column != ANY_COLUMN and not table.is_list(it.column)
    }
    kept = tuple(it for it in earlier.conditions if it.column not in restated and it not in query.conditions)
    within = replace(query, names=query.names or earlier.names)
    both = replace(within, conditions=(*kept, *query.conditions))
    if selector.select(both).rows or not (query.conditions or query.names):
        return replace(listing, query=both, remembered=kept)
    alone = within if selector.select(within).rows else query
    return replace(
        listing, query=alone, dropped=bool((kept or alone != within) and selector.select(alone).rows)
    )


def _best(search: Search, listings: Sequence[Listing]) -> Listing:
    """ "The cheapest" has one answer, whichever table it is in."""
    index, selector = search.question.index, search.question.products.selector

    def key(listing: Listing) -> float:
        query = listing.query
        first = sort_keys([index.products[selector.select(query).rows[0]]], query.order, query.descending)[0]
        return float("inf") if first is None else float(first)

    return min(listings, key=key)


def _unless_about_something_else(search: Search, listing: Listing) -> Request:
    """The listing; but the documents come first, or alone, if the question's other words point there."""
    question, links, wishes, query = search.question, search.question.links, search.wishes, listing.query
    is_specific = any(
        it.is_named or (it.is_firm and it.condition.column not in search.table.prices) for it in wishes.found
    )
    stranger = "" if is_specific or search.kinds else _unknown_head(search)
    is_bare = not (query.conditions or query.order or query.without)
    # The noun before "buy" says who it is for.
    has_a_topic = any(
        (links[at].word_class == NOUN and not beside_plays(links, at, 1, Cue.BUY))
        or not (question.says(Cue.FIND, Cue.BUY) or search.is_described)
        for at in search.other_words
        if at not in wishes.unchecked
    )
    # A short table is worth showing whole, if the customer surely asked for its kind.
    is_sure = question.says(Cue.FIND, Cue.LISTING) or not all(links[at].word_class for at in search.heads)
    is_worth_showing = is_sure and len(search.table.rows) <= MOST_ROWS
    is_a_mere_wish = bool(wishes.unchecked) and not (query.names or is_worth_showing)
    if question.says(Cue.AVOID) or stranger or (is_bare and (has_a_topic or is_a_mere_wish)):
        return Documents(
            question.text,
            must_mention=(stranger,) if stranger else (),
            otherwise=Decline(stranger),
            search=query,
        )
    is_open = is_bare and not query.names and not question.says(Cue.LISTING, Cue.COUNT, Cue.HAVE, Cue.WHAT)
    is_open = is_open or (is_bare and not query.names and not search.heads and question.says(Cue.FIND))
    request: Request = Opening(query) if is_open and not (listing.unchecked or query.show) else listing
    rows = question.products.selector.select(query).rows
    if len(rows) == 1 and query.show and not (search.is_sought or listing.unchecked or listing.remembered):
        request = Facts(rows, query.show)  # The wishes only said which row is asked about.
    # The documents may say which rows have a feature, but a word that describes the rows is not their topic.
    features = [at for at in wishes.unchecked if beside_plays(links, at, -1, Cue.HAVE, Cue.WITH)]
    others = (
        links[at].text
        for at in (*search.other_words, *features)
        if at in features or at not in wishes.unchecked
    )
    words = () if is_specific else tuple(filter(question.index.in_documents, others))
    return Documents(question.text, must_mention=words, otherwise=request) if words else request


def _unknown_head(search: Search) -> str:
    """What is sought, if the table knows nothing of it: the 洗碗机 of 最便宜的洗碗机."""
    links = search.question.links
    for at, link in enumerate(links):
        is_before_a_head = any(at < head <= at + 2 for head in search.heads)
        if (
            link.word_class == NOUN
            and at not in search.placed
            and len(link.text) > 1
            and not is_before_a_head
        ):
            before = (it for it in links[max(at - 2, 0) : at] if it.clause == link.clause)
            is_led = any(it.plays(*_LEADING) or it.is_adjective or handful(it.figure) for it in before)
            if is_led or any_plays(links[at + 1 : at + 2], Cue.LISTING):
                return link.text
    return ""
