"""Fine-tunes the multilingual encoder in PyTorch, from checkpoints."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from ...atomic import replacing

FROZEN_LAYERS = 6  # a third less work for each text
_RATE = 1.5e-4
_HEAD_RATE = 2e-3
_BATCH = 48
_WARM_UP = 60
_STEPS_PER_CHECKPOINT = 100
_MOOD_WEIGHT = 0.5
_NO_MOOD = -100


class Case(NamedTuple):
    ids: Sequence[int]
    situations: Mapping[int, float]
    """One of them is right, and nobody knows which. Each has its likelihood."""
    mood: int | None


class Network(nn.Module):
    def __init__(self, pretrained: str, situations: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            pretrained,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,  # hardly a text is seen twice
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:-1][:FROZEN_LAYERS].requires_grad_(False)
        self.situation = nn.Linear(self.encoder.config.hidden_size, situations)
        self.mood = nn.Linear(self.encoder.config.hidden_size, 3)

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, texts)), True, padding_value=-1)
        mask = ids >= 0
        states = self.encoder(ids.clamp(min=0), attention_mask=mask).last_hidden_state
        vectors: Tensor = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return vectors

    def loss(self, cases: Sequence[Case]) -> Tensor:
        vectors = self([case.ids for case in cases])
        logs = self.situation(vectors).log_softmax(1)
        penalties = torch.full_like(logs, -1e4)
        for row, case in zip(penalties, cases, strict=True):
            row[list(case.situations)] = torch.tensor(list(case.situations.values())).log()
        moods = torch.tensor([_NO_MOOD if case.mood is None else case.mood for case in cases])
        of_moods = nn.functional.cross_entropy(self.mood(vectors), moods, reduction="sum")
        total: Tensor = _MOOD_WEIGHT * of_moods - (logs + penalties).logsumexp(1).sum()
        return total / len(cases)


def _batches(cases: Sequence[Case], seed: int) -> list[list[Case]]:
    """Similar lengths go together, since padding costs as much as words."""
    chooser = random.Random(seed)
    ordered = sorted(cases, key=lambda case: (len(case.ids), chooser.random()))
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    chooser.shuffle(batches)
    return batches


def train(
    network: Network, cases: Sequence[Case], rates: tuple[float, float], checkpoint: Path, seed: int
) -> Iterator[float]:
    """One pass, yielding the share done. `rates` scale its first and last step."""
    trained = {name: part for name, part in network.named_parameters() if part.requires_grad}
    body = [part for name, part in trained.items() if name.startswith("encoder.")]
    heads = [*network.situation.parameters(), *network.mood.parameters()]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    batches, done = _batches(cases, seed), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done = len(batches) if saved["finished"] else saved["done"]
    network.train()
    for step, batch in enumerate(batches[done:], done + 1):
        share = step / len(batches)
        pace = min(step / _WARM_UP, rates[0] + (rates[1] - rates[0]) * share)
        for group, rate in zip(optimiser.param_groups, (_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * pace
        optimiser.zero_grad()
        loss = network.loss(batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(body, 5.0)
        optimiser.step()
        if step % _STEPS_PER_CHECKPOINT == 0 or share == 1:
            state = {"network": trained, "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save(state | {"done": step, "finished": share == 1}, draft)
        yield share
    network.eval()
