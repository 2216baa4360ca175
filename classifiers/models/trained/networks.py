"""Serves with numpy the networks that PyTorch trained, so that a bot does not need PyTorch."""

from dataclasses import dataclass

import numpy as np

from ..folder import Array
from ..heads import Head
from .features import padded


@dataclass(frozen=True)
class Network(Head):
    """Embeddings, layers that end in max pooling, and a linear output."""

    table: Array
    scales: Array
    weights: Array
    bias: Array

    def embedded(self, ids: Array) -> Array:
        return np.asarray(self.table[ids] * self.scales[ids])

    def pooled(self, sequences: Array) -> Array:
        raise NotImplementedError

    def scores(self, vectors: Array) -> Array:
        return np.asarray(self.pooled(vectors) @ self.weights + self.bias)


@dataclass(frozen=True)
class Cnn(Network):
    widths: Array
    filters: Array
    """For each width in turn and each place in its window: embedding size by filters."""
    filter_bias: Array

    def _pool(self, ids: Array) -> Array:
        products = iter(self.embedded(ids) @ self.filters)
        pooled = []
        for width in self.widths.tolist():
            sums = np.zeros((len(ids) + width - 1, self.filters.shape[2]), np.float32)
            for place in range(width):
                sums[width - 1 - place :][: len(ids)] += next(products)
            pooled.append(sums[width // 2 :][: len(ids)].max(axis=0))
        return np.concatenate(pooled)

    def pooled(self, sequences: Array) -> Array:
        return np.asarray(
            np.maximum(np.array(list(map(self._pool, sequences))) + self.filter_bias, 0)
        )


@dataclass(frozen=True)
class Lstm(Network):
    first_inputs: Array
    upper_inputs: Array
    recurrent: Array
    gate_bias: Array
    """Like the weights: for each layer the input, forget, cell and output gates."""

    def pooled(self, sequences: Array) -> Array:
        lengths = np.array(list(map(len, sequences)))
        order = np.argsort(-lengths)  # the texts still being read are then the first rows
        layers, size, _ = self.recurrent.shape
        states, cells = np.zeros((2, layers, len(order), size), np.float32)
        pooled = np.full((len(order), size), -1, np.float32)
        for step, ids in enumerate(padded(sequences[order]).T):
            active = int((lengths > step).sum())
            values = self.embedded(ids[:active])
            for layer, inputs in enumerate((self.first_inputs, *self.upper_inputs)):
                state, cell = states[layer, :active], cells[layer, :active]
                gates = values @ inputs + state @ self.recurrent[layer] + self.gate_bias[layer]
                opened = np.tanh(gates / 2) / 2 + 0.5  # the sigmoid, without overflow
                cell *= opened[:, size : 2 * size]
                cell += opened[:, :size] * np.tanh(gates[:, 2 * size : 3 * size])
                values = state[:] = opened[:, 3 * size :] * np.tanh(cell)
            np.maximum(pooled[:active], values, out=pooled[:active])
        return pooled[np.argsort(order)]
