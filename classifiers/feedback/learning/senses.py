"""Fits the SVM, forest and MLP that tell a word's taught sense from its ordinary uses."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from ...models.base import FeatureReader
from ...models.folder import Array
from ...models.heads import Mlp, unit
from ...training.estimators import fit_forest, fit_mlp, fit_svm
from ..cues import TermCue
from ..senses import Sense, use_of
from .phrases import ordinary_uses
from .votes import MIN_MESSAGES, Vote

SEED = 0
_MOST_TAUGHT = 40
_MORE_LITERAL = 0.3


def _counter_examples(
    cue: TermCue, votes: Sequence[Vote], taught: Array, reader: FeatureReader, literal: Mlp
) -> list[Array]:
    """The phrasebook may have the taught sense too: lines as alike and no more literal."""
    total, mood = taught.sum(axis=0), mode(vote.row.mood for vote in votes)
    likeness = (unit(taught) * unit(total - taught)).sum(axis=1)
    alike, most_literal = likeness.mean() - likeness.std(), taught[:, -1].mean() + _MORE_LITERAL
    others = []
    for line in ordinary_uses(cue.term, mode(vote.found.doc.languages[0] for vote in votes)):
        use = None if cue.label in line.labels else use_of(cue.term, line.doc, reader, literal)
        if use is not None:
            has_other_mood = mood and mood not in line.labels
            if has_other_mood or unit(use) @ unit(total) < alike or use[-1] > most_literal:
                others.append(use)
    return others


def fit_sense(
    cue: TermCue, votes: Sequence[Vote], reader: FeatureReader, literal: Mlp
) -> Sense | None:
    """None for a word without another sense, such as a made-up one: it counts everywhere."""
    docs = list({vote.digest: vote.found.doc for vote in votes}.values())[-_MOST_TAUGHT:]
    uses = (use_of(cue.term, doc, reader, literal) for doc in docs)
    taught = np.array([use for use in uses if use is not None])
    others = _counter_examples(cue, votes, taught, reader, literal) if len(taught) > 1 else []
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
        literal,
    )
