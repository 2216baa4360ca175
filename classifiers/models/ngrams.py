"""A linear model over a message's own words, word pairs and spelling.

The encoder knows what words mean, and this remembers how they were used; together they do
better than either alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise

import numpy as np

from ..text.negation import BEFORE_TURN, NEGATED, roles_of
from .convolution import Words, pieces
from .folder import Array, Arrays, unpack_strings

_WORDS_KEPT = 4096


def word_terms(word: str, role: int) -> list[str]:
    """A negated word is a term of its own, and one before a turn counts for less."""
    if role >= BEFORE_TURN:
        return [f"={word}"] * (role == BEFORE_TURN)
    return [f"=!{word}"] if role & NEGATED else [f"={word}", *pieces(word)]


def pair_terms(words: Words) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(("^", *words, "$"))]


class Lexical:
    def __init__(self, arrays: Arrays) -> None:
        # Row 0 is all zeros, so that no message is without a row.
        self._rows = {term: row for row, term in enumerate(unpack_strings(arrays["terms"]), 1)}
        self._table, self._scales = arrays["table"], arrays["scales"]
        self._squares, self._bias = arrays["rarity"] ** 2, arrays["bias"]
        self._rows_of_word = lru_cache(_WORDS_KEPT)(lambda *key: self._known(word_terms(*key)))

    def _known(self, terms: list[str]) -> list[int]:
        return list(filter(None, map(self._rows.get, terms)))

    def _rows_of(self, words: Words) -> list[int]:
        by_word = chain.from_iterable(map(self._rows_of_word, words, roles_of(words)))
        return [0, *by_word, *self._known(pair_terms(words))]

    def scores(self, texts: Sequence[Words]) -> Array:
        """Each text's margins, for its terms weighted by rarity and scaled to length one."""
        own = list(map(self._rows_of, texts))
        rows = np.fromiter(chain.from_iterable(own), np.intp)
        ends = list(accumulate(map(len, own), initial=0))
        weights, scales = self._table.take(rows, axis=0).astype(np.float32), self._scales.take(rows)
        sums = np.array([scales[start:end] @ weights[start:end] for start, end in pairwise(ends)])
        lengths = np.sqrt(np.add.reduceat(self._squares.take(rows), ends[:-1]) + 1e-6)
        return np.asarray(sums / lengths[:, None] + self._bias)
