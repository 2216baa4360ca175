"""jieba's three segmentations, with its parts of speech and its TF-IDF weights."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import emoji

from ...text.chinese import HAN, HAS_HAN, new_tokenizer, to_simplified
from ...text.emoji import EMOJI_RUN
from ..options import Mode

# jieba would break up emoji sequences, "don't" and other alphabets. It does know T恤 and 3D打印.
_LATIN = "[a-zA-Z0-9]"
_PIECE = re.compile(
    f"({EMOJI_RUN.pattern})"
    f"|({_LATIN}*[{HAN}](?:[{HAN}]|{_LATIN}++(?!['’.]{_LATIN}|[^\\W{HAN}]|\ufe0f?\u20e3))*)"
    f"|[^\\W{HAN}]+(?:['’.][^\\W{HAN}]+)*|\\S"
)


class Segmenter:
    def __init__(
        self, mode: Mode, dictionary: Sequence[tuple[str, str | None]], stop_words: Collection[str]
    ) -> None:
        self._jieba, self._mode = new_tokenizer(), mode
        self._stop_words = {_plain(word) for word in stop_words}
        self._tags = {to_simplified(word): tag for word, tag in dictionary if tag}
        for word, _ in dictionary:
            self._jieba.add_word(to_simplified(word))

    def _cut(self, run: str) -> list[str]:
        """jieba's dictionary is Simplified; the words come back as they were written."""
        simplified = to_simplified(run)
        if len(simplified) != len(run):
            simplified = run
        if self._mode is Mode.SEARCH:
            words = list(self._jieba.cut_for_search(simplified))
        else:
            words = list(self._jieba.cut(simplified, cut_all=self._mode is Mode.FULL))
        if simplified == run:
            return list(filter(None, words))
        return [run[(at := simplified.find(word)) : at + len(word)] for word in words if word]

    def _pieces(self, text: str) -> Iterator[str]:
        for piece in _PIECE.finditer(text):
            if piece[1]:
                yield from [found["emoji"] for found in emoji.emoji_list(piece[1])] or [piece[1]]
            else:
                yield from self._cut(piece[2]) if piece[2] else [piece[0]]

    def words(self, text: str) -> list[str]:
        return [word for word in self._pieces(text) if _plain(word) not in self._stop_words]

    @cached_property
    def _tagger(self) -> Any:
        from jieba.posseg import POSTokenizer

        return POSTokenizer(self._jieba)

    def tag(self, word: str) -> str:
        word = to_simplified(word)
        known: str | None = self._tags.get(word) or self._tagger.word_tag_tab.get(word)
        if known is None and HAS_HAN.search(word):
            return str(self._tagger.lcut(word)[-1].flag)
        return known or ("m" if word[0].isdigit() else "eng" if word[0].isalpha() else "x")

    def weights(self, words: Sequence[str]) -> list[float]:
        """A word's share of the text times jieba's IDF; as in jieba, 0 for a single character."""
        from jieba.analyse import default_tfidf as table

        def rarity(word: str) -> float:
            is_minor = len(word) < 2 or word in table.stop_words
            return 0.0 if is_minor else float(table.idf_freq.get(word, table.median_idf))

        plain = list(map(_plain, words))
        counts = Counter(word for word in plain if word[0].isalnum() and rarity(word))
        return [counts[word] * rarity(word) / max(1, counts.total()) for word in plain]


def _plain(word: str) -> str:
    return to_simplified(word.lower())
