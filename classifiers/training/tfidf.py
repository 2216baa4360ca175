"""Fits TF-IDF: which terms have a column, and how rare each is."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..models.folder import Array, pack_strings
from ..models.tfidf import Terms, TfIdf


def _counted(texts: Iterable[Terms]) -> tuple[list[str], csr_matrix]:
    """Every term, and how often each text has it."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), [0]
    for terms in texts:
        columns.extend(map(numbers.__getitem__, terms))
        ends.append(len(columns))
    ones, shape = np.ones(len(columns), np.float32), (len(ends) - 1, len(numbers))
    counts = csr_matrix((ones, np.asarray(columns), ends), shape)
    counts.sum_duplicates()
    return list(numbers), counts


def _idf(frequencies: Array, texts: int) -> Array:
    return np.asarray(np.log((1 + texts) / (1 + frequencies)) + 1, np.float32)


def fit_and_count(
    texts: Iterable[Terms], min_texts: int = 1, max_share: float = 1, max_terms: int | None = None
) -> tuple[TfIdf, csr_matrix]:
    """Of the terms within the limits, the commonest come first. With them, each text's counts."""
    terms, counts = _counted(texts)
    total, frequencies = counts.shape[0], np.bincount(counts.indices, minlength=len(terms))
    kept = np.flatnonzero((min_texts <= frequencies) & (frequencies <= max_share * total))
    kept = kept[np.argsort(-frequencies[kept], kind="stable")][:max_terms]
    names, idf = pack_strings([terms[at] for at in kept.tolist()]), _idf(frequencies[kept], total)
    return TfIdf({"terms": names, "idf": idf}), counts[:, kept]


def fit_tfidf(texts: Iterable[Terms], **limits: Any) -> TfIdf:
    return fit_and_count(texts, **limits)[0]


def fit_hashed_tfidf(texts: Iterable[Terms], width: int) -> TfIdf:
    counts = TfIdf({"idf": np.ones(width, np.float32)}).counts(texts)
    return TfIdf({"idf": _idf(np.bincount(counts.indices, minlength=width), counts.shape[0])})
