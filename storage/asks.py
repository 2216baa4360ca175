"""Recent messages, kept for two days so that buttons and corrections survive a restart."""

from dataclasses import fields

import sqlalchemy as sa

from .database import Database
from .records import ASK_LIFETIME, Ask, now
from .tables import asks

_FIELDS = [field.name for field in fields(Ask)]


class Asks:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Built once: for every message, building them would cost more than running them.
        self._save = database.upsert(asks, but="reply")  # which the outbox notes in its own time
        self._set_reply = asks.update().where(
            asks.c.chat == sa.bindparam("in_chat"), asks.c.message == sa.bindparam("of_message")
        )

    def add(self, ask: Ask) -> None:
        """Keep an ask, in place of an earlier one."""
        row = {name: getattr(ask, name) for name in _FIELDS}
        if not ask.is_own:
            row.update(text=None, author=None, entities=[])
        with self._database.quick() as connection:
            connection.execute(self._save, row)

    def set_reply(self, ask: Ask, reply: int) -> None:
        with self._database.quick() as connection:
            values = {"in_chat": ask.chat, "of_message": ask.message, "reply": reply}
            connection.execute(self._set_reply, values)

    def latest(self, chat: int, **columns: int) -> Ask | None:
        """The newest ask in a chat that has these values, such as ``reply=7``."""
        query = asks.select().filter_by(chat=chat, **columns).order_by(asks.c.message.desc())
        with self._database.reading() as connection:
            row = connection.execute(query.limit(1)).first()
        return Ask(**row._mapping) if row and row.created > now() - ASK_LIFETIME else None

    def of(self, person: int) -> list[Ask]:
        query = asks.select().where(asks.c.asker == person).order_by(asks.c.created)
        with self._database.reading() as connection:
            return [Ask(**row) for row in connection.execute(query).mappings()]
