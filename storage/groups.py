"""What a group's admins have set and taught."""

from collections.abc import Callable
from dataclasses import asdict, replace

import sqlalchemy as sa

from .database import Database
from .records import Group, Mode
from .tables import groups


class Groups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, chat: int) -> Group:
        with self._database.quick() as connection:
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


def _read(connection: sa.Connection, chat: int) -> Group | None:
    row = connection.execute(groups.select().where(groups.c.id == chat)).first()
    return Group(chat, Mode(row.mode), row.cooldown, row.taught, row.banned) if row else None
