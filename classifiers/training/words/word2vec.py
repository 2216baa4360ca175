"""Trains word2vec on posts, with each emoji as a word in its place."""

import re
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ...errors import MojimateError
from ...extras import require
from ...models.trained.codes import with_codes_as_emoji
from ...models.trained.tokens import Tokenizer
from ...text.doc import read
from ...text.emoji import EMOJI_RUN, is_emoji
from ...text.words import PUNCTUATION
from ..progress import say, tracked
from ..readers.reader import Reader, Row
from .vectors import WordVectors

_AROUND_EMOJI = re.compile(f"({EMOJI_RUN.pattern})")


def sentence(row: Row, tokenizer: Tokenizer) -> list[str]:
    """An emoji label follows its text, where the author would have put it."""
    pieces = filter(None, _AROUND_EMOJI.split(with_codes_as_emoji(row.text)))
    tokens = [token for piece in pieces for token in tokenizer.text(read(piece)).tokens]
    tokens += [label for label in row.labels if is_emoji(label) and label not in tokens]
    return [token for token in tokens if token not in PUNCTUATION]


def train_vectors(reader: Reader, tokenizer: Tokenizer, epochs: int, **options: int) -> WordVectors:
    """`options` are those of gensim's `Word2Vec`."""
    if sys.version_info >= (3, 14) and not find_spec("gensim"):
        raise MojimateError("Training word vectors needs Python 3.13 or older, for gensim.")
    require("gensim", "train", "Training word vectors")
    from gensim.models.word2vec import LineSentence, Word2Vec

    model = Word2Vec(**options)
    with TemporaryDirectory() as folder:  # segmented once, and read from disk in every epoch
        path = Path(folder, "sentences.txt")
        with path.open("w", encoding="utf-8") as file:
            for row in tracked(reader.rows(), "Reading"):
                print(*sentence(row, tokenizer), file=file)
        model.build_vocab(LineSentence(path))
        if len(model.wv) < 2:
            raise MojimateError(f"Too few words occur {model.min_count} times. Lower --min-count.")
        say(f"{model.corpus_count:,} texts, {len(model.wv):,} words")
        rates = np.linspace(model.alpha, model.min_alpha, epochs + 1)
        for start, end in tracked(pairwise(rates), "Training", epochs):
            rate = {"start_alpha": start, "end_alpha": end}
            model.train(LineSentence(path), total_examples=model.corpus_count, epochs=1, **rate)
    return WordVectors(model.wv.index_to_key, model.wv.vectors)
