"""Counts for the admin. They hold no text, and a person's id only for the current week."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

import sqlalchemy as sa
from sqlalchemy import func

from .database import Database
from .records import Stats, VersionUse, Via, Way, WeekUse, now, week_of
from .tables import HOLDS, feedback, groups, people, usage, visits, weeks

MAX_WEEKS = 8
MAX_VERSIONS = 6
MAX_CORRECTIONS = 8
# The most frequent corrections are those among the latest so many.
CORRECTIONS_WINDOW = 10_000

_IS_CORRECTION = (feedback.c.via == Via.CORRECTION) & HOLDS
# A suggestion that several members of a group tap is taken once.
_TAKEN = func.count(feedback.c.subject.distinct()).filter(feedback.c.via != Via.CORRECTION, HOLDS)
_CORRECTED = func.count().filter(_IS_CORRECTION)


class Statistics:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Built once: for every message, building them would cost more than running them.
        self._count_use = database.insert(usage).on_conflict_do_update(
            index_elements=usage.primary_key, set_={"shown": usage.c.shown + 1}
        )
        self._visit = database.insert(visits).on_conflict_do_nothing().returning(visits.c.week)
        self._count_person = database.insert(weeks).on_conflict_do_update(
            index_elements=weeks.primary_key, set_={"people": weeks.c.people + 1}
        )

    def count(self, way: Way, version: str, person: int | None) -> None:
        """One suggestion more. ``person`` is who asked for it."""
        day = now().date()
        use, visit = {"day": day, "version": version, "way": way}, {"week": week_of(day)}
        with self._database.quick() as connection:
            connection.execute(self._count_use, use | {"shown": 1})
            if person is not None and connection.scalar(self._visit, visit | {"person": person}):
                connection.execute(self._count_person, visit | {"people": 1})

    def weeks_of(self, person: int) -> list[date]:
        return [row.week for row in self._database.rows(visits.select().filter_by(person=person))]

    def summary(self) -> Stats:
        def shown_within(days: int) -> sa.Select[int]:
            since = now().date() - timedelta(days=days)
            return sa.select(func.sum(usage.c.shown)).where(usage.c.day > since)

        count = sa.select(func.count())
        queries = (
            shown_within(1),
            shown_within(7),
            count.select_from(people),
            count.where(people.c.share.is_(True)),
            count.select_from(groups),
        )
        with self._database.reading() as connection:
            today, week, known, sharing, chats = (int(connection.scalar(q) or 0) for q in queries)
            versions, corrections = _versions(connection), _corrections(connection)
            by_week = _weeks(connection)
        return Stats(today, week, known, sharing, chats, by_week, versions, corrections)

    def has_inline_picks(self) -> bool:
        return bool(self._database.scalar(sa.exists().where(feedback.c.via == Via.INLINE).select()))


def _weeks(connection: sa.Connection) -> list[WeekUse]:
    """The latest first, without those in which nothing was suggested."""
    found = []
    for back in range(MAX_WEEKS):
        week = week_of(now().date()) - timedelta(weeks=back)
        start = datetime.combine(week, time(), UTC)
        by_way = sa.select(usage.c.way, func.sum(usage.c.shown)).group_by(usage.c.way)
        rows = connection.execute(by_way.where(usage.c.day.between(week, week + timedelta(days=6))))
        if shown := {Way(way): int(times) for way, times in rows}:
            active = connection.scalar(sa.select(weeks.c.people).filter_by(week=week)) or 0
            answers = sa.select(_TAKEN, _CORRECTED).where(
                feedback.c.created >= start, feedback.c.created < start + timedelta(weeks=1)
            )
            found.append(WeekUse(week, active, shown, *connection.execute(answers).one()))
    return found


def _versions(connection: sa.Connection) -> list[VersionUse]:
    shown = (
        sa.select(usage.c.version, func.sum(usage.c.shown))
        .where(usage.c.way.in_([way for way in Way if way.can_be_taken]))
        .group_by(usage.c.version)
        .order_by(func.max(usage.c.day).desc(), func.min(usage.c.day).desc())
        .limit(MAX_VERSIONS)
    )
    answers = sa.select(feedback.c.version, _TAKEN, _CORRECTED)
    counts = {
        name: rest for name, *rest in connection.execute(answers.group_by(feedback.c.version))
    }
    return [
        VersionUse(name, int(times), *counts.get(name, (0, 0)))
        for name, times in connection.execute(shown)
    ]


def _corrections(connection: sa.Connection) -> list[tuple[str, str, int]]:
    latest = (
        sa.select(
            feedback.c.suggested, feedback.c.emoji, feedback.c.suggested_mood, feedback.c.mood
        )
        .where(_IS_CORRECTION)
        .order_by(feedback.c.id.desc())
        .limit(CORRECTIONS_WINDOW)
    )
    pairs: Counter[tuple[str, str]] = Counter()
    for suggested, emoji, suggested_mood, mood in connection.execute(latest):
        if suggested and emoji and suggested[0] != emoji[0]:
            pairs[suggested[0], emoji[0]] += 1
        if mood and mood != suggested_mood:
            pairs[suggested_mood, mood] += 1
    return [(old, new, times) for (old, new), times in pairs.most_common(MAX_CORRECTIONS)]
