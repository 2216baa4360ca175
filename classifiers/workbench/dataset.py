"""From rows to examples: repeats merged, rare labels left out, and a split that leaks nothing."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from joblib import Parallel, delayed

from ..errors import MojimateError
from ..folder import Array
from ..symbols import is_emoji
from ..text import Message, key_of, read
from .labelling import Labels
from .options import Splitting
from .progress import say, tracked
from .reader import Reader, Row

MIN_LABEL_COUNT = 10
MAX_HELD_OUT = 10_000  # for each of dev and test: more would cost rows and tell nothing new

_CHUNK = 2000
_WORTH_WORKERS = 30_000  # each has to load jieba's dictionary first
_NAMED_LABELS = 30


@dataclass(slots=True)
class Example:
    message: Message
    labels: Labels
    key: int
    """The same for a text however it is cased, spaced or punctuated."""

    @property
    def is_blank(self) -> bool:
        return not (self.message.words or self.message.emoji)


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


def label_counts(rows: Iterable[Row | Example]) -> Counter[str]:
    return Counter(label for row in rows for label in row.labels)


def are_emoji(counts: Counter[str]) -> bool:
    """Weibo data has a long tail of names that no emoji stands for."""
    return 2 * sum(count for label, count in counts.items() if is_emoji(label)) > counts.total()


def _read_chunk(chunk: list[tuple[str, Labels]], hide_emoji: bool) -> list[Example]:
    found = []
    for text, labels in chunk:
        message = read(text)
        if hide_emoji:
            message.emoji = ()
        digest = hashlib.blake2b(key_of(message).encode(), digest_size=8).digest()
        found.append(Example(message, labels, int.from_bytes(digest)))
    return found


def example_chunks(
    rows: Iterable[Row], count: int, hide_emoji: bool, jobs: int
) -> Iterator[list[Example]]:
    """Where the labels are emoji, a text's own would give the answer away: `hide_emoji`."""
    pairs = ((row.text, row.labels) for row in rows)
    chunks = iter(lambda: list(islice(pairs, _CHUNK)), [])
    workers = jobs if count >= _WORTH_WORKERS else 1

    def results() -> Iterator[list[Example]]:
        # A few chunks at a time: joblib would run ahead, and its results fill the memory.
        with Parallel(workers) as parallel:
            while some := list(islice(chunks, 4 * workers)):
                yield from parallel(delayed(_read_chunk)(chunk, hide_emoji) for chunk in some)

    return tracked(results(), "Reading", math.ceil(count / _CHUNK))


def examples_of(rows: Sequence[Row], hide_emoji: bool, jobs: int = 1) -> list[Example]:
    chunks = example_chunks(rows, len(rows), hide_emoji, jobs)
    return [example for chunk in chunks for example in chunk]


@dataclass
class Tally:
    """What became of the rows on their way to being examples."""

    blank: int = 0
    repeated: int = 0
    disputed: int = 0
    rare: int = 0

    def report(self, of_emoji: bool) -> None:
        rule = "keep them all" if of_emoji else "keep the majority's, or in a tie the first"
        for count, what in (
            (self.blank, "Rows left out, nothing to read but links, mentions or symbols"),
            (self.repeated, "Rows merged into an earlier one with the same text"),
            (self.disputed, f"Repeated texts with different labels, which {rule}"),
            (self.rare, "Texts left out with their labels"),
        ):
            if count:
                say(f"{what}: {count:,}")


def merged(examples: Iterable[Example], of_emoji: bool, tally: Tally) -> list[Example]:
    """One example for each text, with all its emoji or with its majority class."""
    groups: defaultdict[int, list[Example]] = defaultdict(list)
    for example in examples:
        if example.is_blank:
            tally.blank += 1
        else:
            groups[example.key].append(example)
    distinct = []
    for first, *others in groups.values():
        tally.repeated += len(others)
        if any(other.labels != first.labels for other in others):
            tally.disputed += 1
            ranked = tuple(label for label, _ in label_counts([first, *others]).most_common())
            first = replace(first, labels=ranked if of_emoji else ranked[:1])
        distinct.append(first)
    return distinct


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


def only(examples: Iterable[Example], labels: Collection[str], tally: Tally) -> list[Example]:
    """The examples without any other label, and without those that then have none."""
    wanted, kept = frozenset(labels), []
    for example in examples:
        if own := tuple(label for label in example.labels if label in wanted):
            kept.append(example if own == example.labels else replace(example, labels=own))
        else:
            tally.rare += 1
    return kept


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


def keys_of(examples: Iterable[Example]) -> Array:
    return np.fromiter((example.key for example in examples), np.uint64)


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
