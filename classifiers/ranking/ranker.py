"""From the classifiers' probabilities to the chance that each feeling emoji fits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..languages import Language
from ..languages.phrasebook import GRAVE, Situation
from ..models.base import mood_matrix
from ..models.folder import Array
from ..safety.care import emoji_kinds
from ..text.emoji import family
from ..text.labels import MOODS

# What the table of situations says: how well its first to fifth emoji fit, and those under "also".
FIT_BY_PLACE = (1.0, 0.93, 0.87, 0.8, 0.75)
FIT_OF_ALSO = 0.55

_FACE_OVER_PLAIN_WORDS = 0.6
_FACE_DOUBT = 0.1


class Opinions(NamedTuple):
    """What each classifier thinks of one message."""

    situations: Array
    moods: Array
    usage: Array
    """The emoji classifier's chance for each of the table's emoji."""
    length: float


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def table_emoji(situations: Sequence[Situation], languages: Sequence[Language]) -> list[str]:
    return sorted({e for s in situations for own in languages for e in (*s.best(own), *s.also)})


class EmojiTable:
    """Which emoji fit which situation for one language's readers, as a matrix."""

    def __init__(
        self, situations: Sequence[Situation], language: Language, emoji: Sequence[str]
    ) -> None:
        self.emoji = emoji
        self.columns = {symbol: column for column, symbol in enumerate(emoji)}
        self.fit = np.zeros((len(situations), len(emoji)), np.float32)
        for row, situation in zip(self.fit, situations, strict=True):
            row[[self.columns[symbol] for symbol in situation.also]] = FIT_OF_ALSO
            row[[self.columns[symbol] for symbol in situation.best(language)]] = FIT_BY_PLACE
        self.mood_of = mood_matrix(situations)
        self._is_light = np.array([s.gravity not in GRAVE for s in situations], np.float32)
        self._moods = _normalised(self.fit.T**4 @ self.mood_of + 0.05)
        self._moods_of_faces = dict(zip(emoji, self._moods, strict=True))
        for mood in ("positive", "negative"):
            shares = np.array([0.9 if mood == other else 0.05 for other in MOODS], np.float32)
            self._moods_of_faces |= dict.fromkeys(emoji_kinds()[mood], shares)

    def features(self, opinions: Opinions) -> Array:
        """What the ranker sees, with a row for each emoji."""
        fit = opinions.situations @ self.fit
        rows = np.empty((5, len(fit)), np.float32)
        rows[0] = np.log((fit + 0.002) / (1.02 - fit))
        rows[1] = fit
        rows[2] = np.log1p(30 * opinions.usage)
        rows[3] = self._moods @ opinions.moods
        rows[4] = fit * opinions.length
        return rows.T

    def in_mood(self, situations: Array, mood: str) -> Array:
        """The situations, now that somebody has said what the mood is."""
        return _normalised((situations + 1e-4) * self.mood_of[:, MOODS.index(mood)])

    def with_faces(
        self, situations: Array, moods: Array, own: Sequence[str]
    ) -> tuple[Array, Array]:
        """A message's own emoji say what its words leave open."""
        faces = dict.fromkeys(map(family, own))

        def heeded(chances: Array, plain: Array, fits: Array) -> Array:
            given = chances * plain * _FACE_OVER_PLAIN_WORDS
            chances = chances - given + given.sum() * _normalised(fits)
            return _normalised(chances * (fits + _FACE_DOUBT) ** (2 / len(faces)))

        for face in faces:
            if (shares := self._moods_of_faces.get(face)) is not None:
                column = self.columns.get(face)
                fits = self.mood_of @ shares if column is None else self.fit[:, column]
                situations = heeded(
                    situations, self.mood_of[:, 1], (fits**2 + 1e-3) * self._is_light
                )
                moods = heeded(moods, np.array([0, 1, 0]), shares)
        return situations, moods
