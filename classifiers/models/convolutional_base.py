"""A base model that somebody rebuilt with 0.1.0, served as an emoji classifier."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..text.doc import Doc
from ..text.words import PUNCTUATION
from .convolution import BEFORE_TURN, NEGATED, Encoder, Words, pieces, roles_of
from .folder import Array, Arrays, read_arrays, reading, under, unpack_strings
from .heads import Forest, Linear, softmax

CONVOLUTIONAL_BASE_KIND = "base"
_ENGLISH_MAJORITY = 2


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
        self._arrays, self.encoder = arrays, Encoder(under("encoder", arrays))
        self._rows = {
            term: row for row, term in enumerate(unpack_strings(arrays["habits.terms"]), 1)
        }
        kinds = {"svm": Linear, "forest": Forest, "softmax": Linear}
        self._heads = [kind(**under(name, arrays)) for name, kind in kinds.items()]

    def probabilities(self, words: Words) -> Array:
        arrays, vectors = self._arrays, self.encoder.encode(words)[None]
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
            self._english, self._chinese = parts = [_Part(under(n, arrays)) for n in ("en", "zh")]
            for part in parts:  # a missing array fails now, not at a user's first message
                part.probabilities(["a"])
        self.labels = sorted({label for part in parts for label in part.labels})

    def _part_for(self, words: Words) -> _Part:
        """The Chinese one also knows everyday English, and slang such as 666 and yyds."""
        spoken = [word for word in words if word not in PUNCTUATION]
        latin = [word for word in spoken if word.isascii()]
        if others := len(spoken) - len(latin):
            is_chinese = sum(map(str.isalpha, latin)) <= _ENGLISH_MAJORITY * others
        else:
            chinese, english = self._chinese.encoder.rows, self._english.encoder.rows
            is_slang = (w.isdigit() or (w in chinese and w not in english) for w in latin)
            is_chinese = bool(latin) and all(is_slang)
        return self._chinese if is_chinese else self._english

    def predict(self, messages: Sequence[Doc]) -> Array:
        results = np.zeros((len(messages), len(self.labels)), np.float32)
        for row, doc in zip(results, messages, strict=True):
            part = self._part_for(doc.words)
            row[np.searchsorted(self.labels, part.labels)] = part.probabilities(doc.words)
        return results
