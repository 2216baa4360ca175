"""The convolutional encoder of which a model trained with 0.1.0 may carry a copy."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ..text.words import PUNCTUATION
from .folder import Array, Arrays, unpack_strings

Words = Sequence[str]

_PIECE_LENGTHS = (3, 4, 5)
_LONGEST_WORD = 24
_UNKNOWN_WORDS_KEPT = 4096


# Its weights were fitted to exactly these words and this reach.
_NEGATORS = frozenset(
    "no not never without dont didnt doesnt isnt wasnt arent werent wont neither nor havent hasnt "
    "aint nobody noone none nothing hardly barely zero cant cannot couldnt wouldnt shouldnt 不 没 "
    "没有 别 不要 不想 不是 不吃 不喝 不去 不用 不能 不会 不爱 不再 不买 不养 不看 不打 不玩 没带 "
    "没吃 没去 没买 不准 不许 并非 再也不 从不 从来不 不太 不怎么 并不 没什么 没啥 毫无 毫不 没人 "
    "不够 不算 不大 未 并未 并没有 从未 从没 绝不 算不上 谈不上 没法 无法".split()
)
_TURNS = frozenset(
    "but however yet except unfortunately sadly luckily thankfully fortunately 但 但是 可是 不过 "
    "然而 结果 可惜 没想到 谁知 谁知道 却 幸好 还好 好在 幸亏".split()
)
_NEGATION_REACH = 4
NEGATED, EARLIER_CLAUSE, BEFORE_TURN = 1, 2, 4


def roles_of(words: Words) -> list[int]:
    """The sum of each word's place in its sentence and, if it applies, `NEGATED`."""
    negated, negated_until, clause_start, turn = [], 0, 0, 0
    for at, word in enumerate(words):
        if word in _NEGATORS:
            negated_until = at + 1 + _NEGATION_REACH
        elif word in _TURNS or word in PUNCTUATION:
            negated_until = 0
            if at + 1 < len(words) and words[at + 1] not in PUNCTUATION:
                clause_start, turn = at, at if word in _TURNS else turn
        negated.append(at < negated_until and word not in _NEGATORS)
    return [
        is_negated + (BEFORE_TURN if at < turn else EARLIER_CLAUSE * (at < clause_start))
        for at, is_negated in enumerate(negated)
    ]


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
