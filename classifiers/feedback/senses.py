"""Tells whether a message uses a word in the sense that was taught, or in an ordinary one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..models.base import FeatureReader
from ..models.folder import Array, Arrays, prefixed, under
from ..models.heads import Forest, Head, Linear, Mlp, unit
from ..ranking.things import sense_features
from ..text.doc import Doc
from .terms import NEGATED

HEADS: dict[str, type[Head]] = {"svm": Linear, "forest": Forest, "mlp": Mlp}
_WEIGHT_OF_SENTENCE = 0.7
_WEIGHT_OF_LITERALNESS = 0.15


def use_of(term: str, doc: Doc, reader: FeatureReader, literal: Mlp) -> Array | None:
    """The term's meaning here, the sentence's feeling, and last how literally the term is meant.

    Only that tells "the rice is cooked" from "the team is cooked" after a few examples. `literal`
    is the shipped model's judge of it. None if the term's part of the text was not read.
    """
    encoded = reader.encoded(doc)
    if (row := sense_features(reader.encoder, encoded, term.replace(NEGATED, ""))) is None:
        return None
    word = row[: len(row) // 2]
    literalness = _WEIGHT_OF_LITERALNESS * np.diff(literal.logits(row[None])[0])
    feeling = _WEIGHT_OF_SENTENCE * unit(encoded.vector[: len(word)])
    return np.concatenate([unit(word), feeling, literalness])


@dataclass(frozen=True)
class Sense:
    centre: Array
    """What all uses of the word have in common."""
    heads: Mapping[str, Head]
    literal: Mlp
    """The same for all senses."""

    def votes(self, use: Array) -> dict[str, float]:
        """Each head's chance that this is the taught sense."""
        row = unit(use - self.centre)[None]
        return {name: float(head.probabilities(row)[0, 1]) for name, head in self.heads.items()}

    def is_meant(self, term: str, doc: Doc, reader: FeatureReader) -> bool:
        use = use_of(term, doc, reader, self.literal)
        return use is not None and sum(self.votes(use).values()) >= len(self.heads) / 2

    def arrays(self, name: str) -> Arrays:
        arrays = {f"{name}.centre": self.centre} | prefixed("literal", self.literal.arrays())
        for kind, head in self.heads.items():
            arrays |= prefixed(f"{name}.{kind}", head.arrays())
        return arrays

    @classmethod
    def from_arrays(cls, name: str, arrays: Arrays) -> Self:
        own = under(name, arrays)
        heads = {kind: head.from_arrays(under(kind, own)) for kind, head in HEADS.items()}
        return cls(own["centre"], heads, Mlp.from_arrays(under("literal", arrays)))
