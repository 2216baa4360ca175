"""The work that a withdrawal leaves to do. A chore is deleted only once it is done."""

from collections.abc import Iterable

import sqlalchemy as sa

from .database import Database
from .records import Chore
from .tables import chores


class Chores:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: Chore, person: int | None = None) -> None:
        self._database.write(chores.insert(), {"kind": kind, "person": person})

    def due(self, kind: Chore) -> dict[int, int]:
        """The id of each open chore, with its person if it is a withdrawal."""
        query = sa.select(chores.c.id, chores.c.person).where(chores.c.kind == kind)
        return {row.id: row.person for row in self._database.rows(query)}

    def finish(self, ids: Iterable[int]) -> None:
        if ids := list(ids):
            self._database.write(chores.delete().where(chores.c.id.in_(ids)))
