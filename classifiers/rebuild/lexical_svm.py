"""Fits the SVM that `Lexical` serves."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import diags
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from ..encoder import Words, quantised
from ..folder import Arrays, pack_strings
from ..lexical import pair_terms, word_terms
from .corpora import Post

MAX_TERMS = 70_000
_PIECE_WEIGHT = {True: 0.45, False: 0.9}  # a Latin word has many pieces, a Chinese one few
_PAIR_WEIGHT = 0.7
_STEPS = 15  # coarse weights rank as well as fine ones, and compress to a third


def _terms(words: Words) -> list[str]:
    return [term for word in words for term in word_terms(word)] + pair_terms(words)


def _weight(term: str) -> float:
    if term[0] == "=":
        return 1.0
    return _PAIR_WEIGHT if " " in term else _PIECE_WEIGHT[term.isascii()]


def fit_lexical(posts: Sequence[Post], labels: Sequence[str], seed: int) -> Arrays:
    counts = Counter(term for post in posts for term in dict.fromkeys(_terms(post.words)))
    # A word seen once still tells something; a pair or a piece seen once does not.
    ranked = sorted(counts, key=lambda term: -counts[term] * (2.5 if term[0] == "=" else 1))
    terms = [term for term in ranked[:MAX_TERMS] if counts[term] > 1 or term[0] == "="]
    rarity = np.array([_weight(t) * (1 + np.log(len(posts) / counts[t])) for t in terms], "f4")
    found = CountVectorizer(analyzer=_terms, vocabulary=terms).transform(p.words for p in posts)
    rows = diags(1 / np.sqrt(found @ rarity**2 + 1e-6)) @ found @ diags(rarity)
    svm = LinearSVC(C=0.3, tol=0.02, random_state=seed)
    svm.fit(rows, [labels.index(post.labels[0]) for post in posts])
    rarity = np.append(np.float32(0), rarity)
    table, scales = quantised(np.pad(svm.coef_.T, ((1, 0), (0, 0))) * rarity[:, None], _STEPS)
    return {
        "terms": pack_strings(terms),
        "table": table,
        "scales": scales.ravel(),
        "rarity": rarity,
        "bias": svm.intercept_.astype(np.float32),
    }
