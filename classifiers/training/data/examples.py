"""From rows to examples: each text read as the bot reads it, and its repeats merged."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from joblib import Parallel, delayed

from ...languages import default_language
from ...models.folder import Array
from ...text.doc import Doc, key_of, read
from ...text.emoji import is_emoji
from ..progress import say, tracked
from ..readers.labels import Labels
from ..readers.reader import Row

_CHUNK = 2000
_WORTH_WORKERS = 30_000  # each has to load jieba's dictionary first


@dataclass(slots=True)
class Example:
    message: Doc
    labels: Labels
    key: int
    """The same for a text however it is cased, spaced or punctuated."""


def label_counts(rows: Iterable[Row | Example]) -> Counter[str]:
    return Counter(label for row in rows for label in row.labels)


def are_emoji(counts: Counter[str]) -> bool:
    """Weibo data has a long tail of names that no emoji stands for."""
    return 2 * sum(count for label, count in counts.items() if is_emoji(label)) > counts.total()


def _read_chunk(chunk: list[Row], hide_emoji: bool, identify: bool) -> list[Example]:
    found, known = [], None if identify else default_language()
    for text, labels, _ in chunk:
        message = read(text, known=known)
        if hide_emoji:
            message.emoji = ()
        digest = hashlib.blake2b(key_of(message).encode(), digest_size=8).digest()
        found.append(Example(message, labels, int.from_bytes(digest)))
    return found


def example_chunks(
    rows: Iterator[Row], count: int, hide_emoji: bool, jobs: int, identify: bool = False
) -> Iterator[list[Example]]:
    """Where the labels are emoji, a text's own would give the answer away: `hide_emoji`.

    To `identify` its language is most of the work of reading a text, and no trained model asks.
    """
    chunks = iter(lambda: list(islice(rows, _CHUNK)), [])
    workers = jobs if count >= _WORTH_WORKERS else 1

    def results() -> Iterator[list[Example]]:
        # A few chunks at a time: joblib would run ahead, and its results fill the memory.
        with Parallel(workers) as parallel:
            while some := list(islice(chunks, 4 * workers)):
                yield from parallel(delayed(_read_chunk)(own, hide_emoji, identify) for own in some)

    return tracked(results(), "Reading", math.ceil(count / _CHUNK))


def examples_of(
    rows: Sequence[Row], hide_emoji: bool, jobs: int, identify: bool = False
) -> list[Example]:
    chunks = example_chunks(iter(rows), len(rows), hide_emoji, jobs, identify)
    return [example for chunk in chunks for example in chunk]


@dataclass
class Tally:
    """What became of the rows on their way to being examples."""

    of_emoji: bool
    blank: int = 0
    repeated: int = 0
    disputed: int = 0
    rare: int = 0

    def report(self) -> None:
        rule = "keep them all" if self.of_emoji else "keep the majority's, or in a tie the first"
        for count, what in (
            (self.blank, "Rows left out, nothing to read but links, mentions or symbols"),
            (self.repeated, "Rows merged into an earlier one with the same text"),
            (self.disputed, f"Repeated texts with different labels, which {rule}"),
            (self.rare, "Texts left out with their labels"),
        ):
            if count:
                say(f"{what}: {count:,}")


def merged(examples: Iterable[Example], tally: Tally) -> list[Example]:
    """One example for each text, with all its emoji or with its majority class."""
    groups: defaultdict[int, list[Example]] = defaultdict(list)
    for example in examples:
        if example.message.words or example.message.emoji:
            groups[example.key].append(example)
        else:
            tally.blank += 1
    distinct = []
    for first, *others in groups.values():
        tally.repeated += len(others)
        if any(other.labels != first.labels for other in others):
            tally.disputed += 1
            ranked = tuple(label for label, _ in label_counts([first, *others]).most_common())
            first = replace(first, labels=ranked if tally.of_emoji else ranked[:1])
        distinct.append(first)
    return distinct


def only(examples: Iterable[Example], labels: Collection[str], tally: Tally) -> list[Example]:
    """The examples without any other label, and without those that then have none."""
    wanted, kept = frozenset(labels), []
    for example in examples:
        if own := tuple(label for label in example.labels if label in wanted):
            kept.append(example if own == example.labels else replace(example, labels=own))
        else:
            tally.rare += 1
    return kept


def keys_of(examples: Iterable[Example]) -> Array:
    return np.fromiter((example.key for example in examples), np.uint64)
