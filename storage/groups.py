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
        return self._find(chat) or Group(chat)

    def change(self, chat: int, edit: Callable[[Group], Group]) -> Group:
        """Read, edit and write in one transaction, since two admins may teach at once."""
        with self._database.careful() as connection:
            group = edit(self.get(chat))
            connection.execute(self._database.upsert(groups), asdict(group))
        return group

    def move(self, old: int, new: int) -> None:
        """A group that becomes a supergroup gets a new id. Telegram says so more than once."""
        with self._database.careful() as connection:
            if group := self._find(old):
                insert = self._database.insert(groups).on_conflict_do_nothing()
                connection.execute(insert, asdict(replace(group, id=new)))
                connection.execute(groups.delete().where(groups.c.id == old))
                counted = sa.select(moods.c.day).where(moods.c.chat == new)
                earlier = moods.update().where(moods.c.chat == old, moods.c.day.not_in(counted))
                connection.execute(earlier.values(chat=new))
                connection.execute(moods.delete().where(moods.c.chat == old))

    def set_removed(self, chat: int, when: datetime | None) -> None:
        self._database.write(groups.update().where(groups.c.id == chat), {"removed": when})

    def reaction(self, chat: int, message: int) -> str | None:
        query = sa.select(reactions.c.emoji).filter_by(chat=chat, message=message)
        return self._database.scalar(query) or None

    def set_reaction(self, chat: int, message: int, emoji: str | None) -> None:
        row = {"chat": chat, "message": message, "emoji": emoji or "", "created": now()}
        self._database.write(self._database.upsert(reactions), row, quick=True)

    def grave_news(self) -> dict[tuple[int, int], datetime]:
        """When it was last told, by chat and topic."""
        rows = self._database.rows(sober_topics.select())
        return {(row.chat, row.thread): row.created for row in rows}

    def note_grave_news(self, chat: int, thread: int, told: datetime) -> None:
        row = {"chat": chat, "thread": thread, "created": told}
        self._database.write(self._database.upsert(sober_topics), row, quick=True)

    def _find(self, chat: int) -> Group | None:
        rows = self._database.rows(groups.select().where(groups.c.id == chat))
        return replace(Group(**rows[0]._mapping), mode=Mode(rows[0].mode)) if rows else None
