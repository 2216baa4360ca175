"""A model's own view of a message's words: its dictionary, lemmas and stop words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

from ..text.chinese import HAS_HAN
from ..text.doc import Doc, read
from ..text.emoji import family
from .files import listed_words
from .options import BUILTIN_STOP_WORDS, Recipe, require

_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


class Text(NamedTuple):
    tokens: Sequence[str]
    words: Sequence[str]
    """As the bot read them, which is how the shipped encoder knows them."""
    language: str
    typed: str


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang="en").lower() if word.isascii() else word


def dictionary_entries(path: Path) -> list[tuple[str, str | None]]:
    """Each word and its part of speech, from jieba's format: `word [frequency] [tag]`."""
    entries = []
    for line in listed_words(path):
        parts, tag = line.split(), None
        is_tag = parts[-1].isascii() and parts[-1].islower() and len(parts[-1]) <= 4
        if len(parts) > 1 and is_tag and (parts[-2].isdigit() or HAS_HAN.search(line)):
            tag = parts.pop()
        if len(parts) > 1 and parts[-1].isdigit():
            parts.pop()
        entries.append((" ".join(parts), tag))
    return entries


def stop_words_in(source: str) -> set[str]:
    path = _STOP_WORDS if source == BUILTIN_STOP_WORDS else Path(source)
    return {word for line in listed_words(path) for word in line.split()}


def _normalised(entries: Iterable[str]) -> list[str]:
    return sorted({"".join(read(entry).words) or entry for entry in entries})


class Tokenizer:
    def __init__(
        self,
        dictionary: Sequence[str] = (),
        stop_words: Sequence[str] = (),
        lemmas: bool = False,
        with_emoji: bool = True,
    ) -> None:
        if lemmas:
            require("simplemma", "train", "A model with English lemmas")
        self._dictionary, self._stop_words = frozenset(dictionary), frozenset(stop_words)
        self._lengths = sorted(set(map(len, dictionary)), reverse=True)
        self._lemmas, self._with_emoji = lemmas, with_emoji

    @classmethod
    def following(cls, recipe: Recipe, with_emoji: bool) -> Self:
        entries = dictionary_entries(recipe.user_dictionary) if recipe.user_dictionary else []
        stop_words = stop_words_in(recipe.stop_words) if recipe.stop_words else set()
        dictionary = _normalised(word for word, _ in entries)
        return cls(dictionary, _normalised(stop_words), recipe.lemmas, with_emoji)

    def settings(self) -> dict[str, object]:
        return {
            "dictionary": sorted(self._dictionary),
            "stop_words": sorted(self._stop_words),
            "lemmas": self._lemmas,
            "with_emoji": self._with_emoji,
        }

    def _recut(self, words: Sequence[str]) -> list[str]:
        """Keep the dictionary's words whole, without touching jieba's, which the bot shares."""
        joined, cuts = "".join(words), set(accumulate(map(len, words), initial=0))

        def can_cut(at: int) -> bool:
            return at in cuts or (at < len(joined) and HAS_HAN.match(joined[at]) is not None)

        start = 0
        while start < len(joined):
            ends = (start + length for length in self._lengths if can_cut(start))
            end = next((e for e in ends if joined[start:e] in self._dictionary and can_cut(e)), 0)
            if end:
                cuts.difference_update(range(start, end))
                cuts.update((start, end))
            start = end or start + 1
        return [joined[start:end] for start, end in pairwise(sorted(cuts))]

    def text(self, message: Doc) -> Text:
        words = self._recut(message.words) if self._dictionary else message.words
        tokens = [word for word in words if word not in self._stop_words]
        if self._lemmas:
            tokens = [base for base in map(lemma, tokens) if base not in self._stop_words]
        if self._with_emoji:
            tokens += map(family, message.emoji)
        return Text(tokens, message.words, "zh" if message.is_chinese else "en", message.text)
