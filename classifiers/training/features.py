"""Fits features to the training texts: which terms count, and where word vectors come from."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer

from ..errors import MojimateError
from ..models.base import shipped
from ..models.folder import Array, pack_strings
from ..models.trained.features import SEQUENCE, TERM_FEATURES, Block, Encoded, block, terms
from ..models.trained.kinds import Feature
from ..models.trained.tokens import Text
from .options import RANDOM_VECTORS, SHIPPED_VECTORS, Recipe
from .progress import say
from .tfidf import fit_and_count, fit_hashed_tfidf
from .words.vectors import WordVectors

_ENOUGH_TO_DROP_SINGLES = 2000
_VECTOR_SIZE = 128
_MAX_TRAINING_WORDS = 100_000
# Words that training never saw still mean something to a model over pretrained vectors.
_UNSEEN_WORDS = 30_000


def quantised(table: Array) -> dict[str, Array]:
    """One byte for each number and one scale for each row."""
    scales = np.abs(table).max(axis=1, keepdims=True).clip(1e-8) / 63
    return {"table": np.round(table / scales).astype(np.int8), "scales": scales.astype(np.float32)}


def _least_texts(texts: Sequence[Text], recipe: Recipe) -> int:
    return recipe.min_frequency or (2 if len(texts) >= _ENOUGH_TO_DROP_SINGLES else 1)


def _check_words_left(count: int, recipe: Recipe) -> None:
    if not count and (recipe.min_frequency or recipe.max_frequency < 1 or recipe.stop_words):
        raise MojimateError(
            "No word is left. Check --min-frequency, --max-frequency and --stop-words."
        )


def _shipped_vectors(words: Sequence[str]) -> WordVectors:
    """The encoder's, along their main axes: all its columns would triple a network's work."""
    vectors = shipped().encoder.word_vectors(words)
    vectors -= vectors.mean(axis=0)
    return WordVectors(words, vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_VECTOR_SIZE:])


def _vectors_from_file(path: Path, words: Sequence[str]) -> WordVectors:
    loaded = WordVectors.load(path)
    rows = loaded.token_rows
    known = [word for word in words if word in rows]
    if not known:
        raise MojimateError(f"{path} has a vector for none of the training words.")
    say(f"{path} has vectors for {len(known):,} of the {len(words):,} training words")
    kept = list(dict.fromkeys([*known, *list(rows)[:_UNSEEN_WORDS]]))
    return WordVectors(kept, loaded.matrix[[rows[word] for word in kept]])


def word_table(texts: Sequence[Text], recipe: Recipe) -> WordVectors:
    """The vectors that a model starts from. A network draws those that are missing at random."""
    counts = Counter(word for text in texts for word in dict.fromkeys(text.tokens))
    least, most = recipe.min_frequency or 1, recipe.max_frequency * len(texts)
    words = [word for word, count in counts.most_common() if least <= count <= most]
    _check_words_left(len(words), recipe)
    unwanted, words = counts.keys() - set(words), words[:_MAX_TRAINING_WORDS]
    if recipe.vectors == SHIPPED_VECTORS and len(words) > 1:
        given = _shipped_vectors(words)
    elif recipe.vectors in (SHIPPED_VECTORS, RANDOM_VECTORS):
        given = WordVectors([], np.zeros((0, _VECTOR_SIZE), np.float32))
    else:
        given = _vectors_from_file(Path(recipe.vectors), words)
    is_useful = np.count_nonzero(given.matrix, axis=1)
    rows = [row for row, word in enumerate(given.words) if is_useful[row] and word not in unwanted]
    kept, matrix = [given.words[row] for row in rows], given.matrix[rows]
    if rows:
        matrix = matrix / matrix.std()
    if not recipe.kind.is_network:
        return WordVectors(kept, matrix)
    # With enough texts, the words seen once teach the network what to make of an unknown one.
    least = _least_texts(texts, recipe)
    missing = sorted({word for word in words if counts[word] >= least}.difference(kept))
    drawn = np.random.default_rng(recipe.seed).normal(0, 0.3, (len(missing), matrix.shape[1]))
    return WordVectors(kept + missing, np.vstack([matrix, drawn], dtype=np.float32))


def sequences(texts: Sequence[Text], words: Sequence[str], max_length: int) -> Block:
    if cut := sum(len(text.tokens) > max_length for text in texts):
        say(f"Training texts cut to their first {max_length:,} words (--max-length): {cut:,}")
    return block(SEQUENCE, {"words": pack_strings(list(words)), "max_length": np.array(max_length)})


def _weighted(feature: Feature, counts: csr_matrix) -> csr_matrix:
    """What the block will make of its training texts, without finding their terms again."""
    if feature is Feature.COUNTS or not counts.nnz:
        return counts
    if feature is Feature.ONEHOT:
        return counts.sign()
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def fit_blocks(
    texts: Sequence[Text], recipe: Recipe, max_terms: int, hashed: bool = False
) -> tuple[list[Block], list[csr_matrix]]:
    """In the order of `Feature`, so the terms first; and the rows of those with a vocabulary."""
    blocks: list[Block] = []
    rows = []
    for feature in (feature for feature in Feature if feature in recipe.features):
        found = (terms(feature, text, hashed) for text in texts)
        if feature in TERM_FEATURES and hashed:
            arrays = fit_hashed_tfidf(found, max_terms).arrays
        elif feature in TERM_FEATURES:
            least, most = _least_texts(texts, recipe), recipe.max_frequency
            tfidf, counts = fit_and_count(found, least, most, max_terms)
            _check_words_left(tfidf.width, recipe)
            arrays = tfidf.arrays
            rows.append(_weighted(feature, counts))
        elif feature is Feature.VECTORS:
            vectors = word_table(texts, recipe)
            arrays = {"words": pack_strings(list(vectors.words)), **quantised(vectors.matrix)}
        else:
            blocks.append(Encoded(shipped().encoder))
            continue
        blocks.append(block(feature, arrays))
    return blocks, rows
