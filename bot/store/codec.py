"""The stored form of a Reply or an Exchange: a JSON object of its fields, plus `format`.

Every later release must read it. Reading drops unknown fields and gives missing or malformed ones
their default, so adding a field needs nothing here. To rename a field or change its meaning, raise
FORMAT and convert the older form in `decode`.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from bot.conversation import Exchange
from bot.events import Reply

FORMAT = 1

Record = TypeVar("Record", Reply, Exchange)
_Reader = Callable[[Any], Any]
"""Turns a JSON value into a field's value, or raises TypeError."""


def encode(record: Reply | Exchange) -> str:
    text = json.dumps(
        {"format": FORMAT, **vars(record)},
        default=_plain,
        ensure_ascii=False,
        separators=(",", ":"),
        skipkeys=True,
    )
    # A lone surrogate becomes its JSON escape.
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def decode(kind: type[Record], text: str) -> Record | None:
    """None if the text is not a stored record at all."""
    try:
        record: Record = _reader(cast(Any, kind))(json.loads(text))
    except (TypeError, ValueError):
        return None
    return record


def _plain(value: object) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    # A company's own tool may take any object as its input.
    return dict(value) if isinstance(value, Mapping) else str(value)


@cache
def _reader(kind: Any) -> _Reader:
    origin, arguments = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return _record_reader(kind)
    if origin is tuple:
        return _tuple_reader(_reader(arguments[0]))
    if origin is UnionType:
        return _union_reader([_reader(option) for option in arguments])
    if origin is Literal:
        return _instance_reader(str)
    if origin in (dict, Mapping):
        return _instance_reader(dict)
    return _instance_reader(int | float if kind is float else kind)


def _record_reader(kind: Any) -> _Reader:
    hints = get_type_hints(kind)
    readers = {field.name: _reader(hints[field.name]) for field in fields(kind)}
    required = [field for field in fields(kind) if field.default is field.default_factory is MISSING]
    blanks = {field.name: False if hints[field.name] is bool else "" for field in required}

    def read(stored: Any) -> Any:
        if not isinstance(stored, dict):
            raise TypeError
        values = dict(blanks)
        for name, read_field in readers.items():
            try:
                values[name] = read_field(stored[name])
            except (KeyError, TypeError):
                continue
        return kind(**values)

    return read


def _tuple_reader(read_item: _Reader) -> _Reader:
    def read(stored: Any) -> Any:
        if not isinstance(stored, list):
            raise TypeError
        return tuple(map(read_item, stored))

    return read


def _union_reader(options: list[_Reader]) -> _Reader:
    def read(stored: Any) -> Any:
        for read_option in options:
            try:
                return read_option(stored)
            except TypeError:
                continue
        raise TypeError

    return read


def _instance_reader(kind: Any) -> _Reader:
    def read(stored: Any) -> Any:
        if not isinstance(stored, kind):
            raise TypeError
        return stored

    return read
