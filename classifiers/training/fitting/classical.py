"""The settings and the stages of the SVM, the forest and the MLP, among which dev chooses."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from ...models.heads import Head, Linear
from ...models.trained.kinds import Kind
from ..estimators import fit_svm, forest_stages, mlp_epochs, svm_epochs
from ..options import Recipe
from ..progress import say
from .validation import Batch, Validation

Batches = Callable[[int], Iterable[Batch]]
"""The training rows of an epoch, a part at a time."""

HIDDEN_UNITS = 64
STREAMED_HIDDEN_UNITS = 32

_COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_UNTUNED_COST = 1.0
_TRIAL_COST = 0.1
_STREAMED_COST = 0.2
_DENSE_WEIGHTS = (1.0, 0.5, 0.25, 0.125, 0.0)
_TREES = range(25, 201, 25)
_ROWS_FOR_A_TREE = 20_000
_CELLS_FOR_A_TREE = 100_000  # leaves times labels


def _dense_weight(fit: Callable[..., Linear], validation: Validation) -> float:
    """What a pretrained vector counts beside the terms: the more rows, the less it has to add."""
    best, lowest = 1.0, np.inf
    for weight in _DENSE_WEIGHTS:
        loss = validation.dev_loss(fit(cost=_TRIAL_COST, dense_weight=weight))
        say(f"weight of the vectors {weight:g}: dev loss {loss:.3f}")
        if loss >= lowest:
            break
        best, lowest = weight, loss
    return best


def train_svm(train: Batch, validation: Validation, recipe: Recipe, terms: int) -> None:
    svm = partial(fit_svm, seed=recipe.seed, term_columns=terms, jobs=recipe.jobs)
    fit = cache(partial(svm, train.matrix, train.targets))  # the best trial is also a stage
    is_mixed = validation.dev and 0 < terms < train.matrix.shape[1]
    weight = _dense_weight(fit, validation) if is_mixed else 1.0
    costs = _COSTS if validation.dev else [_UNTUNED_COST]
    validation.follow("C", costs, (fit(cost=cost, dense_weight=weight) for cost in costs))


def train_forest(train: Batch, validation: Validation, recipe: Recipe, terms: int) -> None:
    stages = forest_stages(
        *train.one_label_a_row(),
        seed=recipe.seed,
        sizes=_TREES,
        term_columns=terms,
        jobs=recipe.jobs,
        min_samples_leaf=1 if len(train) < 500 else 2,
        max_leaf_nodes=int(np.clip(_CELLS_FOR_A_TREE // train.targets.shape[1], 100, 2000)),
        max_samples=min(len(train), _ROWS_FOR_A_TREE),
    )
    validation.follow("trees", _TREES, stages)


def train_by_epochs(
    batches: Batches, rows: int, validation: Validation, recipe: Recipe, units: int = HIDDEN_UNITS
) -> None:
    """An MLP, or an SVM whose rows do not fit in memory."""
    numbers, labels = range(1, recipe.epochs + 1), len(validation.counts)
    epochs = (map(Batch.one_label_a_row, batches(number)) for number in numbers)
    fit: Callable[..., Iterator[Head]]
    if recipe.kind is Kind.SVM:
        fit = partial(svm_epochs, penalty=1 / (_STREAMED_COST * rows), jobs=recipe.jobs)
    else:
        # Every step rewrites all the weights, so an epoch has few of them.
        size = min(2048, max(1, min(rows // 10, 128), rows // 100))
        fit = partial(mlp_epochs, units=units, batch_size=size, learning_rate_init=2e-3, alpha=0)
    validation.follow("epoch", numbers, fit(epochs, labels, seed=recipe.seed))
