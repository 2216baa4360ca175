"""Scores any classifier on rows that it has not learned from, beside the most-frequent baseline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from ...errors import MojimateError
from ...models.folder import Array
from ...models.trained.model import TrainedModel
from ...registry import Classifier
from ...text.emoji import is_emoji
from ..data.examples import Example, Tally, examples_of, keys_of, label_counts, merged, only
from ..options import Reading, Seen
from ..progress import say, tracked
from ..readers.labels import Labeller, Labels
from ..readers.reader import Reader, Row
from .metrics import TOP, Score, score

_BATCH = 256
_WORST = 15
# Published test sets share up to a quarter of their texts with training. More is no test set.
_MOST_OVERLAP = 1 / 3


class Mistake(NamedTuple):
    confidence: float
    text: str
    labels: Labels
    answer: str


@dataclass(frozen=True)
class Evaluation:
    score: Score
    baseline: Score
    baseline_label: str
    mistakes: list[Mistake]
    """The surest first."""
    overlap: int = 0
    """How many of the scored rows have a text that training saw."""
    unseen: Score | None = None
    """Without those rows."""

    def as_json(self) -> dict[str, Any]:
        def summary(own: Score) -> dict[str, Any]:
            return {name: getattr(own, name) for name in ("rows", "accuracy", "macro_f1", "top_k")}

        return summary(self.score) | {
            "baseline": {"label": self.baseline_label, **summary(self.baseline)},
            "classes": {label: asdict(own) for label, own in self.score.classes.items()},
            "overlap": self.overlap,
            "unseen": summary(self.unseen) if self.unseen else None,
        }


def _is_seen(classifier: Classifier, examples: Sequence[Example]) -> list[bool]:
    seen = classifier.seen if isinstance(classifier, TrainedModel) else np.zeros(0, np.uint64)
    return list(np.isin(keys_of(examples), seen).tolist())


def _predictions(
    classifier: Classifier, examples: Sequence[Example], jobs: int, keep: bool
) -> Iterator[Array]:
    def predict(batch: Sequence[Example]) -> Array:
        messages = [e.message if keep else replace(e.message, computed={}) for e in batch]
        return np.asarray(classifier.predict(messages))

    batches = [examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH)]
    # Only the encoder lets threads run side by side, and an outside classifier may not bear them.
    is_encoded = isinstance(classifier, TrainedModel) and classifier.encoder
    work = Parallel(jobs if is_encoded else 1, "threading", return_as="generator")
    return tracked(work(map(delayed(predict), batches)), "Scoring", len(batches))


def assess(
    classifier: Classifier,
    examples: Sequence[Example],
    among: Sequence[str] = (),
    top: int | None = None,
    *,
    jobs: int,
    keep: bool = True,
) -> Evaluation:
    """With `among`, the classifier must choose one of those labels.

    With `keep`, a text's vector is shared with earlier and later models, and stays in memory.
    """
    labels = np.array(among or classifier.labels, object)
    columns = [list(classifier.labels).index(label) for label in labels]
    tops = [top] if top else [k for k in TOP if k < len(labels)]
    counts = label_counts(examples)
    if isinstance(classifier, TrainedModel):
        counts = Counter(
            dict(zip(classifier.labels, classifier.facts["label_counts"], strict=True))
        )
    habit = [name for name, _ in counts.most_common() if not among or name in among]
    rankings, confidences = [], []
    for chances in _predictions(classifier, examples, jobs, keep):
        order = np.argsort(-chances[:, columns], axis=1, kind="stable")[:, : max(tops, default=1)]
        rankings += labels[order].tolist()
        confidences += chances[:, columns].max(axis=1).tolist()
    truths = [example.labels for example in examples]
    mistakes = [
        Mistake(confidence, example.message.text, example.labels, ranking[0])
        for example, ranking, confidence in zip(examples, rankings, confidences, strict=True)
        if ranking[0] not in example.labels
    ]
    new = [at for at, is_seen in enumerate(_is_seen(classifier, examples)) if not is_seen]
    overlap, unseen = len(examples) - len(new), None
    if overlap and new:
        unseen = score([truths[at] for at in new], [rankings[at] for at in new], tops)
    return Evaluation(
        score(truths, rankings, tops),
        score(truths, [habit] * len(truths), tops),
        habit[0],
        sorted(mistakes, reverse=True)[:_WORST],
        overlap,
        unseen,
    )


def _held_out(
    classifier: Classifier, rows: Sequence[Row], examples: Sequence[Example], policy: Seen
) -> list[Example]:
    """A test file stays as it is. Of a file that training saw, only the rest can be a test."""
    is_seen, sizes = _is_seen(classifier, examples), Counter(row.source for row in rows)
    overlaps = Counter(row.source for row, seen in zip(rows, is_seen, strict=True) if seen)
    most = {Seen.AUTO: _MOST_OVERLAP, Seen.SKIP: 0, Seen.SCORE: 1}[policy]
    learned = [path for path, count in overlaps.items() if count > most * sizes[path]]
    for path in learned:
        say(f"{path}: rows left out, as the model learned from their texts: {overlaps[path]:,}")
    given, rest, tally = [], [], Tally(is_emoji(classifier.labels[0]))
    for row, example, seen in zip(rows, examples, is_seen, strict=True):
        if row.source not in learned:
            given.append(example)
        elif not seen:
            rest.append(example)
    given += only(merged(rest, tally), classifier.labels, tally)
    tally.report()
    if not given:
        raise MojimateError("The model learned from every one of these texts. Give it other rows.")
    return given


def _chosen_labels(classifier: Classifier, names: Sequence[str]) -> list[str]:
    labeller = Labeller({}, classifier.labels)
    chosen = list(dict.fromkeys(label for name in names for label in labeller.labels(name)))
    if strangers := [label for label in chosen if label not in classifier.labels]:
        raise MojimateError(
            f"--labels: the model has no label {strangers[0]!r}. It has {_some(classifier.labels)}."
        )
    return chosen


def _some(labels: Sequence[str]) -> str:
    return ", ".join(label[:40] for label in labels[:10]) + (", …" if len(labels) > 10 else "")


def evaluate(
    classifier: Classifier,
    paths: Sequence[Path],
    reading: Reading,
    labels: Sequence[str],
    top: int | None,
    seen: Seen,
    jobs: int,
) -> Evaluation:
    if isinstance(classifier, TrainedModel):
        remembered = classifier.facts.get("label_map", {})
        reading = replace(reading, label_map={**remembered, **reading.label_map})
    among = _chosen_labels(classifier, labels)
    rows = list(Reader(paths, reading, known=classifier.labels).rows())
    found, known = list(label_counts(rows)), set(among or classifier.labels)
    if known.isdisjoint(found):
        raise MojimateError(
            f"The data has the labels {_some(found)}, and the model {_some(sorted(known))}. "
            "Join them with --label-map, or choose another --label-column."
        )
    of_emoji = is_emoji(classifier.labels[0])
    examples = examples_of(rows, of_emoji, jobs, identify=not isinstance(classifier, TrainedModel))
    examples = _held_out(classifier, rows, examples, seen)
    strangers = sum(known.isdisjoint(example.labels) for example in examples)
    if among:
        examples = only(examples, among, Tally(of_emoji))
        say(f"Rows left out, with none of --labels: {strangers:,}")
        if not examples:
            raise MojimateError("No held-out row has one of --labels.")
    elif strangers:
        say(f"Rows counted wrong, as the model lacks their label (see --labels): {strangers:,}")
    return assess(classifier, examples, among, top, jobs=jobs, keep=False)
