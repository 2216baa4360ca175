"""A base model that somebody rebuilt with 0.1.0, served as an emoji classifier."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..text.doc import Doc
from .convolution import BEFORE_TURN, NEGATED, Encoder, Words, pieces, roles_of
from .folder import Array, Arrays, read_arrays, reading, under, unpack_strings
from .heads import Forest, Linear, softmax

CONVOLUTIONAL_BASE_KIND = "base"


def _terms(words: Words) -> list[str]:
    terms = [f"{first} {second}" for first, second in pairwise(("^", *words, "$"))]
    for word, role in zip(words, roles_of(words), strict=True):
        if role >= BEFORE_TURN:
            terms += [f"={word}"] * (role == BEFORE_TURN)
        else:
            terms += [f"=!{word}"] if role & NEGATED else [f"={word}", *pieces(word)]
    return terms


class _Part:
    def __init__(self, arrays: Arrays) -> None:
        self.labels = unpack_strings(arrays["emoji_labels"])
        self._arrays, self._encoder = arrays, Encoder(under("encoder", arrays))
        self._rows = {
            term: row for row, term in enumerate(unpack_strings(arrays["habits.terms"]), 1)
        }
        kinds = {"svm": Linear, "forest": Forest, "softmax": Linear}
        self._heads = [kind(**under(name, arrays)) for name, kind in kinds.items()]

    def probabilities(self, words: Words) -> Array:
        arrays, vectors = self._arrays, self._encoder.encode([words])
        rows = [0, *filter(None, map(self._rows.get, _terms(words)))]
        length = np.sqrt(np.square(arrays["habits.rarity"][rows]).sum() + 1e-6)
        lexical = (arrays["habits.scales"][rows] @ arrays["habits.table"][rows])[: len(self.labels)]
        logits = [head.logits(vectors)[0] for head in self._heads]
        logits.append(lexical / length * arrays["lexical.scale"] + arrays["lexical.shift"])
        return softmax(np.average(logits, axis=0, weights=arrays["blend"]))


class ConvolutionalBase:
    def __init__(self, folder: Path) -> None:
        arrays = read_arrays(folder)
        with reading(folder):
            self._parts = [_Part(under(name, arrays)) for name in ("en", "zh")]
        self.labels = sorted({label for part in self._parts for label in part.labels})

    def predict(self, messages: Sequence[Doc]) -> Array:
        results = np.zeros((len(messages), len(self.labels)), np.float32)
        for row, doc in zip(results, messages, strict=True):
            part = self._parts[doc.is_chinese]
            row[np.searchsorted(self.labels, part.labels)] = part.probabilities(doc.words)
        return results
