"""Recent messages, kept for two days so that buttons and corrections survive a restart."""

from dataclasses import fields
from datetime import timedelta

import sqlalchemy as sa

from .database import Database
from .records import ASK_LIFETIME, Ask, now
from .tables import asks, receipts, usage

# Telegram gives up on delivering an update after a day.
RECEIPT_LIFETIME = timedelta(hours=25)
EXPIRY_BATCH = 2000
_FIELDS = [field.name for field in fields(Ask)]


class Asks:
    """All of these are quick transactions, except ``of`` and ``expire``."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # Built once: for every message, building them would cost more than running them.
        self._save = database.upsert(asks)
        self._claim = (
            database.insert(receipts)
            .on_conflict_do_nothing()
            .execution_options(preserve_rowcount=True)
        )
        self._count = database.insert(usage).on_conflict_do_update(
            index_elements=usage.primary_key, set_={"shown": usage.c.shown + 1}
        )
        self._set_reply = asks.update().where(
            asks.c.chat == sa.bindparam("in_chat"), asks.c.message == sa.bindparam("of_message")
        )

    def add(self, ask: Ask, receipt: int | None = None, *, shown: bool = False) -> bool:
        """Keep an ask, in place of an earlier one; False if the receipt was claimed before."""
        row = {name: getattr(ask, name) for name in _FIELDS}
        if not ask.is_own:
            row.update(text=None, author=None)
        with self._database.quick() as connection:
            if receipt is not None and not self._claim_on(connection, receipt):
                return False
            connection.execute(self._save, row)
            if shown:
                use = {"day": now().date(), "version": ask.version, "shown": 1}
                connection.execute(self._count, use)
        return True

    def set_reply(self, ask: Ask, reply: int) -> None:
        with self._database.quick() as connection:
            values = {"in_chat": ask.chat, "of_message": ask.message, "reply": reply}
            connection.execute(self._set_reply, values)

    def get(self, chat: int, message: int) -> Ask | None:
        return self._latest(chat, asks.c.message == message)

    def answered_by(self, chat: int, reply: int) -> Ask | None:
        return self._latest(chat, asks.c.message < reply, asks.c.reply == reply)

    def about(self, chat: int, source: int, asker: int) -> Ask | None:
        """What somebody asked about a message, in that message or in a reply to it."""
        return self._latest(
            chat, asks.c.message >= source, asks.c.source == source, asks.c.asker == asker
        )

    def last(self, chat: int, thread: int, asker: int) -> Ask | None:
        return self._latest(chat, asks.c.thread == thread, asks.c.asker == asker)

    def of(self, person: int) -> list[Ask]:
        query = asks.select().where(asks.c.asker == person).order_by(asks.c.created)
        with self._database.reading() as connection:
            return [Ask(**row) for row in connection.execute(query).mappings()]

    def claim(self, receipt: int) -> None:
        with self._database.quick() as connection:
            self._claim_on(connection, receipt)

    def is_claimed(self, receipt: int) -> bool:
        with self._database.quick() as connection:
            return connection.scalar(sa.select(sa.exists().where(receipts.c.id == receipt))) is True

    def expire(self, margin: timedelta = timedelta()) -> int:
        """Delete what has had its time, or will have within ``margin``; how many rows went."""
        gone = 0
        for table, lifetime in ((asks, ASK_LIFETIME), (receipts, RECEIPT_LIFETIME)):
            old = sa.select(*table.primary_key).where(table.c.created < now() - lifetime + margin)
            # In batches, so that after a long downtime no correction waits for all of it.
            delete = table.delete().where(
                sa.tuple_(*table.primary_key).in_(old.limit(EXPIRY_BATCH))
            )
            with self._database.reading() as connection:
                deleted = EXPIRY_BATCH if connection.execute(old.limit(1)).first() else 0
            while deleted == EXPIRY_BATCH:
                with self._database.careful() as connection:
                    deleted = connection.execute(delete).rowcount
                gone += deleted
        return gone

    def _claim_on(self, connection: sa.Connection, receipt: int) -> bool:
        return connection.execute(self._claim, {"id": receipt, "created": now()}).rowcount == 1

    def _latest(self, chat: int, *conditions: sa.ColumnElement[bool]) -> Ask | None:
        query = asks.select().where(asks.c.chat == chat, *conditions)
        with self._database.quick() as connection:
            row = connection.execute(query.order_by(asks.c.message.desc()).limit(1)).first()
        return Ask(**row._mapping) if row and row.created > now() - ASK_LIFETIME else None
