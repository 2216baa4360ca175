"""The part that each word plays in its sentence: negated or not, and before a turn or after."""

from collections.abc import Sequence
from functools import cache

from ..languages.wordlists import word_sets
from .doc import PUNCTUATION

# A role is the sum of a place and, if it applies, NEGATED.
NEGATED = 1
LAST_CLAUSE, EARLIER_CLAUSE, BEFORE_TURN = 0, 2, 4
ROLES = 6

_NEGATION_REACH = 4


@cache
def _small_words() -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    grammar = word_sets("grammar.txt")
    negators, turns = grammar["negators"] | grammar["weak_negators"], grammar["contrasts"]
    return negators, turns, negators | turns | PUNCTUATION


def roles_of(words: Sequence[str]) -> list[int]:
    negators, turns, marks = _small_words()
    if marks.isdisjoint(words):
        return [LAST_CLAUSE] * len(words)
    negated, negated_until, clause_start, turn = [], 0, 0, 0
    for at, word in enumerate(words):
        if word in negators:
            negated_until = at + 1 + _NEGATION_REACH
        elif word in marks:
            negated_until = 0
            if at + 1 < len(words) and words[at + 1] not in PUNCTUATION:
                clause_start, turn = at, at if word in turns else turn
        negated.append(at < negated_until and word not in negators)
    return [
        is_negated + (BEFORE_TURN if at < turn else EARLIER_CLAUSE * (at < clause_start))
        for at, is_negated in enumerate(negated)
    ]
