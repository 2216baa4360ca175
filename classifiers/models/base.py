"""The shipped model: for each language an encoder, and the heads that read its vectors."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import ModelError
from ..languages.phrasebook import LANGUAGES, Situation
from ..text.doc import PUNCTUATION, Doc
from .convolution import Encoder, Words
from .folder import Array, Arrays, read_arrays, read_manifest, reading, under, unpack_strings
from .heads import Forest, Given, Head, Linear, Mlp, softmax
from .ngrams import Lexical

BASE_KIND = "base"
SHIPPED = Path(__file__).with_name("shipped")
BLENDED: dict[str, type[Head]] = {
    "svm": Linear,
    "forest": Forest,
    "softmax": Linear,
    "lexical": Given,
}

_ENGLISH_MAJORITY = 2


class Encoded(NamedTuple):
    language: str
    words: Words
    vector: Array


class LanguageModel:
    def __init__(self, arrays: Arrays) -> None:
        self.encoder = Encoder(under("encoder", arrays))
        self.emoji_labels = unpack_strings(arrays["emoji_labels"])
        self.habits = Lexical(under("habits", arrays))
        """Scores for each emoji label and then each mood, from the wording of public posts."""
        self._emoji_heads = {
            name: kind.from_arrays(under(name, arrays)) for name, kind in BLENDED.items()
        }
        self._blend = dict(zip(BLENDED, arrays["blend"].tolist(), strict=True))
        self._sentiment = Mlp.from_arrays(under("sentiment", arrays))
        self._habit_in_mood = arrays["habit_in_mood"]
        self._situation = Linear.from_arrays(under("situation", arrays))
        self.register = Linear.from_arrays(under("register", arrays))
        """Everyday chat, or a public comment."""
        self._wording = Lexical(under("wording", arrays))
        self._wording_in_situation = arrays["wording_in_situation"]

    def situations(self, texts: Sequence[Words], vectors: Array) -> Array:
        wording = self._wording.scores(texts) * self._wording_in_situation
        return softmax(self._situation.logits(vectors) + wording)

    def moods(self, vectors: Array, habits: Array) -> Array:
        by_habit = habits[:, len(self.emoji_labels) :] * self._habit_in_mood
        return softmax(self._sentiment.logits(vectors) + by_habit)

    def emoji(self, vectors: Array, habits: Array, members: Collection[str]) -> Array:
        """The weighted geometric mean of some of the emoji heads."""
        own_habits = habits[:, : len(self.emoji_labels)]
        logits = sum(
            self._emoji_heads[name].logits(own_habits if name == "lexical" else vectors)
            * self._blend[name]
            for name in members
        )
        return softmax(np.asarray(logits) / sum(self._blend[name] for name in members))


class BaseModel:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        if manifest.get("kind") != BASE_KIND:
            raise ModelError(f"The model in {folder} is not a base model.")
        arrays = read_arrays(folder)
        with reading(folder):
            self.version: str = manifest["version"]
            self.situations = [Situation(**facts) for facts in manifest["situations"]]
            self.parts = {name: LanguageModel(under(name, arrays)) for name in LANGUAGES}
            self.thing_names, self.thing_keywords = (
                dict(line.split("\t") for line in unpack_strings(arrays[f"things.{kind}"]))
                for kind in ("names", "keywords")
            )

    def language_of(self, words: Words) -> str:
        """Which part reads these words. The Chinese one also knows everyday English."""
        latin = [word for word in words if word.isascii() and word not in PUNCTUATION]
        han = sum(not word.isascii() and word not in PUNCTUATION for word in words)
        if han:
            return "en" if sum(map(str.isalpha, latin)) > _ENGLISH_MAJORITY * han else "zh"
        english, chinese = self.parts["en"].encoder, self.parts["zh"].encoder
        is_chinese_slang = latin and all(  # 666, yyds
            word.isdigit() or (chinese.knows(word) and not english.knows(word)) for word in latin
        )
        return "zh" if is_chinese_slang else "en"

    def encode(self, texts: Sequence[Words]) -> list[Encoded]:
        languages = [self.language_of(words) for words in texts]
        vectors: dict[str, Iterator[Array]] = {}
        for name in set(languages):
            own = [words for words, its in zip(texts, languages, strict=True) if its == name]
            vectors[name] = iter(self.parts[name].encoder.encode(own))
        return [
            Encoded(name, words, next(vectors[name]))
            for name, words in zip(languages, texts, strict=True)
        ]

    def encoded(self, messages: Sequence[Doc], also: Sequence[Words] = ()) -> list[Encoded]:
        """Each message is encoded once, however many classifiers ask. `also` shares the pass."""
        new = [message for message in messages if self not in message.computed]
        if not new and not also:
            return [message.computed[self] for message in messages]
        found = self.encode([*(message.words for message in new), *also])
        for message, text in zip(new, found, strict=False):
            message.computed[self] = text
        return [message.computed[self] for message in messages] + found[len(new) :]

    def vectors(self, messages: Sequence[Doc]) -> Array:
        return np.array([text.vector for text in self.encoded(messages)])

    def features(self, messages: Sequence[Doc]) -> Iterator[tuple[str, list[int], Array, Array]]:
        """Each language, with the numbers, the vectors and the habit scores of its messages."""
        for language, rows, vectors in by_language(self.encoded(messages)):
            habits, own = self.parts[language].habits, [messages[row] for row in rows]
            if new := [message for message in own if habits not in message.computed]:
                for message, scores in zip(new, habits.scores([m.words for m in new]), strict=True):
                    message.computed[habits] = scores
            yield language, rows, vectors, np.array([message.computed[habits] for message in own])

    def situations_of(self, encoded: Sequence[Encoded]) -> Array:
        results = np.empty((len(encoded), len(self.situations)), np.float32)
        for language, rows, vectors in by_language(encoded):
            texts = [encoded[row].words for row in rows]
            results[rows] = self.parts[language].situations(texts, vectors)
        return results


def by_language(encoded: Sequence[Encoded]) -> Iterator[tuple[str, list[int], Array]]:
    """Each language, with the numbers and the vectors of its texts."""
    if len(encoded) == 1:
        yield encoded[0].language, [0], encoded[0].vector[None]
        return
    for language in {text.language for text in encoded}:
        rows = [row for row, text in enumerate(encoded) if text.language == language]
        yield language, rows, np.array([encoded[row].vector for row in rows])


@cache
def shipped() -> BaseModel:
    return BaseModel(SHIPPED)
