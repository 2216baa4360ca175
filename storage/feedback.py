"""Corrections and picks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from .chores import Chores
from .database import Database
from .people import shares
from .records import Chore, Feedback, Via
from .tables import HOLDS, feedback, people

# Habits follow a person's latest choices, so that old ones fade.
HABIT_WINDOW = 300
READ_BATCH = 2000

_WITH_PEOPLE = feedback.join(people, people.c.id == feedback.c.person)


class FeedbackTable:
    """Every change here is on the disk when the call returns."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._chores = Chores(database)

    def add(self, given: Feedback, *, instead_of: int | None = None) -> Feedback:
        """Store one row, and return it as stored; the same row again changes nothing.

        It replaces the person's row on the same subject, and their pick ``instead_of``. A
        correction that names only emoji or only a mood keeps the other half of the earlier one.
        """
        theirs = (feedback.c.person == given.person) & HOLDS
        with self._database.careful() as connection:
            newcomer = self._database.insert(people).on_conflict_do_nothing()
            connection.execute(newcomer, {"id": given.person})
            # What is typed inline is a message to somebody else, whatever they have agreed to.
            if given.via is Via.INLINE or not (given.explicit or shares(connection, given.person)):
                given = replace(given, text=None)
            subjects = feedback.c.subject.in_([given.subject, instead_of or given.subject])
            rows = connection.execute(feedback.select().where(theirs, subjects))
            earlier = list(map(_read, rows))
            if old := next((row for row in earlier if row.subject == given.subject), None):
                given = replace(
                    given,
                    text=given.text or old.text,
                    emoji=given.emoji or old.emoji,
                    mood=given.mood or old.mood,
                )
                if (given.text, given.emoji, given.mood) == (old.text, old.emoji, old.mood):
                    return old
            step_back = feedback.update().where(feedback.c.id.in_([row.id for row in earlier]))
            if earlier:  # out of the unique index, before the new row has an id to point to
                connection.execute(step_back.values(replaced_by=0))
            values = asdict(given)
            del values["id"]
            stored = connection.execute(feedback.insert().returning(feedback.c.id), values)
            given = replace(given, id=stored.scalar_one())
            if earlier:
                connection.execute(step_back.values(replaced_by=given.id))
            _sum_up_habits(connection, given.person)
        return given

    def undo(self, person: int, row_id: int | None = None) -> Feedback | None:
        """Take back one of their rows, by default the latest. What it replaced holds again."""
        query = feedback.select().where(feedback.c.person == person, HOLDS)
        if row_id is not None:
            query = query.where(feedback.c.id == row_id)
        with self._database.careful() as connection:
            row = connection.execute(query.order_by(feedback.c.id.desc()).limit(1)).first()
            if row is None:
                return None
            self._take_back(connection, person, feedback.c.id == row.id)
        return _read(row)

    def has_since(self, person: int, moment: datetime) -> bool:
        query = sa.select(feedback.c.id).where(feedback.c.person == person, HOLDS)
        return bool(self._database.rows(query.where(feedback.c.created > moment).limit(1)))

    def remove(self, person: int, subject: int, via: Via) -> None:
        with self._database.careful() as connection:
            self._take_back(
                connection, person, (feedback.c.subject == subject) & (feedback.c.via == via)
            )

    def of(self, person: int, *, replaced: bool = False) -> list[Feedback]:
        return list(self._stream(feedback.c.person == person, replaced=replaced))

    def shared(self, *, replaced: bool = False) -> Iterator[Feedback]:
        """The only rows that may reach a shared model or an export; oldest first."""
        sharing = people.c.share.is_(True)
        return self._stream(sharing, feedback.c.text.is_not(None), replaced=replaced)

    def count_shared(self) -> int:
        return self._count(people.c.share.is_(True))

    def count_waiting(self, person: int | None = None) -> int:
        """How many rows lack only their author's consent."""
        whose = sa.true() if person is None else feedback.c.person == person
        return self._count(people.c.share.is_not(True), whose)

    def _count(self, *conditions: sa.ColumnElement[bool]) -> int:
        query = sa.select(sa.func.count(feedback.c.text)).select_from(_WITH_PEOPLE)
        return int(self._database.scalar(query.where(HOLDS, *conditions)))

    def _take_back(
        self, connection: sa.Connection, person: int, which: sa.ColumnElement[bool]
    ) -> None:
        theirs = feedback.c.person == person
        gone = connection.execute(feedback.delete().where(theirs, which).returning(feedback)).all()
        waiting = feedback.select().where(theirs, feedback.c.replaced_by.in_([r.id for r in gone]))
        for row in connection.execute(waiting.order_by(feedback.c.id.desc())).all():
            # A newer row on its subject, if there is one, goes on standing in its place.
            newer = sa.select(feedback.c.id).where(theirs, HOLDS).filter_by(subject=row.subject)
            restore = feedback.update().where(feedback.c.id == row.id)
            connection.execute(restore.values(replaced_by=connection.scalar(newer)))
        _sum_up_habits(connection, person)
        if any(row.text for row in gone) and shares(connection, person):
            self._chores.add(Chore.WITHDRAW, person)

    def _stream(self, *conditions: sa.ColumnElement[bool], replaced: bool) -> Iterator[Feedback]:
        # No read stays open between batches: an open one would keep erased rows in SQLite's log.
        query = sa.select(feedback).select_from(_WITH_PEOPLE).order_by(feedback.c.id)
        query, last = query.where(*conditions, sa.true() if replaced else HOLDS), 0
        while rows := self._database.rows(query.where(feedback.c.id > last).limit(READ_BATCH)):
            yield from map(_read, rows)
            last = rows[-1].id


def _read(row: sa.Row[Any]) -> Feedback:
    values: dict[str, Any] = dict(row._mapping, via=Via(row.via))
    return Feedback(**values)


def _sum_up_habits(connection: sa.Connection, person: int) -> None:
    latest = (
        sa.select(feedback.c.situation, feedback.c.emoji)
        .where(feedback.c.person == person, HOLDS)
        .order_by(feedback.c.id.desc())
        .limit(HABIT_WINDOW)
    )
    habits: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for situation, emoji in connection.execute(latest):
        if emoji and situation:
            habits[situation].update(emoji)
    connection.execute(people.update().where(people.c.id == person), {"habits": habits})
