"""Fits, on held-out texts, the heads for the situation, the mood, replies and a word's sense."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy.linalg import block_diag
from sklearn.decomposition import PCA
from torch import Tensor

from ...languages import Language, table_of
from ...models.base import FEELINGS, BaseModel, Features
from ...models.encoder import Encoder
from ...models.folder import Array, Arrays
from ...models.heads import Mlp
from ...ranking.context import Exchanges, exchanges, news_matrix
from ...ranking.things import sense_examples, sense_features
from ...text.doc import read
from ...text.labels import MOODS
from ..estimators import fit_mlp
from .corpora import CHAT, PHRASEBOOK, Row
from .emotions import feeling_of
from .likelihood import likeliest, marks_of

# What each kind of text counts for: real chat is what it will read, but there is least of it.
_SHARES = {PHRASEBOOK: 0.4, CHAT: 0.15, "labelled": 0.45}
# Missing a clear feeling costs most, and what people call surprise is mostly good or bad news.
_FEELING_WEIGHTS = {"glad": 2.5, "sad": 3.0, "angry": 1.5, "afraid": 2.0, "surprised": 0.3}


def row_weights(rows: Sequence[Row]) -> Array:
    """Among labelled texts a rare feeling, such as fear, counts for more than its number."""
    kinds = [row.source if row.source in _SHARES else "labelled" for row in rows]
    cells = Counter((row.language, row.source, row.labels[0]) for row in rows)
    weights = np.array(
        [
            cells[row.language, row.source, row.labels[0]] ** -0.5
            * _FEELING_WEIGHTS.get(feeling_of(row.labels) or "", 1)
            if kind == "labelled"
            else 1
            for row, kind in zip(rows, kinds, strict=True)
        ]
    )
    for kind in set(kinds):
        own = np.array(kinds) == kind
        weights[own] *= _SHARES[kind] / weights[own].sum()
    return np.asarray(weights / weights.mean())


def fit_situation(
    rows: Sequence[Row], features: Features, layer: Array, names: Sequence[str]
) -> Arrays:
    own, wording, feelings, lengths = map(
        torch.from_numpy,
        (
            features.vectors[:, : len(layer)] @ layer,
            features.wording,
            features.feelings,
            features.lengths,
        ),
    )

    def logits(values: Mapping[str, Tensor]) -> Tensor:
        trust = values["trust"][0] + lengths * values["trust"][1]
        by_feelings = feelings @ values["feelings"]
        return (
            trust[:, :1] * own
            + trust[:, 1:2] * wording
            + trust[:, 2:] * by_feelings
            + values["bias"]
        )

    start = {
        "trust": np.array([[0.7, 2, 0], [0, 0, 0.3]]),
        "feelings": np.zeros((FEELINGS, len(names))),
        "bias": np.zeros(len(names)),
    }
    marks = marks_of([row.situations for row in rows], names)
    penalties = {"trust": 30, "feelings": 10, "bias": 10}
    return likeliest(start, logits, marks, row_weights(rows), penalties) | {"layer": layer}


def _widened(head: Mlp, weights: Array, centre: Array) -> Mlp:
    """An MLP that was fitted on `(rows - centre) @ weights`, for the rows themselves."""
    hidden = (weights @ head.hidden_weights).astype("f4")
    return replace(head, hidden_weights=hidden, hidden_bias=head.hidden_bias - centre @ hidden)


def fit_mood(
    rows: Sequence[Row], features: Features, implied: Array, layer: Array, seed: int
) -> Mlp:
    """Each mood weighs the same within a source. `layer` is the encoder's own, for moods."""
    own = [at for at, row in enumerate(rows) if row.mood]
    rows, inputs = [rows[at] for at in own], features.for_mood(implied)[own]
    cells, sizes = Counter((r.source, r.mood) for r in rows), Counter(r.source for r in rows)
    # A source without neutral texts has called its neutral ones something else.
    weights = np.array(
        [
            sizes[r.source] ** 0.7
            / cells[r.source, r.mood]
            * (1 if cells[r.source, "neutral"] else 0.1)
            for r in rows
        ]
    )
    pca = PCA(min(32, len(layer)), random_state=seed).fit(inputs[:, -len(layer) :])
    narrowing = block_diag(
        np.eye(implied.shape[1]) / 2,
        np.eye(features.usage.shape[1])[:, :16] / features.usage[:, 0].std(),
        np.eye(FEELINGS) * 2,
        np.hstack([layer / 2, pca.components_.T / np.sqrt(pca.explained_variance_ + 1e-6) / 3]),
    ).astype("f4")
    centre, labels = inputs.mean(axis=0), np.array([MOODS.index(row.mood or "") for row in rows])
    narrow = (inputs - centre) @ narrowing
    head = fit_mlp(narrow, labels, weights / weights.mean(), seed=seed, epochs=20, alpha=0.3)
    return _widened(head, narrowing, centre)


def fit_sense(encoder: Encoder, languages: Iterable[Language], seed: int) -> Mlp:
    """Whether a word means the thing that its emoji shows."""
    rows, labels = [], []
    for language in languages:
        for word, sentence, is_meant in sense_examples(language):
            encoded = encoder.read(read(sentence, known=language).plain)
            if (row := sense_features(encoder, encoded, word)) is not None:
                rows.append(row)
                labels.append(is_meant)
    inputs = np.array(rows)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) * 4
    # The lines are half and half, but in life most such words mean their thing.
    weights = np.where(labels, 1.5, 0.5)
    head = fit_mlp(
        (inputs - centre) / spread, np.array(labels, int), weights, seed=seed, epochs=40, alpha=1
    )
    return _widened(head, np.diag(1 / spread), centre)


def fit_replies(base: BaseModel, languages: Iterable[Language]) -> Arrays:
    lines = [(own, line) for own in languages for line in table_of(own.folder / "replies.tsv")]
    once = cache(read)  # a message has several replies, and a reply several messages
    contexts, replies = ([once(line[at], known=own) for own, line in lines] for at in (0, 1))
    found = exchanges(
        base.reader.features(replies),
        base.situations_of(replies),
        base.reader.features(contexts),
        base.situations_of(contexts),
        news_matrix(base.situations),
    )
    names = [situation.name for situation in base.situations]
    marks = marks_of([dict.fromkeys(line[2:], 1) for _, line in lines], names)
    start = {"trust": np.diag([1.0, 0]), "weights": np.zeros((found.rest.shape[1], len(names)))}
    tensors: Any = Exchanges._make(map(torch.from_numpy, found))
    return likeliest(start, tensors.logits, marks, np.ones(len(lines)), {"weights": 0.25})
