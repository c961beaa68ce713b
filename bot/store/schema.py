"""The tables as they are today. A change here needs a migration: see `bot.store.migrations`."""

import hashlib
import re
import sys

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
)

# SQLite numbers rows by itself only if the type is spelled INTEGER.
_NUMBER = BigInteger().with_variant(Integer, "sqlite")
# Compared byte by byte, so that a prefix is a range of the index.
_KEY = Text().with_variant(Text(collation="C"), "postgresql")
_LONGEST_KEY = 250
# PostgreSQL's text cannot hold NUL, and UTF-8 cannot hold a lone surrogate.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

metadata = MetaData()

# What lists and reports read. It is kept narrow, so that scanning all of it is quick.
turns = Table(
    "bot_turns",
    metadata,
    # The order of saving, which holds even where the replicas' clocks differ.
    Column("number", _NUMBER, primary_key=True),
    Column("id", _KEY, nullable=False),
    Column("folder", _KEY, nullable=False),
    Column("session", _KEY),
    Column("created", Double, nullable=False),
    Column("status", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("fault", Text, nullable=False),
    Column("feedback", Text),
    Column("model_calls", Integer, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("question", Text, nullable=False),
    Column("folded_question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Index("bot_turns_by_id", "id", unique=True),
    Index("bot_turns_by_session", "session", "folder", "number"),
)

# The whole record of each turn, as JSON. `exchange` is NULL for a turn that is not remembered.
traces = Table(
    "bot_traces",
    metadata,
    Column(
        "turn",
        _NUMBER,
        ForeignKey(turns.c.number, ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("exchange", Text),
    Column("reply", Text, nullable=False),
)

# Conversations whose ids a server issued.
conversations = Table(
    "bot_conversations",
    metadata,
    Column("session", _KEY, nullable=False),
    Column("folder", _KEY, nullable=False),
    Column("created", Double, nullable=False),
    PrimaryKeyConstraint("session", "folder"),
)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def key(name: str) -> str:
    """A name that both databases can index. Different names give different keys."""
    if len(name) <= _LONGEST_KEY and not _UNSTORABLE.search(name):
        return name
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{storable(name[:32])}#{digest}"


def starts_with(column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """Unlike LIKE, this minds case and uses the index in both databases."""
    first = storable(prefix)
    return (column >= first) & (column < first + chr(sys.maxunicode))
