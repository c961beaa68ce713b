"""Turns a model's reply into the agent's next step: a tool call or the final answer.

The reply is cleaned of think blocks and cut into labelled sections. The first real action or final
answer wins, and nothing after an Observation counts, since only tools write those.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from langchain_classic.agents import AgentOutputParser
from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.exceptions import OutputParserException
from langchain_core.outputs import Generation

from bot.agents.parsing import MalformedStep
from bot.agents.parsing.calls import FINISH, WrittenCall, read_call, tool_name
from bot.agents.parsing.noise import clean, clean_so_far
from bot.agents.parsing.sections import ReplySection, settled, split_sections, with_next

# What models write after "Action:" when they mean to use no tool.
_NO_TOOL = re.compile(
    r"(?:none|null|n/a|no|not|respond|reply|无|暂无)\b|无需|不需|不用|不使用|没有|直接|回[答复]|\W*$", re.I
)
_ARGUMENT_OR_NEXT_LINE = re.compile(r"\w ?[(（\[]|\n")
_FENCE = re.compile(r"^[ \t]*+```", re.M)
_LEFTOVER_LINE = re.compile(r"[\s*#>-]*+|\s*+```[a-z]*+\s*+")
_RAW_JSON = re.compile(r"""\{\s*+(?:["']|$)""")


class ReActOutputParser(AgentOutputParser):
    """Reads ReAct replies as real models write them. Raises only `OutputParserException`."""

    def parse(self, text: str) -> AgentAction | AgentFinish:
        reply = clean(text)
        try:
            return _first_step(reply)
        except MalformedStep as error:
            written = reply[: _sections(reply)[-1].end].strip()
            raise OutputParserException(
                error, observation=str(error), llm_output=written, send_to_llm=True
            ) from error

    # The inherited async methods would hand each reply to a thread.
    async def aparse(self, text: str) -> AgentAction | AgentFinish:
        return self.parse(text)

    async def aparse_result(
        self, result: list[Generation], *, partial: bool = False
    ) -> AgentAction | AgentFinish:
        return self.parse(result[0].text)

    @property
    def _type(self) -> str:
        return "react"


def thought_of(text: str) -> str:
    """The reasoning before the step, without its label."""
    sections = _sections(clean(text))
    if len(sections) == 1:
        return ""
    before = takewhile(lambda section: section.kind in ("prose", "question", "thought"), sections)
    thoughts = (_trim(section.body) for section in before if section.kind != "question")
    return "\n".join(thought for thought in thoughts if thought)


def answer_so_far(text: str) -> str:
    """The labelled Final Answer of an unfinished reply, as far as more text cannot change it.

    Trailing whitespace aside, it is a prefix of the answer that `parse` gives for the finished reply.
    The one exception cannot be foreseen: a later `</think>` with no opening tag turns it into a draft.
    """
    reply = settled(clean_so_far(text))
    sections = _sections(reply)
    if len(sections) < 2 or "\n" in _trim(sections[0].body):
        return ""  # Several unlabelled lines may be just such a think block.
    section, _ = next(_steps(sections), (None, None))
    if section is None or section.kind != "answer" or not section.label.sure or section.label.mid_sentence:
        return ""
    answer = _answer(reply, section).rstrip("*`")
    if not answer or answer.startswith("{"):
        return ""
    after = section.body.partition(answer)[2]
    return answer + after[: len(after) - len(after.lstrip())]


def _first_step(reply: str) -> AgentAction | AgentFinish:
    sections = _sections(reply)
    for section, following in _steps(sections):
        if section.kind == "answer":
            return _finish(_answer(reply, section), log=reply[: section.end])
        call = read_call(reply, section, following)
        if call.finishes:
            return _finish(_inner_answer(call), log=reply[: call.end])
        if call.input is None or _NO_TOOL.match(call.tool):
            raise MalformedStep("An Action needs a tool's name and an Action Input ({} if it takes none).")
        return AgentAction(call.tool, call.input, log=reply[: call.end].strip())
    # Unlabelled prose is the answer, unless what follows shows that it was a thought.
    prose = sections[0]
    if prose.end == len(reply) or (len(sections) > 1 and sections[1].kind == "question"):
        return _finish(_trim(prose.body), log=prose.body)
    raise MalformedStep("The reply has neither an Action nor a Final Answer.")


def _sections(reply: str) -> list[ReplySection]:
    return list(takewhile(lambda section: section.kind != "observation", split_sections(reply)))


def _steps(sections: list[ReplySection]) -> Iterator[tuple[ReplySection, ReplySection | None]]:
    """Each action and answer with the section after it, passing over doubled labels and `Action: None`."""
    for section, following in with_next(sections):
        if section.kind == "answer" and _trim(section.body):
            yield section, following
        if section.kind == "call" or (section.kind == "action" and _acts(section, following)):
            yield section, following


def _acts(action: ReplySection, following: ReplySection | None) -> bool:
    name = tool_name(action.body)
    if FINISH.fullmatch(name):
        has_input = following is not None and following.kind == "input"
        return has_input or _ARGUMENT_OR_NEXT_LINE.search(action.body.strip()) is not None
    return not _NO_TOOL.match(name)


def _answer(reply: str, section: ReplySection) -> str:
    body = section.body.replace("**", "", 1) if section.label.open_bold else section.body
    if len(_FENCE.findall(reply, 0, section.label.end)) % 2:
        body = _FENCE.split(body, maxsplit=1)[0]  # The label stands in a code block, which ends the answer.
    return _trim(body)


def _inner_answer(call: WrittenCall) -> str:
    """The text of `Finish[…]` and its kin, which may hold labels of its own."""
    values = list(call.input.values()) if isinstance(call.input, dict) else [call.input]
    if len(values) != 1 or not isinstance(values[0], str):
        raise MalformedStep("The Final Answer must be plain text.")
    texts = (_trim(section.body) for section in _sections(values[0]) if section.kind in ("prose", "answer"))
    return next((text for text in texts if text), "")


def _finish(answer: str, log: str) -> AgentFinish:
    if not answer or _RAW_JSON.match(answer):
        raise MalformedStep("The Final Answer is empty, or is not plain text.")
    return AgentFinish({"output": answer}, log=log.strip())


def _trim(body: str) -> str:
    """Drop rules and code fences at either end: they belong to the layout of the reply."""
    lines = list(dropwhile(_LEFTOVER_LINE.fullmatch, body.split("\n")))
    while lines and _LEFTOVER_LINE.fullmatch(lines[-1]):
        lines.pop()
    return "\n".join(lines).strip()
