"""Results as rows of text, for the terminal and for the report alike."""

from ..progress import shortened
from .metrics import Score
from .scoring import Evaluation

Table = tuple[list[str], list[list[str]]]
"""A header and rows."""


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def quality_header(score: Score) -> list[str]:
    return ["Accuracy", *(f"Top {k}" for k in score.top_k if k > 1), "Macro-F1"]


def quality(score: Score) -> list[str]:
    return [*map(percent, score.top_k.values()), percent(score.macro_f1)]


def baseline_name(evaluation: Evaluation) -> str:
    return f"always {shortened(evaluation.baseline_label, 20)}"


def summary(evaluation: Evaluation) -> Table:
    scores = {
        "model": evaluation.score,
        "model, new texts only": evaluation.unseen,
        baseline_name(evaluation): evaluation.baseline,
    }
    rows = [[name, f"{own.rows:,}", *quality(own)] for name, own in scores.items() if own]
    return ["", "Rows", *quality_header(evaluation.score)], rows


def by_class(evaluation: Evaluation) -> Table:
    return ["Class", "Rows", "Precision", "Recall", "F1", "Baseline F1"], [
        [
            shortened(label, 30),
            f"{own.rows:,}",
            *map(percent, (own.precision, own.recall, own.f1)),
            percent(base.f1 if (base := evaluation.baseline.classes.get(label)) else 0),
        ]
        for label, own in evaluation.score.classes.items()
    ]
