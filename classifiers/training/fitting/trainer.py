"""Trains one model on a dataset and saves it."""

import os
import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix, hstack, issparse, vstack

from ...atomic import DRAFT_PREFIX
from ...errors import MojimateError
from ...extras import require
from ...models.base import SHIPPED
from ...models.folder import ARRAYS, MANIFEST, read_manifest
from ...models.heads import Rows, softmax
from ...models.trained.features import Block, Encoded, Terms, joined
from ...models.trained.kinds import Feature, Kind
from ...models.trained.model import TrainedModel
from ...models.trained.tokens import Text
from ...text.emoji import is_emoji
from ..data.examples import Example
from ..data.split import Dataset
from ..estimators import as_matrix
from ..features import fit_blocks, sequences, word_table
from ..options import RANDOM_VECTORS, SHIPPED_VECTORS, Reading, Recipe
from ..progress import say, tracked
from ..words.lists import tokenizer_for
from .classical import train_by_epochs, train_forest, train_svm
from .validation import Batch, Validation, targets_of

MAX_ENCODED = 10_000

# For each block of terms. They bound a model's size, whatever the size of the data.
_MAX_TERMS = {Kind.SVM: 300_000, Kind.FOREST: 20_000, Kind.MLP: 40_000}
_MAX_SVM_WEIGHTS = 4_000_000
_PART = 500
_SVM_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def check_recipe(recipe: Recipe) -> None:
    """Whatever would stop a run is better said before the data is read."""
    if recipe.kind.is_network:
        require("torch", "neural", f"The {recipe.kind}")
    elif recipe.vectors == RANDOM_VECTORS and Feature.VECTORS in recipe.completed().features:
        raise MojimateError("Averaged vectors cannot be random. Give --vectors a file.")
    if (
        recipe.vectors not in (SHIPPED_VECTORS, RANDOM_VECTORS)
        and not Path(recipe.vectors).is_file()
    ):
        raise MojimateError(f"--vectors: {recipe.vectors} is not a file.")
    tokenizer_for(recipe)


def check_destination(folder: Path) -> None:
    """An earlier model from `train` is replaced. Nothing else is."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise MojimateError(f"{nearest} is a file, and a model needs a folder.")
    if not all(os.access(p, os.W_OK) for p in (nearest, folder.parent) if p.exists()):
        raise MojimateError(f"There is no permission to write {folder}.")
    if (folder / MANIFEST).exists() or (folder / ARRAYS).exists():
        try:
            is_ours = read_manifest(folder).get("kind") in list(Kind)
        except MojimateError:
            is_ours = False
        if not is_ours:
            raise MojimateError(
                f"{folder} holds a {MANIFEST} or {ARRAYS} that `mojimate train` did not write, "
                "or a damaged one. Choose another folder."
            )


class Trainer:
    """One run's data and features, from which its batches and at last its model are made."""

    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        self._started, self._data, self._recipe = time.monotonic(), data, recipe
        self.tokenizer = tokenizer_for(recipe, with_emoji=not is_emoji(data.labels[0]))
        self.blocks: list[Block] = []

    def texts(self, examples: Sequence[Example]) -> list[Text]:
        return [self.tokenizer.text(example.message) for example in examples]

    def _rows(self, blocks: Sequence[Block], examples: Sequence[Example]) -> Rows:
        # In parts, which the cores share when the encoder runs, and which bound the memory.
        parts = [examples[at : at + _PART] for at in range(0, len(examples), _PART)]
        is_encoded = any(isinstance(own, Encoded) for own in blocks)
        work = Parallel(self._recipe.jobs if is_encoded else 1, "threading", return_as="generator")
        found = work(delayed(joined)(blocks, self.texts(part)) for part in parts)
        rows = list(map(as_matrix, tracked(found, "Computing features", len(parts))))
        return vstack(rows, "csr") if issparse(rows[0]) else np.concatenate(rows)

    def batch(self, examples: Sequence[Example], ready: Sequence[Rows] = ()) -> Batch:
        """`ready` are the rows of the first blocks."""
        rest = self.blocks[len(ready) :]
        parts = [*ready, self._rows(rest, examples)] if rest else ready
        matrix = hstack(list(map(csr_matrix, parts)), "csr") if ready else parts[0]
        if matrix.ndim > 1 and not matrix.shape[1]:
            raise MojimateError(
                "These features find nothing in the texts. Choose other --features."
            )
        return Batch(matrix, targets_of(examples, self._data.labels))

    def validation(self, train: Batch) -> Validation:
        dev = self.batch(self._data.dev) if self._data.dev else None
        counts = [self._data.counts[label] for label in self._data.labels]
        return Validation(train, dev, counts, self._recipe)

    def model(self, validation: Validation) -> TrainedModel:
        recipe, data, head = self._recipe, self._data, validation.best
        assert head is not None
        kept = validation.points[validation.best_at].step
        say(f"Kept {validation.step_name} {kept:g}")
        uses_vectors = recipe.kind.is_network or Feature.VECTORS in recipe.features
        is_borrowed = Feature.ENCODER in recipe.features or (
            uses_vectors and recipe.vectors == SHIPPED_VECTORS
        )
        facts = {
            "label_counts": validation.counts.tolist(),
            "shipped_encoder": read_manifest(SHIPPED)["version"] if is_borrowed else None,
            "seed": recipe.seed,
            "seconds": round(time.monotonic() - self._started, 1),
            "step_name": validation.step_name,
            "kept": kept,
            "curve": [
                {"step": step, "train": train._asdict(), "dev": dev and dev._asdict()}
                for step, train, dev in validation.points
            ],
        }
        return TrainedModel(
            recipe.kind, data.labels, self.tokenizer, self.blocks, head, data.seen, facts
        )


def _with_features(recipe: Recipe, texts: int) -> Recipe:
    """The encoder takes ten times as long as all the rest, and adds the less the more texts."""
    full = recipe.completed()
    if recipe.features or Feature.ENCODER not in full.features or texts <= MAX_ENCODED:
        return full
    say(
        f"Over {MAX_ENCODED:,} texts, so without the slow encoder. For a little more accuracy, "
        f"give --features {','.join(full.features)}"
    )
    return recipe.completed((Feature.TFIDF, Feature.CHARS))


def _train_one(data: Dataset, recipe: Recipe, folder: Path) -> TrainedModel:
    recipe = _with_features(recipe, len(data.train))
    trainer = Trainer(data, recipe)
    texts = trainer.texts(data.train)
    if recipe.kind.is_network:
        from .neural import train_network

        vectors = word_table(texts, recipe)
        trainer.blocks = [sequences(texts, vectors.words, recipe.max_length)]
        rows = trainer.batch(data.train)
    else:
        max_terms = _MAX_TERMS[recipe.kind]
        if recipe.kind is Kind.SVM:
            max_terms = min(max_terms, _MAX_SVM_WEIGHTS // len(data.labels))
        trainer.blocks, ready = fit_blocks(texts, recipe, max_terms)
        rows = trainer.batch(data.train, ready)
        del ready  # or the rows would be in memory twice
    validation = trainer.validation(rows)
    term_columns = sum(own.tfidf.width for own in trainer.blocks if isinstance(own, Terms))
    if recipe.kind.is_network:
        train_network(rows, vectors.matrix, validation, recipe, folder)
    elif recipe.kind is Kind.SVM:
        train_svm(rows, validation, recipe, term_columns)
    elif recipe.kind is Kind.FOREST:
        train_forest(rows, validation, recipe, term_columns)
    else:
        train_by_epochs(lambda epoch: [rows], len(rows), validation, recipe)
    return trainer.model(validation)


def _best_share(network: TrainedModel, svm: TrainedModel, data: Dataset) -> float:
    if not data.dev:
        return 0.5
    messages, targets = [e.message for e in data.dev], targets_of(data.dev, data.labels)
    own, other = network.logits(messages), svm.logits(messages)
    blends = [np.log(softmax(own + share * (other - own)) + 1e-9) for share in _SVM_SHARES]
    return _SVM_SHARES[np.argmax([targets.multiply(blend).sum() for blend in blends])]


def train(data: Dataset, recipe: Recipe, folder: Path) -> TrainedModel:
    """A network keeps its checkpoint in the folder until `save`."""
    model = _train_one(data, replace(recipe, with_svm=False), folder)
    if recipe.with_svm and recipe.kind.is_network:
        say("Training the svm beside it")
        vectors = SHIPPED_VECTORS if recipe.vectors == RANDOM_VECTORS else recipe.vectors
        svm = _train_one(data, replace(recipe, kind=Kind.SVM, vectors=vectors), folder)
        model.partner, model.partner_share = svm, _best_share(model, svm, data)
        say(f"The svm's share of the answer: {model.partner_share:.0%}")
        model.facts["seconds"] = round(model.facts["seconds"] + svm.facts["seconds"], 1)
        if version := svm.facts["shipped_encoder"]:
            model.facts["shipped_encoder"] = version
    return model


def save(model: TrainedModel, folder: Path, reading: Reading) -> None:
    """With the label map, so that `evaluate` reads the same files in the same way."""
    model.facts["label_map"] = dict(reading.label_map)
    model.save(folder)
    for checkpoint in folder.glob(f"checkpoint-{'[0-9a-f]' * 12}.pt"):
        checkpoint.unlink()
    for left_by_a_killed_run in folder.glob(f"{DRAFT_PREFIX}*"):
        shutil.rmtree(left_by_a_killed_run)
