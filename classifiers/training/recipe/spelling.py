"""Fits what tells languages that share a script from each other, and from those not read."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from ...languages import default_language, table_of
from ...models.folder import Arrays
from ...text.doc import read
from ...text.language import COLUMNS, OTHER, WORDS_READ, by_script, spelling_columns
from .corpora import Row, sample

_TEXTS_PER_LANGUAGE = 9000
_DEFAULT_IS_COMMONER = 3
_OTHERS_ARE_RARER = 0.7


def _matrix(texts: Sequence[Sequence[str]]) -> csr_matrix:
    columns: list[int] = []
    values: list[float] = []
    ends = [0]
    for words in texts:
        for own in map(spelling_columns, words):
            columns += own
            values += [(len(own) * len(words)) ** -0.5] * len(own)
        ends.append(len(columns))
    return csr_matrix((np.array(values, "f4"), columns, ends), (len(texts), COLUMNS))


def fit_spelling(rows: Sequence[Row], folder: Path, seed: int) -> Arrays:
    cases = []
    for code in sorted({row.language for row in rows}):
        for row in sample([row for row in rows if row.language == code], _TEXTS_PER_LANGUAGE, seed):
            own = by_script(row.doc.words).items()
            cases += [(w, code) for script, w in own if script in row.doc.languages[0].scripts]
    for _, text in table_of(folder / "unsupported.tsv"):
        cases += [
            (w, OTHER) for w in by_script(read(text, known=default_language()).words).values()
        ]
    texts, codes = [words[:WORDS_READ] for words, _ in cases], [code for _, code in cases]
    shares = {default_language().code: _DEFAULT_IS_COMMONER, OTHER: _OTHERS_ARE_RARER}
    weights = {c: shares.get(c, 1) * _TEXTS_PER_LANGUAGE / n for c, n in Counter(codes).items()}
    fitted = LogisticRegression(C=10, class_weight=weights, max_iter=60, tol=1e-3)
    fitted.fit(_matrix(texts), codes)
    scale = np.abs(fitted.coef_).max() / 63
    table = np.round(fitted.coef_.T / scale).astype(np.int8, order="C")
    return {"codes": fitted.classes_, "table": table, "scale": scale, "bias": fitted.intercept_}
