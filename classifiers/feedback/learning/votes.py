"""How much say each person has, and when enough of them agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...ranking.findings import Findings
from .records import SharedRow

MIN_PEOPLE = 3
MIN_MESSAGES = 3
_TAP_WEIGHT = 0.4
_VOTES_PER_PERSON = 3.0


@dataclass(frozen=True, slots=True, eq=False)
class Vote:
    """A row's emoji, or its mood, with what the shipped model makes of the text."""

    row: SharedRow
    found: Findings
    digest: str
    labels: tuple[str, ...]

    @property
    def weight(self) -> float:
        return 1.0 if self.row.explicit else _TAP_WEIGHT


def voice(votes: Sequence[Vote]) -> list[float]:
    """Each vote's weight, scaled so that giving more votes buys an ordinary account no more say."""
    totals: dict[int, float] = defaultdict(float)
    for vote in votes:
        totals[vote.row.person] += vote.weight
    return [
        vote.weight * MIN_PEOPLE
        if vote.row.admin
        else vote.weight * min(1.0, _VOTES_PER_PERSON / totals[vote.row.person])
        for vote in votes
    ]


def has_backing(votes: Sequence[Vote]) -> bool:
    people = {vote.row.person for vote in votes}
    return len(people) >= MIN_PEOPLE or any(vote.row.admin for vote in votes)


def support_of(votes: Sequence[Vote]) -> dict[str, float]:
    support: dict[str, float] = defaultdict(float)
    for vote, weight in zip(votes, voice(votes), strict=True):
        for label in vote.labels:
            support[label] += weight
    return support


def backed_labels(votes: Sequence[Vote]) -> list[tuple[str, float, list[Vote]]]:
    """The labels that enough people gave, with their support and votes, the most voted first."""
    return [
        (label, support, backers)
        for label, support in sorted(support_of(votes).items(), key=lambda item: -item[1])
        if has_backing(backers := [vote for vote in votes if label in vote.labels])
    ]


def recurs(votes: Sequence[Vote]) -> bool:
    return len({vote.digest for vote in votes}) >= MIN_MESSAGES and has_backing(votes)


def by_admins(votes: Sequence[Vote]) -> list[Vote]:
    return [vote for vote in votes if vote.row.admin]
