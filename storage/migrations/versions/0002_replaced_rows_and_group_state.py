"""Replaced feedback stays as rows, inline picks lose their text, and groups' state is kept."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

FEEDBACK = "mojimate_feedback"


def upgrade() -> None:
    op.add_column(FEEDBACK, sa.Column("replaced_by", sa.BigInteger))
    op.drop_index("mojimate_feedback_subject", FEEDBACK)
    holds = sa.text("replaced_by IS NULL")
    op.create_index(
        "mojimate_feedback_subject",
        FEEDBACK,
        ["person", "subject"],
        unique=True,
        sqlite_where=holds,
        postgresql_where=holds,
    )
    _turn_earlier_labels_into_rows()
    op.drop_column(FEEDBACK, "earlier")

    op.execute(f"UPDATE {FEEDBACK} SET text = NULL WHERE via = 'inline'")
    op.execute(
        "INSERT INTO mojimate_chores (kind) SELECT 'scrub' "
        f"WHERE EXISTS (SELECT 1 FROM {FEEDBACK} WHERE via = 'inline')"
    )
    op.execute("DELETE FROM mojimate_chores WHERE kind = 'rebuild'")

    op.add_column(
        "mojimate_asks", sa.Column("sober", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "mojimate_reactions",
        sa.Column("chat", sa.BigInteger, primary_key=True),
        sa.Column("message", sa.BigInteger, primary_key=True),
        sa.Column("emoji", sa.Text, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
    )
    op.create_table(
        "mojimate_sober_topics",
        sa.Column("chat", sa.BigInteger, primary_key=True),
        sa.Column("thread", sa.BigInteger, primary_key=True),
        sa.Column("created", sa.DateTime, nullable=False),
    )


def _turn_earlier_labels_into_rows() -> None:
    connection = op.get_bind()
    feedback = sa.Table(FEEDBACK, sa.MetaData(), autoload_with=connection)
    query = feedback.select().where(feedback.c.earlier.is_not(None))
    for row in connection.execute(query).mappings().all():
        earlier = row["earlier"]
        label = {
            "emoji": " ".join(earlier["emoji"]),
            "created": datetime.fromisoformat(earlier["created"]).replace(tzinfo=None),
            "replaced_by": row["id"],
        }
        connection.execute(feedback.insert(), {**row, **earlier, **label})
