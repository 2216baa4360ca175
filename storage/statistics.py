"""Counts for the admin. None of them holds a text or names a person."""

from collections import Counter
from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy import func

from .database import Database
from .records import Stats, VersionUse, Via, now
from .tables import feedback, groups, people, usage

MAX_VERSIONS = 6
MAX_CORRECTIONS = 8
# The most frequent corrections are those among the latest so many.
CORRECTIONS_WINDOW = 10_000

_HOLDS = feedback.c.replaced_by.is_(None)
_IS_CORRECTION = (feedback.c.via == Via.CORRECTION) & _HOLDS


class Statistics:
    def __init__(self, database: Database) -> None:
        self._database = database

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
        return Stats(today, week, known, sharing, chats, versions, corrections)

    def has_inline_picks(self) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(sa.exists().where(feedback.c.via == Via.INLINE).select()))


def _versions(connection: sa.Connection) -> list[VersionUse]:
    shown = (
        sa.select(usage.c.version, func.sum(usage.c.shown))
        .group_by(usage.c.version)
        .order_by(func.max(usage.c.day).desc(), func.min(usage.c.day).desc())
        .limit(MAX_VERSIONS)
    )
    # A suggestion that several members of a group tap is taken once. Inline queries come with
    # every keystroke, so they count neither as shown nor as taken.
    taken = func.count(feedback.c.subject.distinct()).filter(
        feedback.c.via.in_([Via.BUTTON, Via.REACTION]), _HOLDS
    )
    answers = sa.select(feedback.c.version, taken, func.count().filter(_IS_CORRECTION))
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
