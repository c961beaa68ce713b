"""Messages that only make sense after the last one: "the second", "and the Pro?", a bare name."""

from collections.abc import Sequence

from bot.tables.atoms import key
from bot.tables.lexicon import Role, listed
from bot.tables.tokens import Token, any_plays
from bot.understanding.focus import Focus
from bot.understanding.question import ORDINALS, Question, rows_named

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
    content = [token for token in question.tokens if token.mention or not token.roles & _SAYING_NOTHING]
    if question.says(Role.PLAIN) and not (focus.waiting and not question.named):
        subjects = [question.sheet.products[row].name for row in question.named[:1]] if not content else []
    else:
        subjects = _picked(question, content)
    if not subjects and all(token.mention for token in content):
        subjects = [_name(question, token) for token in content]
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


def _picked(question: Question, content: Sequence[Token]) -> list[str]:
    """The candidate, or the sibling of the last product, that "the large" or "the white one" picks out."""
    sheet, focus = question.sheet, question.focus
    if any(token.mention and token.mention.exact for token in content):
        return []
    if focus.waiting:
        rows = rows_named(sheet, focus.offered)
        if question.says(Role.EACH, Role.THEM) and all(
            token.plays(Role.EACH, Role.THEM) for token in content
        ):
            return list(focus.offered)
        if not content and question.says(Role.PLAIN):
            return [sheet.products[row].name for row in rows if sheet.linker.base_of(row) == row][:1]
        fitting = [row for row in rows if content and all(_fits(question, row, token) for token in content)]
        return [sheet.products[row].name for row in fitting] if len(fitting) == 1 else []
    if len(content) == 1 and content[0].plays(Role.VALUE, Role.FIGURE) and len(question.in_focus) == 1:
        row = sheet.linker.sibling(question.in_focus[0], sheet.names.holding(content[0].words))
        return [] if row is None else [sheet.products[row].name]
    return []


def _fits(question: Question, row: int, token: Token) -> bool:
    sheet = question.sheet
    if token.mention:
        return row in token.mention.rows
    word = token.value.text if token.value else token.text
    described = (sheet.values.says(cell, word) for cell in sheet.products[row].cells.values())
    return row in sheet.names.holding(token.words) or (not token.attribute and any(described))
