"""Fits TF-IDF: which terms have a column, and how rare each is."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..models.folder import Array, pack_strings
from ..models.tfidf import Terms, TfIdf


def document_frequencies(texts: Iterable[Terms]) -> tuple[Counter[str], int]:
    """In how many texts each term occurs, and how many texts there are."""
    counts: Counter[str] = Counter()
    total = 0
    for terms in texts:
        counts.update(dict.fromkeys(terms).keys())
        total += 1
    return counts, total


def _idf(frequencies: Array, texts: int) -> Array:
    return np.asarray(np.log((1 + texts) / (1 + frequencies)) + 1, np.float32)


def fit_tfidf(
    texts: Iterable[Terms],
    *,
    min_texts: int = 1,
    max_share: float = 1,
    max_terms: int | None = None,
) -> TfIdf:
    """Of the terms within the limits, the commonest come first."""
    counts, total = document_frequencies(texts)
    kept = [term for term, n in counts.items() if min_texts <= n <= max_share * total]
    kept = sorted(kept, key=counts.__getitem__, reverse=True)[:max_terms]
    idf = _idf(np.array([counts[term] for term in kept]), total)
    return TfIdf({"terms": pack_strings(kept), "idf": idf})


def fit_hashed_tfidf(texts: Iterable[Terms], width: int) -> TfIdf:
    counts = TfIdf({"idf": np.ones(width, np.float32)}).counts(texts)
    return TfIdf({"idf": _idf(np.bincount(counts.indices, minlength=width), counts.shape[0])})
