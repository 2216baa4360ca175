"""Fits the forest, the MLP and the streamed SVM with scikit-learn, stage by stage."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import issparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import chi2
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from ..models.folder import Array
from ..models.heads import Head
from .estimators import forest_head, linear_head, mlp_head
from .features import Matrix
from .judge import Batch, Judge
from .options import Recipe
from .progress import tracked
from .svm import MARGIN_TO_LOGIT

Batches = Callable[[int], Iterable[Batch]]
"""The training rows of an epoch, a part at a time."""

HIDDEN_UNITS = 64
STREAMED_HIDDEN_UNITS = 32

_STREAMED_COST = 0.2
_TREES = range(25, 201, 25)
_TERMS_FOR_A_FOREST = 2000
_ROWS_FOR_A_TREE = 20_000
_CELLS_FOR_A_TREE = 100_000  # leaves times labels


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
            head = replace(linear_head(estimator), scale=MARGIN_TO_LOGIT)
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
