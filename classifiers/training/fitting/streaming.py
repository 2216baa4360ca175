"""Trains on more rows than fit in memory.

Each text goes to a file on disk that its hash chooses. Such a shard is a fair sample however the
data was sorted, and holds all the repeats of its texts, so it can be merged and split on its own.
"""

import glob
import math
import pickle
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from joblib.externals.loky import get_reusable_executor

from ...errors import MojimateError
from ...models.trained.kinds import Feature, Kind
from ...models.trained.model import TrainedModel
from ...text.chinese import HAS_HAN
from ..data.examples import (
    Example,
    Tally,
    are_emoji,
    example_chunks,
    keys_of,
    label_counts,
    merged,
    only,
)
from ..data.split import Dataset, check_learnable, kept_labels, split, with_given
from ..features import fit_blocks
from ..options import Recipe, Splitting
from ..progress import say, tracked
from ..readers.reader import Reader, Readers
from .classical import STREAMED_HIDDEN_UNITS, train_by_epochs
from .trainer import Trainer
from .validation import Batch

SHARD_ROWS = 40_000
SHARD_LETTERS = 3_000_000

_LETTERS_IN_HAN = 4  # by the memory that its words and n-grams take
_MAX_WORKERS = 3  # each holds jieba's dictionary
_MAX_COLUMNS = 1 << 20
_MAX_WEIGHTS = 1 << 23


def check_streamable(recipe: Recipe) -> None:
    if recipe.kind not in (Kind.SVM, Kind.MLP):
        raise MojimateError("--stream trains svm and mlp only.")
    if recipe.min_frequency or recipe.max_frequency < 1:
        raise MojimateError("--stream keeps no vocabulary for --min-frequency or --max-frequency.")


def _spool_beside(folder: Path) -> TemporaryDirectory[str]:
    """Not in the system's temporary folder, which may itself be in memory."""
    prefix = f".{folder.name}-spool-"
    folder.parent.mkdir(parents=True, exist_ok=True)
    for left_by_a_killed_run in folder.parent.glob(glob.escape(prefix) + "?" * 8):
        shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
    return TemporaryDirectory(prefix=prefix, dir=folder.parent)


def _append(path: Path, item: object) -> None:
    with path.open("ab") as file:
        pickle.dump(item, file)


def _items(path: Path) -> Iterator[Any]:
    """Only ever a file that this run wrote, in a folder that is private to it."""
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def _deal_out(chunks: Iterator[list[Example]], shards: int, spool: Path) -> list[Path]:
    for chunk in chunks:
        hands = defaultdict(list)
        for example in chunk:
            hands[example.key % shards].append(example)
        for number, hand in hands.items():
            _append(spool / f"{number}.texts", hand)
    get_reusable_executor().shutdown()  # idle workers would keep their memory during training
    return sorted(spool.iterdir())


def _survey(reader: Reader) -> tuple[int, int, bool, Counter[str]]:
    """The numbers of rows and of shards, whether most rows are Chinese, and the labels."""
    rows = characters = chinese = 0
    counts: Counter[str] = Counter()
    for row in tracked(reader.rows(), "Counting"):
        rows, characters = rows + 1, characters + len(row.text)
        chinese += HAS_HAN.search(row.text) is not None
        counts.update(row.labels)
    is_chinese = 2 * chinese > rows
    size = characters * (_LETTERS_IN_HAN if is_chinese else 1)
    return rows, math.ceil(max(rows / SHARD_ROWS, size / SHARD_LETTERS)), is_chinese, counts


def train_streaming(
    given: Readers, splitting: Splitting, recipe: Recipe, folder: Path
) -> tuple[TrainedModel, Dataset]:
    """The dataset that comes back has no training rows."""
    rows, shards, is_chinese, counts = _survey(given.data)
    # In English, character n-grams multiply the work and add little.
    recipe = recipe.completed((Feature.TFIDF, Feature.CHARS) if is_chinese else (Feature.TFIDF,))
    tally = Tally(are_emoji(counts))
    labels = kept_labels(counts, tally.of_emoji, splitting.min_label_count)
    check_learnable(labels, counts)
    data = Dataset(labels, Counter(), [], [], [], np.zeros(0, np.uint64))
    trainer, workers = Trainer(data, recipe), min(recipe.jobs, _MAX_WORKERS)
    units = STREAMED_HIDDEN_UNITS if recipe.kind is Kind.MLP else len(labels)
    columns = min(_MAX_COLUMNS, _MAX_WEIGHTS // units) // len(recipe.features)
    batch_files, keys, texts = [], [], 0
    with _spool_beside(folder) as spool:
        chunks = example_chunks(given.data.rows(quietly=True), rows, tally.of_emoji, workers)
        for path in tracked(_deal_out(chunks, shards, Path(spool)), "Hashing"):
            usable = only(merged(chain.from_iterable(_items(path)), tally), labels, tally)
            path.unlink()
            train, dev, test = split(usable, splitting, rows, given)
            data.dev += dev
            data.test += test
            data.counts += label_counts(train)
            keys.append(keys_of(train + dev))
            if train:
                if not trainer.blocks:
                    trainer.blocks, _ = fit_blocks(trainer.texts(train), recipe, columns, True)
                batch_files.append(path.with_suffix(".batch"))
                _append(batch_files[-1], trainer.batch(train))
                texts += len(train)
            del usable, train  # or two shards would be in memory at once
        tally.report()
        check_learnable(list(data.counts), data.counts)
        say(f"{rows:,} rows read; {texts:,} texts to train on")
        data.seen = np.sort(np.concatenate(keys))
        with_given(data, given, workers)
        validation = trainer.validation(next(_items(batch_files[0])))

        def batches(epoch: int) -> Iterator[Batch]:
            for at in np.random.default_rng([recipe.seed, epoch]).permutation(len(batch_files)):
                yield from _items(batch_files[at])

        train_by_epochs(batches, texts, validation, recipe, STREAMED_HIDDEN_UNITS)
    return trainer.model(validation), data
