"""Removes what servers and chat templates leave around a reply."""

import re

_THINK_TAG = re.compile(r"<(?P<closing>/?)(?:think|thinking|reasoning)>", re.I)
_END_OF_TURN = re.compile(
    r"</s>|<[|｜](?:im_end|endoftext|eo[tm]_id|end|end_of_text|end▁of▁sentence|user|observation)[|｜]>", re.I
)
_NATIVE_CALL = re.compile(r"<\|python_tag\|>|<｜tool▁call▁begin｜>(?:function(?=<))?")
_SPECIAL_TOKEN = re.compile(r"<\|im_start\|>assistant|<[|｜][\w▁]{1,30}[|｜]>")
# Some servers leak the start of the stop word, "\nObservation:".
_STOP_RESIDUE = re.compile(r"\n[ *#-]{0,8}(?:Obs(?:e|er|erv|erva|ervat|ervati|ervatio)?|观)\Z")
_UNFINISHED_TAG = re.compile(r"<(?:[|｜/A-Za-z][\w▁|｜]{0,32})?\Z")


def clean(reply: str) -> str:
    text = _without_thinking(reply.replace("\r", "").removeprefix("\ufeff"))
    text = _END_OF_TURN.split(text, maxsplit=1)[0]
    text = _SPECIAL_TOKEN.sub("", _NATIVE_CALL.sub("<tool_call>", text))
    return _STOP_RESIDUE.sub("", text).lstrip()


def clean_so_far(reply: str) -> str:
    """`clean` for an unfinished reply, which may stop in the middle of a tag."""
    return clean(_UNFINISHED_TAG.sub("", reply))


def _without_thinking(text: str) -> str:
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THINK_TAG.finditer(text):
        # A first tag that closes ends a block which the chat template opened.
        opened_by_template = position == 0 and tag["closing"]
        if not thinking and not opened_by_template:
            kept.append(text[position : tag.start()])
        position, thinking = tag.end(), not tag["closing"]
    return "".join(kept if thinking else [*kept, text[position:]])
