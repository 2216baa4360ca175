"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    row_id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "mojimate_people",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        sa.Column("share", sa.Boolean),
        sa.Column("language", sa.Text),
        *_required(sa.Boolean, "asked_to_share", "unasked"),
        *_required(sa.Integer, "skin_tone"),
        *_required(sa.JSON, "habits"),
    )
    op.create_table(
        "mojimate_feedback",
        sa.Column("id", row_id, primary_key=True),
        *_required(sa.BigInteger, "person", "subject"),
        sa.Column("text", sa.Text),
        *_required(sa.Text, "emoji"),
        sa.Column("mood", sa.Text),
        *_required(sa.Text, "via", "situation", "suggested", "suggested_mood", "version"),
        *_required(sa.DateTime, "created"),
        sa.Column("earlier", sa.JSON),
        sa.Index("mojimate_feedback_subject", "person", "subject", unique=True),
        sa.Index("mojimate_feedback_latest", "person", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mojimate_asks",
        *_required(sa.BigInteger, "chat", "message", "source", "thread"),
        *(sa.Column(name, sa.BigInteger) for name in ("asker", "author", "reply")),
        sa.Column("text", sa.Text),
        *_required(sa.Text, "language", "situation", "mood", "emoji", "more", "version"),
        *_required(sa.DateTime, "created"),
        sa.PrimaryKeyConstraint("chat", "message"),
        sa.Index("mojimate_asks_created", "created"),
    )
    op.create_table(
        "mojimate_receipts",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        *_required(sa.DateTime, "created"),
    )
    op.create_table(
        "mojimate_groups",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        sa.Column("cooldown", sa.Integer),
        *_required(sa.Text, "mode", "banned"),
        *_required(sa.JSON, "taught"),
    )
    op.create_table(
        "mojimate_usage",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        *_required(sa.BigInteger, "shown"),
    )
    op.create_table(
        "mojimate_chores",
        sa.Column("id", row_id, primary_key=True),
        *_required(sa.Text, "kind"),
        sa.Column("person", sa.BigInteger),
        sqlite_autoincrement=True,
    )
