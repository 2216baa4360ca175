"""What is kept of recent updates, so that it survives a restart: asks and receipts."""

from dataclasses import fields

import sqlalchemy as sa

from .database import Database
from .records import ASK_LIFETIME, Ask, now
from .tables import asks, receipts

_FIELDS = [field.name for field in fields(Ask)]
_RECEIPT = sa.select(receipts.c.id).where(receipts.c.id == sa.bindparam("id"))


class Asks:
    """Messages that got a suggestion, for their buttons and corrections."""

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
        self._database.write(self._save, row, quick=True)

    def set_reply(self, ask: Ask, reply: int) -> None:
        values = {"in_chat": ask.chat, "of_message": ask.message, "reply": reply}
        self._database.write(self._set_reply, values, quick=True)

    def latest(self, chat: int, **columns: int) -> Ask | None:
        """The newest ask in a chat that has these values, such as ``reply=7``."""
        query = asks.select().filter_by(chat=chat, **columns).order_by(asks.c.message.desc())
        rows = self._database.rows(query.where(asks.c.created > now() - ASK_LIFETIME).limit(1))
        return Ask(**rows[0]._mapping) if rows else None

    def about(self, chat: int, source: int) -> list[Ask]:
        """All that asked about one message's text: itself, and replies to it."""
        query = asks.select().filter_by(chat=chat, source=source).where(asks.c.message >= source)
        rows = self._database.rows(query.where(asks.c.created > now() - ASK_LIFETIME))
        return [Ask(**row._mapping) for row in rows]

    def of(self, person: int) -> list[Ask]:
        query = asks.select().where(asks.c.asker == person).order_by(asks.c.created)
        return [Ask(**row._mapping) for row in self._database.rows(query)]


class Receipts:
    """A number for each update that has had its effect, since Telegram may deliver one twice."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._add = database.insert(receipts).on_conflict_do_nothing()

    def add(self, receipt: int) -> None:
        self._database.write(self._add, {"id": receipt, "created": now()}, quick=True)

    def __contains__(self, receipt: int) -> bool:
        return bool(self._database.rows(_RECEIPT, {"id": receipt}))
