"""Turns fitted scikit-learn estimators into heads, and calibrates them.

Labels are the numbers 0 to n - 1, and every one of them occurs in the training rows.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from ..models.folder import Array
from ..models.heads import Forest, Linear, Mlp, softmax

_SHIFT_PENALTY = 1.0  # as much as one row, so that a label without held-out rows stays put


def _uncalibrated(labels: int) -> dict[str, Array]:
    return {"scale": np.ones((), np.float32), "shift": np.zeros(labels, np.float32)}


def _column_per_label(weights: Array) -> Array:
    """scikit-learn keeps one column for two labels."""
    if weights.shape[-1] == 1:
        weights = np.concatenate([-weights, weights], axis=-1) / 2
    return np.ascontiguousarray(weights, dtype=np.float32)


def linear_head(estimator: Any) -> Linear:
    bias = _column_per_label(np.asarray(estimator.intercept_))
    return Linear(
        weights=_column_per_label(estimator.coef_.T), bias=bias, **_uncalibrated(len(bias))
    )


def mlp_head(estimator: Any) -> Mlp:
    (hidden_weights, weights), (hidden_bias, bias) = estimator.coefs_, estimator.intercepts_
    bias = _column_per_label(bias)
    return Mlp(
        hidden_weights=hidden_weights.astype(np.float32),
        hidden_bias=hidden_bias.astype(np.float32),
        weights=_column_per_label(weights),
        bias=bias,
        **_uncalibrated(len(bias)),
    )


def _rounded_down(thresholds: Array) -> Array:
    """As float32, sending every float32 value the same way as the float64 threshold did."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)


def forest_head(estimator: Any, labels_per_leaf: int = 8) -> Forest:
    trees = [tree.tree_ for tree in estimator.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    children, leaf_labels, leaf_shares = [], [], []
    for root, tree in zip(roots, trees, strict=True):
        children.append(np.stack([tree.children_left, tree.children_right], axis=1) + root)
        shares = tree.value[tree.children_left < 0, 0]
        likeliest = np.argsort(-shares, axis=1, kind="stable")[:, :labels_per_leaf].copy()
        leaf_labels.append(likeliest)
        leaf_shares.append(np.take_along_axis(shares, likeliest, axis=1))
    itself = np.arange(len(is_leaf))[:, None]
    return Forest(
        roots=roots.astype(np.int32),
        feature=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
        threshold=_rounded_down(np.concatenate([tree.threshold for tree in trees])),
        children=np.where(is_leaf[:, None], itself, np.concatenate(children)).astype(np.int32),
        leaf=np.where(is_leaf, np.cumsum(is_leaf) - 1, -1).astype(np.int32),
        leaf_labels=np.concatenate(leaf_labels).astype(np.int16),
        leaf_shares=np.concatenate(leaf_shares).astype(np.float16),
        **_uncalibrated(len(estimator.classes_)),
    )


def calibration(
    scores: Array, labels: Array, weights: Array | None = None, fixed_scale: float | None = None
) -> tuple[Array, Array]:
    """The scale and per-label shift under which held-out labels are likeliest."""
    scores = scores.astype(np.float64)
    row_weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
    rows = np.arange(len(labels))

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        scale, shift = parameters[0], parameters[1:]
        errors = softmax(scores * scale + shift)
        loss = -row_weights @ np.log(errors[rows, labels] + 1e-12)
        errors[rows, labels] -= 1
        errors *= row_weights[:, None]
        gradient = np.append((errors * scores).sum(), errors.sum(0) + _SHIFT_PENALTY * shift)
        return float(loss + _SHIFT_PENALTY * shift @ shift / 2) / len(rows), gradient / len(rows)

    start = np.append(fixed_scale or 1.0, np.zeros(scores.shape[1]))
    bounds = [(fixed_scale or 0.05, fixed_scale or 20.0)] + [(None, None)] * scores.shape[1]
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.asarray(best[0], np.float32), best[1:].astype(np.float32)
