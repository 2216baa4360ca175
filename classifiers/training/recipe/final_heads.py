"""Fits and calibrates the classifiers that read the encoder's vectors."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from ...models.base import BLENDED
from ...models.convolution import Encoder, Words
from ...models.folder import Array, Arrays, prefixed
from ...models.heads import Given, Head, Linear
from ...models.ngrams import Lexical
from ...text.labels import MOODS
from ..estimators import calibration, forest_head, linear_head, mlp_head
from .corpora import NOISY, Post, source_weights

SVM_ROWS = 60_000
FOREST_ROWS = 120_000
TREES = 32
LEAVES = 1200
_SVM_DIMENSIONS = 64
_REGISTER_ROWS = 15_000
_BATCH = 512
_LEAST_SAY = 0.08
_DOUBTFUL_SOURCE = 0.25


def _in_batches(model: Callable[[Sequence[Words]], Array], posts: Sequence[Post]) -> Array:
    texts = [post.words for post in posts]
    return np.concatenate([model(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])


def _vectors(encoder: Encoder, posts: Sequence[Post]) -> Array:
    return _in_batches(encoder.encode, posts)


def _rows(posts: Sequence[Post], labels: Sequence[str]) -> tuple[list[Post], Array]:
    """A post with several labels gives a row for each."""
    numbers = {label: number for number, label in enumerate(labels)}
    pairs = [(post, numbers[label]) for post in posts for label in post.labels if label in numbers]
    return [post for post, _ in pairs], np.array([number for _, number in pairs])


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


def _fitted_weights(logits: Sequence[Array], labels: Array, weights: Array, least: float) -> Array:
    """How much of each model's logits makes the labels likeliest."""
    stacked = np.stack(logits, axis=-1).astype(np.float64)

    def loss(shares: Array) -> float:
        logs = log_softmax(stacked @ shares, axis=1)[np.arange(len(labels)), labels]
        return float(-np.average(logs, weights=weights))

    start = np.full(len(logits), 1 / len(logits))
    return np.asarray(minimize(loss, start, bounds=[(least, None)] * len(logits)).x, np.float32)


def emoji_heads(
    encoder: Encoder,
    habits: Lexical,
    softmax_layer: Linear,
    posts: Sequence[Post],
    natural: Sequence[Post],
    labels: Sequence[str],
    seed: int,
) -> Arrays:
    """`natural` are posts with emoji as frequent as in life, to calibrate on."""
    sample, numbers = _rows(_sample(posts, FOREST_ROWS, labels, seed), labels)
    forest = RandomForestClassifier(
        TREES, max_leaf_nodes=LEAVES, min_samples_leaf=20, max_samples=0.6, random_state=seed
    ).fit(_vectors(encoder, sample), numbers)
    sample, numbers = _rows(_sample(posts, SVM_ROWS, labels, seed), labels)
    heads: dict[str, Head] = {
        "svm": _svm(_vectors(encoder, sample), numbers, seed),
        "forest": forest_head(forest, labels_per_leaf=20),
        "softmax": softmax_layer,
        "lexical": Given(softmax_layer.scale, softmax_layer.shift),
    }
    natural, numbers = _rows(natural, labels)
    inputs = dict.fromkeys(heads, _vectors(encoder, natural))
    inputs["lexical"] = _in_batches(habits.scores, natural)[:, : len(labels)]
    weights, unseen = source_weights(natural), np.array([post.held_out for post in natural])
    arrays: Arrays = {}
    logits = []
    for name in BLENDED:
        scores = heads[name].scores(inputs[name])
        # Only unseen posts show how far to trust a head; all of them show the frequencies.
        scale, _ = calibration(scores[unseen], numbers[unseen], weights[unseen])
        _, shift = calibration(scores, numbers, weights, fixed_scale=float(scale))
        arrays |= prefixed(name, replace(heads[name], scale=scale, shift=shift).arrays())
        logits.append((scores * scale + shift)[unseen])
    return arrays | {"blend": _fitted_weights(logits, numbers[unseen], weights[unseen], _LEAST_SAY)}


def mood_weights(posts: Sequence[Post]) -> Array:
    """Each mood weighs the same within a source, and a source by the root of its size."""
    cells = Counter((post.source, post.labels) for post in posts)
    sizes = Counter(post.source for post in posts)
    # A source without neutral posts has called its neutral ones something else.
    trust = {
        source: 1 if cells[source, ("neutral",)] and source not in NOISY else _DOUBTFUL_SOURCE
        for source in sizes
    }
    weights = np.array(
        [trust[p.source] * sizes[p.source] ** 0.5 / cells[p.source, p.labels] for p in posts], "f4"
    )
    return np.asarray(weights / weights.mean())


def sentiment_head(encoder: Encoder, habits: Lexical, posts: Sequence[Post], seed: int) -> Arrays:
    trained, numbers = _rows([post for post in posts if not post.held_out], MOODS)
    mlp = MLPClassifier((64,), alpha=1e-2, max_iter=6, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # more passes only overfit
        mlp.fit(_vectors(encoder, trained), numbers, sample_weight=mood_weights(trained))
    head = mlp_head(mlp)
    unseen, numbers = _rows([post for post in posts if post.held_out], MOODS)
    weights, by_mlp = mood_weights(unseen), head.scores(_vectors(encoder, unseen))
    by_habit = _in_batches(habits.scores, unseen)[:, -len(MOODS) :]
    own, other = _fitted_weights([by_mlp, by_habit], numbers, weights, _LEAST_SAY)
    scale, shift = calibration(by_mlp * own + by_habit * other, numbers, weights)
    arrays = prefixed("sentiment", replace(head, scale=scale * own, shift=shift).arrays())
    return arrays | {"habit_in_mood": np.asarray(scale * other)}


def situation_head(
    encoder: Encoder, wording: Lexical, layer: Linear, posts: Sequence[Post], names: Sequence[str]
) -> Arrays:
    """No shift for each label: held-out phrases lack the short ones, so their shares mislead."""
    unseen, numbers = _rows([post for post in posts if post.held_out], names)
    logits = [layer.scores(_vectors(encoder, unseen)), _in_batches(wording.scores, unseen)]
    own, other = map(np.asarray, _fitted_weights(logits, numbers, np.ones(len(unseen)), _LEAST_SAY))
    arrays = prefixed("situation", replace(layer, scale=own).arrays())
    return arrays | {"wording_in_situation": other}


def register_head(
    encoder: Encoder, phrases: Sequence[Post], posts: Sequence[Post], seed: int
) -> Arrays:
    """Tells everyday chat from public comment, where the situations are less to be trusted."""
    chooser = random.Random(seed)
    count = min(_REGISTER_ROWS, len(phrases), len(posts))
    both = chooser.sample(phrases, count) + chooser.sample(posts, count)
    regression = LogisticRegression(max_iter=300).fit(
        _vectors(encoder, both), np.repeat([0, 1], count)
    )
    return prefixed("register", linear_head(regression).arrays())
