"""Reads the public corpora: posts with their authors' emoji, and posts labelled by people."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import MojimateError
from ...models.folder import Array
from ...text.doc import PUNCTUATION, read
from ...text.emoji import family

MAX_WORDS = 64
MAX_EMOJI_IN_POST = 4  # beyond that they are decoration
HELD_OUT_ONE_IN = 20

# Its hotel and book reviews are also in ChnSentiCorp's test set, on which users compare models.
_LEFT_OUT = {"online_shopping_10_cats"}
# Labelled by emoticon, or by a scene that the text does not show.
NOISY = ("sentiment140_train100k", "cped_devtest")

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Post:
    words: Words
    labels: tuple[str, ...]
    source: str
    held_out: bool


def _rows(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    paths = sorted(folder.glob("*.jsonl.gz"))
    if not paths:
        raise MojimateError(f"{folder} holds no .jsonl.gz corpus.")
    for path in paths:
        source = path.name.removesuffix(".jsonl.gz")
        if source not in _LEFT_OUT:
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                yield from ((source, json.loads(line)) for line in lines)


def _is_held_out(words: Words) -> bool:
    return zlib.crc32("".join(words).encode()) % HELD_OUT_ONE_IN == 0


def _posts(folder: Path, language: str) -> Iterator[Post]:
    """A post without a label of its own is labelled with its emoji, which may be none."""
    seen: set[tuple[Words, tuple[str, ...]]] = set()
    spelling: dict[str, str] = {}  # a million posts then share their strings
    for source, row in _rows(folder):
        message = read(row["text"].split("//@")[0][:1000])
        if message.unsupported or message.is_chinese != (language == "zh"):
            continue
        label = row.get("label", [family(symbol) for symbol in message.emoji])
        labels = (label,) if isinstance(label, str) else tuple(dict.fromkeys(label))
        words = tuple(spelling.setdefault(word, word) for word in message.words[:MAX_WORDS])
        if not PUNCTUATION.issuperset(words) and (words, labels) not in seen:
            seen.add((words, labels))
            yield Post(words, labels, source, _is_held_out(words))


def emoji_posts(corpora: Path, language: str) -> list[Post]:
    posts = _posts(corpora / "emoji" / language, language)
    return [post for post in posts if len(post.labels) <= MAX_EMOJI_IN_POST]


def labelled_posts(corpora: Path, language: str) -> list[Post]:
    return list(_posts(corpora / "sentiment" / language, language))


def source_weights(posts: Sequence[Post]) -> Array:
    """More for a post from a small source, so that one platform's habits do not rule."""
    sizes = Counter(post.source for post in posts)
    weights = np.array([sizes[post.source] ** -0.4 for post in posts], np.float32)
    return np.asarray(weights / weights.mean())


def commonest_emoji(posts: list[Post], count: int) -> list[str]:
    """By their share in each source, so that one big source does not choose alone."""
    sizes = Counter(post.source for post in posts if post.labels)
    shares: dict[str, float] = {}
    for post in posts:
        for label in post.labels:
            shares[label] = shares.get(label, 0) + sizes[post.source] ** -0.8
    return sorted(shares, key=lambda label: -shares[label])[:count]
