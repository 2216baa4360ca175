"""Word vectors in word2vec's text and binary formats, and the questions that they answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from ...errors import MojimateError
from ...models.folder import Array
from ...models.heads import unit
from ...models.trained.codes import with_codes_as_emoji
from ...text.chinese import to_simplified
from ...text.emoji import family, is_emoji
from ..progress import say, tracked
from ..readers.files import UNDECODED, Source, members_of

_BAD_LINES = 20
_LONGEST_WORD = 1000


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


def _binary_entries(source: Source, count: int, size: int) -> Iterator[tuple[str, Array]]:
    with source.opened() as file:
        file.readline()
        for number in range(1, count + 1):
            name = b"".join(islice(iter(lambda: file.read(1).strip(b" "), b""), _LONGEST_WORD))
            if len(numbers := file.read(4 * size)) < 4 * size or len(name) == _LONGEST_WORD:
                raise MojimateError(f"{source} is cut short or damaged at word {number:,}.")
            word = name.lstrip(b"\n").decode(source.given_encoding or "utf-8", "surrogateescape")
            vector = np.frombuffer(numbers, "<f4")
            if word and not UNDECODED.search(word) and np.isfinite(vector).all():
                yield word, vector
            else:
                say(f"{source}: word {number:,} left out: not a word and {size} numbers")


def _entries(source: Source) -> Iterator[tuple[str, Array]]:
    """Both formats may begin with the numbers of words and of columns. Only one spells numbers."""
    start = next(source.blocks(), b"")
    if header := re.match(rb"(\d+) (\d{1,5}) ?\r?\n(?=.)", start, re.DOTALL):
        count, size = map(int, header.groups())
        spelled = rb"(?:[ \t]+[-+]?\d[\d.eE+-]*){%d}\s" % min(size, 4)
        if not re.search(spelled, start[header.end() : 4096] + b"\n"):
            return _binary_entries(source, count, size)
    return _text_entries(source)


def _text_entries(source: Source) -> Iterator[tuple[str, Array]]:
    size = promised = count = bad = 0
    for number, line in source.lines():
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
            raise MojimateError(f"{source} is not in the word2vec text format: `word 0.1 0.2 …`.")
        else:
            say(f"{source}:{number}: left out: not a word and {size or 'its'} numbers")
    if count < promised:
        say(f"{source}: its header promises {promised:,} words, but it has {count:,}")


class WordVectors:
    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        self.words, self.matrix = words, matrix

    @classmethod
    def load(cls, path: Path, limit: int | None = None, encoding: str | None = None) -> Self:
        """With or without the header line. Such files list the commonest words first."""
        if len(members := members_of(path)) > 1:
            raise MojimateError(f"{path} holds several files. Unpack it, and give one of them.")
        source = Source(path, members[0], encoding)
        if limit is None:
            source.check()
        entries = list(tracked(islice(_entries(source), limit), "Loading vectors"))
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
