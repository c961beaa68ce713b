"""Messages that only make sense after the last one: "the second", "and the Pro?", a correction."""

from collections.abc import Sequence

from bot.language.text import Text, keys_of
from bot.tables.cues import ORDINALS, Cue, listed
from bot.tables.links import Link
from bot.tables.naming import Rows
from bot.tables.positions import is_ruled_out
from bot.understanding.focus import Focus
from bot.understanding.question import Question, asks_outright, clauses
from bot.understanding.subjects import Subject, described_by, subject_of

_SAYING_NOTHING = (
    Cue.THING,
    Cue.IT,
    Cue.AGAIN,
    Cue.ALSO,
    Cue.PLAIN,
    Cue.BUY,
    Cue.WITHOUT,
    Cue.CONFIRM,
    Cue.THE_OTHER,
    *ORDINALS,
)


def chosen(text: Text, links: Sequence[Link], focus: Focus) -> str | None:
    """The candidate that "yes", "2" or "the second one" picks."""
    if not focus.offered:
        return None
    if text.keys in listed("words.yes").keys and (len(focus.offered) == 1 or focus.about == "documents"):
        return focus.offered[0]
    picks = [ORDINALS[cue] for link in links for cue in link.cues if cue in ORDINALS]
    said = "".join(text.keys)
    if said.isdecimal() and len(said) == 1 and said != "0":
        picks = [int(said) - 1]
    elif not all(link.is_idle or link.plays(*_SAYING_NOTHING) for link in links):
        return None
    return focus.offered[picks[0]] if picks and picks[0] < len(focus.offered) else None


def refuses(text: Text, focus: Focus) -> bool:
    return bool(focus.offered) and text.keys in listed("words.no").keys


def repeated(question: Question) -> str | None:
    """The last question, asked of the subject that this message gives."""
    focus, links = question.focus, question.links
    is_corrected = question.says(Cue.WITHOUT) and question.says(Cue.BE)
    if not (focus.before or focus.after) or not (
        focus.waiting or is_corrected or question.says(Cue.AGAIN, Cue.ALSO)
    ):
        return None
    subject = subject_of(question)
    names = {name.at for name in subject.named}
    content = _content(question, names)
    subjects = _picked(question, [links[at] for at in content]) if focus.waiting else []
    if not content and question.says(Cue.THE_OTHER) and subject.rows:
        subjects = [question.index.products[subject.rows[0]].name]
    if (
        not subjects
        and content
        and all(at in names or links[at].name or links[at].category for at in content)
    ):
        subjects = [_name(question, subject, at) for at in content]
    return f"{focus.before} {' & '.join(subjects)} {focus.after}".strip() if subjects else None


def _content(question: Question, names: set[int]) -> list[int]:
    """The places of the links that say more than "the same again"."""
    focus, links = question.focus, question.links
    # After A有车位吗, 那B有吗 asks the same.
    was_had = listed("cues.have").occurs_in(keys_of(focus.after))
    idle = (*_SAYING_NOTHING, *[Cue.HAVE, Cue.WHETHER] * was_had)
    content = [
        at for at, it in enumerate(links) if at in names or it.name or not (it.is_idle or it.plays(*idle))
    ]
    # In 有点贵，那B款呢, what comes before is a remark.
    remarks = {
        it[0].clause for it in clauses(links)[:-1] if not (asks_outright(it) or any(one.name for one in it))
    }
    is_after_a_remark = any(
        it.clause not in remarks and (it.name or it.plays(Cue.THE_OTHER)) for it in links
    ) and links[-1].plays(Cue.AGAIN)
    return [
        at
        for at in content
        if not (is_ruled_out(links, at) or (is_after_a_remark and links[at].clause in remarks))
    ]


def template(question: Question, subject: Subject, text: Text) -> tuple[str, str]:
    """The question's words before and after its subject. `text` is what its links were cut from."""
    links = question.links
    places = [name.at for name in subject.named] or [
        at for at, it in enumerate(links) if it.name or it.category
    ]
    places = places or question.where(Cue.IT, Cue.THEM)[:1]
    if not places:
        return "", question.text
    before = text.shown[text.atoms[links[0].start].start : text.atoms[links[places[0]].start].start]
    after = text.shown[text.atoms[links[places[-1]].stop - 1].end : text.atoms[links[-1].stop - 1].end]
    return before.strip(), after.strip()


def _name(question: Question, subject: Subject, at: int) -> str:
    rows = next((name.rows for name in subject.named if name.at == at), Rows())
    return question.index.products[min(rows)].name if len(rows) == 1 else question.links[at].text


def _picked(question: Question, content: Sequence[Link]) -> list[str]:
    """The candidates that "both", "the plain one" or "the white one" picks out."""
    index = question.index
    rows = Rows(index.rows_named(question.focus.offered))
    if content and all(link.plays(Cue.EACH, Cue.THEM) for link in content):
        return list(question.focus.offered)
    if not content and question.says(Cue.PLAIN) and rows:
        return [min((index.products[row].name for row in rows), key=len)]
    for link in content:
        rows &= (
            link.name.rows
            if link.name and not link.name.missing
            else described_by(question, link) | index.names.holding(link.keys)
        )
    return [index.products[min(rows)].name] if content and len(rows) == 1 else []
