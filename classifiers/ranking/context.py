"""Reads a reply together with the message that it answers: "no way" has more than one meaning."""

from collections.abc import Sequence

import numpy as np

from ..languages.phrasebook import GRAVE, Situation
from ..models.folder import Array, Arrays
from ..models.heads import softmax

NEWS = ("grave", "sad", "bad", "plain", "pleasant", "good")


def _news(situation: Situation) -> str:
    if situation.gravity:
        return "grave" if situation.gravity in GRAVE else "sad"
    if situation.mood == "positive":
        return "good" if situation.importance == "big" else "pleasant"
    return "bad" if situation.mood == "negative" else "plain"


def news_matrix(situations: Sequence[Situation]) -> Array:
    """Which kind of news each situation is."""
    return np.array([[_news(s) == kind for kind in NEWS] for s in situations], np.float32)


def reply_features(reply: Array, news: Array) -> Array:
    """Each kind of news, alone and together with each situation that the reply has by itself."""
    return np.hstack([news, (news[:, :, None] * reply[:, None, :]).reshape(len(reply), -1)])


def in_context(reply: Array, news: Array, fitted: Arrays) -> Array:
    """The situations of replies, given the news that they answer."""
    shifts = reply_features(reply, news) @ fitted["weights"]
    return softmax(fitted["trust"] * np.log(reply + 1e-6) + shifts)
