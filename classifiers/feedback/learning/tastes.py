"""Learns people's tastes: how much more often they chose an emoji than the one offered first."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ...models.base import FeatureReader
from ...models.folder import Array
from ...ranking.selection import leading_thing
from ..lessons import lesson_id
from ..tastes import CAUTIONS, Gains, Taste, feelings_of, first_emoji, likeness, overturns
from .votes import MIN_PEOPLE, Vote, recurs

_MOST_VOTES = 2000  # the work grows with the cube of their number
_MARGIN, _FEW_VOTES = 0.1, 200  # beyond so many votes it shrinks, as a standard error does
_DOUBT = 0.25  # as if so many votes on each message had been for no change


def _in_turns(votes: Sequence[Vote]) -> list[Vote]:
    """Everybody's newest, then everybody's next, so that no account crowds the others out."""
    given: Counter[int] = Counter()
    turns = {}
    for vote in reversed(votes):
        given[vote.row.person] += 1
        turns[vote] = given[vote.row.person]
    return sorted(turns, key=turns.__getitem__)[:_MOST_VOTES]


def _say(votes: Sequence[Vote], alike: Array) -> Array:
    """Near any message, only an admin counts for more than the third most active person there."""
    _, authors = np.unique([vote.row.person for vote in votes], return_inverse=True)
    weights = np.array([vote.weight for vote in votes], np.float32)
    activity = (alike * weights) @ (authors[:, None] == np.arange(authors.max() + MIN_PEOPLE))
    most, own = np.sort(activity)[:, -MIN_PEOPLE], activity[np.arange(len(votes)), authors]
    return np.where([vote.row.admin for vote in votes], 1, np.minimum(1, most / own)) * weights


def _regression(alike: Array, say: Array, targets: Array) -> tuple[Array, Array]:
    """Weighted kernel ridge regression: its weights, and each target as the others predict it."""
    roots = np.outer(np.sqrt(say), np.sqrt(say))
    inverse = roots * np.linalg.inv(roots * alike + _DOUBT * np.eye(len(say)))
    weights, own_share = inverse @ targets, (alike * inverse).sum(axis=1, keepdims=True)
    return weights.astype(np.float32), (alike @ weights - own_share * targets) / (1 - own_share)


def _language(vote: Vote) -> str:
    return vote.found.doc.languages[0].code


def _candidates(votes: Sequence[Vote]) -> list[tuple[Taste, list[Vote]]]:
    """Each emoji that recurs in a language, with the votes for it."""
    by_label, heard = defaultdict(list), Counter(map(_language, votes))
    for vote in votes:
        for label in vote.labels:
            by_label[_language(vote), label].append(vote)
    candidates = []
    for (language, label), own in by_label.items():
        if recurs(own):
            lesson = lesson_id("taste", language, label)
            may_overturn = sum(overturns(label, vote.found) for vote in own) >= len(own) / 2
            margin = _MARGIN * min(1.0, (_FEW_VOTES / heard[language]) ** 0.5)
            candidates.append((Taste(lesson, language, label, [], may_overturn, margin), own))
    return candidates


def _gain(taste: Taste, vote: Vote, first: str) -> int:
    """1 for a vote that the taste would please, and -1 for one that it would spoil."""
    if _language(vote) != taste.language:
        return 0
    if taste.label in vote.labels:
        # Otherwise a harmless taste could carry an emoji to where it would need approval.
        return int(taste.may_overturn or not overturns(taste.label, vote.found))
    return -(first in vote.labels)


def find_tastes(
    votes: Sequence[Vote], reader: FeatureReader
) -> tuple[list[tuple[Taste, list[Vote]]], Gains | None]:
    """Each with the votes whose first emoji it would have changed without having seen them."""
    votes = _in_turns(votes)
    candidates = _candidates(votes)
    if not candidates:
        return [], None
    feelings = feelings_of([vote.found.doc for vote in votes], reader)
    things = {vote: leading_thing(vote.found) for vote in votes}
    firsts = {vote: thing or first_emoji(vote.found) for vote, thing in things.items()}
    languages, led = np.array(list(map(_language, votes))), np.array([*map(bool, things.values())])
    alike = likeness(feelings, feelings) * (languages[:, None] == languages) * (led[:, None] == led)
    targets = np.array([[_gain(taste, v, firsts[v]) for taste, _ in candidates] for v in votes])
    weights, foreseen = _regression(alike, _say(votes, alike), targets)
    gains_of, tastes = dict(zip(votes, foreseen, strict=True)), {}
    for column, (taste, own) in enumerate(candidates):
        backers = [
            vote
            for vote in own
            if firsts[vote] != taste.label
            and taste.lead(vote.found, gains_of[vote][column], CAUTIONS[0]) > 0
        ]
        if recurs(backers):
            situations = Counter(vote.found.situation.name for vote in backers)
            taste.situations.extend(name for name, _ in situations.most_common())
            tastes[column] = taste, backers
    return list(tastes.values()), Gains(feelings, led, weights[:, list(tastes)]) if tastes else None
