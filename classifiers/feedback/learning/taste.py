"""Learns people's tastes: how often each emoji was chosen, beside how often it could have been."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from ..tastes import Tastes
from .cues import MIN_PEOPLE, recurs
from .records import Row

_DOUBT = 3.0  # as if it had been chosen just as expected so many times already
_SCATTER = 0.5  # in standard deviations


class _Tally:
    """A sum in which nobody but an admin counts for more than the third most active person."""

    def __init__(self) -> None:
        self._admins = 0.0
        self._by_person: dict[int, float] = defaultdict(float)

    def add(self, row: Row, amount: float) -> None:
        if row.lesson.admin:
            self._admins += row.weight * amount
        else:
            self._by_person[row.lesson.person] += row.weight * amount

    def total(self) -> float:
        amounts = self._by_person.values()
        most = heapq.nlargest(MIN_PEOPLE, [*amounts, *[0.0] * MIN_PEOPLE])[-1]
        return self._admins + sum(min(amount, most) for amount in amounts)


def _lift(times: float, expected: float) -> float:
    """Only what goes beyond the usual scatter counts."""
    excess = max(0.0, abs(times - expected) - _SCATTER * math.sqrt(expected + 1))
    return round(1 + math.copysign(excess, times - expected) / (expected + _DOUBT), 3)


def _lifts(rows: Sequence[Row], level: int, broader: Tastes) -> dict[str, float]:
    expected: dict[str, _Tally] = defaultdict(_Tally)
    chosen: dict[str, _Tally] = defaultdict(_Tally)
    backers = defaultdict(list)
    for row in rows:
        choice = row.choice
        for emoji in choice.places:
            key = choice.keys(emoji)[level]
            expected[key].add(row, choice.appeal(emoji) * broader.lift(choice, emoji))
            if emoji in row.labels:
                chosen[key].add(row, 1.0)
                backers[key].append(row)
    chances = {key: total for key, tally in expected.items() if (total := tally.total())}
    times = {key: tally.total() for key, tally in chosen.items() if recurs(backers[key])}
    if not times:
        return {}
    rate = sum(times.values()) / sum(chances.values())
    lifts = {key: _lift(times.get(key, 0), rate * total) for key, total in chances.items()}
    return {key: lift for key, lift in lifts.items() if lift != 1}


def find_tastes(rows: Sequence[Row]) -> tuple[Tastes, set[Row]]:
    """The tastes, and the rows that chose an emoji which they favour."""
    tastes = Tastes({})
    for language in {row.choice.language for row in rows}:
        own = [row for row in rows if row.choice.language == language]
        anywhere = _lifts(own, 0, Tastes({}))
        tastes.lifts.update(anywhere | _lifts(own, 1, Tastes(anywhere)))
    return tastes, {
        row
        for row in rows
        if any(e in row.choice.places and tastes.lift(row.choice, e) > 1 for e in row.labels)
    }
