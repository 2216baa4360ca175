"""The convolutional encoder of which a model trained with 0.1.0 may carry a copy."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..text.words import PUNCTUATION
from .folder import Array, Arrays, unpack_strings

Words = Sequence[str]

_PIECE_LENGTHS = (3, 4, 5)
_LONGEST_WORD = 24
_WORDS_KEPT = 4096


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


@lru_cache(_WORDS_KEPT)
def pieces(word: str) -> Sequence[str]:
    """Character n-grams, which give a rare or misspelt word its meaning."""
    if not word.isascii():
        pairs = [word[at : at + 2] for at in range(len(word) - 1)] if len(word) > 2 else []
        return [*word, *pairs]
    if word.isdigit():
        return [f"<{len(word)} digits>"]
    marked = f"<{word[:_LONGEST_WORD]}>"
    return [marked[at : at + n] for n in _PIECE_LENGTHS for at in range(len(marked) - n + 1)]


class Encoder:
    def __init__(self, arrays: Arrays) -> None:
        words, word_pieces = unpack_strings(arrays["words"]), unpack_strings(arrays["pieces"])
        # Row 0 is all zeros.
        self.rows = {word: row for row, word in enumerate(words, 1)}
        self._piece_rows = {piece: row for row, piece in enumerate(word_pieces, len(words) + 1)}
        self._arrays, self.size = arrays, len(arrays["output_bias"])
        self._word_vector = lru_cache(_WORDS_KEPT)(self._look_up)

    def _look_up(self, word: str) -> Array:
        """An unknown word is the mean of its pieces."""
        known = [self.rows[word]] if word in self.rows else map(self._piece_rows.get, pieces(word))
        rows = list(filter(None, known)) or [0]
        return np.asarray((self._arrays["table"][rows] * self._arrays["scales"][rows]).mean(axis=0))

    def encode(self, words: Words) -> Array:
        own, words = self._arrays, words or ("",)
        vectors, roles = np.array(list(map(self._word_vector, words))), roles_of(words)
        vectors = vectors * own["role_gains"][roles] + own["role_shifts"][roles]
        padded = np.pad(vectors, ((1, 1), (0, 0)))
        windows = np.concatenate([padded[:-2], padded[1:-1], padded[2:]], axis=1)
        states = np.maximum(windows @ own["window"] + own["window_bias"], 0)
        pooled = np.concatenate([states.max(axis=0), states.mean(axis=0)])
        return np.asarray(np.maximum(pooled @ own["output"] + own["output_bias"], 0))
