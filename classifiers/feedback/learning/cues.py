"""Decides which terms and messages of the feedback count."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...text.chinese import frequency
from ...text.labels import MOODS
from ...text.spelling import word_ranks
from ..learned import Cues
from ..terms import NEGATED, content_words, terms_of
from .phrases import Known
from .records import Row

MIN_PEOPLE = 3
MIN_MESSAGES = 3
MAX_TERMS = 3000
MAX_NEAR_MESSAGES = 3000
MAX_LABELS = 100

# Several emoji can suit one message, but only one mood can.
_MIN_AGREEMENT = 0.4
_MIN_AGREEMENT_ON_MOOD = 0.7
_MOST_BY_CHANCE = 0.25  # where a label is commoner than this, people are teaching it
_UNHEARD_VOTES = 30
_MOST_LUCK = 0.1
_DOUBT = 0.5  # a vote for "no change" that every term starts with
_VOTES_PER_PERSON = 3.0


def voice(rows: Sequence[Row]) -> list[float]:
    """Each row's weight, scaled so that giving more rows buys an ordinary account no more say."""
    totals: dict[int, float] = defaultdict(float)
    for row in rows:
        totals[row.lesson.person] += row.weight
    return [
        row.weight * MIN_PEOPLE
        if row.lesson.admin
        else row.weight * min(1.0, _VOTES_PER_PERSON / totals[row.lesson.person])
        for row in rows
    ]


def has_backing(rows: Sequence[Row]) -> bool:
    people = {row.lesson.person for row in rows}
    return len(people) >= MIN_PEOPLE or any(row.lesson.admin for row in rows)


def _backed_labels(rows: Sequence[Row]) -> list[tuple[str, float, list[Row]]]:
    """The labels that enough people gave, with their votes and rows, the most voted first."""
    votes: dict[str, float] = defaultdict(float)
    backers = defaultdict(list)
    for row, weight in zip(rows, voice(rows), strict=True):
        for label in row.labels:
            votes[label] += weight
            backers[label].append(row)
    backed = [(label, votes[label], own) for label, own in backers.items() if has_backing(own)]
    return sorted(backed, key=lambda item: -item[1])


def _rows_by_term(rows: Sequence[Row]) -> dict[str, list[Row]]:
    counts = Counter(term for row in rows for term in terms_of(row.message))
    by_term = defaultdict(list)
    for row in rows:
        for term in terms_of(row.message):
            if counts[term] >= MIN_MESSAGES:
                by_term[term].append(row)
    return {term: having for term, having in by_term.items() if has_backing(having)}


def recurs(rows: Sequence[Row]) -> bool:
    return len({row.key for row in rows}) >= MIN_MESSAGES and has_backing(rows)


def _ordinariness(term: str) -> tuple[bool, float, int]:
    """Of terms that the same messages share, the new word is the rarest and then the shortest."""
    term = term.removeprefix(NEGATED)
    if term.isascii():
        return " " in term, 1 / (1 + word_ranks().get(term, math.inf)), len(term)
    return len(term) == 1, frequency(term), len(term)


class _Background:
    """How often each label is given anyway."""

    def __init__(self, rows: Sequence[Row]) -> None:
        weights = voice(rows)
        self._weights = dict(zip(rows, weights, strict=True))
        self._total = sum(weights) + _UNHEARD_VOTES
        self.votes: dict[str, float] = defaultdict(float)
        for row, weight in self._weights.items():
            for label in row.labels:
                self.votes[label] += weight

    def chance(self, label: str, backers: Sequence[Row]) -> float:
        """Its share among the other rows."""
        elsewhere = self.votes[label] - sum(map(self._weights.__getitem__, backers))
        return min((elsewhere + _DOUBT) / self._total, _MOST_BY_CHANCE)


def _luck(votes: float, total: float, chance: float) -> float:
    """At most the probability of so many votes by chance (Chernoff's bound)."""
    rest = total - votes
    surprise = votes * math.log(votes / total / chance)
    if rest > 0:
        surprise += rest * math.log(rest / total / (1 - chance))
    return math.exp(-surprise)


def _terms(
    rows: Sequence[Row], known: Sequence[Known]
) -> dict[str, tuple[str, float, Sequence[Row]]]:
    by_term = _rows_by_term(rows)
    usual = defaultdict(list)
    for line in known:
        for term in terms_of(line.message) & by_term.keys():
            usual[term].append(line.labels)
    backed = {term: own[0] for term, having in by_term.items() if (own := _backed_labels(having))}
    candidates, background = [], _Background(rows)
    tries = len(by_term) * len(background.votes)
    for term, (label, votes, backers) in backed.items():
        total, against = sum(voice(by_term[term])), sum(label not in own for own in usual[term])
        agreement = votes / (total + against + _DOUBT)
        if (
            agreement >= (_MIN_AGREEMENT_ON_MOOD if label in MOODS else _MIN_AGREEMENT)
            # Among thousands of terms, some go with one label three times by accident.
            and tries * _luck(votes, total, background.chance(label, backers)) < _MOST_LUCK
            and recurs(backers)
        ):
            merit = (-votes * agreement, len(usual[term]), *_ordinariness(term))
            candidates.append((merit, term, label, agreement, backers))
    # The best term explains its messages, so that the words around it earn nothing from them.
    explained: set[Row] = set()
    terms: dict[str, tuple[str, float, Sequence[Row]]] = {}
    for _, term, label, agreement, backers in sorted(candidates, key=lambda c: c[:2]):
        if len(terms) < MAX_TERMS and recurs([row for row in backers if row not in explained]):
            terms[term] = label, round(agreement, 3), backers
            explained.update(backers)
    return terms


def find_cues(rows: Sequence[Row], known: Sequence[Known]) -> tuple[Cues, set[Row]]:
    """The cues, and the rows that they rest on."""
    terms = _terms(rows, known)
    by_message = defaultdict(list)
    for row in rows:
        by_message[row.key].append(row)
    backed = {key: labels for key, same in by_message.items() if (labels := _backed_labels(same))}
    support: Counter[str] = Counter()
    for label, _, backers in (*terms.values(), *(labels[0] for labels in backed.values())):
        support[label] += len(backers)
    modelled = set(heapq.nlargest(MAX_LABELS, support, key=support.__getitem__))
    terms = {term: facts for term, facts in terms.items() if facts[0] in modelled}
    near = [
        (sorted(content_words(backers[0].message)), label)
        for label, _, backers in (labels[0] for labels in backed.values())
        if label in modelled and Cues.can_resemble(backers[0].message)
    ]
    cues = Cues(
        terms={term: (label, agreement) for term, (label, agreement, _) in terms.items()},
        exact={key: [label for label, _, _ in labels] for key, labels in backed.items()},
        near=near[-MAX_NEAR_MESSAGES:],
    )
    used = {row for _, _, backers in terms.values() for row in backers}
    used.update(row for labels in backed.values() for _, _, backers in labels for row in backers)
    return cues, used
