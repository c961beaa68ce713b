"""Choosing what to quote around the best statement, and setting it out for a customer."""

import re
from collections.abc import Iterable, Iterator

from bot.documents.matching import PassageMatch
from bot.documents.passage import FIRST_STATEMENT, HEADING, ReadPassage
from bot.documents.question import SYNONYM
from bot.documents.statements import LISTED
from bot.language.lexicon import word_list
from bot.language.normalise import has_han, shorten
from bot.language.text import keys_of, search_terms

# In the measure of `size`.
SHORT_ANSWER = 200
_LONGEST_LIST = 500
_LONGEST_STEPS = 1_500

_RIVAL = 0.4  # The share of the best statement's score from which another sentence is quoted too.
_TIE = 0.9  # The same, for another item or row.
_QUESTION_MARKS = ("?", "？")
_CLAUSE = re.compile(r".+?(?:[，；]|[,;]\s|$)", re.DOTALL)
_FIRST_PHRASE = re.compile(r"[，。！～~,.!：:—\n]")
_SOFTENER = re.compile(r"^(?:亲亲?|您好|你好)[，,！!~～\s]*|[的哦呢哈啊呀]+$")
_LINK = re.compile(r" ?\( https?://\S+ \)")


def size(text: str) -> int:
    """In Han characters, links aside. English needs about twice as many letters for the same content."""
    length = len(_LINK.sub("", text))
    return length if has_han(text) else length // 2


def quote(match: PassageMatch) -> str:
    """With its heading or question, where it would mislead or mean nothing without."""
    passage, text = match.passage, bare_quote(match)
    if passage.is_faq or passage.headings[-1].endswith(_QUESTION_MARKS):
        return with_question(passage, text) if opens_with_verdict(text) else text
    return with_heading(passage.headings[-1], text) if _needs_heading(match, text) else text


def bare_quote(match: PassageMatch, limit: int = SHORT_ANSWER) -> str:
    passage = match.passage
    if passage.is_faq:
        return passage.body
    if size(passage.statements[match.place].shown) > SHORT_ANSWER:
        return _best_clauses(match)
    return set_out(passage, chosen_places(match, limit))


def opening(passage: ReadPassage, limit: int = _LONGEST_LIST) -> str:
    """The start of a section, for a customer who asks for it by its heading."""
    if passage.is_faq:
        return passage.body
    places = _fitting(passage, range(len(passage.statements)), limit)
    places = _steps_around(passage, places[-1]) + places if limit == _LONGEST_LIST else places
    return shorten(with_heading(passage.headings[-1], set_out(passage, places)), 2 * _LONGEST_STEPS)


def opens_with_verdict(text: str) -> bool:
    """A bare yes or no, which is true only of its own question."""
    first = _FIRST_PHRASE.split(_SOFTENER.sub("", text), maxsplit=1)[0]
    return not word_list("asking.verdicts").keys.isdisjoint(map(keys_of, (first, _SOFTENER.sub("", first))))


def with_question(passage: ReadPassage, text: str) -> str:
    return f"{' · '.join(passage.headings[-2:])}\n{text}"


def with_heading(heading: str, text: str) -> str:
    heading = heading.rstrip(":：.。")
    if not heading or text.startswith(heading):
        return text
    if heading.endswith(_QUESTION_MARKS):
        return f"{heading}\n{text}"
    colon, space = ("：", "") if has_han(heading) else (":", " ")
    has_own_colon = "：" in text[:20] or ": " in text[:40]
    return heading + colon + ("\n" if "\n" in text or has_own_colon else space) + text


def chosen_places(match: PassageMatch, limit: int = SHORT_ANSWER) -> list[int]:
    """What to quote: steps whole, the items asked about, or the sentences that bear on the question."""
    passage, statements, scores = match.passage, match.passage.statements, match.scores
    first = min(match.place + (statements[match.place].shape == "lead"), len(statements) - 1)
    lead = statements[first].lead
    leading = [] if lead is None else [lead]
    if steps := _steps_around(passage, first):
        return steps
    if statements[first].shape in LISTED:
        alike = [at for at, it in enumerate(statements) if it.shape in LISTED and it.lead == lead]
        least = _TIE * max(scores[at] for at in alike)
        wanted = [at for at in alike if scores[at] >= least] or [first]
        return _fitting(
            passage, [*leading, first, *wanted] if first in wanted else leading + wanted, _LONGEST_LIST
        )
    wanted = [match.place, first, *leading, *_companions(match)]
    usable = (at for at in wanted if at == match.place or not match.others >> at + FIRST_STATEMENT & 1)
    places = _fitting(passage, usable, limit)
    # A lead-in is of no use without what it leads to.
    return [at for at in places if statements[at].shape != "lead" or at + 1 in places or at == lead] or places


def _steps_around(passage: ReadPassage, place: int) -> list[int]:
    """The numbered steps that this statement is among, with their lead-in and the text between them."""
    statements = passage.statements
    runs: list[list[int]] = []
    for at, statement in enumerate(statements):
        if statement.shape == "step":
            restarts = not runs or not statement.text.lstrip("(（").startswith(str(len(runs[-1]) + 1))
            runs += [[]] if restarts and not (runs and runs[-1][-1] == at - 1) else []
            runs[-1].append(at)
    for run in runs:
        has_details = run[-1] - run[0] >= len(run)
        rest = statements[run[-1] + 1 :] if has_details else ()
        last = run[-1] + sum(it.line == rest[0].line for it in rest)
        if run[0] <= place <= last:
            lead = statements[run[0]].lead
            places = [*([] if lead is None else [lead]), *range(run[0], last + 1)]
            return places if _fitting(passage, places, _LONGEST_STEPS) == places else []
    return []


def _companions(match: PassageMatch) -> Iterator[int]:
    """Other statements worth quoting, the most useful first."""
    passage, scores, place = match.passage, match.scores, match.place
    statements, keys = passage.statements, passage.keys[FIRST_STATEMENT:]
    leaning = word_list("asking.back_references").phrases
    beside = [at for at in (place + 1, place - 1) if 0 <= at < len(scores)]
    on_line = [at for at in beside if statements[at].line == statements[place].line]
    if place - 1 in on_line and keys[place] and any(leaning.starting_at(keys[place], 0)):
        yield place - 1
    if place + 1 in on_line and word_list("asking.exceptions").occurs_in(keys[place + 1]):
        yield place + 1
    ranked = sorted(range(len(scores)), key=lambda at: -scores[at])
    yield from (at for at in ranked if scores[at] >= _RIVAL * scores[place] and statements[at].shape != "row")
    yield from on_line


def _fitting(passage: ReadPassage, places: Iterable[int], limit: int) -> list[int]:
    """The first of `places`, and as many more in a row as fit."""
    chosen: list[int] = []
    for place in dict.fromkeys(places):
        limit -= size(passage.statements[place].shown)
        if chosen and limit < 0:
            break
        chosen.append(place)
    return chosen


def set_out(passage: ReadPassage, places: Iterable[int]) -> str:
    chosen = [passage.statements[place] for place in sorted(set(places))]
    is_list = sum(statement.shape in LISTED for statement in chosen) > 1
    text, previous = "", chosen[0]
    for statement in chosen:
        is_listed = is_list and (statement.shape in LISTED or previous.shape in LISTED)
        if text and (is_listed or (statement.line > previous.line and text[-1].isalnum())):
            text += "\n"
        elif text and not text.endswith(tuple("。！？：；”」")):
            text += " "
        text += statement.text if is_list and statement.shape == "step" else statement.shown
        previous = statement
    return text


def _needs_heading(match: PassageMatch, text: str) -> bool:
    """It negates the text, or it has a word of the question that the text lacks."""
    if word_list("asking.negations").occurs_in(match.passage.keys[1]) or opens_with_verdict(text):
        return True
    quoted = match.strengths(sum(1 << at + FIRST_STATEMENT for at in set(chosen_places(match))))
    adds = any(there >= SYNONYM > here for there, here in zip(match.strengths(HEADING), quoted, strict=True))
    return adds and not SHORT_ANSWER - len(match.passage.headings[-1]) <= size(text) <= SHORT_ANSWER


def _best_clauses(match: PassageMatch) -> str:
    """The run of whole clauses, from an overlong sentence, that has most of the question."""
    clauses = _CLAUSE.findall(match.passage.statements[match.place].shown)
    worth = [sum(match.inquiry.vector.get(term, 0) for term in set(search_terms(it))) for it in clauses]
    start = max(range(len(clauses)), key=lambda place: worth[place] + sum(worth[place + 1 : place + 3]) / 2)
    end = start + 1
    while end < len(clauses) and size("".join(clauses[start : end + 1])) < SHORT_ANSWER - 1:
        end += 1
    while start and size("".join(clauses[start - 1 : end])) < SHORT_ANSWER - 1:
        start -= 1
    text = "".join(clauses[start:end]).rstrip("，；,; ")
    text = ("…" if start else "") + text + ("…" if end < len(clauses) else "")
    return shorten(text, SHORT_ANSWER if has_han(text) else 2 * SHORT_ANSWER)
