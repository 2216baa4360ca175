"""Fits what tells languages that share a script from each other, and from those not read."""

import random
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ...languages import default_language, table_of
from ...models.folder import Arrays
from ...text.doc import read
from ...text.language import COLUMNS, OTHER, WORDS_READ, by_script, spelling_columns
from .corpora import CHAT, PHRASEBOOK, Row, sample

_TEXTS_PER_LANGUAGE = 7000
_DEFAULT_IS_COMMONER = 6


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
    chooser, default = random.Random(seed), default_language()
    cases: list[tuple[list[str], str]] = []
    for code in sorted({row.language for row in rows}):
        own = [row for row in rows if row.language == code]
        count = _TEXTS_PER_LANGUAGE * (_DEFAULT_IS_COMMONER if code == default.code else 1)
        written = [row for row in own if row.source in (PHRASEBOOK, CHAT)]
        for row in sample(written, count, seed) + sample(own, count // 3, seed):
            found = by_script(row.doc.words).items()
            cases += [(w, code) for script, w in found if script in row.doc.languages[0].scripts]
    for _, text in table_of(folder / "unsupported.tsv"):
        cases += [(words, OTHER) for words in by_script(read(text, known=default).words).values()]
    # A word or two of each text as well, or it would be as sure of those as of a sentence.
    cases += [(chooser.sample(words, chooser.randint(1, 2)), c) for words, c in cases if words[2:]]
    texts, codes = [words[:WORDS_READ] for words, _ in cases], [code for _, code in cases]
    fitted = LogisticRegression(C=5, solver="saga", max_iter=10, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted.fit(_matrix(texts), codes)
    scale = np.abs(fitted.coef_).max() / 63
    table = np.round(fitted.coef_.T / scale).astype(np.int8, order="C")
    return {"codes": fitted.classes_, "table": table, "scale": scale, "bias": fitted.intercept_}
