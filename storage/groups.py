"""What a group's admins have set and taught, and what the bot must remember of its talk."""

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime

import sqlalchemy as sa

from .database import Database
from .records import Group, Mode, now
from .tables import groups, moods, reactions, sober_topics


class Groups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, chat: int) -> Group:
        with self._database.reading() as connection:
            return _read(connection, chat) or Group(chat)

    def change(self, chat: int, edit: Callable[[Group], Group]) -> Group:
        """Read, edit and write in one transaction, since two admins may teach at once."""
        with self._database.careful() as connection:
            group = edit(_read(connection, chat) or Group(chat))
            connection.execute(self._database.upsert(groups), asdict(group))
        return group

    def move(self, old: int, new: int) -> None:
        """A group that becomes a supergroup gets a new id. Telegram says so more than once."""
        with self._database.careful() as connection:
            if group := _read(connection, old):
                insert = self._database.insert(groups).on_conflict_do_nothing()
                connection.execute(insert, asdict(replace(group, id=new)))
                connection.execute(groups.delete().where(groups.c.id == old))
                counted = sa.select(moods.c.day).where(moods.c.chat == new)
                earlier = moods.update().where(moods.c.chat == old, moods.c.day.not_in(counted))
                connection.execute(earlier.values(chat=new))
                connection.execute(moods.delete().where(moods.c.chat == old))

    def set_removed(self, chat: int, when: datetime | None) -> None:
        with self._database.careful() as connection:
            connection.execute(groups.update().where(groups.c.id == chat), {"removed": when})

    def reaction(self, chat: int, message: int) -> str | None:
        query = sa.select(reactions.c.emoji).filter_by(chat=chat, message=message)
        with self._database.reading() as connection:
            return connection.scalar(query) or None

    def set_reaction(self, chat: int, message: int, emoji: str | None) -> None:
        row = {"chat": chat, "message": message, "emoji": emoji or "", "created": now()}
        with self._database.quick() as connection:
            connection.execute(self._database.upsert(reactions), row)

    def grave_news(self) -> dict[tuple[int, int], datetime]:
        """When it was last told, by chat and topic."""
        with self._database.reading() as connection:
            rows = connection.execute(sober_topics.select())
            return {(row.chat, row.thread): row.created for row in rows}

    def note_grave_news(self, chat: int, thread: int, told: datetime) -> None:
        row = {"chat": chat, "thread": thread, "created": told}
        with self._database.quick() as connection:
            connection.execute(self._database.upsert(sober_topics), row)


def _read(connection: sa.Connection, chat: int) -> Group | None:
    row = connection.execute(groups.select().where(groups.c.id == chat)).first()
    return replace(Group(**row._mapping), mode=Mode(row.mode)) if row else None
