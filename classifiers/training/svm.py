"""Fits a linear SVM for each label against the rest, and lets the dev rows tune them."""

import warnings

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix, issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ..models.folder import Array
from ..models.heads import Linear
from .features import Matrix
from .judge import Batch, Judge
from .options import Recipe
from .progress import say, tracked

MARGIN_TO_LOGIT = np.array(3, np.float32)  # what calibration usually finds

_COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_UNTUNED_COST = 1.0
_TRIAL_COST = 0.1
_DENSE_WEIGHTS = (1.0, 0.5, 0.25, 0.125, 0.0)
_WORTH_WORKERS = 50_000_000  # matrix cells times labels


def _naive_bayes_scales(matrix: csr_matrix, wanted: Array, term_columns: int) -> Array:
    """Terms that tell a label from the rest are stretched, so that the SVM trusts them sooner."""
    own = matrix.indices[np.repeat(wanted, np.diff(matrix.indptr))]
    within, everywhere = (
        np.bincount(columns, minlength=matrix.shape[1])[:term_columns]
        for columns in (own, matrix.indices)
    )
    inside, outside = within + 1, everywhere - within + 1
    return np.asarray(np.sqrt(np.abs(np.log(inside / inside.sum() / outside * outside.sum()))))


def _one_against_rest(
    matrix: Matrix, wanted: Array, term_columns: int, dense_weight: float, cost: float, seed: int
) -> tuple[Array, float]:
    if wanted.all():  # a label that every text has
        return np.zeros(matrix.shape[1], np.float32), 1.0
    scales = np.ones(matrix.shape[1])
    if issparse(matrix):
        scales *= dense_weight
        scales[:term_columns] = _naive_bayes_scales(matrix, wanted, term_columns)
        stretched = matrix.data * scales[matrix.indices]
        matrix = csr_matrix((stretched, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the judge sees what came of it
        svm = LinearSVC(C=cost, dual=True, tol=0.05, max_iter=200, random_state=seed)
        svm.fit(matrix, wanted)
    return (svm.coef_[0] * scales).astype(np.float32), float(svm.intercept_[0])


def _fitted(
    train: Batch, recipe: Recipe, term_columns: int, dense_weight: float, cost: float
) -> Linear:
    labels, by_label = train.targets.shape[1], train.targets.T.tocsr()
    is_pair = labels == 2 and by_label.nnz == len(train)  # one SVM then serves both
    fitted = range(1, 2) if is_pair else range(labels)
    workers = recipe.jobs if train.matrix.size * len(fitted) >= _WORTH_WORKERS else 1
    settings = (term_columns, dense_weight, cost, recipe.seed)
    results = Parallel(workers, return_as="generator")(
        delayed(_one_against_rest)(train.matrix, by_label[label].toarray()[0] > 0, *settings)
        for label in fitted
    )
    columns, biases = zip(*tracked(results, f"C {cost:g}", len(fitted)), strict=True)
    weights: Array = np.stack(columns, axis=1)
    bias: Array = np.array(biases, np.float32)
    if is_pair:
        weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    return Linear(MARGIN_TO_LOGIT, np.zeros(labels, np.float32), weights, bias)


def _dense_weight(train: Batch, judge: Judge, recipe: Recipe, term_columns: int) -> float:
    """What a pretrained vector counts beside the terms: the more rows, the less it has to add."""
    if not (judge.can_choose and 0 < term_columns < train.matrix.shape[1]):
        return 1.0
    best, lowest = 1.0, np.inf
    for weight in _DENSE_WEIGHTS:
        loss = judge.dev_loss(_fitted(train, recipe, term_columns, weight, _TRIAL_COST))
        say(f"weight of the vectors {weight:g}: dev loss {loss:.3f}")
        if loss >= lowest:
            break
        best, lowest = weight, loss
    return best


def fit_svm(train: Batch, judge: Judge, recipe: Recipe, term_columns: int) -> None:
    judge.step_name = "C"
    dense_weight = _dense_weight(train, judge, recipe, term_columns)
    for cost in _COSTS if judge.can_choose else [_UNTUNED_COST]:
        judge.consider(cost, _fitted(train, recipe, term_columns, dense_weight, cost))
        if judge.has_seen_enough:
            break
