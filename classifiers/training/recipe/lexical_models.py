"""Fits the linear models that `Lexical` serves."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from scipy.sparse import csr_matrix, diags, vstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from ...languages.phrasebook import GRAVE
from ...models.convolution import Words, quantised
from ...models.folder import Array, Arrays, pack_strings
from ...models.ngrams import pair_terms, word_terms
from ...safety.care import Tact, emoji_kinds
from ...text.negation import roles_of
from .corpora import NOISY, Post
from .emotions import mood_of
from .network import Target, adagrad_by_row
from .tasks import Material, trained

PHRASE_TERMS = 70_000
POST_TERMS = 80_000
_POSTS_COUNTED = 300_000
_POSTS_SAMPLED = 20_000
_ALARM_WEIGHT = 0.7
_ALARM_LEANING = 0.4  # towards grave, since missing it costs more than a false alarm
_PASSES = 3
_BATCH = 512
_PIECE_WEIGHT = {True: 0.45, False: 0.9}  # a Latin word has many pieces, a Chinese one few
_PAIR_WEIGHT = 0.7
_STEPS = 9  # coarse weights rank as well as fine ones, and compress to a third


def _terms(words: Words) -> list[str]:
    return [*chain.from_iterable(map(word_terms, words, roles_of(words))), *pair_terms(words)]


def _weight(term: str) -> float:
    if term[0] == "=":
        return 1.0
    return _PAIR_WEIGHT if " " in term else _PIECE_WEIGHT[term.isascii()]


class Terms:
    """The commonest terms of some posts, and how rare each is."""

    def __init__(self, posts: Sequence[Post], limit: int) -> None:
        counts = Counter(term for post in posts for term in dict.fromkeys(_terms(post.words)))
        # A word seen once still tells something; a pair or a piece seen once does not.
        ranked = sorted(counts, key=lambda term: -counts[term] * (2.5 if term[0] == "=" else 1))
        self._terms = [term for term in ranked[:limit] if counts[term] > 1 or term[0] == "="]
        self._rarity = np.array(
            [_weight(term) * (1 + np.log(len(posts) / counts[term])) for term in self._terms], "f4"
        )

    def rows(self, posts: Sequence[Post]) -> csr_matrix:
        counter = CountVectorizer(analyzer=_terms, vocabulary=self._terms, dtype=np.float32)
        found = counter.transform(post.words for post in posts)
        return diags(1 / np.sqrt(found @ self._rarity**2 + 1e-6)) @ found @ diags(self._rarity)

    def arrays(self, weights: Array, bias: Array, steps: int) -> Arrays:
        rarity = np.append(np.float32(0), self._rarity)
        table, scales = quantised(np.pad(weights, ((1, 0), (0, 0))) * rarity[:, None], steps)
        return {
            "terms": pack_strings(self._terms),
            "table": table,
            "scales": scales.ravel(),
            "rarity": rarity,
            "bias": bias.astype(np.float32),
        }


def _harmless(material: Material, seed: int) -> list[Post]:
    labelled = [p for p in trained(material.labelled) if mood_of(p) in ("positive", "neutral")]
    merry = [p for p in trained(material.posts) if emoji_kinds()["merry"].issuperset(p.labels)]
    posts = _sample([p for p in labelled if p.source not in NOISY], seed) + _sample(merry, seed)
    tact = Tact()  # it will also be shown single clauses
    clauses = [
        replace(post, words=tuple(own)) for post in posts for own in tact.clauses(post.words)
    ]
    return posts + _sample(clauses, seed)


def _sample(posts: Sequence[Post], seed: int) -> list[Post]:
    return random.Random(seed).sample(posts, min(len(posts), _POSTS_SAMPLED))


def fit_wording(material: Material, seed: int) -> Arrays:
    """A linear SVM for the situations, plus one for all the grave situations together."""
    phrases, names = trained(material.phrases), material.situation_names
    terms = Terms(phrases, PHRASE_TERMS)
    rows, labels = terms.rows(phrases), [names.index(phrase.labels[0]) for phrase in phrases]
    svm = LinearSVC(C=0.3, tol=0.05, random_state=seed).fit(rows, labels)

    # Without real posts as its counter-examples, it would take any long text for grave news.
    is_grave = np.array([situation.gravity in GRAVE for situation in material.situations])
    harmless = terms.rows(_harmless(material, seed))
    alarm = LinearSVC(C=0.3, random_state=seed).fit(
        vstack([rows, harmless]), np.pad(is_grave[labels], (0, harmless.shape[0]))
    )
    weights = svm.coef_.T + _ALARM_WEIGHT * alarm.coef_.T * is_grave
    bias = svm.intercept_ + _ALARM_WEIGHT * (alarm.intercept_ + _ALARM_LEANING) * is_grave
    return terms.arrays(weights, bias, _STEPS)


def _softmax_regression(rows: csr_matrix, target: Target, rate: float, seed: int) -> Array:
    """scikit-learn's has no bias for each source, and needs minutes for a hundred labels."""
    sources = np.zeros(rows.shape[0], int) if target.sources is None else target.sources
    biases = replace(target, sources=sources).log_frequencies()
    table = torch.nn.EmbeddingBag(rows.shape[1], biases.shape[1], mode="sum", sparse=True)
    torch.nn.init.zeros_(table.weight)
    energy, random = torch.full((rows.shape[1],), 1e-8), np.random.default_rng(seed)
    for done in range(_PASSES):
        for batch in np.array_split(random.permutation(rows.shape[0]), 1 + rows.shape[0] // _BATCH):
            own, labels = rows[batch], torch.from_numpy(target.labels[batch].toarray())
            logits = table(*map(torch.from_numpy, (own.indices, own.indptr[:-1], own.data)))
            loss = torch.nn.functional.cross_entropy(logits + biases[sources[batch]], labels)
            table.zero_grad()
            torch.autograd.backward(loss)
            adagrad_by_row(table.weight, energy, rate / (done + 1))
    return table.weight.detach().numpy()


def fit_habits(
    posts: Sequence[Post], emoji: Target, labelled: Sequence[Post], moods: Target, seed: int
) -> Arrays:
    """Logistic regressions for emoji and for moods, side by side in one table."""
    terms = Terms([*posts[:: 1 + len(posts) // _POSTS_COUNTED], *labelled], POST_TERMS)
    emoji_weights = _softmax_regression(terms.rows(posts), emoji, 0.1, seed)
    mood_weights = _softmax_regression(terms.rows(labelled), moods, 0.15, seed)
    weights = np.hstack([emoji_weights, mood_weights])
    return terms.arrays(weights, np.zeros(weights.shape[1]), _STEPS)
