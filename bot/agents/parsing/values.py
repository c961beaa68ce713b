"""Reads JSON, Python literals and `key=value` lists, as loosely as models write them.

Unlike a JSON repairer it never completes a value that was cut off, and unlike `ast` it is bounded.
"""

import json
import re
from typing import Any

from bot.agents.parsing import MalformedStep

_MAX_DEPTH = 16
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "`": "`"}
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}

_HALF_WIDTH = str.maketrans("（）【】，", "()[],")
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
# A quote opens a string only at the start of a value: elsewhere it is an apostrophe or an inch mark.
_STRING = r"""(?<=[(\[{（【,，:：=])\s*+(?:"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|“[^”]*+”?)"""
_TOKEN = re.compile(rf"{_STRING}|(?P<mark>[()\[\]{{}}（）【】,，])", re.S)
_MEMBER = re.compile(r"""(?P<key>"[^"]*+"|'[^']*+'|“[^”]*+”|\w++)\s*+[:：](?P<value>.*)""", re.S)
_KEYWORD = re.compile(r"(?P<key>\w++)\s*+=(?!=)(?P<value>.*)", re.S)
# Longer runs of digits, and those with leading zeros, are identifiers and stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
_ESCAPES = re.compile(r"""(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])++|\\'""")


def read_items(text: str, start: int) -> tuple[list[str], int]:
    """The comma-separated items in the bracket that opens at `start`, and the position after it closes."""
    items, item_start = [], start + 1
    awaited: list[str] = []
    for token in _TOKEN.finditer(text, start):
        mark = (token["mark"] or "").translate(_HALF_WIDTH)
        if mark in _CLOSER_OF:
            awaited.append(_CLOSER_OF[mark])
        elif mark == awaited[-1]:  # Any other closer is text, as in "1) Open the app".
            awaited.pop()
        if not awaited or (len(awaited) == 1 and mark == ","):
            items.append(text[item_start : token.start()].strip())
            item_start = token.end()
        if not awaited:
            return [item for item in items if item], token.end()
    raise MalformedStep("A bracket or a quote in the action is never closed.")


def read_value(text: str, depth: int = 0) -> Any:
    """Anything that is not an object, a list, a number or a constant is a string."""
    text = text.strip()
    if depth > _MAX_DEPTH:
        raise MalformedStep("The action's input is nested too deeply.")
    if text.startswith("{") and text.endswith("}"):
        return _object(read_items(text, 0)[0], depth + 1)
    if text.startswith("[") and text.endswith("]"):
        return [read_value(item, depth + 1) for item in read_items(text, 0)[0]]
    if _NUMBER.fullmatch(text):
        return json.loads(text)
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1]:
        return _unescape(text[1:-1])
    return _CONSTANTS.get(text.lower(), text)


def read_keywords(items: list[str]) -> dict[str, Any] | None:
    """`key=value` items as an object; None if the first has no key."""
    pieces: dict[str, list[str]] = {}
    current: list[str] | None = None
    for item in items:
        if keyword := _KEYWORD.fullmatch(item):
            current = pieces[keyword["key"]] = [keyword["value"]]
        elif current is None:
            return None
        else:
            current.append(item)  # The comma was inside a bare value, as in amount=1,200.
    return {key: read_value(",".join(value)) for key, value in pieces.items()}


def unquote(text: str) -> str:
    """Remove quotes that enclose the whole text, and no others."""
    text = text.strip()
    closer = _QUOTES.get(text[:1])
    if closer is None:
        return text
    if closer not in text[1:]:
        raise MalformedStep("A quote in the action is never closed.")
    inner = text[1:-1]
    encloses = text.endswith(closer) and closer not in inner.replace("\\" + closer, "")
    return _unescape(inner) if encloses else text


def _object(items: list[str], depth: int) -> Any:
    if len(items) == 1 and items[0].startswith("{"):
        return read_value(items[0], depth)  # Doubled braces, copied from a prompt template.
    members = {}
    for item in items:
        member = _MEMBER.fullmatch(item) or _KEYWORD.fullmatch(item)
        if member is None:
            raise MalformedStep("The action's input is not valid JSON.")
        members[unquote(member["key"])] = read_value(member["value"], depth)
    return members


def _unescape(text: str) -> str:
    return _ESCAPES.sub(lambda run: "'" if run[0] == "\\'" else json.loads(f'"{run[0]}"'), text)
