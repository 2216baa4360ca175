"""The classifiers of the shipped model. `pyproject.toml` registers the functions at the end."""

from collections.abc import Collection, Sequence

import numpy as np

from .models.base import BLENDED, BaseModel, shipped
from .models.folder import Array
from .text.doc import Doc
from .text.labels import MOODS


class EmojiClassifier:
    """Which emoji the author of such a post would use. It knows nothing of tact."""

    def __init__(self, base: BaseModel, members: Collection[str] = BLENDED) -> None:
        self.base, self._members = base, members
        self.labels = sorted({label for part in base.parts.values() for label in part.emoji_labels})
        self._columns = {
            language: np.searchsorted(self.labels, part.emoji_labels)
            for language, part in base.parts.items()
        }

    def predict(self, messages: Sequence[Doc]) -> Array:
        results = np.zeros((len(messages), len(self.labels)), np.float32)
        for language, rows, vectors, habits in self.base.features(messages):
            cells = np.array(rows)[:, None], self._columns[language]
            results[cells] = self.base.parts[language].emoji(vectors, habits, self._members)
        return results


class SentimentClassifier:
    labels = MOODS

    def __init__(self, base: BaseModel) -> None:
        self.base = base

    def predict(self, messages: Sequence[Doc]) -> Array:
        results = np.empty((len(messages), len(MOODS)), np.float32)
        for language, rows, vectors, habits in self.base.features(messages):
            results[rows] = self.base.parts[language].moods(vectors, habits)
        return results


class SituationClassifier:
    def __init__(self, base: BaseModel) -> None:
        self.base = base
        self.labels = [situation.name for situation in base.situations]

    def predict(self, messages: Sequence[Doc]) -> Array:
        return self.base.situations_of(self.base.encoded(messages))


def emoji_blend() -> EmojiClassifier:
    return EmojiClassifier(shipped())


def emoji_svm() -> EmojiClassifier:
    return EmojiClassifier(shipped(), ["svm"])


def emoji_forest() -> EmojiClassifier:
    return EmojiClassifier(shipped(), ["forest"])


def sentiment() -> SentimentClassifier:
    return SentimentClassifier(shipped())


def situation() -> SituationClassifier:
    return SituationClassifier(shipped())
