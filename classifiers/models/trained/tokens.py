"""A model's own view of a message's words: its dictionary, lemmas and stop words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...extras import require
from ...text.chinese import HAS_HAN
from ...text.doc import Doc
from ...text.emoji import family


class Text(NamedTuple):
    tokens: Sequence[str]
    doc: Doc


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang="en").lower() if word.isascii() else word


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
        return Text(tokens, message)
