"""Turns, their traces, and the conversations that a server issued."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_table(
        "bot_turns",
        sa.Column("number", number, primary_key=True),
        sa.Column("id", key, nullable=False),
        sa.Column("folder", key, nullable=False),
        sa.Column("session", key),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("fault", sa.Text, nullable=False),
        sa.Column("feedback", sa.Text),
        sa.Column("model_calls", sa.Integer, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("folded_question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
    )
    op.create_index("bot_turns_by_id", "bot_turns", ["id"], unique=True)
    op.create_index("bot_turns_by_session", "bot_turns", ["session", "folder", "number"])
    turn = sa.ForeignKey("bot_turns.number", ondelete="CASCADE")
    op.create_table(
        "bot_traces",
        sa.Column("turn", number, turn, primary_key=True, autoincrement=False),
        sa.Column("exchange", sa.Text),
        sa.Column("reply", sa.Text, nullable=False),
    )
    op.create_table(
        "bot_conversations",
        sa.Column("session", key, primary_key=True),
        sa.Column("folder", key, primary_key=True),
        sa.Column("created", sa.Double, nullable=False),
    )
