"""TF-IDF over any terms, served with numpy alone. `training.tfidf` fits it."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from .folder import Array, Arrays, unpack_strings

Terms = Iterable[str]
"""One text's words, n-grams or whatever else is counted, repeats included."""


@dataclass(frozen=True, slots=True)
class SparseRows:
    """As much of a CSR matrix as a head needs, since scipy is slow to import and to call."""

    data: Array
    indices: Array
    indptr: Array
    shape: tuple[int, int]

    @classmethod
    def of_cells(cls, rows: Array, columns: Array, data: Array, shape: tuple[int, int]) -> Self:
        """The cells are sorted by row."""
        return cls(data, columns, rows.searchsorted(np.arange(shape[0] + 1)), shape)

    @property
    def rows(self) -> Array:
        """The row of each cell."""
        return np.arange(self.shape[0]).repeat(self.indptr[1:] - self.indptr[:-1])

    def __matmul__(self, weights: Array) -> Array:
        product = np.empty((self.shape[0], weights.shape[1]), np.float32)
        for row, (start, end) in enumerate(pairwise(self.indptr.tolist())):
            product[row] = self.data[start:end] @ weights.take(self.indices[start:end], axis=0)
        return product

    def toarray(self) -> Array:
        dense = np.zeros(self.shape, np.float32)
        dense[self.rows, self.indices] = self.data
        return dense


def side_by_side(parts: Sequence[Array | SparseRows]) -> Array | SparseRows:
    """The parts' columns in one matrix, which is sparse if any of them is."""
    if len(parts) == 1:
        return parts[0]
    if len(dense := [part for part in parts if isinstance(part, np.ndarray)]) == len(parts):
        return np.hstack(dense)
    starts, cells = list(accumulate((part.shape[1] for part in parts), initial=0)), []
    for part, start in zip(parts, starts, strict=False):
        if isinstance(part, SparseRows):
            cells.append((part.rows, part.indices + start, part.data))
        else:
            rows, columns = part.nonzero()
            cells.append((rows, columns + start, part[rows, columns]))
    rows, columns, data = map(np.concatenate, zip(*cells, strict=True))
    order, shape = rows.argsort(kind="stable"), (parts[0].shape[0], starts[-1])
    return SparseRows.of_cells(rows[order], columns[order], data[order], shape)


def hashes_of(terms: Terms) -> Array:
    return np.array([zlib.crc32(term.encode(errors="replace")) for term in terms], np.uint32)


class TfIdf:
    """The arrays are `idf` and the packed `terms`, or their sorted `hashes`, which take less room.

    With neither, the hash itself gives the column.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self._idf, self._hashes = arrays, arrays["idf"], arrays.get("hashes")
        self.width, self.is_hashed = len(self._idf), "terms" not in arrays
        terms = [] if self.is_hashed else unpack_strings(arrays["terms"])
        self._columns = {term: column for column, term in enumerate(terms)}

    def columns_of(self, terms: Terms) -> Array:
        """Of those that it knows."""
        if not self.is_hashed:
            return np.array([at for at in map(self._columns.get, terms) if at is not None], np.intp)
        hashes = hashes_of(terms)
        if self._hashes is None:
            return (hashes % self.width).astype(np.intp)
        columns: Array = self._hashes.searchsorted(hashes)
        return np.asarray(columns[self._hashes.take(columns, mode="clip") == hashes])

    def counts(self, texts: Iterable[Terms]) -> SparseRows:
        found = list(map(self.columns_of, texts))
        width = max(1, self.width)
        places = [own + row * width for row, own in enumerate(found)] or [np.zeros(0, np.int64)]
        cells, counts = np.unique(np.concatenate(places), return_counts=True)
        rows, columns = np.divmod(cells, width)
        shape = (len(found), self.width)
        return SparseRows.of_cells(rows, columns.astype(np.int32), counts.astype(np.float32), shape)

    def transform(self, texts: Iterable[Terms]) -> SparseRows:
        """One plus the count's logarithm, times the IDF, with each row scaled to length one."""
        matrix = self.counts(texts)
        weights, rows = (1 + np.log(matrix.data)) * self._idf.take(matrix.indices), matrix.rows
        matrix.data[:] = weights / np.sqrt(np.bincount(rows, weights * weights)).take(rows)
        return matrix
