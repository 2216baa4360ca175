"""The labels that can be learned, and a split of the examples that leaks nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import MojimateError
from ...models.folder import Array
from ...text.emoji import is_emoji
from ..options import Splitting
from ..progress import say
from ..readers.reader import Reader
from .examples import (
    Example,
    Tally,
    are_emoji,
    examples_of,
    keys_of,
    label_counts,
    merged,
    only,
)

MIN_LABEL_COUNT = 10
MAX_HELD_OUT = 10_000  # for each of dev and test: more would cost rows and tell nothing new

_WORTH_STREAMING = 300_000
_NAMED_LABELS = 30


@dataclass
class Dataset:
    labels: list[str]
    counts: list[int]
    """How many training rows have each label."""
    train: list[Example]
    dev: list[Example]
    test: list[Example]
    seen: Array
    """The keys of the texts that no fair test may hold."""


def _listed(counts: Counter[str], labels: Collection[str]) -> str:
    ranked = sorted(labels, key=lambda label: -counts[label])
    named = ", ".join(f"{label[:40]} ({counts[label]:,})" for label in ranked[:_NAMED_LABELS])
    return named + (f" and {len(ranked) - _NAMED_LABELS:,} more" * (len(ranked) > _NAMED_LABELS))


def kept_labels(counts: Counter[str], of_emoji: bool, min_count: int | None) -> list[str]:
    """The labels that can be learned, the commonest first."""
    ranked = sorted(counts, key=lambda label: (-counts[label], label))
    if of_emoji and (strangers := [label for label in ranked if not is_emoji(label)]):
        named = _listed(counts, strangers)
        say(
            f"Labels left out, as no emoji stands for them (--label-map NAME=😀 keeps one): {named}"
        )
        ranked = list(filter(is_emoji, ranked))
    if min_count is None:  # a first try with a handful of rows should not fail on a default
        runner_up = counts[ranked[1]] if len(ranked) > 1 else 1
        min_count = min(MIN_LABEL_COUNT, math.ceil(runner_up / 4))
    if rare := [label for label in ranked if counts[label] < min_count]:
        named = _listed(counts, rare)
        say(f"Labels left out, with under {min_count} rows (--min-label-count): {named}")
    return ranked[: len(ranked) - len(rare)]


def check_learnable(labels: Sequence[str], counts: Counter[str]) -> None:
    if len(labels) < 2:
        raise MojimateError(
            "Training needs two labels with enough rows (see --min-label-count). "
            f"The data has: {_listed(counts, counts) or 'none'}."
        )
    if len(labels) > max(_NAMED_LABELS, counts.total() / 2):
        raise MojimateError("Nearly every row has a label of its own. Check --label-column.")


def split(
    examples: Sequence[Example], dev_share: float, test_share: float, seed: int
) -> tuple[list[Example], list[Example], list[Example]]:
    """Train, dev and test, stratified by each text's rarest label and blind to the rows' order."""
    counts = label_counts(examples)
    strata: defaultdict[str, list[Example]] = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.key):
        strata[min(example.labels, key=lambda label: (counts[label], label))].append(example)
    random = np.random.default_rng(seed)
    train, dev, test = [], [], []
    for label in sorted(strata):
        own = [strata[label][at] for at in random.permutation(len(strata[label]))]
        tested = min(round(test_share * len(own)), len(own) - 1)
        held = min(tested + round(dev_share * len(own)), len(own) - 1)
        test += own[:tested]
        dev += own[tested:held]
        train += own[held:]
    trained = label_counts(train)
    for part in (dev, test):  # a label that only ever stands beside rarer ones may have been missed
        for example in [e for e in part if not all(trained[label] for label in e.labels)]:
            part.remove(example)
            train.append(example)
    return [train[at] for at in random.permutation(len(train))], dev, test


def shares(
    splitting: Splitting, rows: int, dev: Reader | None, test: Reader | None
) -> tuple[float, float]:
    """What to cut off for dev and for test. Whoever brings a dev file has made their own split."""
    most = MAX_HELD_OUT / rows
    return (
        0 if dev else min(splitting.dev_share, most),
        0 if dev or test else min(splitting.test_share, most),
    )


def held_out(
    reader: Reader, name: str, labels: Sequence[str], seen: Array, jobs: int
) -> list[Example]:
    """A given dev or test file, without the texts that training has seen."""
    of_emoji, tally = is_emoji(labels[0]), Tally()
    distinct = merged(examples_of(list(reader.rows()), of_emoji, jobs), of_emoji, tally)
    known = only(distinct, labels, tally)
    tally.report(of_emoji)
    is_seen = np.isin(keys_of(known), seen)
    if is_seen.any():
        say(f"Texts left out of {name}, as they are in the training data: {is_seen.sum():,}")
    if is_seen.all():
        raise MojimateError(f"The {name} data has no new text with a label of the training data.")
    return [example for example, was_seen in zip(known, is_seen, strict=True) if not was_seen]


def with_given(data: Dataset, dev: Reader | None, test: Reader | None, jobs: int) -> Dataset:
    if dev:
        data.dev = held_out(dev, "dev", data.labels, data.seen, jobs)
    if test:
        data.test = held_out(
            test, "test", data.labels, np.append(data.seen, keys_of(data.dev)), jobs
        )
    say(
        f"{len(data.labels):,} labels; {len(data.dev):,} texts to choose by (dev), "
        f"{len(data.test):,} to test on"
    )
    return data


def load(
    data: Reader, dev: Reader | None, test: Reader | None, splitting: Splitting, jobs: int = 1
) -> Dataset:
    rows = list(data.rows())
    if len(rows) > _WORTH_STREAMING:
        say("So many rows take gigabytes of memory. `train --stream` does without.")
    of_emoji, tally = are_emoji(label_counts(rows)), Tally()
    distinct = merged(examples_of(rows, of_emoji, jobs), of_emoji, tally)
    counts = label_counts(distinct)
    labels = kept_labels(counts, of_emoji, splitting.min_label_count)
    usable = only(distinct, labels, tally)
    tally.report(of_emoji)
    check_learnable(labels, counts)
    parts = split(usable, *shares(splitting, len(usable), dev, test), splitting.seed)
    trained = label_counts(parts[0])
    say(f"{len(rows):,} rows read; {len(parts[0]):,} texts to train on")
    seen = np.sort(keys_of(parts[0] + parts[1]))
    return with_given(
        Dataset(labels, [trained[label] for label in labels], *parts, seen), dev, test, jobs
    )
