"""Reads a reply together with the message that it answers: "no way" has more than one meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..languages.phrasebook import GRAVE, Situation
from ..models.base import Features
from ..models.folder import Array, Arrays
from ..models.heads import unit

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


class Exchanges(NamedTuple):
    """Replies with what they answer, a row for each."""

    reply: Array
    context: Array
    """Like `reply`, the logarithms of its situations' chances."""
    lengths: Array
    rest: Array

    def logits(self, fitted: Arrays) -> Array:
        """The longer a reply is, the more it speaks for itself, and the less it is an echo."""
        trust = fitted["trust"][0] + self.lengths * fitted["trust"][1]
        by_situations = trust[:, :1] * self.reply + trust[:, 1:] * self.context
        logits: Array = by_situations + self.rest @ fitted["weights"]
        return logits


def exchanges(
    replies: Features, own: Array, contexts: Features, theirs: Array, news: Array
) -> Exchanges:
    """`own` and `theirs` are the situations of each by itself.

    Roots, because what a short text merely might mean counts for much here.
    """
    pairs = (theirs @ news)[:, :, None] * np.sqrt(own)[:, None, :]
    vectors = unit(replies.vectors), unit(contexts.vectors)
    rest = np.hstack([np.sqrt(theirs), pairs.reshape(len(own), -1), *vectors])
    return Exchanges(np.log(own + 1e-6), np.log(theirs + 1e-3), replies.lengths, rest)
