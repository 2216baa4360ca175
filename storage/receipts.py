"""A number for each update that has had its effect, since Telegram may deliver one twice."""

import sqlalchemy as sa

from .database import Database
from .records import now
from .tables import receipts

_FIND = sa.select(receipts.c.id).where(receipts.c.id == sa.bindparam("id"))


class Receipts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._add = database.insert(receipts).on_conflict_do_nothing()

    def add(self, receipt: int) -> None:
        with self._database.quick() as connection:
            connection.execute(self._add, {"id": receipt, "created": now()})

    def __contains__(self, receipt: int) -> bool:
        with self._database.reading() as connection:
            return connection.scalar(_FIND, {"id": receipt}) is not None
