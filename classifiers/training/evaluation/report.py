"""The page that `mojimate compare` writes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...models.trained.features import SEQUENCE
from ..data.split import Dataset
from ..progress import shortened
from .charts import curves_chart
from .comparison import Result, caveat, standings
from .markup import Html, page, table, tag
from .metrics import Score
from .tables import by_class

_CLASSES_SHOWN = 20
_TEXT_SHOWN = 240


def _confusion(score: Score) -> Html:
    labels = list(dict.fromkeys([*score.classes, *(answer for _, answer in score.confusion)]))
    shown = labels[:_CLASSES_SHOWN]
    columns = {label: at for at, label in enumerate(shown)}
    names = [shortened(label, 12) for label in shown] + ["(others)"] * (shown != labels)
    cells: Counter[tuple[int, int]] = Counter()
    for (label, answer), count in score.confusion.items():
        cells[columns.get(label, len(shown)), columns.get(answer, len(shown))] += count

    def row(at: int) -> Iterator[str]:
        yield names[at]
        counts = [cells[at, column] for column in range(len(names))]
        for column, count in enumerate(counts):
            colour = "47 111 176" if column == at else "217 119 43"
            shade = f"background: rgb({colour} / {0.7 * count / max(1, sum(counts)):.2f})"
            yield tag("td", f"{count:,}" if count else "", style=shade)

    return table(["true ↓ answered →", *names], map(row, range(len(names))), "matrix")


def _section(result: Result) -> Iterator[str]:
    model, evaluation = result.model, result.evaluation
    features = ", ".join(own.name for own in model.all_blocks if own.name != SEQUENCE)
    reads = f"Features: {features}."
    if model.kind.is_network:
        partner = f", together with an svm over {features}" if features else ""
        reads = f"Reads the words in order{partner}."
    origin = (
        " It starts from the shipped encoder, which has learned from public posts."
        if model.facts["shipped_encoder"]
        else " It takes nothing from the shipped model."
    )
    yield tag("h2", model.kind)
    yield tag("p", reads + origin)
    yield curves_chart(model.facts)
    yield tag("details", tag("summary", "Figures for each class"), table(*by_class(evaluation)))
    yield tag("h3", "Confusion matrix")
    yield _confusion(evaluation.score)
    yield tag("h3", "Worst mistakes")
    mistakes = [
        [
            shortened(text, _TEXT_SHOWN),
            shortened(" ".join(labels), 30),
            shortened(answer, 30),
            f"{confidence:.0%}",
        ]
        for confidence, text, labels, answer in evaluation.mistakes
    ]
    header = ["Text", "Label", "Answer", "Confidence"]
    yield table(header, mistakes, "texts") if mistakes else tag("p", "None.")


def report(results: Sequence[Result], data: Dataset, sources: Sequence[str]) -> str:
    rows = (
        f"{shortened(', '.join(sources), 200)}: {len(data.labels):,} labels; "
        f"{len(data.train):,} texts to train on, {len(data.dev):,} to choose by (dev) and "
        f"{len(data.test):,} to test on. No text is in two of these."
    )
    latency = " Latency is the median for one message, from text to answer."
    summary = tag("p", rows), table(*standings(results)), tag("p", caveat(results, data), latency)
    return page("Models compared", *summary, *(part for own in results for part in _section(own)))
