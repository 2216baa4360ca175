"""Decides which terms of the feedback go with a label."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...text.chinese import HAS_HAN
from ...text.doc import Doc
from ...text.labels import MOODS
from ...text.wordlists import listed
from ..cues import TermCue
from ..lessons import lesson_id
from ..tastes import is_fitting
from ..terms import NEGATED, terms_of
from .phrases import Known, ordinary_uses
from .votes import MIN_MESSAGES, Vote, backed_labels, has_backing, recurs, support_of, voice

MAX_TERMS = 500

# Several emoji can suit one message, but only one mood can.
_MIN_AGREEMENT = 0.4
_MIN_AGREEMENT_ON_MOOD = 0.7
_MOST_BY_CHANCE = 0.25  # where a label is commoner than this, people are teaching it
_UNHEARD_VOTES = 30
_MOST_LUCK = 0.1
_DOUBT = 0.5  # a vote for "no change" that every term starts with


def _votes_by_term(votes: Sequence[Vote]) -> dict[str, list[Vote]]:
    counts = Counter(term for vote in votes for term in terms_of(vote.found.doc))
    by_term = defaultdict(list)
    for vote in votes:
        for term in terms_of(vote.found.doc):
            if counts[term] >= MIN_MESSAGES:  # most are rare, and lists for them would fill memory
                by_term[term].append(vote)
    return {term: having for term, having in by_term.items() if has_backing(having)}


def _ordinariness(term: str, doc: Doc) -> tuple[bool, int, int]:
    """Of terms that the same messages share, the new word is the longest without a small word."""
    term, small = term.removeprefix(NEGATED), listed(doc.languages, "function_words")
    ends = (term[0], term[-1]) if HAS_HAN.match(term) else term.split()
    return " " in term or len(term) == 1, sum(end in small for end in ends), -len(term)


def _luck(support: float, total: float, chance: float) -> float:
    """At most the probability of so much support by chance (Chernoff's bound)."""
    rest = total - support
    surprise = support * math.log(support / total / chance)
    if rest > 0:
        surprise += rest * math.log(rest / total / (1 - chance))
    return math.exp(-surprise)


def _is_taste(term: str, label: str, backers: Sequence[Vote], votes: Sequence[Vote]) -> bool:
    """An ordinary word earns nothing from an emoji that people choose wherever it fits."""
    doc, own = backers[0].found.doc, set(backers)
    if listed(doc.languages, "function_words").issuperset(term.removeprefix(NEGATED).split()):
        return True
    fitting = [vote for vote in votes if label in vote.labels and is_fitting(label, vote.found)]
    return (
        len(own.intersection(fitting)) > len(own) / 2
        and recurs([vote for vote in fitting if vote not in own])
        and bool(ordinary_uses(term, doc.languages[0]))
    )


def find_terms(votes: Sequence[Vote], known: Sequence[Known]) -> dict[TermCue, list[Vote]]:
    """Each with the votes that it rests on."""
    by_term = _votes_by_term(votes)
    usual = defaultdict(list)
    for line in known:
        for term in terms_of(line.doc) & by_term.keys():
            usual[term].append(line.labels)
    backed = {term: own[0] for term, having in by_term.items() if (own := backed_labels(having))}
    say, given = dict(zip(votes, voice(votes), strict=True)), support_of(votes)
    candidates, tries, heard = [], len(by_term) * len(given), sum(say.values()) + _UNHEARD_VOTES
    for term, (label, support, backers) in backed.items():
        total, against = sum(voice(by_term[term])), sum(label not in own for own in usual[term])
        elsewhere = given[label] - sum(map(say.__getitem__, backers))
        chance = min((elsewhere + _DOUBT) / heard, _MOST_BY_CHANCE)
        agreement = support / (total + against + _DOUBT)
        if (
            agreement >= (_MIN_AGREEMENT_ON_MOOD if label in MOODS else _MIN_AGREEMENT)
            # Among thousands of terms, some go with one label three times by accident.
            and tries * _luck(support, total, chance) < _MOST_LUCK
            and recurs(backers)
            and not _is_taste(term, label, backers, votes)
        ):
            merit = (-support * agreement, *_ordinariness(term, backers[0].found.doc), term)
            cue = TermCue(lesson_id("term", term, label), label, term, round(agreement, 3))
            candidates.append((merit, cue, backers))
    # The best term explains its messages, so that the words around it earn nothing from them.
    explained: set[Vote] = set()
    terms: dict[TermCue, list[Vote]] = {}
    for _, cue, backers in sorted(candidates, key=lambda candidate: candidate[0]):
        if len(terms) < MAX_TERMS and recurs([vote for vote in backers if vote not in explained]):
            terms[cue] = backers
            explained.update(backers)
    return terms
