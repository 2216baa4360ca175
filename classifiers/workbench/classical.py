"""Fits the SVM, the forest and the MLP with scikit-learn, stage by stage before a judge."""

import copy
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix, issparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import chi2
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from ..fitting import forest_head, linear_head, mlp_head
from ..folder import Array
from ..heads import Head, Linear
from .features import Matrix
from .judge import Batch, Judge
from .options import Recipe
from .progress import tracked

Batches = Callable[[int], Iterable[Batch]]
"""The training rows of an epoch, a part at a time."""

HIDDEN_UNITS = 64
STREAMED_HIDDEN_UNITS = 32

_SVM_COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_UNTUNED_COST = 1.0
_STREAMED_COST = 0.2
_MARGIN_TO_LOGIT = np.array(3, np.float32)  # what calibration usually finds
_WORTH_WORKERS = 50_000_000  # matrix cells times labels
_TREES = range(25, 201, 25)
_TERMS_FOR_A_FOREST = 2000
_ROWS_FOR_A_TREE = 20_000
_CELLS_FOR_A_TREE = 100_000  # leaves times labels


def _naive_bayes_scales(matrix: csr_matrix, wanted: Array, term_columns: int) -> Array:
    """Terms that tell a label from the rest are stretched, so that the SVM trusts them sooner."""
    own = matrix.indices[np.repeat(wanted, np.diff(matrix.indptr))]
    within, everywhere = (
        np.bincount(columns, minlength=matrix.shape[1])[:term_columns]
        for columns in (own, matrix.indices)
    )
    inside, outside = within + 1, everywhere - within + 1
    scales = np.ones(matrix.shape[1])
    scales[:term_columns] = np.sqrt(np.abs(np.log(inside / inside.sum() / outside * outside.sum())))
    return scales


def _one_against_rest(
    matrix: Matrix, wanted: Array, term_columns: int, cost: float, seed: int
) -> tuple[Array, float]:
    if wanted.all():  # a label that every text has
        return np.zeros(matrix.shape[1], np.float32), 1.0
    scales = np.ones(matrix.shape[1])
    if issparse(matrix):
        scales = _naive_bayes_scales(matrix, wanted, term_columns)
        stretched = matrix.data * scales[matrix.indices]
        matrix = csr_matrix((stretched, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the judge sees what came of it
        svm = LinearSVC(C=cost, dual=True, tol=0.05, max_iter=200, random_state=seed)
        svm.fit(matrix, wanted)
    return (svm.coef_[0] * scales).astype(np.float32), float(svm.intercept_[0])


def fit_svm(train: Batch, judge: Judge, recipe: Recipe, term_columns: int) -> None:
    judge.step_name = "C"
    labels, by_label = train.targets.shape[1], train.targets.T.tocsr()
    is_pair = labels == 2 and by_label.nnz == len(train)  # one SVM then serves both
    fitted = range(1, 2) if is_pair else range(labels)
    workers = recipe.jobs if train.matrix.size * len(fitted) >= _WORTH_WORKERS else 1
    for cost in _SVM_COSTS if judge.can_choose else [_UNTUNED_COST]:
        results = Parallel(workers, return_as="generator")(
            delayed(_one_against_rest)(
                train.matrix, by_label[label].toarray()[0] > 0, term_columns, cost, recipe.seed
            )
            for label in fitted
        )
        columns, biases = zip(*tracked(results, f"C {cost:g}", len(fitted)), strict=True)
        weights: Array = np.stack(columns, axis=1)
        bias: Array = np.array(biases, np.float32)
        if is_pair:
            weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
        judge.consider(cost, Linear(_MARGIN_TO_LOGIT, np.zeros(labels, np.float32), weights, bias))
        if judge.has_seen_enough:
            break


def _telling_columns(matrix: Matrix, labels: Array, term_columns: int) -> Array:
    """A tree draws columns at random, and among all the terms it would seldom draw a useful one."""
    columns = np.arange(matrix.shape[1])
    if term_columns <= _TERMS_FOR_A_FOREST:
        return columns
    ranked = np.argsort(-np.nan_to_num(chi2(matrix[:, :term_columns], labels)[0]), kind="stable")
    return np.append(np.sort(ranked[:_TERMS_FOR_A_FOREST]), columns[term_columns:])


def fit_forest(train: Batch, judge: Judge, recipe: Recipe, term_columns: int) -> None:
    judge.step_name = "trees"
    matrix, labels, weights = train.one_label_a_row()
    columns = _telling_columns(matrix, labels, term_columns)
    matrix = matrix[:, columns].tocsc() if issparse(matrix) else matrix
    forest = RandomForestClassifier(
        min_samples_leaf=1 if len(train) < 500 else 2,
        max_leaf_nodes=int(np.clip(_CELLS_FOR_A_TREE // train.targets.shape[1], 100, 2000)),
        max_samples=min(len(train), _ROWS_FOR_A_TREE),
        warm_start=True,
        n_jobs=recipe.jobs,
        random_state=recipe.seed,
    )
    for trees in tracked(_TREES, "Growing trees"):
        forest.set_params(n_estimators=trees).fit(matrix, labels, sample_weight=weights)
        head = forest_head(forest)
        judge.consider(trees, replace(head, feature=columns[head.feature].astype(np.int32)))
        if judge.has_seen_enough:
            break


def _fit_by_epoch(
    estimator: SGDClassifier | MLPClassifier, batches: Batches, judge: Judge, recipe: Recipe
) -> None:
    for epoch in tracked(range(1, recipe.epochs + 1), "Training"):
        for batch in batches(epoch):
            matrix, labels, weights = batch.one_label_a_row()
            classes = np.arange(batch.targets.shape[1])
            estimator.partial_fit(matrix, labels, classes=classes, sample_weight=weights)
        if isinstance(estimator, MLPClassifier):
            head: Head = mlp_head(estimator)
        else:
            head = replace(linear_head(estimator), scale=_MARGIN_TO_LOGIT)
        judge.consider(epoch, copy.deepcopy(head))  # the estimator goes on changing its arrays
        if judge.has_seen_enough:
            break


def fit_mlp(batches: Batches, rows: int, judge: Judge, recipe: Recipe, hidden_units: int) -> None:
    mlp = MLPClassifier(
        (hidden_units,),
        # Every step rewrites all the weights, so an epoch has few of them.
        batch_size=min(2048, max(1, min(rows // 10, 128), rows // 100)),
        learning_rate_init=2e-3,
        alpha=0,
        random_state=np.random.RandomState(recipe.seed),
    )
    _fit_by_epoch(mlp, batches, judge, recipe)


def fit_streamed_svm(batches: Batches, rows: int, judge: Judge, recipe: Recipe) -> None:
    svm = SGDClassifier(
        loss="modified_huber",
        alpha=1 / (_STREAMED_COST * rows),
        average=True,
        n_jobs=recipe.jobs,
        random_state=recipe.seed,
    )
    _fit_by_epoch(svm, batches, judge, recipe)
