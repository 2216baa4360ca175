"""Fits the ranker: the chance that an emoji fits, given what the classifiers think."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...builtin import EmojiClassifier, SentimentClassifier
from ...models.base import BaseModel, length_of
from ...models.heads import Linear
from ...ranking.candidates import Candidates
from ...ranking.ranker import Opinions
from ..estimators import linear_head
from .corpora import Row
from .heads import row_weights
from .likelihood import marks_of

_CANDIDATES = 12


def fit_ranker(base: BaseModel, rows: Sequence[Row]) -> Linear:
    """Where a label allows several situations, each counts by how likely it is."""
    docs, emoji = [row.doc for row in rows], EmojiClassifier(base)
    candidates = Candidates(base, emoji.labels, "")
    situations, moods = base.situations_of(docs), SentimentClassifier(base).predict(docs)
    usage = emoji.predict(docs) @ candidates.usage_columns
    truth = (situations + 1e-9) * marks_of(
        [r.situations for r in rows], [s.name for s in base.situations]
    )
    truth /= truth.sum(axis=1, keepdims=True)
    features, fits = [], []
    for doc, own, situation, mood, used in zip(docs, truth, situations, moods, usage, strict=True):
        table = candidates.table(doc.languages[0])
        every = table.features(Opinions(situation, mood, used, length_of(doc)))
        best = np.argsort(-every[:, 0])[:_CANDIDATES]
        features.append(every[best])
        fits.append((own @ table.fit)[best].clip(0, 1))
    inputs, chances = np.concatenate(features), np.concatenate(fits)
    weights = row_weights(rows).repeat(len(chances) // len(rows))
    regression = LogisticRegression(max_iter=500).fit(
        np.concatenate([inputs, inputs]),
        np.repeat([0, 1], len(inputs)),
        np.concatenate([weights * (1 - chances), weights * chances]),
    )
    return linear_head(regression)
