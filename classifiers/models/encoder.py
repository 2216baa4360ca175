"""The multilingual encoder: a fine-tuned MiniLM, served as int8 by onnxruntime."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from sentencepiece import SentencePieceProcessor

from .folder import Array, reading

FILES = GRAPH, TOKENS = "encoder.onnx", "encoder.npz"
# The table's rows are numbered as the pretrained model's: these, then the pieces from 3 on.
START, END, UNKNOWN = 0, 2, 3
_CHARACTERS_AT_EACH_END = 400
_THREADS = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else min(4, os.cpu_count() or 1)


class Encoded(NamedTuple):
    vector: Array
    """The mean of the last layer, which knows the feeling, then of the middle one, the subject."""
    ids: list[int]
    states: Array
    """The middle layer, with a row for each token."""


def token_ids(
    tokenizer: SentencePieceProcessor, plain: str, tokens_at_each_end: int = 31
) -> list[int]:
    """Of a long text, its beginning and its end."""
    if len(plain) > 2 * _CHARACTERS_AT_EACH_END:
        plain = f"{plain[:_CHARACTERS_AT_EACH_END]} {plain[-_CHARACTERS_AT_EACH_END:]}"
    pieces = tokenizer.encode(plain.rstrip(".。 "))
    del pieces[tokens_at_each_end:-tokens_at_each_end]
    return [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]


class Encoder:
    """Each text runs alone: rounding to int8 would make its vector depend on its batch."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores serve other messages
        options.enable_mem_pattern = False  # it would plan anew for each length
        options.log_severity_level = 4
        with reading(folder), np.load(folder / TOKENS, allow_pickle=False) as saved:
            self._table, self._scales = saved["table"], saved["scales"]
            try:
                self._session = onnxruntime.InferenceSession(
                    folder / GRAPH, options, ["CPUExecutionProvider"]
                )
                self._tokenizer = SentencePieceProcessor(model_proto=saved["tokenizer"].tobytes())
            except Exception as error:  # onnxruntime's errors have no class in common
                raise ValueError(error) from error
        self.size = 2 * self._table.shape[1]

    def _embedded(self, ids: Sequence[int]) -> Array:
        return np.asarray(self._table.take(ids, axis=0) * self._scales.take(ids, axis=0))

    def read(self, plain: str) -> Encoded:
        ids = token_ids(self._tokenizer, plain)
        vector, states = self._session.run(None, {"tokens": self._embedded(ids)[None]})
        return Encoded(vector[0], ids, states[0])

    def read_all(self, texts: Sequence[str]) -> list[Encoded]:
        """On several cores: the graph runs without Python's lock."""
        if (threads := min(len(texts), _THREADS)) < 2:
            return list(map(self.read, texts))
        with ThreadPoolExecutor(threads, "mojimate-encoder") as pool:
            return list(pool.map(self.read, texts))

    def encode(self, texts: Sequence[str]) -> Array:
        """A row for each `Doc.plain`."""
        vectors = np.empty((len(texts), self.size), np.float32)
        for row, plain in zip(vectors, texts, strict=True):
            row[:] = self.read(plain).vector
        return vectors

    def word_vectors(self, words: Sequence[str]) -> Array:
        """What each word means out of context."""
        tokens = (token_ids(self._tokenizer, word)[1:-1] or [UNKNOWN] for word in words)
        return np.array([self._embedded(ids).mean(axis=0) for ids in tokens], np.float32)

    def word_in_context(self, encoded: Encoded, word: str) -> Array | None:
        """What a word means where it first stands; None if that part was not read."""
        inner = [0 if token == UNKNOWN else token - 1 for token in encoded.ids[1:-1]]
        pieces = [piece.replace("▁", "") for piece in self._tokenizer.id_to_piece(inner)]
        letters = word.replace(" ", "")
        start = "".join(pieces).find(letters)
        if start < 0:
            return None
        ends = np.cumsum(list(map(len, pieces)))
        first, last = np.searchsorted(ends, [start, start + len(letters) - 1], "right") + 1
        return np.asarray(encoded.states[first : last + 1].mean(axis=0))

    def copy_to(self, folder: Path) -> None:
        for name in FILES:
            shutil.copyfile(self._folder / name, folder / name)
