"""Trains a network, with a checkpoint from which a killed run goes on as if it never had been."""

import hashlib
import pickle
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from ...atomic import replacing
from ...models.folder import Array
from ...models.trained.features import padded
from ...models.trained.kinds import Kind
from ...models.trained.model import HEADS
from ..options import Recipe
from ..progress import say, tracked
from .modules import CnnModule, LstmModule
from .validation import Batch, Figures, Point, Validation

CHECKPOINT_SECONDS = 60.0

_BATCH = 64
_WORDS_IN_BATCH = 16_000  # of whole articles, fewer go together
_FEWEST_STEPS = 20
_LEARNING_RATE = 2e-3
_EMBEDDING_RATE = 4e-3
_DECAY = 0.75


def _batches(lengths: Array, seed: int, epoch: int) -> list[Array]:
    """Texts of similar length go together, which spares the padding."""
    random = np.random.default_rng([seed, epoch])
    order = np.argsort(-lengths * random.uniform(0.8, 1.25, len(lengths)))
    size, batches = np.clip(len(order) // _FEWEST_STEPS, 2, _BATCH), []
    while len(order):
        rows = int(np.clip(_WORDS_IN_BATCH // lengths[order[0]], 1, size))
        batches.append(order[:rows])
        order = order[rows:]
    return [batches[at] for at in random.permutation(len(batches))]


def _signature(train: Batch, vectors: Array, validation: Validation, recipe: Recipe) -> str:
    """The same for the same run. It may be given more epochs, patience or cores."""
    digest = hashlib.sha256(repr(replace(recipe, epochs=0, patience=0, jobs=0)).encode())
    digest.update(vectors.tobytes())
    for batch in (train, *([validation.dev] if validation.dev else [])):
        digest.update(np.concatenate(batch.matrix).tobytes() + batch.targets.indices.tobytes())
    return digest.hexdigest()[:12]


class _Run:
    def __init__(
        self, train: Batch, vectors: Array, validation: Validation, recipe: Recipe
    ) -> None:
        self._train, self._validation, self._recipe = train, validation, recipe
        architecture = CnnModule if recipe.kind is Kind.CNN else LstmModule
        self.module = architecture(vectors, train.targets.shape[1], recipe)
        table = self.module.embedding.weight
        self._layers = [part for part in self.module.parameters() if part is not table]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(self._layers, _LEARNING_RATE, weight_decay=0.05, fused=True),
            *([] if recipe.freeze else [torch.optim.SparseAdam([table], _EMBEDDING_RATE)]),
        ]
        self.steps_done = 0

    def step(self, rows: Array, pace: float) -> None:
        ids = torch.from_numpy(padded(self._train.matrix[rows]))
        targets = torch.from_numpy(self._train.targets[rows].toarray())
        self.module.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(self.module(ids), targets))
        nn.utils.clip_grad_norm_(self._layers, 2.0)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
        self.steps_done += 1

    def save(self, path: Path) -> None:
        best = self._validation.best.arrays() if self._validation.best else {}
        state = {
            "module": self.module.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "random": torch.get_rng_state(),
            "steps_done": self.steps_done,
            "points": [
                (s, tuple(train), dev and tuple(dev)) for s, train, dev in self._validation.points
            ],
            "best": {name: torch.from_numpy(array) for name, array in best.items()},
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            torch.save(state, draft)

    def resume(self, path: Path) -> None:
        try:
            state: dict[str, Any] = torch.load(path, weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            say(f"{path} is damaged; starting again")
            return
        self.module.load_state_dict(state["module"])
        for optimiser, own in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(own)
        torch.set_rng_state(state["random"])
        self.steps_done = state["steps_done"]
        self._validation.points = [
            Point(step, Figures(*train), dev and Figures(*dev))
            for step, train, dev in state["points"]
        ]
        if best := {name: tensor.numpy() for name, tensor in state["best"].items()}:
            self._validation.best = HEADS[self._recipe.kind].from_arrays(best)
        say(f"Resuming from {path}; epochs done: {len(self._validation.points)}")


def train_network(
    train: Batch, vectors: Array, validation: Validation, recipe: Recipe, folder: Path
) -> None:
    torch.set_num_threads(recipe.jobs)
    torch.manual_seed(recipe.seed)
    run = _Run(train, vectors, validation, recipe)
    checkpoint = folder / f"checkpoint-{_signature(train, vectors, validation, recipe)}.pt"
    if checkpoint.exists():
        run.resume(checkpoint)
    lengths, saved = np.array(list(map(len, train.matrix))), time.monotonic()
    for epoch in range(len(validation.points) + 1, recipe.epochs + 1):
        if validation.should_stop:
            break
        batches = _batches(lengths, recipe.seed, epoch)
        # Small data needs all its epochs at full pace.
        decay = _DECAY ** min(1, len(batches) / 200)
        for rows in tracked(batches[run.steps_done :], f"Epoch {epoch}"):
            run.step(rows, decay ** (epoch - 1))
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                run.save(checkpoint)
                saved = time.monotonic()
        validation.consider(epoch, run.module.served())
        run.steps_done = 0
        run.save(checkpoint)
        saved = time.monotonic()
