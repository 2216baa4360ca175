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


def reply_features(reply: Array, context: Array, news: Array) -> Array:
    """The context's situations, and its kind of news with each situation of the reply by itself.

    Roots, because what a short text merely might mean counts for much here.
    """
    pairs = (context @ news)[:, :, None] * np.sqrt(reply)[:, None, :]
    return np.hstack([np.sqrt(context), pairs.reshape(len(reply), -1)])


def in_context(reply: Array, length: float, context: Array, news: Array, fitted: Arrays) -> Array:
    """The situations of a reply. The longer it is, the more it speaks for itself."""
    shifts = reply_features(reply[None], context[None], news)[0] @ fitted["weights"]
    trust = fitted["trust"][0] + fitted["trust"][1] * length
    return softmax(trust * np.log(reply + 1e-6) + shifts)
