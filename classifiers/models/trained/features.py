"""Turns texts into what a head reads. Everything here is rebuilt from a model's arrays."""

from collections.abc import Sequence
from itertools import chain, compress, pairwise
from operator import add

import numpy as np

from ...text.chinese import HAS_HAN
from ...text.emoji import EMOJI_RUN
from .. import convolution
from ..convolution import pieces
from ..encoder import Encoder
from ..folder import Array, Arrays, under, unpack_strings
from ..heads import Rows, unit
from ..tfidf import TfIdf, side_by_side
from .codes import with_codes_as_emoji
from .kinds import Feature
from .tokens import Text

SEQUENCE = "sequence"
TERM_FEATURES = (Feature.ONEHOT, Feature.COUNTS, Feature.TFIDF, Feature.CHARS, Feature.TYPED)
PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2

_PAIR_DISTANCES = (2, 3)


def _grams(text: str, longest: int) -> list[str]:
    """Each length grows from the one before, which is quicker than slicing."""
    grams = [list(text)]
    for length in range(1, longest):
        grams.append(list(map(add, grams[-1], text[length:])))
    return list(chain.from_iterable(grams))


def _character_grams(tokens: Sequence[str]) -> list[str]:
    """Chinese ones run across words, which makes up for mistakes of segmentation."""
    spelled = [token.isascii() and token.isalnum() for token in tokens]
    run = "".join([" " if latin else token for token, latin in zip(tokens, spelled, strict=True)])
    grams = [] if run.isascii() else _grams(run, 3)
    return [*grams, *chain.from_iterable(map(pieces, compress(tokens, spelled)))]


def _typed_grams(text: str) -> list[str]:
    """Capitals, # and @, which reading drops. Of emoji no trace is left, not even U+FE0F."""
    return _grams(f" {' '.join(EMOJI_RUN.sub('', with_codes_as_emoji(text)).split())} ", 4)


def terms(feature: str, text: Text, hashed: bool = False) -> Sequence[str]:
    tokens = text.tokens
    if feature == Feature.TYPED:
        return _typed_grams(text.doc.text)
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

    def transform(self, texts: Sequence[Text]) -> Rows:
        raise NotImplementedError


class Terms(Block):
    """Words or n-grams, in the columns of a vocabulary or, without one, hashed."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self.tfidf = TfIdf(arrays)

    def transform(self, texts: Sequence[Text]) -> Rows:
        found = (terms(self.name, text, self.tfidf.is_hashed) for text in texts)
        if self.name not in (Feature.ONEHOT, Feature.COUNTS):
            return self.tfidf.transform(found)
        counts = self.tfidf.counts(found)
        if self.name == Feature.ONEHOT:
            counts.data[:] = 1
        return counts


class AveragedVectors(Block):
    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._rows = {word: row for row, word in enumerate(unpack_strings(arrays["words"]))}

    def transform(self, texts: Sequence[Text]) -> Rows:
        table, scales = self.arrays["table"], self.arrays["scales"]
        sums = np.zeros((len(texts), table.shape[1]), np.float32)
        for total, text in zip(sums, texts, strict=True):
            rows = [self._rows[token] for token in text.tokens if token in self._rows]
            total += (table[rows] * scales[rows]).sum(axis=0)
        return unit(sums)


class Encoded(Block):
    """The encoder's vector. Its file lies beside the model's arrays."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(Feature.ENCODER, {})
        self.encoder = encoder

    def transform(self, texts: Sequence[Text]) -> Rows:
        """Kept with the text, so that models which are trained on one split encode it once."""
        key = (self.name, self.encoder)
        for _, doc in texts:
            if key not in doc.computed:
                doc.computed[key] = unit(self.encoder.encode([doc.plain])[0])
        return np.array([doc.computed[key] for _, doc in texts])


class Convolved(Block):
    """What `encoder` is in a model of format 1. Each language has columns of its own."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        parts = {language: under(language, arrays) for language in ("zh", "en")}
        self._encoders = {key: convolution.Encoder(own) for key, own in parts.items() if own}

    def _vector(self, words: Sequence[str]) -> Array:
        language = "zh" if HAS_HAN.search("".join(words)) else "en"
        is_alone = len(self._encoders) == 1
        parts = [
            unit(encoder.encode(words)) if is_alone or its == language else np.zeros(encoder.size)
            for its, encoder in self._encoders.items()
        ]
        return np.concatenate(parts, dtype=np.float32)

    def transform(self, texts: Sequence[Text]) -> Rows:
        return np.array([self._vector(text.doc.words) for text in texts])


class Sequences(Block):
    """Each text's words as numbers. A batch is padded when a network reads it."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        super().__init__(name, arrays)
        self._ids = {word: n for n, word in enumerate(unpack_strings(arrays["words"]), FIRST_WORD)}
        self._max_length = int(arrays["max_length"])

    def transform(self, texts: Sequence[Text]) -> Rows:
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
        Feature.ENCODER: Convolved,
        SEQUENCE: Sequences,
    }
    return kinds[name](name, arrays)


def joined(blocks: Sequence[Block], texts: Sequence[Text]) -> Rows:
    return side_by_side([own.transform(texts) for own in blocks])
