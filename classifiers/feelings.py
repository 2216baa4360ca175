"""From the classifiers' probabilities to a mood and a ranking of feeling emoji."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .folder import Array
from .labels import MOODS
from .situations import Situation
from .symbols import as_reaction, family
from .tact import Care, emoji_kinds
from .text import Message

# How well a situation's first to fifth emoji fit it, and those listed under "also".
_FIT_BY_PLACE = (1.0, 0.93, 0.87, 0.78, 0.72)
_FIT_OF_ALSO = 0.55
_CANDIDATES = 24


@dataclass(frozen=True)
class Weights:
    """Chosen on the development sets."""

    usage: float = 1.0
    """What real authors' habits count beside the situations, when those are unsure."""
    usage_when_sure: float = 0.2
    situation_in_mood: float = 0.35
    mood_in_situation: float = 0.3
    own_emoji: float = 2.0


WEIGHTS = Weights()


@dataclass(slots=True)
class Feeling:
    situation: Situation
    moods: list[float]
    candidates: list[tuple[str, float, bool]]
    """Best first: an emoji, the chance that it fits, and whether usage put it there."""
    reaction: tuple[str, float]
    plainness: float
    """The chance that the message states no feeling."""


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


class Feelings:
    """The emoji of one language's situations, as a matrix."""

    def __init__(self, situations: Sequence[Situation], language: str, used: Sequence[str]) -> None:
        self._situations = situations
        self._emoji = sorted({e for s in situations for e in (*s.emoji[language], *s.also)})
        self._columns = {emoji: column for column, emoji in enumerate(self._emoji)}
        self._fit = np.zeros((len(situations), len(self._emoji)), np.float32)
        for row, situation in zip(self._fit, situations, strict=True):
            row[[self._columns[emoji] for emoji in situation.also]] = _FIT_OF_ALSO
            for emoji, fit in zip(situation.emoji[language], _FIT_BY_PLACE, strict=False):
                row[self._columns[emoji]] = fit
        self._fits_at_all = np.sign(self._fit)
        self._usage = np.array([[u == e for e in self._emoji] for u in used], np.float32)
        self._mood_of = np.array([[s.mood == m for m in MOODS] for s in situations], np.float32)
        self._has_no_mood = 1 - self._mood_of.sum(axis=1)
        self._is_plain = np.array(
            [s.name in ("notice", "activity", "question") for s in situations]
        )
        hostile = emoji_kinds()["hostile"]
        self._can_react = np.array([bool(as_reaction(e)) and e not in hostile for e in self._emoji])
        self._emoji_moods = self._moods_of_emoji()

    def _moods_of_emoji(self) -> dict[str, Array]:
        shares = _normalised(self._fit.T**4 @ self._mood_of + 0.05)
        moods = dict(zip(self._emoji, shares, strict=True))
        for mood in ("positive", "negative"):
            share = np.array([0.9 if mood == other else 0.05 for other in MOODS])
            moods |= dict.fromkeys(emoji_kinds()[mood], share)
        return moods

    def _heed_own_emoji(self, message: Message, situations: Array, moods: Array) -> None:
        own = list(dict.fromkeys(map(family, message.emoji)))
        if not message.words:
            situations[:], moods[:] = 1, (1, 1.5, 1)
        for emoji in own:
            if emoji in self._columns:
                situations *= (self._fit[:, self._columns[emoji]] ** 2 + 0.1) ** (2 / len(own))
            if emoji in self._emoji_moods:
                moods *= (self._emoji_moods[emoji] + 0.1) ** (WEIGHTS.own_emoji / len(own))

    def judge(
        self,
        messages: Sequence[tuple[Message, Care]],
        situations: Array,
        moods: Array,
        usage: Array,
    ) -> list[Feeling]:
        """The situations and the mood each correct the other; then both rank the emoji."""
        for row, (message, _) in enumerate(messages):
            if message.emoji:
                self._heed_own_emoji(message, situations[row], moods[row])
        situations, moods = _normalised(situations), _normalised(moods)
        implied = situations @ self._mood_of + (situations @ self._has_no_mood)[:, None] * moods
        agreement = moods @ self._mood_of.T + self._has_no_mood / len(MOODS)
        situations = _normalised(situations * agreement**WEIGHTS.mood_in_situation)
        moods = _normalised(moods + WEIGHTS.situation_in_mood * implied)

        fit, chance = situations @ self._fit, situations @ self._fits_at_all
        doubt = 1 - fit.max(axis=1, keepdims=True)
        habit = (usage @ self._usage) * (WEIGHTS.usage_when_sure + WEIGHTS.usage * doubt)
        order = np.argsort(-(fit + habit), axis=1)[:, :_CANDIDATES]
        rows = np.arange(len(messages))
        reactions = ((fit + chance) * self._can_react).argmax(axis=1)
        return [
            Feeling(
                self._situations[situation],
                own_moods,
                list(zip(map(self._emoji.__getitem__, columns), chances, by_usage, strict=True)),
                (self._emoji[reaction], reaction_chance),
                plainness,
            )
            for situation, own_moods, columns, chances, by_usage, reaction, reaction_chance, plainness in zip(
                situations.argmax(axis=1).tolist(),
                moods.tolist(),
                order.tolist(),
                chance[rows[:, None], order].tolist(),
                (habit > fit / 2)[rows[:, None], order].tolist(),
                reactions.tolist(),
                chance[rows, reactions].tolist(),
                (situations @ self._is_plain).tolist(),
                strict=True,
            )
        ]
