"""Word vectors in the word2vec text format, and the questions that they answer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import MojimateError
from ..models.folder import Array
from ..text.chinese import to_simplified
from ..text.emoji import family, is_emoji
from .files import UNDECODED, numbered_lines
from .labelling import with_codes_as_emoji
from .progress import say, tracked

_BAD_LINES = 20


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12))


def as_token(word: str) -> str:
    """The word as a model meets it: lower case, Simplified, and `[泪]` as 😭."""
    return (
        word.lower() if word.isascii() else family(with_codes_as_emoji(to_simplified(word.lower())))
    )


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _entries(path: Path, encoding: str | None) -> Iterator[tuple[str, Array]]:
    size = promised = count = bad = 0
    for number, line in numbered_lines(path, encoding):
        # Only these separate cells: a full-width space can be a word.
        cells = list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))
        if not cells:
            continue
        if not size and len(cells) == 2 and all(map(str.isdecimal, cells)):
            promised, size = map(int, cells)
            continue
        size = size or sum(map(_is_number, cells[1:]))
        count += 1
        word = " ".join(cells[:-size])
        try:
            vector = np.array(cells[-size:], np.float32)
            is_one_word = len(cells) == size + 1 or not _is_number(cells[-size - 1])
            is_sound = word and is_one_word and np.isfinite(vector).all()
        except (ValueError, IndexError):
            is_sound = False
        if is_sound and not UNDECODED.search(word):
            yield word, vector
        elif (bad := bad + 1) > _BAD_LINES and 2 * bad > count:
            raise MojimateError(f"{path} is not in the word2vec text format: `word 0.1 0.2 …`.")
        else:
            say(f"{path}:{number}: left out: not a word and {size or 'its'} numbers")
    if count < promised:
        say(f"{path}: its header promises {promised:,} words, but it has {count:,}")


class WordVectors:
    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        self.words, self.matrix = words, matrix

    @classmethod
    def load(cls, path: Path, limit: int | None = None, encoding: str | None = None) -> Self:
        """With or without the header line. Such files list the commonest words first."""
        entries = list(tracked(islice(_entries(path, encoding), limit), "Loading vectors"))
        if not entries:
            raise MojimateError(f"{path} holds no vectors in the word2vec text format.")
        words, vectors = zip(*entries, strict=True)
        return cls(words, np.stack(vectors))

    def text(self) -> Iterator[str]:
        yield f"{len(self.words)} {self.matrix.shape[1]}\n"
        for word, vector in zip(self.words, self.matrix, strict=True):
            yield f"{word} {' '.join(f'{value:.5g}' for value in vector)}\n"

    @cached_property
    def token_rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            rows.setdefault(as_token(word), row)
        return rows

    @cached_property
    def _units(self) -> Array:
        return unit(self.matrix)

    def row(self, word: str) -> int:
        if word in self.words:
            return self.words.index(word)
        if (row := self.token_rows.get(as_token(word))) is None:
            raise MojimateError(f"There is no vector for {word!r}.")
        return row

    def similarity(self, one: str, other: str) -> float:
        first, second = unit(self.matrix[[self.row(one), self.row(other)]])
        return float(first @ second)

    def _first(self, rows: Iterable[int], count: int, only_emoji: bool) -> list[int]:
        wanted = (row for row in rows if not only_emoji or is_emoji(as_token(self.words[row])))
        return list(islice(wanted, count))

    def nearest(
        self, like: Sequence[str], unlike: Sequence[str], count: int, only_emoji: bool = False
    ) -> list[tuple[int, float]]:
        """Other words' rows, by their cosine with the sum of `like` less the sum of `unlike`."""
        asked = [self.row(word) for word in (*like, *unlike)]
        signs = np.array([1] * len(like) + [-1] * len(unlike), np.float32)
        cosines = self._units @ unit(signs @ self._units[asked])
        others = (int(row) for row in np.argsort(-cosines, kind="stable") if row not in asked)
        return [(row, float(cosines[row])) for row in self._first(others, count, only_emoji)]

    def for_map(self, words: Sequence[str], count: int, only_emoji: bool) -> dict[str, int]:
        """Names and rows: the given words and their neighbours, or else the commonest."""
        rows = [self.row(word) for word in words]
        for word in words:
            rows += [row for row, _ in self.nearest([word], [], count // len(words), only_emoji)]
        rows = rows or self._first(range(len(self.words)), count, only_emoji)
        # Where several platform codes stand for one emoji, the commonest wins.
        return {with_codes_as_emoji(self.words[row]): row for row in sorted(rows, reverse=True)}
