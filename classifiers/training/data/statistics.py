"""What a corpus holds: rows, duplicates, lengths and labels."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..readers.reader import Reader
from .examples import Tally, are_emoji, examples_of, label_counts, merged
from .split import kept_labels


@dataclass(frozen=True)
class Statistics:
    rows: int
    left_out: Counter[str]
    tally: Tally
    labels: Counter[str]
    """Like the lengths, of the distinct texts."""
    learnable: list[str]
    characters: list[int]
    words: list[int]

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "left_out": dict(self.left_out),
            "wordless": self.tally.blank,
            "duplicates": self.tally.repeated,
            "disputed": self.tally.disputed,
            "texts": len(self.words),
            "characters": _spread(self.characters),
            "words": _spread(self.words),
            "labels": dict(sorted(self.labels.items(), key=lambda pair: (-pair[1], pair[0]))),
            "learnable": self.learnable,
        }


def _spread(lengths: list[int]) -> dict[str, int]:
    marks = np.percentile(lengths or [0], [0, 50, 95, 100], method="nearest").tolist()
    return dict(zip(("min", "median", "p95", "max"), marks, strict=True))


def statistics_of(reader: Reader, min_label_count: int | None, jobs: int) -> Statistics:
    rows = list(reader.rows(lists_all=True))
    of_emoji, tally = are_emoji(label_counts(rows)), Tally()
    distinct = merged(examples_of(rows, of_emoji, jobs), of_emoji, tally)
    counts = label_counts(distinct)
    return Statistics(
        len(rows),
        reader.left_out,
        tally,
        counts,
        kept_labels(counts, of_emoji, min_label_count),
        [len(example.message.text) for example in distinct],
        [len(example.message.words) for example in distinct],
    )
