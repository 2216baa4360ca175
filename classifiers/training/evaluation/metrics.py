"""Accuracy, top-k and F1. A text may have several labels, and any of them is a right answer."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

TOP = (3, 5)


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
        return 1.96 * math.sqrt(share * (1 - share) / (self.rows + 4))


def score(
    truths: Iterable[Sequence[Any]], rankings: Sequence[Sequence[Any]], tops: Iterable[int] = ()
) -> Score:
    pairs = list(zip(truths, rankings, strict=True))
    # A wrong answer counts against the text's first label.
    confusion = Counter((best[0] if best[0] in own else own[0], best[0]) for own, best in pairs)
    due = Counter(sorted(label for label, _ in confusion.elements()))
    given = Counter(answer for _, answer in confusion.elements())
    classes = {}
    for label, rows in due.most_common():
        hits, answers = confusion[label, label], given[label]
        f1 = 2 * hits / (answers + rows)
        classes[label] = ClassScore(rows, hits / max(1, answers), hits / rows, f1)
    top_k = {
        k: sum(not set(own).isdisjoint(ranking[:k]) for own, ranking in pairs) / len(pairs)
        for k in (1, *tops)
    }
    macro_f1 = sum(own.f1 for own in classes.values()) / len(classes)
    return Score(len(pairs), top_k[1], top_k, macro_f1, classes, confusion)
