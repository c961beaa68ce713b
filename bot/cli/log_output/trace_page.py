"""A turn's trace as one web page, with no script and nothing fetched from elsewhere."""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from bot.cli.log_output.times import duration, local_time
from bot.events import Fault, FigureCheck, ModelCall, Note, Reply, Review, Step
from bot.evidence import Source
from bot.language.normalise import has_han, one_line, printable, shorten

_Child = Element | str | None
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LONGEST_HINT = 80
_TICKS = 4


def render_page(reply: Reply) -> str:
    style = Element("style")
    style.text = files(__package__).joinpath("trace_page.css").read_text("utf-8")
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"Trace: {_hint(reply.question)}"),
        style,
    )
    # The language picks the Chinese forms of characters that Japanese shares.
    language = "zh-Hans" if has_han(reply.question + reply.answer) else "en"
    body = _tag("body", _header(reply), _answer(reply), _timeline(reply))
    return f"<!doctype html>\n{tostring(_tag('html', head, body, lang=language), 'unicode', method='html')}\n"


def _header(reply: Reply) -> Element:
    where = [f"Turn {reply.id}", str(local_time(reply.created))]
    if reply.session is not None:
        where.append(f"Conversation {reply.session}")
    facts: dict[str, _Child] = {
        "Status": _tag("span", reply.status, css=f"status {reply.status}"),
        "Agent": reply.agent,
        "Time": duration(reply.seconds),
        "Model calls": str(reply.usage.model_calls),
        "Tokens": _tokens(reply.usage.input_tokens, reply.usage.output_tokens),
    }
    items = [_tag("div", _tag("dt", name), _tag("dd", value)) for name, value in facts.items()]
    fault = _fault(reply.fault) if reply.fault else None
    heading = _tag("h1", reply.question)
    return _tag("header", _tag("p", " · ".join(where), css="quiet"), heading, _tag("dl", *items), fault)


def _fault(fault: Fault) -> Element:
    return _tag("p", _tag("b", f"Fault: {fault.kind}. "), fault.message, css="fault")


def _answer(reply: Reply) -> Element:
    answer = _tag("p", reply.answer or "(none)", css="answer")
    choices = _text("Choices", "\n".join(reply.candidates))
    card = _tag("div", answer, choices, _sources("Sources", reply.sources), css="card padded")
    return _tag("section", _tag("h2", "Answer"), card)


def _timeline(reply: Reply) -> Element:
    entries = reply.timeline()
    span = max([reply.seconds, *(entry.started + _seconds(entry) for entry in entries)]) or 1.0
    ticks = [_tag("span", duration(span * tick / _TICKS) if tick else "0") for tick in range(_TICKS + 1)]
    axis = _tag("div", _tag("span", *ticks, css="ticks"), css="axis")
    rows = [axis, *(_entry(entry, span) for entry in entries)]
    empty = _tag("p", "This turn needed no lookup and no model.", css="padded quiet")
    return _tag("section", _tag("h2", "Timeline"), _tag("div", *(rows if entries else [empty]), css="card"))


def _entry(entry: Step | ModelCall | Review | Note, span: float) -> Element:
    kind, name, hint, body = _describe(entry)
    place = f"left:{entry.started / span:.2%};width:{_seconds(entry) / span:.2%}"
    summary = _tag(
        "summary",
        _tag("span", _tag("b", name), _tag("span", _hint(hint), css="quiet"), css="name"),
        _tag("span", _tag("span", css="bar", style=place), css="track"),
        _tag("span", "" if isinstance(entry, Note) else duration(entry.seconds), css="time"),
    )
    details = _tag("details", summary, _tag("div", *body, css="body"), css=f"entry {kind}")
    # What went wrong, and where each figure came from, is what the reader came for.
    if kind == "failed" or (isinstance(entry, Review) and entry.figures):
        details.set("open", "")
    return details


def _describe(entry: Step | ModelCall | Review | Note) -> tuple[str, str, str, list[_Child]]:
    """The entry's style, name, one-line hint and body."""
    match entry:
        case Step():
            given = (
                entry.input if isinstance(entry.input, str) else json.dumps(entry.input, ensure_ascii=False)
            )
            observation = _folded if entry.sources else _text
            body: list[_Child] = [
                _text("Thought", entry.thought),
                _text("Input", given),
                _sources("Hits", entry.sources),
                observation("Observation", entry.observation),
            ]
            return "tool", f"{entry.tool} {entry.label}".strip(), given, body
        case ModelCall():
            hint = entry.error or f"tokens: {_tokens(entry.input_tokens, entry.output_tokens)}"
            body = [
                _text("Error", entry.error),
                _text("Output", entry.output),
                _folded("Prompt", entry.prompt),
            ]
            return "failed" if entry.error else "model", f"Model call ({entry.role})", hint, body
        case Review():
            body = [_text("Draft", entry.draft), _text("Reason", entry.reason), _figures(entry.figures)]
            if entry.accepted:
                return "passed", "Check passed", entry.draft, body
            return "failed", "Draft rejected", entry.reason, body
        case Note():
            return "note", entry.title, entry.text, [_text("Note", entry.text)]


def _sources(label: str, sources: Sequence[Source]) -> Element | None:
    return _field(label, map(_source, sources)) if sources else None


def _source(source: Source) -> Element:
    score = _tag("span", f"score {source.score:.2f}", css="score") if source.score else None
    citation = _tag("p", _tag("span", source.citation or source.kind), score, css="citation")
    return _tag("div", citation, _tag("p", source.text, css="text"), css="source")


def _figures(figures: Sequence[FigureCheck]) -> Element | None:
    return _field("Figures", map(_figure, figures)) if figures else None


def _figure(figure: FigureCheck) -> Element:
    mark, style = ("✓", "passed") if figure.supported else ("✗", "failed")
    origin = _tag("p", figure.reason, css="quiet")
    if figure.source:
        summary = _tag("summary", figure.source.citation, _tag("span", f" {figure.reason}", css="quiet"))
        origin = _tag("details", summary, _tag("p", figure.source.text, css="source text"), css="long")
    return _tag("div", _tag("b", f"{mark} {figure.text}"), origin, css=f"figure {style}")


def _text(label: str, text: str) -> Element | None:
    return _field(label, [_tag("p", text, css="text")]) if text else None


def _folded(label: str, text: str) -> Element | None:
    summary = _tag("summary", f"{len(text):,} characters")
    return _field(label, [_tag("details", summary, _tag("pre", text), css="long")]) if text else None


def _field(label: str, content: Iterable[Element]) -> Element:
    return _tag("div", _tag("h3", label), _tag("div", *content), css="field")


def _tag(name: str, /, *children: _Child, css: str = "", **attributes: str) -> Element:
    """Text enters the page only here, as text: the serialiser escapes it."""
    element = Element(name, {"class": printable(css)} if css else {}, **attributes)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = printable(child)
        elif child:
            element.text = printable(child)
    return element


def _seconds(entry: Step | ModelCall | Review | Note) -> float:
    return 0.0 if isinstance(entry, Note) else entry.seconds


def _tokens(sent: int, received: int) -> str:
    return f"{sent:,} in, {received:,} out"


def _hint(text: str) -> str:
    return shorten(one_line(text), _LONGEST_HINT)
