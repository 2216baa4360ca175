"""The encoder in PyTorch, with one output layer for each thing that it learns to predict."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_matrix
from torch import Tensor, nn

from ...models.convolution import Words, pieces, quantised
from ...models.folder import Array, Arrays, pack_strings
from ...models.heads import Linear
from ...text.negation import NEGATED, ROLES, roles_of

WORD_SIZE = 128
WINDOW_SIZE = 320
VECTOR_SIZE = 256
MAX_WORDS = 60_000
MAX_PIECES = 25_000
BATCH = 128

_WORD_DROPOUT = 0.08
_SPELLING_ONLY = 0.1  # how often a word is seen through its pieces alone, as a typo would be
_DROPOUT = 0.25


class Vocabulary:
    """Every word of the training data. The common ones have a vector of their own."""

    def __init__(self, texts: Iterable[Words], always_kept: Iterable[Words]) -> None:
        counts = Counter(word for words in texts for word in words)
        counts.update({word: 10 for words in always_kept for word in words})
        ranked = [word for word, _ in counts.most_common()]
        self.words = [word for word in ranked[:MAX_WORDS] if counts[word] > 2]
        self.ids = {word: number for number, word in enumerate(ranked, 1)}
        shared = Counter(piece for word in ranked[: 2 * MAX_WORDS] for piece in pieces(word))
        self.pieces = [piece for piece, _ in shared.most_common(MAX_PIECES)]
        columns = {piece: column for column, piece in enumerate(self.pieces)}
        spellings = [[], *([columns[p] for p in pieces(word) if p in columns] for word in ranked)]
        ends = np.cumsum([0, *map(len, spellings)])
        flat = np.array([column for spelling in spellings for column in spelling])
        self.spellings = csr_matrix((np.ones(len(flat), np.int8), flat, ends))


@dataclass
class Target:
    """What one output layer should give for each text of a task."""

    output: str
    labels: csr_matrix
    sources: Array | None = None
    """Gives each source a bias of its own, so that its label frequencies teach nothing else."""
    any_of: bool = False
    """One of a row's labels is right, and nobody knows which. Otherwise all are, in shares."""
    weight: float = 1.0

    def log_frequencies(self) -> Tensor:
        assert self.sources is not None
        sources = range(self.sources.max() + 1)
        counts = np.array([self.labels[self.sources == at].sum(0).A1 for at in sources])
        return torch.from_numpy(np.log((counts + 0.5) / counts.mean(1, keepdims=True))).float()


@dataclass
class Task:
    texts: Sequence[Words]
    targets: Sequence[Target]
    passes: float

    def batches(
        self, vocabulary: Vocabulary, random: np.random.Generator
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Rows with their word ids and roles, endlessly. Similar lengths go together."""
        lengths = np.array([len(words) for words in self.texts])
        while True:
            order = np.argsort(lengths * random.uniform(0.8, 1.25, len(lengths)))
            for start in random.permutation(np.arange(0, len(order), BATCH)):
                rows = order[start : start + BATCH]
                ids = np.zeros((len(rows), lengths[rows].max()), np.int64)
                roles = np.zeros_like(ids)
                for at, words in enumerate(self.texts[row] for row in rows.tolist()):
                    ids[at, : len(words)] = [vocabulary.ids[word] for word in words]
                    roles[at, : len(words)] = roles_of(words)
                yield rows, ids, roles


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, tasks: Sequence[Task]) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.words = nn.Embedding(len(vocabulary.words) + 1, WORD_SIZE, padding_idx=0, sparse=True)
        self.pieces = nn.EmbeddingBag(len(vocabulary.pieces), WORD_SIZE, sparse=True)
        nn.init.zeros_(self.words.weight)
        nn.init.normal_(self.pieces.weight, std=0.1)
        gains = torch.ones(ROLES, WORD_SIZE)
        gains[NEGATED::2, : WORD_SIZE // 4] = -1  # room for whatever a negation reverses
        self.gains, self.shifts = nn.Parameter(gains), nn.Parameter(torch.zeros_like(gains))
        self.window = nn.Linear(3 * WORD_SIZE, WINDOW_SIZE)
        self.output = nn.Linear(2 * WINDOW_SIZE, VECTOR_SIZE)
        self.heads, self.biases = nn.ModuleDict(), nn.ParameterDict()
        for target in (target for task in tasks for target in task.targets):
            self.heads[target.output] = nn.Linear(VECTOR_SIZE, target.labels.shape[1])
            if target.sources is not None:
                self.biases[target.output] = nn.Parameter(target.log_frequencies())

    def word_vectors(self, ids: Array) -> Tensor:
        spellings = self.vocabulary.spellings[ids]
        own = self.words(torch.from_numpy(np.where(ids < self.words.num_embeddings, ids, 0)))
        if self.training:
            own = own * (torch.rand(len(ids), 1) > _SPELLING_ONLY)
        starts = torch.from_numpy(spellings.indptr[:-1])
        vectors: Tensor = own + self.pieces(torch.from_numpy(spellings.indices), starts)
        return vectors

    def forward(self, ids: Array, roles: Array) -> Tensor:
        present = torch.from_numpy(ids > 0)
        distinct, places = np.unique(ids, return_inverse=True)
        table = self.word_vectors(distinct)
        vectors = nn.functional.embedding(torch.from_numpy(places.reshape(ids.shape)), table)
        lengths = present.sum(1, keepdim=True)
        if self.training:
            kept = (torch.rand(ids.shape) > _WORD_DROPOUT) | (lengths < 4)
            vectors = vectors * kept[..., None]
        marks = nn.functional.one_hot(torch.from_numpy(roles), ROLES).float() * present[..., None]
        vectors = torch.addcmul(marks @ self.shifts, vectors, marks @ self.gains)
        padded = nn.functional.pad(vectors, (0, 0, 1, 1))
        windows = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=2)
        states = self.window(windows).relu() * present[..., None]
        pooled = torch.cat([states.max(1).values, states.sum(1) / lengths], dim=1)
        encoded: Tensor = self.output(nn.functional.dropout(pooled, _DROPOUT, self.training))
        return encoded.relu()

    def loss(self, task: Task, rows: Array, ids: Array, roles: Array) -> Tensor:
        vectors, total = self(ids, roles), torch.zeros(())
        for target in task.targets:
            logits = self.heads[target.output](vectors)
            if target.sources is not None:
                logits = logits + self.biases[target.output][target.sources[rows]]
            labels, logs = torch.from_numpy(target.labels[rows].toarray()), logits.log_softmax(1)
            if target.any_of:
                likelihoods = logs.masked_fill(labels == 0, -1e4).logsumexp(1)
            else:
                likelihoods = (logs * labels).sum(1)
            total = total - target.weight * likelihoods.mean()
        return total

    @torch.no_grad()
    def layer(self, output: str) -> Linear:
        weights, bias = (part.numpy() for part in self.heads[output].parameters())
        return Linear(np.ones((), np.float32), np.zeros_like(bias), weights.T.copy(), bias.copy())

    @torch.no_grad()
    def arrays(self) -> Arrays:
        """What `Encoder` serves."""
        self.eval()
        words = self.word_vectors(np.arange(self.words.num_embeddings))
        table, scales = quantised(torch.cat([words, self.pieces.weight]).numpy())
        return {
            "words": pack_strings(self.vocabulary.words),
            "pieces": pack_strings(self.vocabulary.pieces),
            "table": table,
            "scales": scales,
            "role_gains": np.pad(self.gains.numpy(), ((0, 1), (0, 0))),
            "role_shifts": np.pad(self.shifts.numpy(), ((0, 1), (0, 0))),
            "window": self.window.weight.numpy().T.copy(),
            "window_bias": self.window.bias.numpy().copy(),
            "output": self.output.weight.numpy().T.copy(),
            "output_bias": self.output.bias.numpy().copy(),
        }


def train(
    network: Network,
    tasks: Sequence[Task],
    seed: int,
    learning_rate: float = 2e-3,
    word_rate: float = 0.1,
) -> Iterator[float]:
    """Learn all the tasks at once, yielding the share of the work that is done."""
    random = np.random.default_rng(seed)
    steps = [max(1, round(task.passes * len(task.texts) / BATCH)) for task in tasks]
    schedule = random.permutation(np.repeat(np.arange(len(tasks)), steps))
    streams = [task.batches(network.vocabulary, random) for task in tasks]
    tables = [network.words.weight, network.pieces.weight]
    layers = [p for p in network.parameters() if not any(p is table for table in tables)]
    optimiser = torch.optim.AdamW(layers, weight_decay=0.05, fused=True)
    energies = [torch.full((len(table),), 1e-7) for table in tables]
    network.train()
    for step, chosen in enumerate(schedule):
        pace = min(1.0, (step + 1) / 100, 1.5 * (1 - step / len(schedule)))
        optimiser.param_groups[0]["lr"] = learning_rate * pace
        network.zero_grad()
        torch.autograd.backward(network.loss(tasks[chosen], *next(streams[chosen])))
        optimiser.step()
        for table, energy in zip(tables, energies, strict=True):
            adagrad_by_row(table, energy, word_rate * pace)
        yield (step + 1) / len(schedule)


@torch.no_grad()
def adagrad_by_row(table: Tensor, energy: Tensor, rate: float) -> None:
    """Touches only the batch's rows, and needs one number of state for each."""
    assert table.grad is not None
    rows, gradients = table.grad._indices()[0], table.grad._values()
    energy.index_add_(0, rows, gradients.square().mean(1))
    table.index_add_(0, rows, gradients * (-rate * energy[rows].rsqrt())[:, None])
