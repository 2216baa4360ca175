"""The classifiers of the shipped model. `pyproject.toml` registers the functions at the end."""

from collections.abc import Sequence

import numpy as np

from .base import BLENDED, BaseModel, by_language, shipped
from .folder import Array
from .labels import MOODS
from .text import Message


class EmojiClassifier:
    """Which emoji the author of such a post would use. It knows nothing of tact."""

    def __init__(self, base: BaseModel, members: Sequence[str] = BLENDED) -> None:
        self.base, self._members = base, members
        self.labels = sorted({label for part in base.parts.values() for label in part.emoji_labels})
        self._columns = {
            language: np.searchsorted(self.labels, part.emoji_labels)
            for language, part in base.parts.items()
        }

    def _probabilities(self, language: str, vectors: Array) -> Array:
        probabilities = np.zeros((len(vectors), len(self.labels)), np.float32)
        own = self.base.parts[language].emoji(vectors, self._members)
        probabilities[:, self._columns[language]] = own
        return probabilities

    def predict(self, messages: Sequence[Message]) -> Array:
        return by_language(self.base.encoded(messages), len(self.labels), self._probabilities)


class SentimentClassifier:
    labels = MOODS

    def __init__(self, base: BaseModel) -> None:
        self.base = base

    def predict(self, messages: Sequence[Message]) -> Array:
        return by_language(
            self.base.encoded(messages),
            len(self.labels),
            lambda language, vectors: self.base.parts[language].sentiment.probabilities(vectors),
        )


class SituationClassifier:
    def __init__(self, base: BaseModel) -> None:
        self.base = base
        self.labels = [situation.name for situation in base.situations]

    def predict(self, messages: Sequence[Message]) -> Array:
        return by_language(
            self.base.encoded(messages),
            len(self.labels),
            lambda language, vectors: self.base.parts[language].situation.probabilities(vectors),
        )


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
