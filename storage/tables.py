"""The tables. Their names have a prefix, because a host bot may keep its own beside them."""

from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text

FORMAT = 4  # the latest migration


class Moment(sa.TypeDecorator[datetime]):
    """A time, kept as UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Emoji(sa.TypeDecorator[tuple[str, ...]]):
    """Emoji in order, kept with spaces between them."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: sa.Dialect) -> str:
        return " ".join(value or ())

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> tuple[str, ...]:
        return tuple((value or "").split())


# SQLite counts rows by itself only in a column declared INTEGER, which has 64 bits there.
RowId = BigInteger().with_variant(Integer, "sqlite")
metadata = sa.MetaData()

# Alembic's own, and so outside what it compares.
schema = sa.Table(
    "mojimate_schema", sa.MetaData(), Column("version_num", sa.String(32), primary_key=True)
)

people = sa.Table(
    "mojimate_people",
    metadata,
    Column("id", RowId, primary_key=True, autoincrement=False),
    Column("share", Boolean),
    Column("asked_to_share", Boolean, nullable=False, default=False),
    Column("skin_tone", Integer, nullable=False, default=0),
    Column("language", Text),
    Column("unasked", Boolean, nullable=False, default=True),
    # Summed up whenever their feedback changes, so that a suggestion reads a single row.
    Column("habits", sa.JSON, nullable=False, default={}),
    Column("shows_mood", Boolean, nullable=False, server_default=sa.true()),
    Column("taught", sa.JSON, nullable=False, server_default="{}"),
    Column("banned", Emoji, nullable=False, server_default=""),
    Column("packs", sa.JSON, nullable=False, server_default="{}"),
)

feedback = sa.Table(
    "mojimate_feedback",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("person", BigInteger, nullable=False),
    Column("subject", BigInteger, nullable=False),
    Column("via", Text, nullable=False),
    Column("text", Text),
    Column("emoji", Emoji, nullable=False),
    Column("mood", Text),
    Column("situation", Text, nullable=False),
    Column("suggested", Emoji, nullable=False),
    Column("suggested_mood", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("created", Moment, nullable=False),
    # A replaced row stays, for Undo to bring back and for the versions that learned from it.
    Column("replaced_by", BigInteger),
    sa.Index(
        "mojimate_feedback_subject",
        "person",
        "subject",
        unique=True,
        sqlite_where=sa.text("replaced_by IS NULL"),
        postgresql_where=sa.text("replaced_by IS NULL"),
    ),
    sa.Index("mojimate_feedback_latest", "person", "id"),
    # An Undo button holds an id, which must never come to mean another row.
    sqlite_autoincrement=True,
)

HOLDS = feedback.c.replaced_by.is_(None)

asks = sa.Table(
    "mojimate_asks",
    metadata,
    Column("chat", BigInteger, primary_key=True),
    Column("message", BigInteger, primary_key=True),
    Column("source", BigInteger, nullable=False),
    Column("thread", BigInteger, nullable=False),
    Column("asker", BigInteger),
    Column("author", BigInteger),
    Column("text", Text),
    Column("language", Text, nullable=False),
    Column("situation", Text, nullable=False),
    Column("mood", Text, nullable=False),
    Column("emoji", Emoji, nullable=False),
    Column("more", Emoji, nullable=False),
    Column("version", Text, nullable=False),
    Column("reply", BigInteger),
    Column("created", Moment, nullable=False),
    Column("sober", Boolean, nullable=False, server_default=sa.false()),
    Column("others", Emoji, nullable=False, server_default=""),
    Column("entities", sa.JSON, nullable=False, server_default="[]"),
    sa.Index("mojimate_asks_created", "created"),
)

# The digests of updates already dealt with, since Telegram may deliver one twice.
receipts = sa.Table(
    "mojimate_receipts",
    metadata,
    Column("id", RowId, primary_key=True, autoincrement=False),
    Column("created", Moment, nullable=False),
)

groups = sa.Table(
    "mojimate_groups",
    metadata,
    Column("id", RowId, primary_key=True, autoincrement=False),
    Column("mode", Text, nullable=False),
    Column("cooldown", Integer),
    Column("taught", sa.JSON, nullable=False),
    Column("banned", Emoji, nullable=False),
    Column("corrections", sa.JSON, nullable=False, server_default="{}"),
    Column("removed", Moment),
)

moods = sa.Table(
    "mojimate_moods",
    metadata,
    Column("chat", BigInteger, primary_key=True),
    Column("day", sa.Date, primary_key=True),
    Column("mood", Text, primary_key=True),
    Column("feeling", Text, primary_key=True),  # an emoji, or empty for a message without one
    Column("messages", Integer, nullable=False),
    Column("people", Integer, nullable=False),  # who had written that day, whatever their mood
)

# The bot's own reactions, which must go if their message is edited into other news.
reactions = sa.Table(
    "mojimate_reactions",
    metadata,
    Column("chat", BigInteger, primary_key=True),
    Column("message", BigInteger, primary_key=True),
    Column("emoji", Text, nullable=False),
    Column("created", Moment, nullable=False),
)

# When grave news was last told in a group's topic.
sober_topics = sa.Table(
    "mojimate_sober_topics",
    metadata,
    Column("chat", BigInteger, primary_key=True),
    Column("thread", BigInteger, primary_key=True),
    Column("created", Moment, nullable=False),
)

usage = sa.Table(
    "mojimate_usage",
    metadata,
    Column("day", sa.Date, primary_key=True),
    Column("version", Text, primary_key=True),
    Column("way", Text, primary_key=True),
    Column("shown", BigInteger, nullable=False),
)

# Who has been counted among this week's active people. Of earlier weeks only the number is left.
visits = sa.Table(
    "mojimate_visits",
    metadata,
    Column("person", BigInteger, primary_key=True),
    Column("week", sa.Date, primary_key=True),
)

weeks = sa.Table(
    "mojimate_weeks",
    metadata,
    Column("week", sa.Date, primary_key=True),
    Column("people", BigInteger, nullable=False),
)

# What a withdrawal still requires. It is written with the withdrawal, so it outlives a crash.
chores = sa.Table(
    "mojimate_chores",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("person", BigInteger),
    sqlite_autoincrement=True,
)

# What admins decided about lessons. A lesson's id is a digest, so no text is kept.
decisions = sa.Table(
    "mojimate_decisions",
    metadata,
    Column("lesson", Text, primary_key=True),
    Column("approved", Boolean, nullable=False),
)

# The numbers by which admins know people. Each points to a row of feedback, and ends with it.
authors = sa.Table(
    "mojimate_authors",
    metadata,
    Column("number", RowId, primary_key=True, autoincrement=False),
    Column("feedback", BigInteger, nullable=False),
)

# Whose feedback no retrain reads. It outlasts /forget, so it holds a digest in place of the id.
blocks = sa.Table(
    "mojimate_blocks",
    metadata,
    Column("account", RowId, primary_key=True, autoincrement=False),
    Column("number", BigInteger, nullable=False),
)
