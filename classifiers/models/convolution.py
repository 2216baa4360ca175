"""Turns words into a dense vector: word vectors, a convolution over neighbours, and pooling."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ..text.negation import roles_of
from .folder import Array, Arrays, unpack_strings

Words = Sequence[str]

_PIECE_LENGTHS = (3, 4, 5)
_LONGEST_WORD = 24
_UNKNOWN_WORDS_KEPT = 4096


def pieces(word: str) -> list[str]:
    """Character n-grams, which give a rare or misspelt word its meaning."""
    if not word.isascii():
        pairs = [word[at : at + 2] for at in range(len(word) - 1)] if len(word) > 2 else []
        return [*word, *pairs]
    if word.isdigit():
        return [f"<{len(word)} digits>"]
    marked = f"<{word[:_LONGEST_WORD]}>"
    return [marked[at : at + n] for n in _PIECE_LENGTHS for at in range(len(marked) - n + 1)]


def quantised(table: Array, steps: int = 63) -> tuple[Array, Array]:
    """One byte for each number and one scale for each row."""
    scales = np.abs(table).max(axis=1, keepdims=True).clip(1e-8) / steps
    return np.round(table / scales).astype(np.int8), scales.astype(np.float32)


class Encoder:
    def __init__(self, arrays: Arrays) -> None:
        words, word_pieces = unpack_strings(arrays["words"]), unpack_strings(arrays["pieces"])
        # Row 0 is all zeros: the gap between two messages.
        self._rows = {word: row for row, word in enumerate(words, 1)}
        self._piece_rows = {piece: row for row, piece in enumerate(word_pieces, len(words) + 1)}
        self._table, self._scales = arrays["table"], arrays["scales"]
        # How a word's role changes its vector. The last row is all zeros, for the gaps.
        self._gains, self._shifts = arrays["role_gains"], arrays["role_shifts"]
        self._window, self._window_bias = arrays["window"], arrays["window_bias"]
        self._output, self._output_bias = arrays["output"], arrays["output_bias"]
        self._spell_out = lru_cache(_UNKNOWN_WORDS_KEPT)(self._vector_of_pieces)
        self.size = len(self._output_bias)

    def knows(self, word: str) -> bool:
        return word in self._rows

    def unknown_share(self, words: Words) -> float:
        return 1 - sum(map(self._rows.__contains__, words)) / len(words) if words else 0.0

    def _vector_of_pieces(self, word: str) -> Array:
        rows = [self._piece_rows[piece] for piece in pieces(word) if piece in self._piece_rows]
        return np.asarray((self._table[rows or [0]] * self._scales[rows or [0]]).mean(axis=0))

    def word_vectors(self, words: Words) -> Array:
        rows = [self._rows.get(word, 0) for word in words]
        vectors: Array = self._table.take(rows, axis=0) * self._scales.take(rows, axis=0)
        for at, row in enumerate(rows):
            if not row and words[at]:
                vectors[at] = self._spell_out(words[at])
        return vectors

    def encode(self, texts: Sequence[Words]) -> Array:
        """One row for each text."""
        texts = [words or ("",) for words in texts]
        vectors = self.word_vectors(["", *chain.from_iterable((*words, "") for words in texts)])
        roles = [-1, *chain.from_iterable((*roles_of(words), -1) for words in texts)]
        vectors *= self._gains.take(roles, axis=0)
        vectors += self._shifts.take(roles, axis=0)
        windows = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], axis=1)
        states = windows @ self._window
        states += self._window_bias
        np.maximum(states, 0, out=states)
        width = states.shape[1]
        pooled = np.empty((len(texts), 2 * width), np.float32)
        start = 0
        for row, words in zip(pooled, texts, strict=True):
            own = states[start : start + len(words)]
            own.max(axis=0, out=row[:width])
            np.divide(own.sum(axis=0), len(words), out=row[width:])
            start += len(words) + 1
        return np.asarray(np.maximum(pooled @ self._output + self._output_bias, 0))
