"""Measures each stage of a training run on the dev rows, keeps the best, and says when to stop."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from ...models.folder import Array
from ...models.heads import Head, Rows, softmax
from ..data.examples import Example
from ..estimators import calibration
from ..evaluation.metrics import score
from ..options import Recipe
from ..progress import say, tracked

_ENOUGH_TO_CALIBRATE = 50
_NO_GAIN = 0.001
_MEASURED_ROWS = 2000  # of those that it trains on
# 1 would make all labels equally likely, which costs macro-F1 more in precision than it gains.
_BALANCE = 0.6


@dataclass
class Batch:
    """Texts as features, and for each a row of labels that sums to one."""

    matrix: Rows
    targets: csr_matrix

    def __len__(self) -> int:
        return int(self.targets.shape[0])

    def one_label_a_row(self) -> tuple[Rows, Array, Array]:
        """Rows, labels and weights, with a text repeated for each of its labels."""
        pairs = self.targets.tocoo()
        matrix = self.matrix if pairs.nnz == len(self) else self.matrix[pairs.row]
        return matrix, pairs.col, pairs.data


def targets_of(examples: Sequence[Example], labels: Sequence[str]) -> csr_matrix:
    numbers = {label: number for number, label in enumerate(labels)}
    columns = [numbers[label] for example in examples for label in example.labels]
    sizes = np.array([len(example.labels) for example in examples], np.int64)
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    return csr_matrix((shares, columns, np.append(0, sizes.cumsum())), (len(sizes), len(labels)))


def _scores(head: Head, rows: Rows) -> Array:
    """A few at a time, since a forest walks dense rows."""
    return np.concatenate([head.scores(rows[at : at + 256]) for at in range(0, rows.shape[0], 256)])


class Figures(NamedTuple):
    loss: float
    accuracy: float
    macro_f1: float


class Point(NamedTuple):
    step: float
    """An epoch, a number of trees or an SVM's C."""
    train: Figures
    dev: Figures | None


def _figures(head: Head, scores: Array, targets: csr_matrix) -> Figures:
    logits = scores * head.scale + head.shift
    loss = -targets.multiply(np.log(softmax(logits) + 1e-9)).sum() / len(logits)
    truths = (own.tolist() for own in np.split(targets.indices, targets.indptr[1:-1]))
    found = score(truths, logits.argmax(axis=1, keepdims=True).tolist())
    return Figures(float(loss), found.accuracy, found.macro_f1)


class Validation:
    def __init__(
        self, train: Batch, dev: Batch | None, counts: Sequence[int], recipe: Recipe
    ) -> None:
        self._train = Batch(train.matrix[:_MEASURED_ROWS], train.targets[:_MEASURED_ROWS])
        self.dev, self.counts, self._recipe = dev, np.array(counts), recipe
        self.step_name = "epoch"
        self.points: list[Point] = []
        self.best: Head | None = None

    def _merits(self) -> list[tuple[float, float]]:
        """Of each stage, the measure that chooses and the loss, both the higher the better."""
        measure = "macro_f1" if self._recipe.balanced else "accuracy"
        return [(getattr(dev, measure), -dev.loss) for _, _, dev in self.points if dev]

    @property
    def best_at(self) -> int:
        """Without dev rows, the latest stage."""
        merits = self._merits()
        return merits.index(max(merits)) if merits else len(self.points) - 1

    @property
    def should_stop(self) -> bool:
        """Neither the measure nor the loss has reached a new best for `patience` stages."""
        if not (gains := self._merits()):
            return False
        latest = int((np.array(gains) >= np.max(gains, axis=0) - _NO_GAIN).argmax(axis=0).max())
        return len(self.points) - 1 - latest >= self._recipe.patience

    def _calibrated(self, head: Head) -> tuple[Head, Figures | None]:
        """The head as it would be served, and its figures on dev."""
        counts = self.counts
        scores = np.zeros(0) if self.dev is None else _scores(head, self.dev.matrix)
        if self.dev is not None and len(self.dev) >= _ENOUGH_TO_CALIBRATE:
            rows, labels, weights = Batch(scores, self.dev.targets).one_label_a_row()
            scale, shift = calibration(rows, labels, weights)
            head = replace(head, scale=scale, shift=shift)
            counts = np.bincount(labels, minlength=len(counts))
        if self._recipe.balanced:
            shift = head.shift - _BALANCE * np.log1p(counts)
            head = replace(head, shift=shift.astype(np.float32))
        return head, None if self.dev is None else _figures(head, scores, self.dev.targets)

    def dev_loss(self, head: Head) -> float:
        """For a trial that is no stage of the run."""
        figures = self._calibrated(head)[1]
        assert figures is not None
        return figures.loss

    def consider(self, step: float, head: Head) -> None:
        head, dev = self._calibrated(head)
        train = _figures(head, _scores(head, self._train.matrix), self._train.targets)
        note = f"train loss {train.loss:.3f}, accuracy {train.accuracy:.1%}"
        if dev:
            note += f"; dev loss {dev.loss:.3f}, accuracy {dev.accuracy:.1%}"
            note += f", macro-F1 {dev.macro_f1:.1%}"
        say(f"{self.step_name} {step:g}: {note}")
        self.points.append(Point(step, train, dev))
        if self.best_at == len(self.points) - 1:
            self.best = head

    def follow(self, step_name: str, steps: Iterable[float], heads: Iterable[Head]) -> None:
        """Takes stages until they stop gaining."""
        self.step_name = step_name
        for step, head in zip(tracked(steps, "Training"), heads, strict=False):
            self.consider(step, head)
            if self.should_stop:
                break
