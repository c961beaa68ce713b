"""Reading a whole message: its language, its questions, and what each one asks for."""

from dataclasses import dataclass, replace

from bot.knowledge import Knowledge
from bot.language.normalise import LANGUAGES, Language
from bot.tables import Products
from bot.tables.atoms import normalise
from bot.tables.lexicon import Role
from bot.tables.tokens import Token, any_plays, playing
from bot.tables.tools import MOST_ROWS
from bot.understanding import follow_ups
from bot.understanding.arithmetic import read_arithmetic
from bot.understanding.focus import Focus
from bot.understanding.language import language_of
from bot.understanding.parser import parse
from bot.understanding.question import Question, rows_named
from bot.understanding.requests import Choose, Documents, Facts, Faq, Listing, Request, SmallTalk, Sum
from bot.understanding.social import read_social
from bot.understanding.splitting import split


@dataclass(frozen=True)
class Part:
    request: Request
    focus: Focus
    """What is being talked about once it has been asked."""
    unsure: str = ""
    """The question, if it has words that the sheet does not explain. A model gets a search for it."""


@dataclass(frozen=True)
class Reading:
    language: Language
    parts: tuple[Part, ...]


def read_message(knowledge: Knowledge, products: Products, message: str, focus: Focus) -> Reading:
    sheet = products.sheet
    tokens = sheet.read(message, _context(products, focus))
    remembered = next((language for language in LANGUAGES if language == focus.language), None)
    language = language_of(tokens) or remembered or knowledge.language
    if follow_ups.refuses(message, focus):
        return Reading(language, (Part(SmallTalk("rephrase"), focus),))
    if choice := follow_ups.chosen(message, tokens, focus):
        message, tokens = choice, sheet.read(choice)
    if entry := knowledge.faq_entry(message):
        return Reading(
            language, (Part(Faq(entry), replace(focus, before="", after=message, about="documents")),)
        )
    only_a_name = len(tokens) == 1 and tokens[0].mention is not None and bool(tokens[0].mention.exact)
    if not only_a_name and (social := read_social(normalise(message))):
        return Reading(language, (Part(social, focus),))
    if arithmetic := read_arithmetic(sheet, message):
        return Reading(language, (Part(arithmetic, focus),))
    if again := follow_ups.repeated(Question(sheet, message, tokens, focus)):
        message, tokens = again, sheet.read(again)
    return Reading(language, _parts(products, message, tokens, focus))


def _context(products: Products, focus: Focus) -> tuple[int, ...]:
    return rows_named(products.sheet, (*focus.offered, *focus.products))


def _parts(products: Products, message: str, tokens: list[Token], focus: Focus) -> tuple[Part, ...]:
    pieces = split(tokens)
    shown = normalise(message).shown
    parts: list[Part] = []
    for piece in pieces:
        text = message if len(pieces) == 1 else shown[piece[0].start : piece[-1].end]
        question = Question(products.sheet, text, piece, focus)
        unsure = text if any_plays(piece, Role.UNKNOWN) else ""
        for request in parse(question):
            focus = _moved(products, replace(question, focus=focus), request, shown)
            parts.append(Part(request, focus, unsure))
    return tuple(parts)


def _moved(products: Products, question: Question, request: Request, shown: str) -> Focus:
    before, after = follow_ups.template(question, shown)
    focus = replace(question.focus, before=before, after=after, topic=_topic(question, request))
    while isinstance(request, Documents) and isinstance(request.otherwise, Facts | Listing | Sum | Choose):
        request = request.otherwise
    match request:
        case Facts(rows=rows, columns=columns):
            return replace(talking_about(products, focus, rows), columns=columns, about="facts")
        case Sum(items=items):
            rows = tuple(dict.fromkeys(item.row for item in items))
            return replace(talking_about(products, focus, rows), columns=(items[0].column,), about="facts")
        case Listing(query=query):
            found = products.table.select(query).rows
            focus = talking_about(products, focus, found if len(found) <= MOST_ROWS or query.order else ())
            return replace(focus, scope=query.names, columns=query.columns[-1:], about="listing")
        case Documents(rows=rows):
            return replace(talking_about(products, focus, rows) if rows else focus, about="documents")
        case Choose(rows=rows):
            return replace(
                talking_about(products, focus, rows if len(rows) <= MOST_ROWS else ()), about="facts"
            )
    return replace(talking_about(products, focus, ()), about="facts")


def _topic(question: Question, request: Request) -> str:
    if not isinstance(request, Documents) or request.named:
        return ""
    words = [token.text for token in playing(question.tokens, Role.UNKNOWN)]
    return " ".join(words) or question.focus.topic


def talking_about(products: Products, focus: Focus, rows: tuple[int, ...]) -> Focus:
    names = tuple(products.sheet.products[row].name for row in rows[:MOST_ROWS])
    if names == focus.products:
        return focus
    earlier = tuple(name for name in dict.fromkeys((*focus.products, *focus.earlier)) if name not in names)
    return replace(focus, products=names, earlier=earlier[:2], scope=())
