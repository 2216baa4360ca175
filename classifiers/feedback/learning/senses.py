"""Fits the SVM, forest and MLP that tell a word's taught sense from its ordinary uses."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from ...models.base import FeatureReader
from ...models.folder import Array
from ...training.estimators import fit_forest, fit_mlp, fit_svm
from ..cues import TermCue
from ..senses import Sense, unit, use_of
from .phrases import ordinary_uses
from .records import Vote
from .votes import MIN_MESSAGES

SEED = 0
_MOST_TAUGHT = 40


def _counter_examples(
    cue: TermCue, votes: Sequence[Vote], taught: Array, reader: FeatureReader
) -> list[Array]:
    """The phrasebook may have the taught sense too: those lines are as alike as the taught ones."""
    total, mood = taught.sum(axis=0), mode(vote.row.mood for vote in votes)
    likeness = (unit(taught) * unit(total - taught)).sum(axis=1)
    alike = likeness.mean() - likeness.std()
    return [
        use
        for line in ordinary_uses(cue.term, mode(vote.found.doc.languages[0] for vote in votes))
        if cue.label not in line.labels
        and (use := use_of(cue.term, line.doc, reader)) is not None
        and (unit(use) @ unit(total) < alike or (mood and mood not in line.labels))
    ]


def fit_sense(cue: TermCue, votes: Sequence[Vote], reader: FeatureReader) -> Sense | None:
    """None for a word without another sense, such as a made-up one: it counts everywhere."""
    docs = list({vote.digest: vote.found.doc for vote in votes}.values())[-_MOST_TAUGHT:]
    taught = np.array([use for doc in docs if (use := use_of(cue.term, doc, reader)) is not None])
    others = _counter_examples(cue, votes, taught, reader) if len(taught) > 1 else []
    if len(others) < MIN_MESSAGES:
        return None
    centre = (taught.mean(axis=0) + np.mean(others, axis=0)) / 2
    rows = unit(np.vstack([taught, *others]) - centre)
    labels = np.repeat([1, 0], [len(taught), len(others)])
    weights = len(labels) / 2 / np.bincount(labels)[labels]
    return Sense(
        centre,
        {
            "svm": fit_svm(rows, labels, weights, seed=SEED),
            "forest": fit_forest(rows, labels, weights, seed=SEED, trees=40, min_samples_leaf=2),
            "mlp": fit_mlp(rows, labels, weights, seed=SEED, units=16, learning_rate_init=0.01),
        },
    )
