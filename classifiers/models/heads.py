"""Serves with numpy what scikit-learn fitted: a linear model, a random forest and an MLP."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from .folder import Array, Arrays

Rows = Any
"""A row for each text: an array, `SparseRows` or a sparse matrix of scipy's."""


def softmax(logits: Array) -> Array:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Array = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12))


@dataclass(frozen=True)
class Head:
    """Raw scores, and the temperature and shift that turn them into calibrated probabilities."""

    scale: Array
    shift: Array

    def scores(self, vectors: Rows) -> Array:
        raise NotImplementedError

    def logits(self, vectors: Rows) -> Array:
        return np.asarray(self.scores(vectors) * self.scale + self.shift)

    def probabilities(self, vectors: Rows) -> Array:
        return softmax(self.logits(vectors))

    def arrays(self) -> Arrays:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(**arrays)


@dataclass(frozen=True)
class Linear(Head):
    """A linear SVM or a logistic regression."""

    weights: Array
    bias: Array

    def scores(self, vectors: Rows) -> Array:
        return np.asarray(vectors @ self.weights + self.bias)


@dataclass(frozen=True)
class Mlp(Head):
    """One hidden ReLU layer."""

    hidden_weights: Array
    hidden_bias: Array
    weights: Array
    bias: Array

    def scores(self, vectors: Rows) -> Array:
        hidden = np.maximum(vectors @ self.hidden_weights + self.hidden_bias, 0)
        return np.asarray(hidden @ self.weights + self.bias)


@dataclass(frozen=True)
class Forest(Head):
    """All trees in flat arrays, walked together. A leaf keeps only its likeliest labels."""

    roots: Array
    feature: Array
    threshold: Array
    children: Array
    """The left and right child of each node; a leaf points to itself."""
    leaf: Array
    """Each leaf's row in `leaf_labels` and `leaf_shares`."""
    leaf_labels: Array
    leaf_shares: Array

    _STEPS_BETWEEN_CHECKS = 6
    _UNSEEN_LABEL = 1e-4

    @cached_property
    def _by_branch(self) -> tuple[Array, ...]:
        """The nodes numbered in twos, so that adding "goes right" gives the branch to follow."""
        feature, leaf = (np.repeat(part, 2).astype(np.intp) for part in (self.feature, self.leaf))
        children = 2 * self.children.ravel().astype(np.intp)
        return feature, np.repeat(self.threshold, 2), children, leaf

    def votes(self, vectors: Rows) -> Array:
        """The mean of the leaves' label shares, as scikit-learn's `predict_proba` gives it."""
        feature, threshold, children, leaf = self._by_branch
        vectors = vectors if isinstance(vectors, np.ndarray) else vectors.toarray()
        rows, labels, values = len(vectors), len(self.shift), vectors.ravel()
        row_of = np.arange(rows).repeat(len(self.roots))
        starts = row_of * vectors.shape[1]
        nodes = np.tile(2 * self.roots.astype(np.intp), rows)
        while (leaves := leaf[nodes]).min() < 0:
            for _ in range(self._STEPS_BETWEEN_CHECKS):
                asked = feature[nodes] if rows == 1 else feature[nodes] + starts
                nodes = children[nodes + (values[asked] > threshold[nodes])]
        cells = self.leaf_labels[leaves] + (row_of * labels)[:, None]
        totals = np.bincount(cells.ravel(), self.leaf_shares[leaves].ravel(), rows * labels)
        return (totals / len(self.roots)).reshape(rows, labels)

    def scores(self, vectors: Rows) -> Array:
        return np.asarray(np.log(self.votes(vectors) + self._UNSEEN_LABEL), dtype=np.float32)
