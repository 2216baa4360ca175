"""What a corpus holds: rows, duplicates, lengths and labels."""

from typing import Any

import numpy as np

from ..readers.reader import Reader
from .examples import Tally, are_emoji, examples_of, label_counts, merged
from .split import kept_labels


def _spread(lengths: list[int]) -> dict[str, int]:
    marks = np.percentile(lengths or [0], [0, 50, 95, 100], method="nearest").tolist()
    return dict(zip(("min", "median", "p95", "max"), marks, strict=True))


def statistics_of(
    reader: Reader, min_label_count: int | None, jobs: int
) -> tuple[dict[str, Any], list[int]]:
    """The figures, and each text's number of words. Labels and lengths are of distinct texts."""
    rows = list(reader.rows(lists_all=True))
    tally = Tally(are_emoji(label_counts(rows)))
    distinct = merged(examples_of(rows, tally.of_emoji, jobs), tally)
    counts, words = label_counts(distinct), [len(own.message.words) for own in distinct]
    return {
        "rows": len(rows),
        "left_out": dict(reader.left_out),
        "wordless": tally.blank,
        "duplicates": tally.repeated,
        "disputed": tally.disputed,
        "texts": len(distinct),
        "characters": _spread([len(own.message.text) for own in distinct]),
        "words": _spread(words),
        "labels": dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))),
        "learnable": kept_labels(counts, tally.of_emoji, min_label_count),
    }, words
