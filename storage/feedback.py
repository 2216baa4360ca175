"""Corrections and picks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from .database import Database
from .records import Feedback, Via
from .tables import feedback, people

# Habits follow a person's latest choices, so that old ones fade.
HABIT_WINDOW = 300
READ_BATCH = 2000

_COLUMNS = [column for column in feedback.columns if column.name != "earlier"]
_WITH_PEOPLE = feedback.join(people, people.c.id == feedback.c.person)


class FeedbackTable:
    """Every change here is on the disk when the call returns."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, given: Feedback, *, instead_of: int | None = None) -> Feedback:
        """Store one row, and return it as stored; the same row again changes nothing.

        It replaces the person's row on the same subject, and their pick ``instead_of``. A
        correction that names only emoji or only a mood keeps the other half of the earlier one.
        """
        theirs = feedback.c.person == given.person
        with self._database.careful() as connection:
            newcomer = self._database.insert(people).on_conflict_do_nothing()
            connection.execute(newcomer, {"id": given.person})
            shares = connection.scalar(sa.select(people.c.share).where(people.c.id == given.person))
            if not given.explicit and not shares:
                given = replace(given, text=None)
            same_subject = sa.select(*_COLUMNS).where(theirs, feedback.c.subject == given.subject)
            earlier = None
            if row := connection.execute(same_subject).first():
                old = _read(row)
                given = replace(
                    given,
                    text=given.text or old.text,
                    emoji=given.emoji or old.emoji,
                    mood=given.mood or old.mood,
                )
                if (given.text, given.emoji, given.mood) == (old.text, old.emoji, old.mood):
                    return old
                earlier = _label(old) if old.explicit else None
            replaced = [given.subject] if instead_of is None else [given.subject, instead_of]
            connection.execute(feedback.delete().where(theirs, feedback.c.subject.in_(replaced)))
            values = asdict(given) | {"earlier": earlier}
            del values["id"]
            stored = connection.execute(feedback.insert().returning(feedback.c.id), values)
            given = replace(given, id=stored.scalar_one())
            _sum_up_habits(connection, given.person)
        return given

    def undo(self, person: int, row_id: int | None = None) -> Feedback | None:
        """Take back one of their rows, by default the latest. What it replaced holds again."""
        query = feedback.select().where(feedback.c.person == person)
        if row_id is not None:
            query = query.where(feedback.c.id == row_id)
        with self._database.careful() as connection:
            row = connection.execute(query.order_by(feedback.c.id.desc()).limit(1)).first()
            if row is None:
                return None
            if row.earlier:
                label = row.earlier | {"created": datetime.fromisoformat(row.earlier["created"])}
                change: sa.Update | sa.Delete = feedback.update().values(**label, earlier=None)
            else:
                change = feedback.delete()
            connection.execute(change.where(feedback.c.id == row.id))
            _sum_up_habits(connection, person)
        return _read(row)

    def remove(self, person: int, subject: int, via: Via) -> None:
        with self._database.careful() as connection:
            connection.execute(
                feedback.delete().where(
                    feedback.c.person == person,
                    feedback.c.subject == subject,
                    feedback.c.via == via,
                )
            )
            _sum_up_habits(connection, person)

    def of(self, person: int) -> list[Feedback]:
        return list(self._stream(feedback.c.person == person))

    def shared(self) -> Iterator[Feedback]:
        """The only rows that may reach a shared model or an export; oldest first."""
        return self._stream(people.c.share.is_(True), feedback.c.text.is_not(None))

    def count_shared(self) -> int:
        return self._count(people.c.share.is_(True))

    def count_waiting(self, person: int | None = None) -> int:
        """How many rows lack only their author's consent."""
        whose = sa.true() if person is None else feedback.c.person == person
        return self._count(people.c.share.is_not(True), whose)

    def _count(self, *conditions: sa.ColumnElement[bool]) -> int:
        query = sa.select(sa.func.count(feedback.c.text)).select_from(_WITH_PEOPLE)
        with self._database.reading() as connection:
            return connection.execute(query.where(*conditions)).scalar_one()

    def _stream(self, *conditions: sa.ColumnElement[bool]) -> Iterator[Feedback]:
        # No read stays open between batches: an open one would keep erased rows in SQLite's log.
        query = sa.select(*_COLUMNS).select_from(_WITH_PEOPLE).where(*conditions)
        query = query.order_by(feedback.c.id).limit(READ_BATCH)
        last = 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(feedback.c.id > last)).all()
            yield from map(_read, rows)
            if len(rows) < READ_BATCH:
                return
            last = rows[-1].id


def _read(row: sa.Row[Any]) -> Feedback:
    values: dict[str, Any] = dict(row._mapping, via=Via(row.via))
    values.pop("earlier", None)
    return Feedback(**values)


def _label(row: Feedback) -> dict[str, object]:
    return {"id": row.id, "emoji": row.emoji, "mood": row.mood, "created": row.created.isoformat()}


def _sum_up_habits(connection: sa.Connection, person: int) -> None:
    latest = (
        sa.select(feedback.c.situation, feedback.c.emoji)
        .where(feedback.c.person == person)
        .order_by(feedback.c.id.desc())
        .limit(HABIT_WINDOW)
    )
    habits: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for situation, emoji in connection.execute(latest):
        if emoji and situation:
            habits[situation].update(emoji)
    connection.execute(people.update().where(people.c.id == person), {"habits": habits})
