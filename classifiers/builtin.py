"""The classifiers of the shipped model. `pyproject.toml` registers the functions at the end."""

from collections.abc import Sequence

import numpy as np

from .languages import default_language
from .models.base import FOREST, SVM, BaseModel, shipped
from .models.folder import Array
from .text.doc import Doc
from .text.labels import MOODS


class EmojiClassifier:
    """Which emoji the author of such a post would use. It knows nothing of safety."""

    def __init__(self, base: BaseModel, members: Sequence[str] = (SVM, FOREST)) -> None:
        self._base, self._members = base, members
        self.labels = sorted({label for heads in base.emoji.values() for label in heads.labels})
        self._columns = {
            code: np.searchsorted(self.labels, heads.labels) for code, heads in base.emoji.items()
        }

    def _heads_for(self, doc: Doc) -> str:
        code = doc.languages[0].code
        return code if code in self._columns else default_language().code

    def predict(self, messages: Sequence[Doc]) -> Array:
        results = np.zeros((len(messages), len(self.labels)), np.float32)
        codes = list(map(self._heads_for, messages))
        for code in set(codes):
            rows = [row for row, own in enumerate(codes) if own == code]
            features = self._base.reader.features([messages[row] for row in rows])
            chances = self._base.emoji[code].probabilities(features.for_emoji, self._members)
            results[np.array(rows)[:, None], self._columns[code]] = chances
        return results


class SentimentClassifier:
    labels = MOODS

    def __init__(self, base: BaseModel) -> None:
        self._base = base

    def predict(self, messages: Sequence[Doc]) -> Array:
        implied = self._base.situations_of(messages) @ self._base.mood_of
        return self._base.mood.probabilities(self._base.reader.features(messages).for_mood(implied))


class SituationClassifier:
    def __init__(self, base: BaseModel) -> None:
        self._base = base
        self.labels = [situation.name for situation in base.situations]

    def predict(self, messages: Sequence[Doc]) -> Array:
        return self._base.situations_of(messages)


def emoji_blend() -> EmojiClassifier:
    return EmojiClassifier(shipped())


def emoji_svm() -> EmojiClassifier:
    return EmojiClassifier(shipped(), [SVM])


def emoji_forest() -> EmojiClassifier:
    return EmojiClassifier(shipped(), [FOREST])


def sentiment() -> SentimentClassifier:
    return SentimentClassifier(shipped())


def situation() -> SituationClassifier:
    return SituationClassifier(shipped())
