"""A group's mood: counts for each day, with no text and no person's id."""

from collections import Counter, defaultdict
from datetime import date

import sqlalchemy as sa

from .database import Database
from .records import MoodDay
from .tables import moods

# With fewer, a day's mood would tell on somebody.
FEWEST_PEOPLE = 5


class Moods:
    def __init__(self, database: Database) -> None:
        self._database = database
        insert = database.insert(moods)
        people = sa.case(
            (insert.excluded.people > moods.c.people, insert.excluded.people), else_=moods.c.people
        )
        self._count = insert.on_conflict_do_update(
            index_elements=moods.primary_key,
            set_={"messages": moods.c.messages + 1, "people": people},
        )

    def count(self, chat: int, day: date, mood: str, feeling: str, people: int) -> None:
        """One more message, on a day on which at least so many ``people`` have written."""
        row = {"chat": chat, "day": day, "mood": mood, "feeling": feeling}
        self._database.write(self._count, row | {"messages": 1, "people": people}, quick=True)

    def since(self, chat: int, first: date) -> dict[date, MoodDay]:
        """Only the days on which enough people wrote."""
        query = moods.select().where(moods.c.chat == chat, moods.c.day >= first)
        rows = self._database.rows(query)
        busy = {row.day for row in rows if row.people >= FEWEST_PEOPLE}
        days: defaultdict[date, MoodDay] = defaultdict(lambda: MoodDay(Counter(), Counter()))
        for row in (row for row in rows if row.day in busy):
            days[row.day].moods[row.mood] += row.messages
            if row.feeling:
                days[row.day].feelings[row.feeling] += row.messages
        return dict(days)
