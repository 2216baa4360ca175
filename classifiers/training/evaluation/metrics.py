"""Accuracy, top-k and F1. A text may have several labels, and any of them is a right answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...models.folder import Array

TOP = (3, 5)


def credited(truths: Iterable[Any], chosen: Array) -> Array:
    """One true label for each text: the chosen one if it is right, else the text's first."""
    pairs = zip(truths, chosen.tolist(), strict=True)
    return np.array([choice if choice in own else own[0] for own, choice in pairs], np.int64)


def f1_by_label(truths: Array, chosen: Array, labels: int) -> tuple[Array, Array, Array]:
    """Precision, recall and F1."""
    hits = np.bincount(truths[truths == chosen], minlength=labels)
    given, due = (np.bincount(numbers, minlength=labels) for numbers in (chosen, truths))
    return hits / given.clip(1), hits / due.clip(1), 2 * hits / (given + due).clip(1)


@dataclass(frozen=True)
class ClassScore:
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Score:
    rows: int
    accuracy: float
    top_k: dict[int, float]
    macro_f1: float
    """Over the classes that the rows have."""
    classes: dict[str, ClassScore]
    confusion: Counter[tuple[str, str]]
    """By true label and answer."""

    @property
    def margin(self) -> float:
        """Half the width of the accuracy's 95% interval (Agresti and Coull)."""
        share = (self.accuracy * self.rows + 2) / (self.rows + 4)
        return float(1.96 * np.sqrt(share * (1 - share) / (self.rows + 4)))


def score(
    truths: Sequence[Sequence[str]], rankings: Sequence[Sequence[str]], tops: Iterable[int]
) -> Score:
    pairs = list(zip(truths, rankings, strict=True))
    names = sorted({label for own, ranking in pairs for label in (*own, ranking[0])})
    numbers = {name: number for number, name in enumerate(names)}
    chosen = np.array([numbers[ranking[0]] for ranking in rankings])
    due = credited(([numbers[label] for label in own] for own in truths), chosen)
    precision, recall, f1 = (part.tolist() for part in f1_by_label(due, chosen, len(names)))
    classes = {
        names[at]: ClassScore(rows, precision[at], recall[at], f1[at])
        for at, rows in Counter(np.sort(due).tolist()).most_common()
    }
    top_k = {
        k: sum(not set(own).isdisjoint(ranking[:k]) for own, ranking in pairs) / len(pairs)
        for k in (1, *tops)
    }
    return Score(
        len(pairs),
        top_k[1],
        top_k,
        sum(own.f1 for own in classes.values()) / len(classes),
        classes,
        Counter((names[a], names[b]) for a, b in zip(due.tolist(), chosen.tolist(), strict=True)),
    )
