"""Messages that only make sense after the last one: "the second", "and the Pro?", a bare name."""

from collections.abc import Sequence

from bot.planning.focus import Focus
from bot.planning.question import ORDINALS, Question
from bot.products.atoms import key
from bot.products.lexicon import Role, listed
from bot.products.tokens import Token, any_plays, playing

_SAYING_NOTHING = frozenset(
    {
        Role.FILLER,
        Role.OF,
        Role.THING,
        Role.IT,
        Role.AGAIN,
        Role.ALSO,
        Role.PLAIN,
        Role.HEARSAY,
        Role.BUY,
        *ORDINALS,
    }
)


def chosen(text: str, tokens: Sequence[Token], focus: Focus) -> str | None:
    """The candidate that "yes", "2" or "the second one" picks."""
    if not focus.offered:
        return None
    said = key(text)
    if said in listed("answers", "yes") and (len(focus.offered) == 1 or focus.about == "documents"):
        return focus.offered[0]
    picks = [ORDINALS[role] for token in tokens for role in token.roles if role in ORDINALS]
    if said.isdecimal() and len(said) == 1 and said != "0" and not any_plays(tokens, Role.NAME):
        picks = [int(said) - 1]
    elif not all(token.roles & _SAYING_NOTHING for token in tokens):
        return None
    return focus.offered[picks[0]] if picks and picks[0] < len(focus.offered) else None


def refuses(text: str, focus: Focus) -> bool:
    return bool(focus.offered) and key(text) in listed("answers", "no")


def repeated(question: Question) -> str | None:
    """The last question, asked of the subject that this message gives."""
    focus = question.focus
    if not (focus.before or focus.after) or not (focus.waiting or question.says(Role.AGAIN, Role.ALSO)):
        return None
    if not all(
        token.plays(Role.NAME, Role.VALUE) or token.roles & _SAYING_NOTHING for token in question.tokens
    ):
        return None
    subjects = [_name(question, token) for token in playing(question.tokens, Role.NAME)]
    if question.says(Role.PLAIN):
        subjects = [question.sheet.products[row].name for row in question.named[:1]]
    elif not subjects and focus.waiting:
        subjects = _by_value(question)
    return f"{focus.before} {' & '.join(subjects)} {focus.after}".strip() if subjects else None


def template(question: Question, message: str) -> tuple[str, str]:
    """The question's text before and after its subject. `message` is what its tokens were cut from."""
    tokens = question.tokens
    subjects = question.where(Role.NAME) or question.where(Role.IT, Role.THEM)[:1]
    if not subjects:
        return "", question.text
    before = message[tokens[0].start : tokens[subjects[0]].start]
    return before.strip(), message[tokens[subjects[-1]].end : tokens[-1].end].strip()


def _name(question: Question, token: Token) -> str:
    mention = token.mention
    if mention and mention.single and not mention.kind:
        return question.sheet.products[min(mention.rows)].name
    return token.text


def _by_value(question: Question) -> list[str]:
    """The candidates that "the white one" picks out."""
    sheet = question.sheet
    values = [token.value for token in question.tokens if token.value]
    rows = (sheet.names.row(name) for name in question.focus.offered) if values else ()
    products = (sheet.products[row] for row in rows if row is not None)
    return [
        product.name
        for product in products
        if all((cell := product.cells.get(it.column)) and sheet.values.says(cell, it.text) for it in values)
    ]
