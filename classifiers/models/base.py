"""The shipped model: the encoder, the n-grams, and the heads that read both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..languages.phrasebook import Situation
from ..text.doc import Doc
from ..text.labels import MOODS
from .encoder import Encoded, Encoder
from .folder import (
    Array,
    Arrays,
    Manifest,
    read_arrays,
    read_manifest,
    reading,
    under,
    unpack_strings,
)
from .heads import Forest, Linear, Mlp, softmax
from .ngrams import Ngrams

BASE_KIND = "multilingual-base"
SHIPPED = Path(__file__).with_name("shipped")
SVM, FOREST = "svm", "forest"
FEELINGS = 9  # n-gram columns for the moods and the feelings that people labelled

_LONG_TEXT = 60  # words


def length_of(doc: Doc) -> float:
    return math.log1p(min(len(doc.words), _LONG_TEXT))


class Features(NamedTuple):
    """What the heads read, with a row for each text."""

    vectors: Array
    wording: Array
    """The n-gram SVM's margin for each situation."""
    feelings: Array
    usage: Array
    """The n-grams as a vector that was trained to predict authors' emoji."""
    lengths: Array
    """The logarithm of the number of words."""

    @property
    def for_emoji(self) -> Array:
        return np.hstack([self.usage, self.feelings, self.vectors])

    def for_mood(self, implied: Array) -> Array:
        """`implied` is how much of each text's situations has each mood."""
        feeling = self.vectors[:, : self.vectors.shape[1] // 2]
        return np.hstack([np.log(implied + 0.01), self.usage, self.feelings, feeling])


class FeatureReader:
    """Reads each text once, however many classifiers ask."""

    def __init__(self, encoder: Encoder, ngrams: Ngrams, situations: int) -> None:
        self.encoder, self.ngrams = encoder, ngrams
        self._ends = [encoder.size, encoder.size + situations, encoder.size + situations + FEELINGS]

    def encoded(self, doc: Doc) -> Encoded:
        if self.encoder not in doc.computed:
            doc.computed[self.encoder] = self.encoder.read(doc.plain)
        encoded: Encoded = doc.computed[self.encoder]
        return encoded

    def _row(self, doc: Doc) -> Array:
        if self not in doc.computed:
            parts = self.encoded(doc).vector, self.ngrams.scores(doc.folded, doc.negated)
            doc.computed[self] = np.concatenate([*parts, [length_of(doc)]], dtype=np.float32)
        row: Array = doc.computed[self]
        return row

    def features(self, docs: Sequence[Doc]) -> Features:
        new = [doc for doc in docs if self.encoder not in doc.computed]
        for doc, encoded in zip(new, self.encoder.read_all([d.plain for d in new]), strict=True):
            doc.computed[self.encoder] = encoded
        rows = np.array([self._row(doc) for doc in docs])
        a, b, c = self._ends
        return Features(rows[:, :a], rows[:, a:b], rows[:, b:c], rows[:, c:-1], rows[:, -1:])


@dataclass(frozen=True)
class SituationHead:
    """The encoder's own layer and the n-gram SVMs, each trusted by the text's length."""

    layer: Array
    trust: Array
    feelings: Array
    bias: Array

    def logits(self, features: Features) -> Array:
        trust = self.trust[0] + features.lengths * self.trust[1]
        return np.asarray(
            trust[:, :1] * (features.vectors[:, : len(self.layer)] @ self.layer)
            + trust[:, 1:2] * features.wording
            + trust[:, 2:] * (features.feelings @ self.feelings)
            + self.bias
        )


class EmojiHeads:
    """The emoji that authors use in one language, or in all that have no heads of their own."""

    def __init__(self, arrays: Arrays) -> None:
        self.labels = unpack_strings(arrays["labels"])
        self._svm = Linear.from_arrays(under(SVM, arrays))
        self._forest = Forest.from_arrays(under(FOREST, arrays))
        self._narrowing = Linear.from_arrays(under("narrowing", arrays))
        self._shares = dict(zip((SVM, FOREST), arrays["shares"].tolist(), strict=True))

    def probabilities(self, rows: Array, members: Sequence[str]) -> Array:
        """One member's, or the weighted geometric mean of both."""
        logits = [
            self._svm.logits(rows)
            if name == SVM
            else self._forest.logits(self._narrowing.scores(rows))
            for name in members
        ]
        if len(members) == 1:
            return softmax(logits[0])
        return softmax(logits[0] * self._shares[members[0]] + logits[1] * self._shares[members[1]])


def mood_matrix(situations: Sequence[Situation]) -> Array:
    return np.array([[s.mood == mood for mood in MOODS] for s in situations], np.float32)


class BaseModel:
    def __init__(self, manifest: Manifest, arrays: Arrays, encoder: Encoder) -> None:
        self.version: str = manifest["version"]
        self.situations = [Situation(**facts) for facts in manifest["situations"]]
        self.encoder, self.ngrams = encoder, Ngrams(under("ngrams", arrays))
        self.reader = FeatureReader(encoder, self.ngrams, len(self.situations))
        self._situation = SituationHead(**under("situation", arrays))
        self.emoji = {
            code: EmojiHeads(under(f"emoji.{code}", arrays)) for code in manifest["emoji"]
        }
        self.mood_of = mood_matrix(self.situations)
        self.mood = Mlp.from_arrays(under("mood", arrays))
        self.sense = Mlp.from_arrays(under("sense", arrays))
        self.replies, self.ranker, self.thing_names = (
            under(part, arrays) for part in ("replies", "ranker", "things")
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest, arrays = read_manifest(folder), read_arrays(folder)
        with reading(folder):
            return cls(manifest, arrays, Encoder(folder))

    def situations_of(self, docs: Sequence[Doc]) -> Array:
        if new := [doc for doc in docs if self not in doc.computed]:
            chances = softmax(self._situation.logits(self.reader.features(new)))
            for doc, own in zip(new, chances, strict=True):
                doc.computed[self] = own
        return np.array([doc.computed[self] for doc in docs])


@cache
def shipped() -> BaseModel:
    return BaseModel.load(SHIPPED)
