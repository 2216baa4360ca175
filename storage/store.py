"""The one way in."""

from datetime import timedelta
from pathlib import Path
from typing import Self

import sqlalchemy as sa

from .chores import Chores
from .database import Database
from .feedback import FeedbackTable
from .groups import Groups
from .lessons import LessonTables
from .moods import Moods
from .people import People
from .recent import Asks, Receipts
from .records import ASK_LIFETIME, SOBER_TIME, now, week_of
from .schema import prepare
from .statistics import Statistics
from .tables import asks, groups, moods, reactions, receipts, sober_topics, visits

LIFETIMES = {
    asks: ASK_LIFETIME,
    reactions: ASK_LIFETIME,
    receipts: timedelta(hours=25),  # Telegram gives up on delivering an update after a day
    sober_topics: SOBER_TIME + timedelta(minutes=1),  # outlasts the margin of `expire`
}
MOOD_LIFETIME = timedelta(days=90)
REMOVED_GROUP_LIFETIME = timedelta(days=30)
EXPIRY_BATCH = 2000


class Store:
    """Opens a SQLite file or a database URL, and brings its tables up to date.

    Without ``may_migrate`` it refuses those of an earlier release.
    Safe to share between threads. Any call can raise ``StorageError``.
    """

    def __init__(self, location: str | Path, *, may_migrate: bool = True) -> None:
        self.database = Database(location)
        try:
            prepare(self.database, may_migrate=may_migrate)
        except BaseException:
            self.close()
            raise
        self.asks = Asks(self.database)
        self.chores = Chores(self.database)
        self.feedback = FeedbackTable(self.database)
        self.groups = Groups(self.database)
        self.lessons = LessonTables(self.database)
        self.moods = Moods(self.database)
        self.people = People(self.database)
        self.receipts = Receipts(self.database)
        self.statistics = Statistics(self.database)

    def expire(self, margin: timedelta = timedelta()) -> None:
        """Delete what has had its time, or will have within ``margin``."""
        soon = now() + margin
        is_long_removed = groups.c.removed < soon - REMOVED_GROUP_LIFETIME
        expired = {table: table.c.created < soon - life for table, life in LIFETIMES.items()} | {
            visits: visits.c.week < week_of(now().date()),
            moods: (moods.c.day <= (soon - MOOD_LIFETIME).date())
            | moods.c.chat.in_(sa.select(groups.c.id).where(is_long_removed)),
            groups: is_long_removed,
        }
        for table, is_expired in expired.items():
            old = sa.select(*table.primary_key).where(is_expired)
            # In batches, so that after a long downtime no correction waits for all of it.
            batch = sa.tuple_(*table.primary_key).in_(old.limit(EXPIRY_BATCH))
            deleted = EXPIRY_BATCH if self.database.rows(old.limit(1)) else 0
            while deleted == EXPIRY_BATCH:
                deleted = self.database.write(table.delete().where(batch))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
