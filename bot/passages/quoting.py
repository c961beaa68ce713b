"""Choosing what to quote around the best statement, and setting it out for a customer."""

import re
from collections.abc import Iterable, Sequence

from bot.passages.question import Question
from bot.passages.scoring import MENTIONED, Match
from bot.passages.spelling import chinese_words, spell
from bot.passages.statements import Passage, Statement
from bot.passages.thesaurus import asking_words
from bot.text.normalise import has_han, shorten

SHORT_ANSWER = 200
"""In Han characters. English needs about twice as many letters for the same content."""
_LONGEST_LIST = 500
_RIVAL, _PLAINLY, _NEARLY_THE_SAME = 0.7, 0.85, 0.9
_CLAUSE = re.compile(r".+?(?:[，；]|[,;]\s|$)", re.DOTALL)
_FIRST_PHRASE = re.compile(r"[，。！,.!]")
_LISTED = ("item", "step", "row")


def quote(question: Question, matches: Sequence[Match]) -> str:
    """`matches` are one passage's, best first."""
    best, passage = matches[0], matches[0].passage
    if best.statement.shape == "answer":
        return _faq_answer(best)
    is_list = best.statement.shape in (*_LISTED, "lead")
    places = _from_list(question, matches) if is_list else _from_prose(question, matches)
    text = set_out(passage, places)
    if not is_list and _size(text) > SHORT_ANSWER:
        return _best_clauses(question, best.statement.shown)
    headed = _with_heading(passage, text)
    fits = is_list or _size(headed) <= SHORT_ANSWER
    return headed if fits and _needs_heading(question, passage, text) else text


def _faq_answer(match: Match) -> str:
    """With its own question, where it might mislead alone: "yes" to that may be "no" to the customer's."""
    answer = match.statement.text
    is_verdict = spell(_FIRST_PHRASE.split(answer, maxsplit=1)[0]) in asking_words("verdicts")
    return f"{match.passage.heading}\n{answer}" if is_verdict or match.trust < _NEARLY_THE_SAME else answer


def opening(passage: Passage) -> str:
    """The start of a passage, for a customer who asks for it by its heading."""
    has_list = any(statement.shape in _LISTED for statement in passage.statements)
    places = _fitting(passage, range(len(passage.statements)), _LONGEST_LIST if has_list else SHORT_ANSWER)
    return shorten(_with_heading(passage, set_out(passage, places)), 2 * _LONGEST_LIST)


def label(match: Match) -> str:
    """A few words that, asked as a question, bring this statement back."""
    passage = match.passage
    if passage.heading and (match.statement.shape == "answer" or match.statement.shown in opening(passage)):
        return passage.heading
    return match.statement.shown.rstrip("。.")


def set_out(passage: Passage, places: Iterable[int]) -> str:
    chosen = [passage.statements[place] for place in sorted(set(places))]
    # A question that the document asks itself only repeats the customer's.
    chosen = [statement for statement in chosen if not statement.shown.endswith(("?", "？"))] or chosen
    several = sum(statement.shape in _LISTED for statement in chosen) > 1
    text, previous = "", chosen[0]
    for statement in chosen:
        if text and several and (statement.shape in _LISTED or previous.shape in _LISTED):
            text += "\n"
        elif text and not text.endswith(tuple("。！？：；”」")):
            text += " "
        text += statement.text if several and statement.shape == "step" else statement.shown
        previous = statement
    return text


def _from_list(question: Question, matches: Sequence[Match]) -> list[int]:
    """The items that the question singles out, or else the whole list, under its lead-in."""
    best, passage = matches[0], matches[0].passage
    first = best.place + 1 if best.statement.shape == "lead" else best.place
    if first == len(passage.statements):
        return [best.place]
    lead, members = passage.statements[first].lead, _siblings(passage, first)
    is_procedure = lead is not None or _asks_only_heading(question, best)
    if passage.statements[first].shape not in _LISTED or (
        passage.statements[first].shape == "step" and is_procedure
    ):
        wanted = members
    else:
        scores = {match.place: _standing(question, match) for match in matches if match.place in members}
        wanted = [place for place in members if scores[place] >= max(scores.values()) - 0.1]
    return [*([] if lead is None else [lead]), *_fitting(passage, wanted, _LONGEST_LIST)]


def _siblings(passage: Passage, place: int) -> list[int]:
    statements = passage.statements

    def is_alike(other: int) -> bool:
        if not 0 <= other < len(statements):
            return False
        return (statements[other].shape, statements[other].lead) == (
            statements[place].shape,
            statements[place].lead,
        )

    start = end = place
    while is_alike(start - 1):
        start -= 1
    while is_alike(end + 1):
        end += 1
    return list(range(start, end + 1))


def _standing(question: Question, match: Match) -> float:
    """How much of the question points at this item rather than at its whole list."""
    named = question.products.strength(match.statement.spelt) if question.products else 0
    found = zip(question.terms, match.own, match.around, strict=True)
    return named + sum(term.weight * own for term, own, around in found if own >= MENTIONED > around)


def _from_prose(question: Question, matches: Sequence[Match]) -> list[int]:
    best, passage = matches[0], matches[0].passage
    if best.statement.lead is not None:
        wanted = [best.statement.lead, *_siblings(passage, best.place)]
        return _fitting(passage, [best.place, *wanted], SHORT_ANSWER)
    for companion in _companions(question, matches):
        if len(places := _fitting(passage, [best.place, companion], SHORT_ANSWER)) > 1:
            return places
    return [best.place]


def _companions(question: Question, matches: Sequence[Match]) -> Iterable[int]:
    """Second sentences worth adding, most useful first."""
    best, statements = matches[0], matches[0].passage.statements
    others = [match for match in matches[1:] if match.statement.shape == "sentence"]
    gains = {match.place: _gain(question, best, match) for match in others}
    beside = {place for place in gains if statements[place].line == best.statement.line}
    if gains and max(gains.values()) >= 0.3:
        yield max(gains, key=lambda place: gains[place] - 0.05 * abs(place - best.place))
    opens_topic = best.place == 1 and not best.kind and _asks_only_heading(question, best)
    if best.place - 1 in beside and (opens_topic or _leans_back(best.statement)):
        yield best.place - 1
    if best.place + 1 in beside and _qualifies(statements[best.place + 1]):
        yield best.place + 1
    yield from (
        match.place for match in others[:2] if _said(question, match) >= _RIVAL * _said(question, best) > 0
    )
    if _asks_only_heading(question, best):
        yield from beside & {best.place + 1}
    if not best.kind or not (question.kind and question.kind.figures):
        yield from (
            place for place in beside & {best.place + 1} if _share_a_word(best.statement, statements[place])
        )


def _said(question: Question, match: Match) -> float:
    """How much of the question the statement itself speaks to."""
    pairs = zip(question.terms, match.own, strict=True)
    return match.kind / 2 + sum(term.weight * own for term, own in pairs if own >= MENTIONED)


def _share_a_word(first: Statement, second: Statement) -> bool:
    shared = chinese_words(first.spelt) & chinese_words(second.spelt)
    return any(len(word) > 1 for word in shared - asking_words("fillers"))


def _gain(question: Question, best: Match, other: Match) -> float:
    """The weight of what `other` says about the question and `best` does not."""
    heading = best.passage.spelt_heading
    return sum(
        term.weight * there
        for term, here, there in zip(question.terms, best.own, other.own, strict=True)
        if here < MENTIONED <= there and term.strength(heading) < MENTIONED
    )


def _leans_back(statement: Statement) -> bool:
    return statement.spelt.startswith(tuple(asking_words("back_references")))


def _qualifies(statement: Statement) -> bool:
    return _leans_back(statement) or any(word in statement.spelt for word in asking_words("exceptions"))


def _asks_only_heading(question: Question, match: Match) -> bool:
    heading = match.passage.spelt_heading
    return all(term.strength(heading) >= MENTIONED for term in question.terms if term.is_substantial)


def _needs_heading(question: Question, passage: Passage, text: str) -> bool:
    if any(word in passage.spelt_heading for word in asking_words("negations")):
        return True
    spelt = spell(text)
    in_heading = [(term.strength(passage.spelt_heading), term.strength(spelt)) for term in question.terms]
    return any(there >= MENTIONED and here < min(there, _PLAINLY) for there, here in in_heading)


def _with_heading(passage: Passage, text: str) -> str:
    heading = passage.heading.rstrip(":：")
    if not heading or heading.endswith(("?", "？")) or text.startswith(heading):
        return text
    colon = "：" if has_han(heading) else ":"
    if "\n" in text or "：" in text[:20] or ": " in text[:40]:
        return f"{heading}{colon}\n{text}"
    return heading + colon + ("" if has_han(heading) else " ") + text


def _fitting(passage: Passage, places: Iterable[int], limit: int) -> list[int]:
    """The first of `places`, and as many more in a row as fit."""
    chosen: list[int] = []
    for place in dict.fromkeys(places):
        limit -= _size(passage.statements[place].shown)
        if chosen and limit < 0:
            break
        chosen.append(place)
    return chosen


def _best_clauses(question: Question, sentence: str) -> str:
    """The run of whole clauses, from an overlong sentence, that has most of the question."""
    clauses = _CLAUSE.findall(sentence)
    worth = [sum(term.weight * term.strength(spell(clause)) for term in question.terms) for clause in clauses]
    start = max(range(len(clauses)), key=lambda place: worth[place] + sum(worth[place + 1 : place + 3]) / 2)
    end = start + 1
    while end < len(clauses) and _size("".join(clauses[start : end + 1])) < SHORT_ANSWER - 1:
        end += 1
    while start and _size("".join(clauses[start - 1 : end])) < SHORT_ANSWER - 1:
        start -= 1
    text = "".join(clauses[start:end]).rstrip("，；,; ")
    text = ("…" if start else "") + text + ("…" if end < len(clauses) else "")
    return shorten(text, SHORT_ANSWER if has_han(text) else 2 * SHORT_ANSWER)


def _size(text: str) -> int:
    return len(text) if has_han(text) else len(text) // 2
