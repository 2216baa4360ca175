"""`mojimate predict`: one classifier's own ranking, without safety or anything learned."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer

from .lines import AsJson, Text, answer_lines


def predict(
    text: Text = None,
    model: Annotated[str, typer.Option(help="A registered name or a model folder.")] = "emoji",
    top: Annotated[int, typer.Option(min=1, help="How many labels to show.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Print one classifier's own ranking."""
    from ..classifiers import Registry, read

    classifier = Registry().load(model)

    def show(line: str, scores: Sequence[float]) -> str:
        ranked = sorted(zip(classifier.labels, scores, strict=True), key=lambda pair: -pair[1])
        best = [(label, float(score)) for label, score in ranked[:top] if line.strip()]
        if not as_json:
            return "  ".join(f"{label} {score:.2f}" for label, score in best)
        labels = [{"label": label, "score": round(score, 4)} for label, score in best]
        return json.dumps({"text": line, "labels": labels}, ensure_ascii=False)

    def answer(lines: Sequence[str]) -> list[str]:
        rows = classifier.predict([read(line) for line in lines]).tolist() if lines else []
        return [show(line, row) for line, row in zip(lines, rows, strict=True)]

    answer_lines(text, answer, as_json)
