"""Turns texts into what a head reads. Everything here is rebuilt from a model's arrays."""

import zlib
from array import array
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack

from ..languages.phrasebook import LANGUAGES
from ..models.convolution import Encoder, pieces
from ..models.folder import Array, Arrays, under, unpack_strings
from ..text.emoji import EMOJI_RUN
from .labelling import with_codes_as_emoji
from .options import Feature
from .tokens import Text
from .word_vectors import unit

Matrix = Any  # an array or a sparse matrix, with a row for each text

SEQUENCE = "sequence"
TERM_FEATURES = (Feature.ONEHOT, Feature.COUNTS, Feature.TFIDF, Feature.CHARS, Feature.TYPED)
PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2

_ENCODED_AT_ONCE = 128
_PAIR_DISTANCES = (2, 3)


def _character_grams(tokens: Sequence[str]) -> list[str]:
    """Chinese ones run across words, which makes up for mistakes of segmentation."""
    spelled = [token.isascii() and token.isalnum() for token in tokens]
    run = "".join(" " if latin else token for token, latin in zip(tokens, spelled, strict=True))
    lengths = () if run.isascii() else (1, 2, 3)
    grams = [run[at : at + n] for n in lengths for at in range(len(run) - n + 1)]
    return grams + [p for t, latin in zip(tokens, spelled, strict=True) if latin for p in pieces(t)]


def _typed_grams(text: str) -> list[str]:
    """Capitals, # and @, which reading drops. Of emoji no trace is left, not even U+FE0F."""
    bare = f" {' '.join(EMOJI_RUN.sub('', with_codes_as_emoji(text)).split())} "
    return [bare[at : at + n] for n in (1, 2, 3, 4) for at in range(len(bare) - n + 1)]


def terms(feature: str, text: Text, hashed: bool = False) -> Sequence[str]:
    tokens = text.tokens
    if feature == Feature.TYPED:
        return _typed_grams(text.typed)
    if feature == Feature.CHARS:
        return _character_grams(tokens)
    if feature == Feature.TFIDF:
        # Pairs across a gap catch "not very good". Most occur once, and would crowd a hash table.
        gaps = () if hashed else _PAIR_DISTANCES
        apart = [f"{a}_{b}" for gap in gaps for a, b in zip(tokens, tokens[gap:], strict=False)]
        return [*tokens, *map(" ".join, pairwise(tokens)), *apart]
    return tokens


class Block:
    """One kind of feature."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        self.name, self.arrays = name, arrays

    def transform(self, texts: Sequence[Text]) -> Matrix:
        raise NotImplementedError


class Terms(Block):
    """Words or n-grams, in the columns of a vocabulary or, without one, hashed."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._idf = arrays["idf"]
        self.width = len(self._idf)
        vocabulary = unpack_strings(arrays["terms"]) if "terms" in arrays else []
        self._columns = {term: column for column, term in enumerate(vocabulary)}

    def _columns_of(self, text: Text) -> list[int]:
        hashed = "terms" not in self.arrays
        found = terms(self.name, text, hashed)
        if hashed:
            return [zlib.crc32(term.encode()) % self.width for term in found]
        return [column for column in map(self._columns.get, found) if column is not None]

    def transform(self, texts: Sequence[Text]) -> Matrix:
        columns, ends = array("i"), [0]
        for text in texts:
            columns.extend(self._columns_of(text))
            ends.append(len(columns))
        ones = np.ones(len(columns), np.float32)
        matrix = csr_matrix((ones, np.array(columns), ends), shape=(len(texts), self.width))
        matrix.sum_duplicates()
        if self.name == Feature.ONEHOT:
            matrix.data[:] = 1
        elif self.name != Feature.COUNTS:
            weights = (1 + np.log(matrix.data)) * self._idf[matrix.indices]
            rows = np.repeat(np.arange(len(texts)), np.diff(matrix.indptr))
            matrix.data[:] = weights / np.sqrt(np.bincount(rows, weights**2))[rows]
        return matrix


class AveragedVectors(Block):
    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._rows = {word: row for row, word in enumerate(unpack_strings(arrays["words"]))}

    def transform(self, texts: Sequence[Text]) -> Matrix:
        table, scales = self.arrays["table"], self.arrays["scales"]
        sums = np.zeros((len(texts), table.shape[1]), np.float32)
        for total, text in zip(sums, texts, strict=True):
            rows = [self._rows[token] for token in text.tokens if token in self._rows]
            total += (table[rows] * scales[rows]).sum(axis=0)
        return unit(sums)


class Encoded(Block):
    """A copy of the shipped encoders. Each language has columns of its own."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._encoders = {
            language: Encoder(own) for language in LANGUAGES if (own := under(language, arrays))
        }

    def transform(self, texts: Sequence[Text]) -> Matrix:
        parts = []
        for language, encoder in self._encoders.items():
            part = np.zeros((len(texts), encoder.size), np.float32)
            is_alone = len(self._encoders) == 1
            own = [row for row, text in enumerate(texts) if is_alone or text.language == language]
            for start in range(0, len(own), _ENCODED_AT_ONCE):
                rows = own[start : start + _ENCODED_AT_ONCE]
                part[rows] = unit(encoder.encode([texts[row].words for row in rows]))
            parts.append(part)
        return np.hstack(parts)


class Sequences(Block):
    """Each text's words as numbers. A batch is padded when a network reads it."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._ids = {word: n for n, word in enumerate(unpack_strings(arrays["words"]), FIRST_WORD)}
        self._max_length = int(arrays["max_length"])

    def transform(self, texts: Sequence[Text]) -> Matrix:
        sequences = np.empty(len(texts), object)
        for row, text in enumerate(texts):
            ids = [self._ids.get(token, UNKNOWN) for token in text.tokens[: self._max_length]]
            sequences[row] = np.array(ids or [UNKNOWN], np.int32)
        return sequences


def padded(sequences: Array) -> Array:
    ids = np.full((len(sequences), max(map(len, sequences))), PADDING, np.int64)
    for row, sequence in zip(ids, sequences, strict=True):
        row[: len(sequence)] = sequence
    return ids


def block(name: str, arrays: Arrays) -> Block:
    kinds: dict[str, type[Block]] = {
        **dict.fromkeys(TERM_FEATURES, Terms),
        Feature.VECTORS: AveragedVectors,
        Feature.ENCODER: Encoded,
        SEQUENCE: Sequences,
    }
    return kinds[name](name, arrays)


def joined(blocks: Sequence[Block], texts: Sequence[Text]) -> Matrix:
    """The blocks' columns side by side: sparse if any of them is."""
    parts = [own.transform(texts) for own in blocks]
    if len(parts) == 1:
        return parts[0]
    if any(isinstance(own, Terms) for own in blocks):
        return hstack(list(map(csr_matrix, parts)), format="csr")
    return np.hstack(parts)
