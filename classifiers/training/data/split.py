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
from ..readers.reader import Reader, Readers
from .examples import Example, Tally, are_emoji, examples_of, keys_of, label_counts, merged, only

MIN_LABEL_COUNT = 10
MAX_HELD_OUT = 10_000  # for each of dev and test: more would cost rows and tell nothing new

_WORTH_STREAMING = 300_000
_NAMED_LABELS = 30


@dataclass
class Dataset:
    labels: list[str]
    counts: Counter[str]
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
    examples: Sequence[Example], splitting: Splitting, total: int, given: Readers
) -> tuple[list[Example], list[Example], list[Example]]:
    """Train, dev and test, stratified by each text's rarest label and blind to the rows' order.

    The examples may be a part of the `total`. Whoever brings a dev file has made their own split.
    """
    dev_share = 0 if given.dev else min(splitting.dev_share, MAX_HELD_OUT / total)
    test_share = 0 if given.dev or given.test else min(splitting.test_share, MAX_HELD_OUT / total)
    counts = label_counts(examples)
    strata: defaultdict[str, list[Example]] = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.key):
        strata[min(example.labels, key=lambda label: (counts[label], label))].append(example)
    random = np.random.default_rng(splitting.seed)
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


def _held_out(
    reader: Reader, name: str, labels: Sequence[str], seen: Array, jobs: int
) -> list[Example]:
    """A given dev or test file, without the texts that training has seen."""
    tally = Tally(is_emoji(labels[0]))
    distinct = merged(examples_of(list(reader.rows()), tally.of_emoji, jobs), tally)
    known = only(distinct, labels, tally)
    tally.report()
    is_seen = np.isin(keys_of(known), seen)
    if is_seen.any():
        say(f"Texts left out of {name}, as they are in the training data: {is_seen.sum():,}")
    if is_seen.all():
        raise MojimateError(f"The {name} data has no new text with a label of the training data.")
    return [example for example, was_seen in zip(known, is_seen, strict=True) if not was_seen]


def with_given(data: Dataset, given: Readers, jobs: int) -> Dataset:
    if given.dev:
        data.dev = _held_out(given.dev, "dev", data.labels, data.seen, jobs)
    if given.test:
        seen = np.append(data.seen, keys_of(data.dev))
        data.test = _held_out(given.test, "test", data.labels, seen, jobs)
    say(
        f"{len(data.labels):,} labels; {len(data.dev):,} texts to choose by (dev), "
        f"{len(data.test):,} to test on"
    )
    return data


def load(given: Readers, splitting: Splitting, jobs: int = 1) -> Dataset:
    rows = list(given.data.rows())
    if len(rows) > _WORTH_STREAMING:
        say("So many rows take gigabytes of memory. `train --stream` does without.")
    tally = Tally(are_emoji(label_counts(rows)))
    distinct = merged(examples_of(rows, tally.of_emoji, jobs), tally)
    counts = label_counts(distinct)
    labels = kept_labels(counts, tally.of_emoji, splitting.min_label_count)
    usable = only(distinct, labels, tally)
    tally.report()
    check_learnable(labels, counts)
    train, dev, test = split(usable, splitting, len(usable), given)
    say(f"{len(rows):,} rows read; {len(train):,} texts to train on")
    seen = np.sort(keys_of(train + dev))
    return with_given(Dataset(labels, label_counts(train), train, dev, test, seen), given, jobs)
