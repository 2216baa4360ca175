"""Learns people's tastes: how much more often they chose an emoji than the one offered first."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..lessons import lesson_id
from ..tastes import CAUTIONS, Taste, first_emoji, overturns, profile
from .records import Vote
from .votes import MIN_PEOPLE, recurs

_DOUBT = 0.3  # as if so many votes for a key had chosen something else already


class _Tally:
    """A sum in which nobody but an admin counts for more than the third most active person."""

    def __init__(self) -> None:
        self._admins = 0.0
        self._by_person: dict[int, float] = defaultdict(float)

    def add(self, vote: Vote, amount: float) -> None:
        if vote.row.admin:
            self._admins += vote.weight * amount
        else:
            self._by_person[vote.row.person] += vote.weight * amount

    def total(self) -> float:
        amounts = self._by_person.values()
        most = heapq.nlargest(MIN_PEOPLE, [*amounts, *[0.0] * MIN_PEOPLE])[-1]
        return self._admins + sum(min(amount, most) for amount in amounts)


def _totals(votes: Sequence[Vote]) -> dict[str, float]:
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for vote in votes:
        for key, weight in profile(vote.found).items():
            tallies[key].add(vote, weight)
    return {key: tally.total() for key, tally in tallies.items()}


def _tastes_in(language: str, votes: Sequence[Vote]) -> list[tuple[Taste, list[Vote]]]:
    by_label = defaultdict(list)
    for vote in votes:
        for label in vote.labels:
            by_label[label].append(vote)
    everybody, tastes = _totals(votes), []
    for label, own in by_label.items():
        if not recurs(own):
            continue
        mild = [vote for vote in own if not overturns(label, vote.found)]
        # Otherwise a harmless taste could carry an emoji to where it would need approval.
        may_overturn = len(mild) <= len(own) / 2
        content = [v for v in votes if label != first_emoji(v.found) in v.labels]
        chosen, kept = _totals(own if may_overturn else mild), _totals(content)
        gains = {
            key: round(gain, 3)
            for key, total in everybody.items()
            if (gain := (chosen.get(key, 0) - kept.get(key, 0)) / (total + _DOUBT))
        }
        taste = Taste(lesson_id("taste", language, label), language, label, gains, [], may_overturn)
        backers = [
            vote
            for vote in own
            if first_emoji(vote.found) != label
            and taste.lead(vote.found, profile(vote.found), CAUTIONS[0]) > 0
        ]
        if recurs(backers):
            situations = Counter(vote.found.situation.name for vote in backers)
            taste.situations.extend(name for name, _ in situations.most_common())
            tastes.append((taste, backers))
    return tastes


def find_tastes(votes: Sequence[Vote]) -> list[tuple[Taste, list[Vote]]]:
    """Each with the votes whose first emoji it changes."""
    by_language = defaultdict(list)
    for vote in votes:
        by_language[vote.found.doc.languages[0].code].append(vote)
    return [taste for language, own in by_language.items() for taste in _tastes_in(language, own)]
