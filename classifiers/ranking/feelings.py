"""From the classifiers' probabilities to a mood and a ranking of feeling emoji."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..languages.phrasebook import Situation
from ..models.folder import Array
from ..safety.care import emoji_kinds
from ..text.doc import Doc
from ..text.emoji import family
from ..text.labels import MOODS

# How well a situation's first to fifth emoji fit it, and those listed under "also".
_FIT_BY_PLACE = (1.0, 0.93, 0.87, 0.78, 0.72)
_FIT_OF_ALSO = 0.55
_OTHERS_REACTION = 0.7  # a fitting emoji that is another situation's reaction
_CANDIDATES = 16
_NEUTRAL = np.array([mood == "neutral" for mood in MOODS], np.float32)
_PLAIN = ("notice", "activity", "question")


@dataclass(frozen=True)
class Weights:
    """Chosen on the development sets."""

    # What real authors' habits count beside the situations: always, when those are unsure, and
    # for a text that clearly reads like a public comment, which the phrasebook knows little of.
    usage: float = 0.4
    usage_in_doubt: float = 2.0
    usage_in_public: float = 150.0
    public_power: float = 6.0
    usage_in_first: float = 2.0  # for the first place, popularity only multiplies fit
    doubt_in_public: float = 0.3
    gladness_in_public: float = 0.45
    # How much each of these changes the other.
    situation_in_mood: float = 1.0
    mood_in_situation: float = 0.4
    own_emoji: float = 2.0
    face_over_plain_words: float = 0.6
    # What an emoji loses for the risk that it hurts.
    merry_on_sombre: float = 4.0
    merry_on_sorrow: float = 2000.0
    merry_on_negative: float = 0.4
    glad_on_negative: float = 0.4
    gloom_on_positive: float = 0.5


WEIGHTS = Weights()


class Opinions(NamedTuple):
    """What each classifier thinks, with a row for each message."""

    situations: Array
    moods: Array
    usage: Array
    publicness: Array
    strangeness: Array
    """The share of its words that the encoder has never seen."""


@dataclass(slots=True)
class Feeling:
    situation: Situation
    moods: list[float]
    candidates: list[tuple[str, float, float]]
    """Best first: an emoji, the chance that it fits, and what authors' habits add to its rank."""
    reaction: str
    reaction_chance: float
    plainness: float
    """The chance that the message states no feeling."""
    may_be_glad: bool
    """Likely enough to be good news that one of the first emoji should say so."""


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _hand_over(weights: Array, givers: Array, shares: Array) -> None:
    given = weights * givers * WEIGHTS.face_over_plain_words
    weights += given.sum() * shares - given


class Feelings:
    """The emoji of one language's situations, as a matrix."""

    def __init__(self, situations: Sequence[Situation], language: str, used: Sequence[str]) -> None:
        self._situations = situations
        self._emoji = sorted({e for s in situations for e in (*s.emoji[language], *s.also)})
        self._columns = {emoji: column for column, emoji in enumerate(self._emoji)}
        self._symbols = np.array(self._emoji, dtype=object)
        self._fit = np.zeros((len(situations), len(self._emoji)), np.float32)
        for row, situation in zip(self._fit, situations, strict=True):
            row[[self._columns[emoji] for emoji in situation.also]] = _FIT_OF_ALSO
            for emoji, fit in zip(situation.emoji[language], _FIT_BY_PLACE, strict=False):
                row[self._columns[emoji]] = fit
        self._fits_at_all = np.sign(self._fit)
        self._usage = np.array([[u == e for e in self._emoji] for u in used], np.float32)
        self._mood_of = np.array([[s.mood == m for m in MOODS] for s in situations], np.float32)
        self._has_no_mood = 1 - self._mood_of.sum(axis=1)
        self._is_plain = np.array([s.name in _PLAIN for s in situations], np.float32)
        is_own = np.array([[s.reaction == e for e in self._emoji] for s in situations])
        self._reactions = np.maximum(is_own, _OTHERS_REACTION * self._fit * is_own.any(axis=0))
        self._is_merry = self._are("merry")
        self._is_sorrowful = np.array([[u in emoji_kinds()["sorrowful"]] for u in used], np.float32)
        self._emoji_moods = self._moods_of_emoji()
        self._harm = self._harms()

    def _are(self, kind: str) -> Array:
        return np.array([emoji in emoji_kinds()[kind] for emoji in self._emoji])

    def _harms(self) -> Array:
        """How much each emoji would hurt in each situation."""
        negative, _, positive = self._mood_of.T
        sombre = [situation.gravity is not None for situation in self._situations]
        shares = np.array([self._emoji_moods[emoji] for emoji in self._emoji]).T
        harm = (
            WEIGHTS.merry_on_sombre * np.outer(sombre, self._is_merry)
            + WEIGHTS.merry_on_negative * np.outer(negative, self._is_merry)
            + WEIGHTS.glad_on_negative * np.outer(negative, self._are("glad") | (shares[2] > 0.6))
            + WEIGHTS.gloom_on_positive * np.outer(positive, shares[0] > 0.75)
        )
        return np.asarray(harm * (1 - self._fits_at_all), np.float32)

    def _moods_of_emoji(self) -> dict[str, Array]:
        shares = _normalised(self._fit.T**4 @ self._mood_of + 0.05)
        moods = dict(zip(self._emoji, shares, strict=True))
        for mood in ("positive", "negative"):
            share = np.array([0.9 if mood == other else 0.05 for other in MOODS])
            moods |= dict.fromkeys(emoji_kinds()[mood], share)
        return moods

    def _heed_own_emoji(self, message: Doc, situations: Array, moods: Array) -> None:
        own = list(dict.fromkeys(map(family, message.emoji)))
        if not message.words:
            situations[:], moods[:] = 1, (1, 1.5, 1)
        for emoji in own:
            # Where the words say nothing of a feeling, the face says it for them.
            if emoji in self._columns:
                fits = self._fit[:, self._columns[emoji]] ** 2
                _hand_over(situations, self._mood_of[:, 1], fits / fits.sum())
                situations *= (fits + 0.1) ** (WEIGHTS.own_emoji / len(own))
            if emoji in self._emoji_moods:
                _hand_over(moods, _NEUTRAL, self._emoji_moods[emoji])
                moods *= (self._emoji_moods[emoji] + 0.1) ** (WEIGHTS.own_emoji / len(own))

    def _reconciled(self, opinions: Opinions) -> tuple[Array, Array]:
        """The situations and the mood, each corrected by the other."""
        situations, moods = _normalised(opinions.situations), _normalised(opinions.moods)
        open_mood = (situations @ self._has_no_mood)[:, None]
        implied = situations @ self._mood_of + open_mood * (moods + _NEUTRAL) / 2
        agreement = moods @ self._mood_of.T + self._has_no_mood / len(MOODS)
        trust = WEIGHTS.mood_in_situation + (1 - WEIGHTS.mood_in_situation) * opinions.publicness
        moods = moods + WEIGHTS.situation_in_mood * (1 - opinions.publicness) ** 2 * implied
        return _normalised(situations * agreement**trust), _normalised(moods)

    def judge(self, messages: Sequence[Doc], opinions: Opinions) -> list[Feeling]:
        """Ranks emoji by how well they fit and how often authors use them, less the risk."""
        for row, message in enumerate(messages):
            if message.emoji:
                self._heed_own_emoji(message, opinions.situations[row], opinions.moods[row])
        situations, moods = self._reconciled(opinions)
        fit, public = situations @ self._fit, opinions.publicness
        doubt = 1 - fit.max(axis=1, keepdims=True)
        heed = WEIGHTS.usage_in_doubt + WEIGHTS.usage_in_public * public**WEIGHTS.public_power
        habit = opinions.usage @ self._usage
        usage = habit * (WEIGHTS.usage + heed * doubt)
        # In real posts, the sad emoji that an author might use are the best sign of distress.
        sorrow = (opinions.usage @ self._is_sorrowful) ** 2 * np.sqrt(moods[:, :1])
        laugh_risk = WEIGHTS.merry_on_sorrow * sorrow * self._is_merry * (1 - fit) ** 2
        risk = situations @ self._harm + laugh_risk
        merit = fit + usage - risk * (1 + usage)
        rows = np.arange(len(messages))
        merit[rows, (fit * (1 + WEIGHTS.usage_in_first * habit) - risk).argmax(axis=1)] = np.inf
        order = np.argsort(-merit, axis=1)[:, :_CANDIDATES]
        certainty = (1 - WEIGHTS.doubt_in_public * public) * (1 - opinions.strangeness**2)
        chance = (situations @ self._fits_at_all) * certainty
        reactions = (situations @ self._reactions - risk) * certainty
        cells = rows[:, None], order
        ranked = self._symbols[order], chance[cells], usage[cells]
        return list(
            map(
                Feeling,
                [self._situations[row] for row in situations.argmax(axis=1).tolist()],
                moods.tolist(),
                map(list, map(zip, *(part.tolist() for part in ranked))),
                self._symbols[reactions.argmax(axis=1)].tolist(),
                reactions.max(axis=1).tolist(),
                (situations @ self._is_plain).tolist(),
                (moods[:, -1] >= 0.5 - WEIGHTS.gladness_in_public * public[:, 0]).tolist(),
            )
        )
