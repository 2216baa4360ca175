"""The one way to fit an SVM, a forest and an MLP with scikit-learn, as heads that numpy serves.

Rows are dense or sparse, with any terms in their first columns. Labels are the numbers 0 to n - 1,
and every one of them occurs. A row with several labels is repeated, with weights that sum to one.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, issparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import chi2
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from ..models.folder import Array
from ..models.heads import Forest, Linear, Mlp, Rows, softmax
from ..models.tfidf import SparseRows

Epoch = Iterable[tuple[Rows, Array, Array | None]]
"""Rows, labels and weights, a part at a time."""

_MARGIN_TO_LOGIT = 3.0  # what calibration usually finds: a margin of one each way is about 99%
_WORTH_WORKERS = 50_000_000  # matrix cells times labels
_TERMS_FOR_A_FOREST = 2000
_LABELS_PER_LEAF = 8
_SHIFT_PENALTY = 1.0  # as much as one row, so that a label without held-out rows stays put


def as_matrix(rows: Rows) -> Rows:
    """As scikit-learn takes them, and as can be sliced."""
    if isinstance(rows, SparseRows):
        return csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape)
    return rows


def _uncalibrated(labels: int, scale: float = 1) -> dict[str, Array]:
    return {"scale": np.array(scale, np.float32), "shift": np.zeros(labels, np.float32)}


def _column_per_label(weights: Array) -> Array:
    """scikit-learn keeps one column for two labels."""
    if weights.shape[-1] == 1:
        weights = np.concatenate([-weights, weights], axis=-1) / 2
    return np.array(weights, np.float32, order="C")


def _linear(weights: Array, bias: Array, scale: float = _MARGIN_TO_LOGIT) -> Linear:
    weights, bias = _column_per_label(weights), _column_per_label(bias)
    return Linear(weights=weights, bias=bias, **_uncalibrated(len(bias), scale))


def linear_head(estimator: Any, scale: float = 1) -> Linear:
    return _linear(estimator.coef_.T, np.asarray(estimator.intercept_), scale)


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


def forest_head(estimator: Any) -> Forest:
    trees = [tree.tree_ for tree in estimator.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    children, leaf_labels, leaf_shares = [], [], []
    for root, tree in zip(roots, trees, strict=True):
        children.append(np.stack([tree.children_left, tree.children_right], axis=1) + root)
        shares = tree.value[tree.children_left < 0, 0]
        likeliest = np.argsort(-shares, axis=1, kind="stable")[:, :_LABELS_PER_LEAF].copy()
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


def _naive_bayes_scales(rows: csr_matrix, wanted: Array, term_columns: int) -> Array:
    """Terms that tell a label from the rest are stretched, so that the SVM trusts them sooner."""
    own = rows.indices[np.repeat(wanted, np.diff(rows.indptr))]
    within, everywhere = (
        np.bincount(columns, minlength=rows.shape[1])[:term_columns]
        for columns in (own, rows.indices)
    )
    inside, outside = within + 1, everywhere - within + 1
    return np.asarray(np.sqrt(np.abs(np.log(inside / inside.sum() / outside * outside.sum()))))


def _one_against_rest(
    svm: LinearSVC, rows: Rows, wanted: Array, weights: Array | None, terms: int, rest: float
) -> tuple[Array, float]:
    if wanted.all() or not wanted.any():  # a label that every text has, or none
        return np.zeros(rows.shape[1], np.float32), 1.0 if wanted[0] else -1.0
    scales = np.ones(rows.shape[1])
    if terms:
        scales[:terms], scales[terms:] = _naive_bayes_scales(rows, wanted, terms), rest
        stretched = rows.data * scales[rows.indices]
        rows = csr_matrix((stretched, rows.indices.copy(), rows.indptr.copy()), rows.shape)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(rows, wanted, sample_weight=weights)
    return (svm.coef_[0] * scales).astype(np.float32), float(svm.intercept_[0])


def fit_svm(
    rows: Rows,
    labels: Rows,
    weights: Array | None = None,
    *,
    seed: int,
    cost: float = 1.0,
    term_columns: int = 0,
    dense_weight: float = 1.0,
    jobs: int = 1,
) -> Linear:
    """Each label against the rest. `labels` may also be a sparse matrix of rows by labels.

    The first `term_columns` are scaled by naive Bayes, and the others then by `dense_weight`.
    """
    rows = as_matrix(rows)
    if not issparse(labels):
        labels = csr_matrix((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))
    by_label = labels.T.tocsr()
    is_pair = by_label.shape[0] == 2 and by_label.nnz == rows.shape[0]  # one SVM serves both
    fitted = range(is_pair, by_label.shape[0])
    # The dual problem is the quick one for terms, and the primal for dense vectors.
    solver = {"dual": True, "tol": 0.05} if issparse(rows) else {"dual": False, "tol": 1e-3}
    svm = LinearSVC(C=cost, max_iter=200, random_state=seed, **solver)
    results = Parallel(jobs if rows.size * len(fitted) >= _WORTH_WORKERS else 1)(
        delayed(_one_against_rest)(
            svm, rows, by_label[label].toarray()[0] > 0, weights, term_columns, dense_weight
        )
        for label in fitted
    )
    columns, biases = zip(*results, strict=True)
    return _linear(np.stack(columns, axis=1), np.array(biases))


def svm_epochs(
    epochs: Iterable[Epoch], labels: int, *, seed: int, penalty: float, jobs: int = 1
) -> Iterator[Linear]:
    """The SVM after each epoch, for rows that do not fit in memory."""
    svm = SGDClassifier(
        "modified_huber", alpha=penalty, average=True, n_jobs=jobs, random_state=seed
    )
    return (linear_head(svm, _MARGIN_TO_LOGIT) for _ in _passes(svm, epochs, labels))


def _passes(estimator: Any, epochs: Iterable[Epoch], labels: int) -> Iterator[None]:
    for epoch in epochs:
        for rows, own, weights in epoch:
            estimator.partial_fit(
                as_matrix(rows), own, classes=np.arange(labels), sample_weight=weights
            )
        yield


def forest_stages(
    rows: Rows,
    labels: Array,
    weights: Array | None = None,
    *,
    seed: int,
    sizes: Iterable[int],
    term_columns: int = 0,
    jobs: int = 1,
    **options: Any,
) -> Iterator[Forest]:
    """The forest at each number of trees. `options` are `RandomForestClassifier`'s."""
    rows = as_matrix(rows)
    columns: Array = np.arange(rows.shape[1], dtype=np.int32)
    if term_columns > _TERMS_FOR_A_FOREST:
        # A tree draws columns at random, and among all terms it would seldom draw a useful one.
        ranked = np.argsort(-np.nan_to_num(chi2(rows[:, :term_columns], labels)[0]), kind="stable")
        columns = np.delete(columns, ranked[_TERMS_FOR_A_FOREST:])
    rows = rows[:, columns].tocsc() if issparse(rows) else rows[:, columns]
    forest = RandomForestClassifier(warm_start=True, n_jobs=jobs, random_state=seed, **options)
    for trees in sizes:
        head = forest_head(forest.set_params(n_estimators=trees).fit(rows, labels, weights))
        yield replace(head, feature=columns[head.feature])


def fit_forest(
    rows: Rows,
    labels: Array,
    weights: Array | None = None,
    *,
    seed: int,
    trees: int = 100,
    **options: Any,
) -> Forest:
    """Of the first `term_columns`, only the most telling are used."""
    return next(forest_stages(rows, labels, weights, seed=seed, sizes=[trees], **options))


def _mlp(seed: int, units: int = 64, **options: Any) -> MLPClassifier:
    # A generator rather than its seed, or `partial_fit` would shuffle every epoch alike.
    return MLPClassifier((units,), random_state=np.random.RandomState(seed), **options)


def mlp_epochs(epochs: Iterable[Epoch], labels: int, *, seed: int, **options: Any) -> Iterator[Mlp]:
    """The MLP after each epoch. `options` are as for `fit_mlp`."""
    mlp = _mlp(seed, **options)
    return (mlp_head(mlp) for _ in _passes(mlp, epochs, labels))


def fit_mlp(
    rows: Rows,
    labels: Array,
    weights: Array | None = None,
    *,
    seed: int,
    epochs: int = 200,
    **options: Any,
) -> Mlp:
    """It stops sooner if the loss stays put. `options` are `units` and `MLPClassifier`'s."""
    mlp = _mlp(seed, max_iter=epochs, **options)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return mlp_head(mlp.fit(as_matrix(rows), labels, sample_weight=weights))


def calibration(scores: Array, labels: Array, weights: Array | None = None) -> tuple[Array, Array]:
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

    start = np.append(1.0, np.zeros(scores.shape[1]))
    bounds = [(0.05, 20.0)] + [(None, None)] * scores.shape[1]
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.asarray(best[0], np.float32), best[1:].astype(np.float32)
