"""Fits a few numbers so that held-out labels become likeliest."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from ...models.folder import Array, Arrays


def marks_of(labels: Sequence[Mapping[str, float]], names: Sequence[str]) -> Array:
    return np.array([[own.get(name, 0) for name in names] for own in labels])


def likeliest(
    start: Mapping[str, Array],
    logits: Callable[[Mapping[str, Tensor]], Tensor],
    marks: Array,
    weights: Array,
    penalties: Mapping[str, float],
) -> Arrays:
    """One of a row's marked labels is right. A penalty, in rows, holds a value near its start."""
    origins = {name: torch.tensor(value, dtype=torch.float32) for name, value in start.items()}
    values = {name: origin.clone().requires_grad_() for name, origin in origins.items()}
    excluded = torch.from_numpy(np.log(marks + 1e-30).astype("f4"))
    shares = torch.from_numpy((weights / weights.sum()).astype("f4"))
    optimiser = torch.optim.LBFGS(
        list(values.values()), max_iter=100, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = -shares @ (logits(values).log_softmax(1) + excluded).logsumexp(1)
        for name, penalty in penalties.items():
            total = total + penalty / len(marks) * (values[name] - origins[name]).square().sum() / 2
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return {name: value.detach().numpy() for name, value in values.items()}
