"""Fits the small SVM, forest and MLP that decide when a cue changes the answer."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...models.folder import Array
from ...models.heads import Head
from ...text.doc import Doc
from ...training.estimators import fit_forest, fit_mlp, fit_svm
from ..learned import Cues, Teaching, features
from .cues import find_cues, has_backing, voice
from .phrases import Known
from .records import Row

SEED = 0
_ROWS_PER_LABEL = 100
_WEIGHT_OF_LABEL = 15.0
_TRANSPLANTS = 30
_UNCUED_LINES = 100
_SMALLEST_LEAF = 10
_MLP_STEPS = 1500
_MLP_BATCH = 200

Encode = Callable[[Sequence[Doc]], Array]


@dataclass(frozen=True)
class _Case:
    message: Doc
    strengths: dict[str, float]
    label: str | None
    """None is "no change"."""
    weight: float


def _strengths(cues: Cues, message: Doc) -> dict[str, float]:
    return {label: strength for label, (strength, _) in cues.found_in(message).items()}


def _cases(cues: Cues, rows: Sequence[Row], known: Sequence[Known]) -> list[_Case]:
    """For each label, a sample of the rows and phrasebook lines that have one of its cues."""
    cued_rows, cued_lines = defaultdict(list), defaultdict(list)
    for row in rows:
        for label in (strengths := _strengths(cues, row.message)):
            cued_rows[label].append((row, strengths))
    for line in known:
        strengths = _strengths(cues, line.message)
        for label in strengths.keys() - line.labels:
            cued_lines[label].append(_Case(line.message, strengths, None, 1.0))
    sampler = random.Random(SEED)
    cases = []
    for label, cued in sorted(cued_rows.items()):
        own = [
            _Case(row.message, strengths, label if label in row.labels else None, weight)
            for (row, strengths), weight in zip(cued, voice([row for row, _ in cued]), strict=True)
        ]
        agreeing, others = [case for case in own if case.label], cued_lines[label]
        if has_backing([row for row, _ in cued if label not in row.labels]):
            others += [case for case in own if not case.label]
        # A row that chose another emoji does not say that this one is wrong, so it counts half.
        others = [replace(case, weight=case.weight / 2) for case in others]
        total = sum(case.weight for case in agreeing)
        for group in (agreeing, others):
            kept = sampler.sample(group, min(len(group), _ROWS_PER_LABEL))
            scale = _WEIGHT_OF_LABEL / total * len(group) / max(1, len(kept))
            cases += [replace(case, weight=case.weight * scale) for case in kept]
        # A cue holds in a setting that nobody has spoken of, so it is set among strange words.
        weight = _WEIGHT_OF_LABEL / _TRANSPLANTS
        cases += [
            replace(sampler.choice(agreeing), message=line.message, weight=weight)
            for line in sampler.sample(known, _TRANSPLANTS)
        ]
    # Without its cue the same message is "no change": the dense vector alone decides nothing.
    twins = [_Case(case.message, {}, None, case.weight / 2) for case in cases[::2] if case.label]
    lines = sampler.sample(known, min(len(known), _UNCUED_LINES))
    return cases + twins + [_Case(line.message, {}, None, 0.1) for line in lines]


def _fit(rows: Array, labels: Array, weights: Array) -> dict[str, Head]:
    epochs = max(15, _MLP_STEPS // -(-len(rows) // _MLP_BATCH))
    trees = {"max_features": 0.7, "min_samples_leaf": _SMALLEST_LEAF, "max_leaf_nodes": 400}
    return {
        "svm": fit_svm(rows, labels, weights, seed=SEED),
        "forest": fit_forest(rows, labels, weights, seed=SEED, trees=10, **trees),
        "mlp": fit_mlp(rows, labels, weights, seed=SEED, epochs=epochs, learning_rate_init=0.01),
    }


def teach(rows: Sequence[Row], known: Sequence[Known], encode: Encode) -> tuple[Teaching, set[Row]]:
    """What the rows teach, and those of them that it rests on."""
    cues, used = find_cues(rows, known)
    if not cues.terms and not cues.near:
        return Teaching(cues, [], {}), used
    cases = _cases(cues, rows, known)
    labels = sorted({case.label for case in cases if case.label})
    columns = {label: column for column, label in enumerate(labels)}
    vectors = encode([case.message for case in cases])
    heads = _fit(
        np.stack([features(v, c.strengths, columns) for v, c in zip(vectors, cases, strict=True)]),
        np.array([columns[case.label] if case.label else len(labels) for case in cases]),
        np.array([case.weight for case in cases]),
    )
    return Teaching(cues, labels, heads), used
