"""Fits the SVM and the forest for an author's emoji, on posts that the n-grams never saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.linalg import block_diag
from sklearn.decomposition import PCA

from ...models.base import FEELINGS, FOREST, SVM, Features
from ...models.folder import Array, Arrays, pack_strings, prefixed
from ...models.heads import Head, Linear
from ..estimators import fit_forest, fit_svm
from .corpora import Row, source_weights
from .likelihood import likeliest
from .ngram_models import commonest_emoji

LABELS = 80
TREES = 48

_CALIBRATED_ONE_IN = 5
_COMPONENTS = 32
_COMPONENTS_FOR_FOREST = 12


def _centred(weights: Array, features: Features) -> Linear:
    """With a last column of zeros, which only training fills."""
    weights = np.pad(weights, ((0, 0), (0, 1))).astype("f4")
    bias = -features.for_emoji.mean(axis=0) @ weights
    return Linear(np.ones((), "f4"), np.zeros_like(bias), weights, bias)


def _for_svm(features: Features, seed: int) -> Linear:
    """The usage, the feelings, and the vectors' main components."""
    pca = PCA(min(_COMPONENTS, *features.vectors.shape), random_state=seed).fit(features.vectors)
    weights = block_diag(
        np.eye(features.usage.shape[1]) / features.usage[:, 0].std() * 3,
        np.eye(FEELINGS),
        pca.components_.T / np.sqrt(pca.explained_variance_ + 1e-6) / 4,
    )
    return _centred(weights, features)


def _for_forest(features: Features, svm: Array, seed: int) -> Linear:
    """A tree cuts along one column at a time, so it gets the directions that part emoji best."""
    pca = PCA(min(_COMPONENTS_FOR_FOREST, svm.shape[1]), random_state=seed)
    return _centred(svm @ pca.fit(features.for_emoji @ svm).components_.T, features)


def _calibrated(head: Head, scores: Array, labels: Array, weights: Array, unseen: Array) -> Head:
    """Only unseen posts show how far to trust a head; all of them show the frequencies."""
    marks = labels[:, None] == np.arange(scores.shape[1])
    centre = scores.mean(axis=0)
    spread = scores.std(axis=0) + 1e-4
    standard = torch.from_numpy(((scores - centre) / spread).astype("f4"))
    prior = np.log(weights @ marks + 0.5)
    fitted = likeliest(
        {"all": np.array(0.5), "each": np.zeros(len(prior)), "shift": prior},
        lambda v: standard[unseen] * (v["all"] + v["each"]) + v["shift"],
        marks[unseen],
        weights[unseen],
        {"each": 30, "shift": 1},
    )
    scale = fitted["all"] + fitted["each"]
    scaled = standard * torch.from_numpy(scale)
    shift = likeliest(
        {"shift": prior}, lambda v: scaled + v["shift"], marks, weights, {"shift": 0.3}
    )
    return replace(head, scale=scale / spread, shift=shift["shift"] - centre * scale / spread)


def fit_emoji_heads(
    posts: Sequence[Row], features: Features, is_natural: Array, seed: int
) -> Arrays:
    """`is_natural` marks the posts of sources in which emoji are as frequent as in life."""
    natural = [post for post, mark in zip(posts, is_natural, strict=True) if mark]
    names = commonest_emoji(natural, LABELS)
    pairs = [
        (at, names.index(e)) for at, post in enumerate(posts) for e in post.labels if e in names
    ]
    rows, labels = np.array(pairs).T
    weights = (source_weights(posts) / [len(post.labels) ** 0.5 for post in posts])[rows]
    unseen = is_natural[rows] & (rows % _CALIBRATED_ONE_IN == 0)
    unseen[np.unique(labels, return_index=True)[1]] = False

    def inputs_of(narrowing: Linear) -> Array:
        inputs = narrowing.scores(features.for_emoji)
        inputs[:, -1] = 3 * ~is_natural  # it takes up the other sources' frequencies
        return np.asarray(inputs[rows])

    # One label against the rest learns little of a rare one, unless that weighs more.
    evened = weights / np.sqrt(np.bincount(labels, weights))[labels]
    for_svm = inputs_of(wide := _for_svm(features, seed))
    evened = evened[~unseen] / evened.mean()
    svm = fit_svm(for_svm[~unseen], labels[~unseen], evened, seed=seed, cost=0.002)
    for_forest = inputs_of(narrow := _for_forest(features, wide.weights @ svm.weights, seed))
    fitted = for_forest[~unseen], labels[~unseen], weights[~unseen]
    forest = fit_forest(*fitted, seed=seed, trees=TREES, max_depth=12, min_samples_leaf=30)
    arrays = prefixed("narrowing", narrow.arrays()) | {"labels": pack_strings(names)}
    own, logits = is_natural[rows], []
    for name, raw, inputs in ((SVM, svm, for_svm), (FOREST, forest, for_forest)):
        head = _calibrated(raw, raw.scores(inputs[own]), labels[own], weights[own], unseen[own])
        logits.append(head.logits(inputs[unseen]))
        if isinstance(head, Linear):
            head = replace(head, weights=wide.weights @ head.weights, bias=head.scores(wide.bias))
        arrays |= prefixed(name, head.arrays())
    both = torch.from_numpy(np.stack(logits, axis=-1).astype("f4"))
    marks = labels[unseen, None] == np.arange(len(names))
    start = {"shares": np.full(2, 0.5)}
    return arrays | likeliest(
        start, lambda v: both @ v["shares"], marks, weights[unseen], {"shares": 30}
    )
