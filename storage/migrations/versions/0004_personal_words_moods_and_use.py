"""People's words and sticker packs, messages' formatting, groups' moods, and use by week."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

USAGE = "mojimate_usage"


def upgrade() -> None:
    for table, name, kind, default in (
        ("people", "shows_mood", sa.Boolean(), sa.true()),
        ("people", "taught", sa.JSON(), "{}"),
        ("people", "banned", sa.Text(), ""),
        ("people", "packs", sa.JSON(), "{}"),
        ("asks", "others", sa.Text(), ""),
        ("asks", "entities", sa.JSON(), "[]"),
        ("groups", "corrections", sa.JSON(), "{}"),
    ):
        column = sa.Column(name, kind, nullable=False, server_default=default)
        op.add_column(f"mojimate_{table}", column)
    op.add_column("mojimate_groups", sa.Column("removed", sa.DateTime))
    op.create_table(
        "mojimate_moods",
        sa.Column("chat", sa.BigInteger, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("mood", sa.Text, primary_key=True),
        sa.Column("feeling", sa.Text, primary_key=True),
        sa.Column("messages", sa.Integer, nullable=False),
        sa.Column("people", sa.Integer, nullable=False),
    )
    op.create_table(
        "mojimate_visits",
        sa.Column("person", sa.BigInteger, primary_key=True),
        sa.Column("week", sa.Date, primary_key=True),
    )
    op.create_table(
        "mojimate_weeks",
        sa.Column("week", sa.Date, primary_key=True),
        sa.Column("people", sa.BigInteger, nullable=False),
    )
    _count_usage_by_way()


def _count_usage_by_way() -> None:
    """SQLite cannot change a primary key, and the table has only a row a day and version."""
    connection = op.get_bind()
    old = sa.Table(USAGE, sa.MetaData(), autoload_with=connection)
    rows = [{**row, "way": "earlier"} for row in connection.execute(old.select()).mappings()]
    op.drop_table(USAGE)
    new = op.create_table(
        USAGE,
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("way", sa.Text, primary_key=True),
        sa.Column("shown", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(new, rows)
