"""Answers from the documents and the FAQ."""

import re
from collections.abc import Callable, Sequence

from bot.answers.context import AnswerContext, PartAnswer
from bot.answers.records import COMPANY_INFO, PRODUCT_TABLE
from bot.documents import Excerpt
from bot.evidence import Source
from bot.language.figures import dimension, find_figures
from bot.language.normalise import has_han, squash
from bot.language.text import keys_of, search_terms
from bot.tables.cues import listed
from bot.understanding.requests import Decline, Documents, Faq, Request, RowList

CLAUSE_END = re.compile(r"[，；。\n]|[,;.] ")
_MOST_SUBJECTS = 3
_PRICE_DIMENSIONS = ("money", "discount", "points", "")
# How much of a question an excerpt must cover to be preferred to an answer from the sheet.
_OVERRULING = 0.65


def answer_faq(context: AnswerContext, request: Faq) -> PartAnswer | None:
    entry = request.entry
    if context.find(COMPANY_INFO, entry.title) is None:
        return None
    return PartAnswer(dict(entry.fields).get("answer", entry.text), sources=(entry,))


def answer_documents(
    context: AnswerContext, request: Documents, answer: Callable[[AnswerContext, Request], PartAnswer | None]
) -> PartAnswer | None:
    about = _about(context, request.rows)
    sources = _search(context, request.question, about if request.named else ())
    # Asked for now, so that a model has both to choose from.
    otherwise = answer(context, request.otherwise)
    if request.named and 0 < len(request.rows) <= _MOST_SUBJECTS and isinstance(request.otherwise, Decline):
        context.find_rows(request.rows)
    if request.search:
        context.find(PRODUCT_TABLE, str(request.search))
    if sources is None:
        return None
    excerpt = context.reader.extract(request.question, sources, about)
    if (
        excerpt is None
        or not _bears_on(context, excerpt, request)
        or _is_of_others(context, excerpt, request)
    ):
        return otherwise
    if excerpt.certainty == "sure":
        return PartAnswer(excerpt.text, sources=tuple(excerpt.sources))
    if otherwise is None or otherwise.status != "no_answer" or not excerpt.candidates:
        return otherwise
    options = context.join("items", (context.say("marks.quoted", text=it) for it in excerpt.candidates))
    return PartAnswer(
        context.say("choose.topic", options=options), "clarify", candidates=tuple(excerpt.candidates)
    )


def _search(context: AnswerContext, question: str, about: Sequence[str]) -> list[Source] | None:
    """The question as it stands; and again with its subject, if the documents speak of that by name."""
    unsaid = [it for it in about if squash(it) not in squash(question) and context.index.in_documents(it)]
    found = [
        context.find(COMPANY_INFO, query)
        for query in dict.fromkeys([question, " ".join([question, *unsaid])])
    ]
    sources = {
        (it.file, it.location, it.text): it for evidence in found if evidence for it in evidence.sources
    }
    return None if None in found else list(sources.values())


def _about(context: AnswerContext, rows: RowList) -> list[str]:
    """The product's name and category: a document may speak of either."""
    categories = context.index.categories_of(rows)
    names = context.names(rows) if len(rows) == 1 else []
    return [*names, *(categories if len(categories) <= _MOST_SUBJECTS else ())]


def mentions(excerpt: Excerpt, words: Sequence[str]) -> bool:
    written = set(search_terms(" ".join([excerpt.text, *(source.title for source in excerpt.sources)])))
    return any(set(search_terms(word)) <= written for word in words)


def rows_spoken_of(context: AnswerContext, text: str) -> set[int]:
    """The rows that a passage names, by name, category or kind."""
    links = context.index.link(text)[1]
    kinds = (
        context.index.tables[number].rows
        for link in links
        for number in link.kinds
        if len(context.index.tables) > 1
    )
    return set[int]().union(*(link.name.rows if link.name else link.category for link in links), *kinds)


def _is_of_others(context: AnswerContext, excerpt: Excerpt, request: Documents) -> bool:
    """It speaks of other rows by name, or of none where it must, and says nothing of the one asked about."""
    if not (request.named and len(request.rows) == 1):
        return False
    if request.rows[0] in rows_spoken_of(
        context, "\n".join([excerpt.text, *(it.title for it in excerpt.sources)])
    ):
        return False
    openings = (context.index.link(line)[1][:1] for line in excerpt.text.splitlines())
    return request.must_name or any(it.name and len(it.name.rows) == 1 for line in openings for it in line)


def _gives_a_price(text: str) -> bool:
    """Any amount counts in English, where "how much" asks for more than prices."""
    units = (dimension(figure.unit) for figure in find_figures(text) if figure.kind == "quantity")
    is_costed = listed("words.cost").occurs_in(keys_of(text))
    return is_costed or any(unit in _PRICE_DIMENSIONS or not has_han(text) for unit in units)


def _bears_on(context: AnswerContext, excerpt: Excerpt, request: Documents) -> bool:
    """It speaks of the words that sent the question to the documents, literally or in other words."""
    if request.priced and not _gives_a_price(excerpt.text):
        return False
    if not request.must_mention:
        return True
    if not isinstance(request.otherwise, Decline) or request.otherwise.product:
        words = [word for word in request.must_mention if len(word) > 1 or not request.priced]
        return excerpt.score >= _OVERRULING and mentions(excerpt, words)
    pairs = [
        term for word in request.must_mention for term in search_terms(word) if len(term) > 1 or term == word
    ]
    return mentions(excerpt, pairs) or any(
        context.reader.extract(word, excerpt.sources) for word in request.must_mention
    )
