"""People: their settings, their consent, and erasing them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from .chores import Chores
from .database import Database
from .records import Ask, Chore, Correction, Person, Via
from .tables import HOLDS, asks, feedback, people, visits

# So many of their latest corrections carry over to messages that mean the same.
CARRIED_OVER = 200

_CORRECTS = (feedback.c.person == people.c.id) & (feedback.c.subject == sa.bindparam("subject"))
_RECALL = (
    sa.select(people, feedback.c.emoji, feedback.c.mood)
    .outerjoin(feedback, _CORRECTS & HOLDS)
    .where(people.c.id == sa.bindparam("person"))
)
_CORRECTED_TEXTS = (
    sa.select(feedback.c.text, feedback.c.emoji, feedback.c.mood)
    .where(feedback.c.person == sa.bindparam("person"), feedback.c.via == Via.CORRECTION, HOLDS)
    .where(sa.func.length(feedback.c.text) <= sa.bindparam("longest"))
    .order_by(feedback.c.id.desc())
    .limit(CARRIED_OVER)
)


def shares(connection: sa.Connection, person: int) -> bool:
    return bool(connection.scalar(sa.select(people.c.share).where(people.c.id == person)))


class People:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._chores = Chores(database)

    def recall(self, person: int, subject: int | None = None) -> tuple[Person, Correction]:
        """A person and their correction of one wording, in one query."""
        rows = self._database.rows(_RECALL, {"person": person, "subject": subject})
        if not rows:
            return Person(person), ((), None)
        *settings, emoji, mood = list(rows[0])
        return replace(Person(*settings), is_stored=True), (emoji, mood)

    def corrected_texts(self, person: int, longest: int) -> dict[str, Correction]:
        """Their latest corrections of their own short texts, the newest first."""
        rows = self._database.rows(_CORRECTED_TEXTS, {"person": person, "longest": longest})
        return {text: (emoji, mood) for text, emoji, mood in map(tuple, rows)}

    def change(self, person: int, **settings: Any) -> None:
        """Set any of their fields. ``share`` is for ``set_consent``, which does the rest."""
        insert = self._database.insert(people).values(id=person, **settings)
        self._database.write(insert.on_conflict_do_update(index_elements=["id"], set_=settings))

    def edit(self, person: int, name: str, edit: Callable[[Any], Any]) -> None:
        """Change one field by what it holds now, in one transaction."""
        with self._database.careful():
            self.change(person, **{name: edit(getattr(self.recall(person)[0], name))})

    def drop_packs(self, person: int, names: Collection[str]) -> None:
        """Who has been forgotten meanwhile stays so."""
        with self._database.quick() as connection:
            packs = self.recall(person)[0].packs
            kept = {name: title for name, title in packs.items() if name not in names}
            connection.execute(people.update().where(people.c.id == person), {"packs": kept})

    def ask_again(self, person: int) -> None:
        """The question of consent did not reach them. Who has been forgotten since stays so."""
        undecided = people.update().where(people.c.id == person, people.c.share.is_(None))
        self._database.write(undecided.values(asked_to_share=False))

    def set_consent(self, person: int, share: bool) -> None:
        """Consent covers earlier rows too."""
        picks = feedback.update().where(
            feedback.c.person == person, feedback.c.via != Via.CORRECTION
        )
        with self._database.careful() as connection:
            shared = shares(connection, person)
            self.change(person, share=share, asked_to_share=True)
            if share and not shared:
                # The pick that raised the question was stored without its text.
                own = connection.execute(asks.select().where(asks.c.author == person)).mappings()
                texts = [{"of_ask": Ask(**row).subject, "text": row["text"]} for row in own]
                if texts:
                    of_ask = feedback.c.subject == sa.bindparam("of_ask")
                    connection.execute(picks.where(of_ask), texts)
            if shared and not share:
                connection.execute(picks.values(text=None))
                self._chores.add(Chore.WITHDRAW, person)
                self._chores.add(Chore.SCRUB)

    def forget(self, person: int) -> None:
        """Delete all that is theirs, and note the chores that finish the erasure."""
        with self._database.careful() as connection:
            shared = shares(connection, person)
            deleted = sum(
                connection.execute(column.table.delete().where(column == person)).rowcount
                for column in (people.c.id, feedback.c.person, asks.c.asker, visits.c.person)
            )
            if shared:
                self._chores.add(Chore.WITHDRAW, person)
            if deleted:
                self._chores.add(Chore.SCRUB)
