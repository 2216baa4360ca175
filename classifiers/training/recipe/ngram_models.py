"""Fits the linear models that `Ngrams` serves."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.sparse import csr_matrix, vstack
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from ...models.folder import Array, Arrays, unpack_strings
from ...models.heads import Linear
from ...models.ngrams import terms_of
from ...models.tfidf import TfIdf, hashes_of
from ...text.labels import MOODS
from ..estimators import as_matrix, fit_svm
from ..tfidf import fit_tfidf
from .corpora import Row, sample, source_weights
from .emotions import FEELINGS, feeling_of

MAX_TERMS = 240_000
USAGE_SIZE = 48
USAGE_LABELS = 150

_POSTS_COUNTED = 200_000
_AT_ONCE = 20_000
_USAGE_RATE = 0.1
_BATCH = 1024
_STEPS = 24  # coarse weights rank as well as fine ones, and compress to a third


def _terms(rows: Sequence[Row]) -> Iterator[list[str]]:
    return (terms_of(row.doc.folded, row.doc.negated) for row in rows)


def matrix_of(tfidf: TfIdf, rows: Sequence[Row]) -> csr_matrix:
    parts = (rows[at : at + _AT_ONCE] for at in range(0, len(rows), _AT_ONCE))
    return vstack([as_matrix(tfidf.transform(_terms(part))) for part in parts], format="csr")


def fit_vocabulary(written: Sequence[Row], real: Sequence[Row], seed: int) -> TfIdf:
    """A language with few phrases counts each several times, or its words would all be too rare."""
    sizes = Counter(row.language for row in written)
    times = {code: round((max(sizes.values()) / size) ** 0.5) for code, size in sizes.items()}
    counted = [row for row in written for _ in range(times[row.language])]
    rows = [*counted, *sample(real, _POSTS_COUNTED, seed)]
    return fit_tfidf(_terms(rows), min_texts=2, max_terms=MAX_TERMS)


def fit_wording(tfidf: TfIdf, written: Sequence[Row], names: Sequence[str], seed: int) -> Linear:
    labels = np.array([names.index(row.labels[0]) for row in written])
    return fit_svm(matrix_of(tfidf, written), labels, seed=seed, cost=0.4)


def fit_feelings(tfidf: TfIdf, labelled: Sequence[Row], seed: int) -> list[Linear]:
    """One SVM for the moods and one for the feelings that people labelled."""
    matrix, heads = matrix_of(tfidf, labelled), []
    for names, labels in (
        (MOODS, [row.mood for row in labelled]),
        (list(FEELINGS), [feeling_of(row.labels) for row in labelled]),
    ):
        own = [at for at, label in enumerate(labels) if label]
        marks = csr_matrix([[labels[at] == name for name in names] for at in own], dtype=float)
        weights = source_weights([labelled[at] for at in own])
        heads.append(fit_svm(matrix[own], marks, weights, seed=seed, cost=0.1))
    return heads


def commonest_emoji(posts: Sequence[Row], count: int) -> list[str]:
    """By their share in each source, so that one big source does not choose alone."""
    sizes = Counter(post.source for post in posts)
    shares: dict[str, float] = {}
    for post in posts:
        for label in post.labels:
            shares[label] = shares.get(label, 0) + sizes[post.source] ** -0.8
    return sorted(shares, key=lambda label: -shares[label])[:count]


def fit_usage(tfidf: TfIdf, posts: Sequence[Row], seed: int) -> Array:
    """A vector for each term, from which a softmax predicts the author's emoji.

    A source that was collected by quota has a bias of its own. The others share their language's,
    so that the vectors also learn which crowd a text sounds like. A second epoch only overfits.
    """
    torch.manual_seed(seed)
    emoji = commonest_emoji(posts, USAGE_LABELS)
    known = set(emoji)
    marks = MultiLabelBinarizer(classes=emoji, sparse_output=True).fit_transform(
        known.intersection(post.labels) for post in posts
    )
    targets = normalize(marks.astype("f4"), "l1").multiply(source_weights(posts)[:, None]).tocsr()
    groups = [post.language if post.is_natural else post.source for post in posts]
    _, sources = np.unique(groups, return_inverse=True)
    counts = np.array([marks[sources == at].sum(0).A1 for at in range(sources.max() + 1)]) + 0.5
    biases = torch.nn.Parameter(torch.from_numpy(np.log(counts / counts.sum(1)[:, None])).float())
    output = torch.nn.Parameter(torch.randn(USAGE_SIZE, len(emoji)) * 0.2)
    optimiser = torch.optim.Adam([output, biases], lr=3e-3)
    matrix, random = matrix_of(tfidf, posts), np.random.default_rng(seed)
    table, energy = torch.zeros(tfidf.width, USAGE_SIZE), torch.full((tfidf.width,), 1e-8)
    for batch in np.array_split(random.permutation(len(posts)), 1 + len(posts) // _BATCH):
        own = matrix[batch]
        vectors = torch.from_numpy(own @ table.numpy()).requires_grad_()
        logits = vectors @ output + biases[sources[batch]]
        wanted = torch.from_numpy(targets[batch].toarray())
        optimiser.zero_grad()
        torch.autograd.backward(torch.nn.functional.cross_entropy(logits, wanted))
        optimiser.step()
        # Adagrad on the batch's terms alone, with one number of state for each.
        used, columns = np.unique(own.indices, return_inverse=True)
        narrow = csr_matrix((own.data, columns, own.indptr), (len(batch), len(used)))
        assert vectors.grad is not None
        gradients, rows = (
            torch.from_numpy(narrow.T @ vectors.grad.numpy()),
            torch.from_numpy(used),
        )
        energy.index_add_(0, rows, gradients.square().mean(1))
        table.index_add_(0, rows, gradients * (-_USAGE_RATE * energy[rows].rsqrt())[:, None])
    # Turned so that its first columns matter most, for the forest's sake.
    shaped = (output - output.mean(1, keepdim=True)).detach().numpy() * counts.sum(0) ** 0.25
    logits = matrix[random.permutation(len(posts))[:_AT_ONCE]] @ table.numpy() @ shaped
    directions = np.linalg.svd(logits - logits.mean(0), full_matrices=False)[2][:USAGE_SIZE]
    return np.asarray(table.numpy() @ (shaped @ directions.T / logits.std()), np.float32)


def ngram_arrays(tfidf: TfIdf, svms: Sequence[Linear], usage: Array) -> Arrays:
    weights = np.hstack([*(svm.weights for svm in svms), usage])
    bias = np.concatenate([*(svm.bias for svm in svms), np.zeros(usage.shape[1], np.float32)])
    scales = np.abs(weights).max(axis=0).clip(1e-8) / _STEPS
    table = np.round(weights / scales).astype(np.int8)
    hashes, rows = np.unique(hashes_of(unpack_strings(tfidf.arrays["terms"])), return_index=True)
    by_term = {"hashes": hashes, "idf": tfidf.arrays["idf"][rows], "table": table[rows]}
    return by_term | {"scales": scales, "bias": bias}
