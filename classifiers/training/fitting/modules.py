"""The text CNN and the stacked LSTM in PyTorch, and their export to `networks`."""

import numpy as np
import torch
from torch import Tensor, nn

from ...models.folder import Array, Arrays
from ...models.trained.features import FIRST_WORD, PADDING, UNKNOWN
from ...models.trained.networks import Cnn, Lstm, Network
from ..features import quantised
from ..options import Recipe

FILTERS = 96
LSTM_UNITS = 128

_EMBEDDING_SPREAD = 0.5
_WORD_DROPOUT = 0.1


def _array(tensor: Tensor) -> Array:
    return np.array(tensor.detach().numpy(), order="C")


class TextModule(nn.Module):
    def __init__(self, vectors: Array, pooled_size: int, labels: int, recipe: Recipe) -> None:
        super().__init__()
        table = torch.from_numpy(np.pad(vectors * _EMBEDDING_SPREAD, ((FIRST_WORD, 0), (0, 0))))
        self.embedding = nn.Embedding(
            len(table), vectors.shape[1], padding_idx=PADDING, sparse=True, _weight=table
        )
        self.embedding.requires_grad_(not recipe.freeze)
        self.dropout = nn.Dropout(recipe.dropout)
        self.output = nn.Linear(pooled_size, labels)

    def states(self, vectors: Tensor) -> Tensor:
        """From texts by words by embedding size, to texts by words by pooled size."""
        raise NotImplementedError

    def served(self) -> Network:
        raise NotImplementedError

    def forward(self, ids: Tensor) -> Tensor:
        is_padding = ids == PADDING
        if self.training:
            ids = ids.masked_fill((torch.rand(ids.shape) < _WORD_DROPOUT) & ~is_padding, UNKNOWN)
        vectors = self.embedding(ids)
        # One mask for all the words of a text: drawing one for each takes as long as the layers.
        vectors = vectors * self.dropout(torch.ones(len(ids), 1, vectors.shape[2]))
        states = self.states(vectors).masked_fill(is_padding[..., None], -torch.inf)
        scores: Tensor = self.output(self.dropout(states.max(dim=1).values))
        return scores

    def _shared_arrays(self) -> Arrays:
        return {
            "scale": np.ones((), np.float32),
            "shift": np.zeros(self.output.out_features, np.float32),
            **quantised(_array(self.embedding.weight)),
            "weights": _array(self.output.weight.T),
            "bias": _array(self.output.bias),
        }


class CnnModule(TextModule):
    def __init__(self, vectors: Array, labels: int, recipe: Recipe) -> None:
        super().__init__(vectors, FILTERS * len(recipe.filter_widths), labels, recipe)
        self.widths = recipe.filter_widths
        self.convolutions = [nn.Conv1d(vectors.shape[1], FILTERS, width) for width in self.widths]
        self.layers = nn.ModuleList(self.convolutions)

    def states(self, vectors: Tensor) -> Tensor:
        channels = vectors.transpose(1, 2)
        states = [
            convolution(nn.functional.pad(channels, ((width - 1) // 2, width // 2)))
            for width, convolution in zip(self.widths, self.convolutions, strict=True)
        ]
        return torch.cat(states, dim=1).relu().transpose(1, 2)

    def served(self) -> Network:
        return Cnn(
            widths=np.array(self.widths),
            filters=_array(torch.cat([c.weight.permute(2, 1, 0) for c in self.convolutions])),
            filter_bias=_array(torch.cat([c.get_parameter("bias") for c in self.convolutions])),
            **self._shared_arrays(),
        )


class LstmModule(TextModule):
    def __init__(self, vectors: Array, labels: int, recipe: Recipe) -> None:
        super().__init__(vectors, LSTM_UNITS, labels, recipe)
        between = recipe.dropout / 2 if recipe.layers > 1 else 0
        self.lstm = nn.LSTM(
            vectors.shape[1], LSTM_UNITS, recipe.layers, batch_first=True, dropout=between
        )

    def states(self, vectors: Tensor) -> Tensor:
        states: Tensor = self.lstm(vectors)[0]
        return states

    def served(self) -> Network:
        inputs, recurrent, input_bias, recurrent_bias = (
            [_array(self.lstm.get_parameter(f"{name}_l{n}")).T for n in range(self.lstm.num_layers)]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        return Lstm(
            first_inputs=inputs[0].copy(),
            upper_inputs=np.array(inputs[1:], np.float32),
            recurrent=np.array(recurrent),
            gate_bias=np.add(input_bias, recurrent_bias),
            **self._shared_arrays(),
        )
