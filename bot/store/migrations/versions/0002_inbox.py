"""Hand-overs, their messages, and which staff are present."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_table(
        "bot_handovers",
        sa.Column("number", number, primary_key=True),
        sa.Column("id", key, nullable=False),
        sa.Column("folder", key, nullable=False),
        sa.Column("session", key),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
        sa.Column("waiting_since", sa.Double),
        sa.Column("closed", sa.Double),
        sa.Column("staff_id", key),
        sa.Column("staff_name", sa.Text),
        sa.Column("alert_due", sa.Double),
        sa.Column("alert_tries", sa.Integer, nullable=False),
        sa.Column("alerted", sa.Double),
    )
    op.create_index("bot_handovers_by_id", "bot_handovers", ["id"], unique=True)
    op.create_index("bot_handovers_by_session", "bot_handovers", ["session", "folder", "number"])
    op.create_index("bot_handovers_by_alert", "bot_handovers", ["alert_due"])
    is_open = sa.column("closed").is_(None)
    op.create_index(
        "bot_handovers_open",
        "bot_handovers",
        ["folder", "session"],
        unique=True,
        sqlite_where=is_open,
        postgresql_where=is_open,
    )
    op.create_table(
        "bot_messages",
        sa.Column("number", number, primary_key=True),
        sa.Column("id", key, nullable=False),
        sa.Column(
            "handover", number, sa.ForeignKey("bot_handovers.number", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("after_turn", number, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("staff_name", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("bot_messages_by_handover", "bot_messages", ["handover", "id"], unique=True)
    op.create_table(
        "bot_staff_presence",
        sa.Column("folder", key, primary_key=True),
        sa.Column("staff_id", key, primary_key=True),
        sa.Column("seen", sa.Double, nullable=False),
        sa.Column("available", sa.Boolean, nullable=False),
    )
