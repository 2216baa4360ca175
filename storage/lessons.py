"""What admins decided about lessons, the numbers by which they know people, and their blocks."""

from collections.abc import Iterable
from itertools import islice

import sqlalchemy as sa

from .database import Database
from .records import digest
from .tables import authors, blocks, decisions, feedback, people

_IDS_AT_ONCE = 500
_SHARED = (
    sa.select(feedback.c.id, feedback.c.person, feedback.c.text)
    .join(people, people.c.id == feedback.c.person)
    .where(people.c.share.is_(True), feedback.c.text.is_not(None))
)


def _account(person: int) -> int:
    return digest("blocked", person)


class LessonTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def decisions(self) -> dict[str, bool]:
        """By a lesson's id, whether it was approved or rejected."""
        return {row.lesson: row.approved for row in self._database.rows(decisions.select())}

    def decide(self, lesson: str, approved: bool) -> None:
        decision = {"lesson": lesson, "approved": approved}
        self._database.write(self._database.upsert(decisions), decision)

    def shared_rows(self, ids: Iterable[int]) -> dict[int, tuple[int, str]]:
        """The author and the text of those of these rows that are still shared."""
        found, left = {}, iter(ids)
        while batch := list(islice(left, _IDS_AT_ONCE)):
            rows = self._database.rows(_SHARED.where(feedback.c.id.in_(batch)))
            found.update({row.id: (row.person, row.text) for row in rows})
        return found

    def numbers(self) -> dict[int, int]:
        """A running number for everybody who shares. No number ever passes to somebody else."""
        first = sa.func.min(feedback.c.id)
        sharing = _SHARED.with_only_columns(feedback.c.person, first).group_by(feedback.c.person)
        numbered = sa.select(feedback.c.person, authors.c.number).join(
            authors, authors.c.feedback == feedback.c.id
        )
        with self._database.careful() as connection:
            numbers = {row.person: row.number for row in connection.execute(numbered)}
            blocked = {row.account: row.number for row in connection.execute(blocks.select())}
            last = connection.scalar(sa.select(sa.func.max(authors.c.number))) or 0
            for person, row in connection.execute(sharing.order_by(first)).all():
                if _account(person) in blocked:
                    numbers[person] = blocked[_account(person)]
                elif person not in numbers:
                    numbers[person] = last = last + 1
                    connection.execute(authors.insert(), {"number": last, "feedback": row})
        return numbers

    def block(self, person: int, number: int) -> None:
        insert = self._database.insert(blocks).on_conflict_do_nothing()
        self._database.write(insert, {"account": _account(person), "number": number})

    def unblock(self, number: int) -> bool:
        return bool(self._database.write(blocks.delete().filter_by(number=number)))

    def blocked_numbers(self) -> list[int]:
        return sorted(row.number for row in self._database.rows(blocks.select()))

    def blocked_people(self) -> set[int]:
        accounts = {row.account for row in self._database.rows(blocks.select())}
        everybody = self._database.rows(sa.select(people.c.id)) if accounts else ()
        return {row.id for row in everybody if _account(row.id) in accounts}
