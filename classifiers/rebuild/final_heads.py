"""Fits and calibrates the classifiers that read the encoder's vectors."""

import random
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from ..base import BLENDED
from ..encoder import Encoder
from ..fitting import calibrated, forest_head, linear_head, mlp_head
from ..folder import Array, Arrays, prefixed
from ..heads import Head, Linear, Mlp
from ..lexical import Lexical
from .corpora import Post

SVM_ROWS = 60_000
FOREST_ROWS = 120_000
TREES = 32
LEAVES = 1200
_SVM_DIMENSIONS = 64
_BATCH = 512


def encode(encoder: Encoder, posts: Sequence[Post]) -> Array:
    texts = [post.words for post in posts]
    return np.concatenate(
        [encoder.encode(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
    )


def _labelled(
    encoder: Encoder, posts: Sequence[Post], labels: Sequence[str]
) -> tuple[Array, Array]:
    """A post with several labels gives a row for each."""
    numbers = {label: number for number, label in enumerate(labels)}
    pairs = [(post, numbers[label]) for post in posts for label in post.labels if label in numbers]
    return encode(encoder, [post for post, _ in pairs]), np.array([number for _, number in pairs])


def _sample(posts: Sequence[Post], count: int, labels: Sequence[str], seed: int) -> list[Post]:
    """Small sources are favoured, and every label occurs."""
    sizes = Counter(post.source for post in posts)
    chooser = random.Random(seed)
    ranked = sorted(posts, key=lambda post: chooser.random() * sizes[post.source] ** 0.6)
    last_with = {label: post for post in ranked for label in post.labels}
    return ranked[:count] + [last_with[label] for label in labels]


def _svm(vectors: Array, labels: Array, seed: int) -> Linear:
    """Fitted on whitened components, where it converges in seconds, then folded back."""
    pca = PCA(min(_SVM_DIMENSIONS, len(vectors) - 1), whiten=True, random_state=seed).fit(vectors)
    svm = LinearSVC(C=0.02, tol=1e-3, random_state=seed).fit(pca.transform(vectors), labels)
    svm.coef_ = svm.coef_ / np.sqrt(pca.explained_variance_) @ pca.components_
    svm.intercept_ -= svm.coef_ @ pca.mean_
    return linear_head(svm)


def _log_loss(logits: Array, labels: Array) -> float:
    return float(-log_softmax(logits, axis=1)[np.arange(len(labels)), labels].mean())


def _blend(heads: Sequence[Head], vectors: Array, labels: Array) -> Array:
    logits = np.stack([head.logits(vectors) for head in heads], axis=-1).astype(np.float64)
    weights = minimize(
        lambda w: _log_loss(logits @ (w / w.sum()), labels),
        np.ones(len(heads)),
        bounds=[(0.3, 3)] * len(heads),
    ).x
    return np.asarray(weights / weights.sum(), np.float32)


def emoji_heads(
    encoder: Encoder,
    posts: Sequence[Post],
    natural: Sequence[Post],
    labels: Sequence[str],
    softmax_layer: Linear,
    seed: int,
) -> Arrays:
    """`natural` are held-out posts with emoji as frequent as in life, to calibrate on."""
    vectors, numbers = _labelled(encoder, _sample(posts, FOREST_ROWS, labels, seed), labels)
    forest = RandomForestClassifier(
        TREES, max_leaf_nodes=LEAVES, min_samples_leaf=20, max_samples=0.6, random_state=seed
    )
    heads: dict[str, Head] = {
        "svm": _svm(*_labelled(encoder, _sample(posts, SVM_ROWS, labels, seed), labels), seed),
        "forest": forest_head(forest.fit(vectors, numbers), labels_per_leaf=20),
        "softmax": softmax_layer,
    }
    held_out = _labelled(encoder, natural, labels)
    heads = {name: calibrated(head, *held_out) for name, head in heads.items()}
    arrays = {"blend": _blend([heads[name] for name in BLENDED], *held_out)}
    for name, head in heads.items():
        arrays |= prefixed(name, head.arrays())
    return arrays


def _balanced(posts: Sequence[Post]) -> Array:
    """Each mood weighs the same within a source, and a source by the root of its size."""
    cells = Counter((post.source, post.labels) for post in posts)
    sizes = Counter(post.source for post in posts)
    weights = np.array(
        [sizes[post.source] ** 0.5 / cells[post.source, post.labels] for post in posts]
    )
    return np.asarray(weights / weights.mean())


def sentiment_head(encoder: Encoder, posts: Sequence[Post], moods: Sequence[str], seed: int) -> Mlp:
    trained = [post for post in posts if not post.held_out]
    held_out = [post for post in posts if post.held_out]
    mlp = MLPClassifier((64,), alpha=1e-2, max_iter=6, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # more passes only overfit
        mlp.fit(*_labelled(encoder, trained, moods), sample_weight=_balanced(trained))
    return calibrated(mlp_head(mlp), *_labelled(encoder, held_out, moods), _balanced(held_out))


def situation_head(
    encoder: Encoder, layer: Linear, lexical: Lexical, posts: Sequence[Post], labels: Sequence[str]
) -> tuple[Linear, Array]:
    """The layer at its temperature, and the weight of the lexical SVM beside it.

    No shift for each label: held-out phrases leave out the short ones, so their shares mislead.
    """
    held_out = [post for post in posts if post.held_out]
    vectors, numbers = _labelled(encoder, held_out, labels)
    logits = np.stack([layer.scores(vectors), lexical.scores([p.words for p in held_out])], axis=-1)
    weights = minimize(lambda w: _log_loss(logits @ w, numbers), np.ones(2)).x.astype(np.float32)
    return replace(layer, scale=np.asarray(weights[0])), np.asarray(weights[1])
