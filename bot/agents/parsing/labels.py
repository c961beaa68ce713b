"""Finds everything that may be a label, such as `Thought:`, `**行动 2**：` or `<tool_call>`.

Every repeat in these patterns is bounded, so a search takes linear time.
"""

from dataclasses import dataclass
from typing import Literal

# Not `re`: streaming needs partial matches, to hold back text that may yet become a label.
import regex

Kind = Literal["prose", "question", "thought", "action", "input", "observation", "answer", "call"]

# Words that only the format uses: a label wherever they stand.
_RESERVED: dict[Kind, str] = {
    "thought": "thoughts?|思考过程|思考",
    "input": r"(?:action|tool)[ _-]?(?:\d{1,2} )?input|(?:行动|动作|操作|工具)\d{0,2}的?输入|✿ARGS✿",
    "observation": "observation|tool_response|✿RESULT✿",
    "answer": "final[ _]?(?:answer|response)|最[终終](?:答案|回答|回复|答复)|直接回答|✿RETURN✿",
    "action": "tool_call|✿FUNCTION✿",
}
# A label at the start of a line or sentence.
_USUAL: dict[Kind, str] = {
    "question": "question",
    "action": "action|行动|动作",
    "observation": "观察结果|观察",
}
# Words that answers use too: a label only where the text around says so.
_EVERYDAY: dict[Kind, str] = {
    "question": "(?:用户|客户|顾客)?问题|用户|客户|顾客|customer|user|human",
    "thought": "想法|思路|推理|reasoning",
    "input": "(?:行动|动作|操作|工具|输入)?参数|输入|input|arguments|args|parameters",
    "action": "(?:使用|调用)?工具(?:名称)?|操作|tool(?:[ _]name)?",
    "answer": "答案|回答|回复|answer|response",
}
_TIERS = {"reserved": _RESERVED, "usual": _USUAL, "everyday": _EVERYDAY}

_WORD = "|".join(
    f"(?P<{tier}_{kind}>{words})" for tier, table in _TIERS.items() for kind, words in table.items()
)
_BULLET = r"(?P<bullet>(?:[-*+•]|\d{1,2}[.、)])[ ]{0,3})"
_LINE_START = rf"(?P<line>^[ \t\u3000>]{{0,16}}(?:#{{1,6}} ?)?{_BULLET}??(?:\p{{So}}\ufe0f? ?)??)"
_SENTENCE_START = r"(?P<sentence>(?<=[。！？]|[.!?] ))"
_MID_SENTENCE = r"(?<=[ \t\u3000,，;；:：>*】\]])|(?<=\p{Han})(?=[A-Z])"
_START = f"(?:{_LINE_START}|{_SENTENCE_START}|{_MID_SENTENCE})"
_TRANSLATION = r" ?[(（][\p{L} ]{1,14}[)）]"
_NAME = rf"(?:{_WORD})(?: ?\d{{1,2}}|{_TRANSLATION})?"
_COLON = "[ ]?[:：]"
_LINE_END = r"(?(line)[ ]{0,2}(?=\n|\Z)|(?!))"

_PLAIN = rf"{_NAME}(?:{_COLON}|{_LINE_END})"
_BOLD = rf"(?:\*\*|__){_NAME}(?:{_COLON} ?(?:\*\*|__)|(?:\*\*|__)(?:{_COLON}|{_LINE_END}))"
_BOLD_LINE = rf"(?P<open_bold>\*\*){_NAME}{_COLON}"
_BRACKETED = rf"(?(line)|(?!))[【\[]{_NAME}[】\]](?:{_COLON})?"
_TAG = rf"(?P<tag><(?P<closing>/)?{_NAME}>)"

# A call with no label before it: {"action": …}, {"name": …, "arguments": …}, <function=…> or tool(key=…).
_CALL_KEY = "action|action_input|thought|final[ _]answer|tool|tool_name|tool_calls|function|arguments"
_NAME_THEN_ARGUMENTS = (
    r"""(?:name|type)["']: ?["'][\w-]{1,64}["'],\s{0,20}["'](?:name|function|arguments|parameters)"""
)
_OBJECT_START = r"""(?:\[\s{0,8})?\{{1,2}\s{0,20}["']"""
_BLOB = rf"""(?P<blob>{_OBJECT_START}(?:{_CALL_KEY}|{_NAME_THEN_ARGUMENTS})["']|<function=)"""
_BARE_CALL = r"""(?P<bare>^\[?(?:[\w-]{1,64}(?:[(\[]["']|\(\w{1,64}=)|[a-z_]{1,64}\n\{"|finish\[))"""

_LABEL = regex.compile(
    f"{_START}(?:{_PLAIN}|{_BOLD}|{_BOLD_LINE}|{_BRACKETED})|{_TAG}|{_BLOB}|{_BARE_CALL}",
    regex.IGNORECASE | regex.MULTILINE,
)
_LONGEST_LABEL = 160


@dataclass(frozen=True)
class Label:
    kind: Kind
    start: int
    end: int
    sure: bool
    """False if the same words could be ordinary text."""
    begins_line: bool = True
    mid_sentence: bool = False
    open_bold: bool = False
    """The bold type runs on past the label, as in `**Final Answer: Yes.**`."""


def find_labels(text: str) -> list[Label]:
    labels: list[Label] = []
    # Not `concurrent`: on a busy server, getting the GIL back takes longer than the search.
    for match in _LABEL.finditer(text, concurrent=False):
        doubled = bool(labels) and not text[labels[-1].end : match.start()].strip()
        labels.append(_label(match, begins_sentence=doubled or match["sentence"] is not None))
    return labels


def without_unfinished_label(text: str) -> str:
    """Cut off the end of the text if more text could make a label of it."""
    # No label holds the end of a sentence, which is where a stream is mostly read.
    start = max(len(text) - _LONGEST_LABEL, *(text.rfind(mark) + 1 for mark in "。！？"))
    for match in _LABEL.finditer(text, pos=start, partial=True, concurrent=False):
        if match.partial:
            return text[: match.start()]
    return text


def _label(match: regex.Match[str], begins_sentence: bool) -> Label:
    if match["blob"] or match["bare"]:
        return Label("call", match.start(), match.start(), sure=bool(match["blob"]))
    if match["closing"]:
        return Label("prose", match.start(), match.end(), sure=True)
    tier, kind = next((tier, kind) for tier in _TIERS for kind in _TIERS[tier] if match[f"{tier}_{kind}"])
    begins_line = match["line"] is not None
    mid_sentence = not (begins_line or begins_sentence or match["tag"])
    sure = bool(match["tag"]) or _is_sure(match, tier, match[f"{tier}_{kind}"], mid_sentence)
    return Label(kind, match.start(), match.end(), sure, begins_line, mid_sentence, bool(match["open_bold"]))


def _is_sure(match: regex.Match[str], tier: str, word: str, mid_sentence: bool) -> bool:
    if match["line"] is None and word.islower():
        return False  # "Here is my final answer: …"
    if tier == "usual" and match["bullet"]:
        return word.isascii()  # "2. 观察：…" is a step in a how-to.
    return tier == "reserved" or (tier == "usual" and not mid_sentence)
