"""Tells whether a message uses a word in the sense that was taught, or in an ordinary one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..models.base import FeatureReader
from ..models.folder import Array, Arrays, prefixed, under
from ..models.heads import Forest, Head, Linear, Mlp
from ..text.doc import Doc
from .terms import NEGATED

HEADS: dict[str, type[Head]] = {"svm": Linear, "forest": Forest, "mlp": Mlp}
_WEIGHT_OF_SENTENCE = 0.3


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))


def use_of(term: str, doc: Doc, reader: FeatureReader) -> Array | None:
    """The term's meaning here, then the sentence's feeling; None if that part was not read."""
    encoded = reader.encoded(doc)
    word = reader.encoder.word_in_context(encoded, term.replace(NEGATED, ""))
    if word is None:
        return None
    return np.concatenate([unit(word), _WEIGHT_OF_SENTENCE * unit(encoded.vector[: len(word)])])


@dataclass(frozen=True)
class Sense:
    centre: Array
    """What all uses of the word have in common."""
    heads: Mapping[str, Head]

    def votes(self, use: Array) -> dict[str, float]:
        """Each head's chance that this is the taught sense."""
        row = unit(use - self.centre)[None]
        return {name: float(head.probabilities(row)[0, 1]) for name, head in self.heads.items()}

    def is_meant(self, use: Array | None) -> bool:
        return use is not None and sum(self.votes(use).values()) >= len(self.heads) / 2

    def arrays(self) -> Arrays:
        arrays = {"centre": self.centre}
        for name, head in self.heads.items():
            arrays |= prefixed(name, head.arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        heads = {name: kind.from_arrays(under(name, arrays)) for name, kind in HEADS.items()}
        return cls(arrays["centre"], heads)
