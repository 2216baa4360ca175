"""Admins decide about lessons, and block their authors."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

RowId = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "mojimate_decisions",
        sa.Column("lesson", sa.Text, primary_key=True),
        sa.Column("approved", sa.Boolean, nullable=False),
    )
    op.create_table(
        "mojimate_authors",
        sa.Column("number", RowId, primary_key=True, autoincrement=False),
        sa.Column("feedback", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "mojimate_blocks",
        sa.Column("account", RowId, primary_key=True, autoincrement=False),
        sa.Column("number", sa.BigInteger, nullable=False),
    )
