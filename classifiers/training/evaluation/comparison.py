"""Trains several kinds on one split, and measures each."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import MojimateError
from ...models.trained.model import TrainedModel
from ...text.doc import read
from ..data.examples import Example
from ..data.split import Dataset
from ..fitting.trainer import save, train
from ..options import Reading, Recipe
from ..progress import say
from .scoring import Evaluation, assess
from .tables import Table, baseline_name, quality, quality_header

_TIMED_MESSAGES = 100


@dataclass(frozen=True)
class Result:
    model: TrainedModel
    evaluation: Evaluation
    megabytes: float
    milliseconds: float

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.model.kind,
            "seconds": self.model.facts["seconds"],
            "megabytes": self.megabytes,
            "milliseconds": self.milliseconds,
            "shipped_encoder": self.model.facts["shipped_encoder"],
            **self.evaluation.as_json(),
        }


def _milliseconds(model: TrainedModel, examples: Sequence[Example]) -> float:
    """The median, from text to answer, one message at a time."""
    times = []
    for example in examples[:: -(-len(examples) // _TIMED_MESSAGES)]:
        start = time.perf_counter()
        model.predict([read(example.message.text)])
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def compare(data: Dataset, recipes: Sequence[Recipe], reading: Reading, home: Path) -> list[Result]:
    """The best first. Each model is left in `home`, under its kind."""
    if not (test := data.test or data.dev):
        raise MojimateError("No rows are held out to compare on. Give more data, or --test.")
    results = []
    for recipe in recipes:
        say(f"Training the {recipe.kind}")
        folder = home / recipe.kind
        model = train(data, recipe, folder)
        save(model, folder, reading)
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        evaluation = assess(model, test, jobs=recipe.jobs)
        results.append(Result(model, evaluation, megabytes, _milliseconds(model, test)))
    measure = "macro_f1" if recipes[0].balanced else "accuracy"
    return sorted(results, key=lambda own: -getattr(own.evaluation.score, measure))


def standings(results: Sequence[Result]) -> Table:
    first = results[0].evaluation
    rows = [
        [
            str(own.model.kind),
            *quality(own.evaluation.score),
            f"{own.model.facts['seconds']:,.1f} s",
            f"{own.megabytes:.1f} MB",
            f"{own.milliseconds:.2f} ms",
        ]
        for own in results
    ]
    header = ["Model", *quality_header(first.score), "Training", "Size", "Latency"]
    return header, [*rows, [baseline_name(first), *quality(first.baseline), "", "", ""]]


def caveat(results: Sequence[Result], data: Dataset) -> str:
    score = results[0].evaluation.score
    rows = (
        "texts that no model saw"
        if data.test
        else "dev texts, which also chose each model's best stage and so flatter it a little"
    )
    return (
        f"Percentages of {score.rows:,} {rows}. With so many, chance alone moves the accuracy "
        f"by up to {100 * score.margin:.1f} points (95% interval)."
    )
