"""Linear models over a text's words, word pairs and spelling.

The encoder knows what words mean. These remember slang, laughter and typos, which it misses.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..text.chinese import HAS_HAN
from .folder import Array, Arrays
from .tfidf import TfIdf

_LONGEST_WORD = 24
_WORDS_READ = 400


@lru_cache(maxsize=4096)
def _word_terms(word: str) -> tuple[str, ...]:
    if word.isdigit():
        return f"={word}", f"<{len(word)} digits>"
    if HAS_HAN.match(word):
        return f"={word}", *word, *(map("".join, pairwise(word)) if len(word) > 2 else ())
    marked = f"<{word[:_LONGEST_WORD]}>"
    return f"={word}", *(marked[at : at + 4] for at in range(len(marked) - 3))


def terms_of(words: Sequence[str], negated: Sequence[bool]) -> list[str]:
    """A negated word is a term of its own."""
    terms = [f"{first} {second}" for first, second in pairwise(("^", *words[:_WORDS_READ], "$"))]
    for word, is_negated in zip(words[:_WORDS_READ], negated, strict=False):
        terms += (f"=!{word}",) if is_negated else _word_terms(word)
    return terms


class Ngrams:
    """One table, whose columns hold several models side by side."""

    def __init__(self, arrays: Arrays) -> None:
        self._tfidf = TfIdf(arrays)
        self._table, self._scales, self._bias = arrays["table"], arrays["scales"], arrays["bias"]
        self.knows = lru_cache(8192)(self._knows)

    def _knows(self, word: str) -> bool:
        return len(self._tfidf.columns_of([f"={word}"])) > 0

    def scores(self, words: Sequence[str], negated: Sequence[bool]) -> Array:
        row = self._tfidf.transform([terms_of(words, negated)])
        weights = self._table.take(row.indices, axis=0).astype(np.float32)
        return np.asarray(row.data @ weights * self._scales + self._bias, np.float32)
