"""The shipped model: for each language an encoder, and the heads that read its vectors."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .encoder import Encoder, Words
from .errors import ModelError
from .folder import Array, Arrays, read_arrays, read_manifest, reading, under, unpack_strings
from .heads import Forest, Linear, Mlp, softmax
from .lexical import Lexical
from .situations import LANGUAGES, Situation
from .text import PUNCTUATION, Message

BASE_KIND = "base"
SHIPPED = Path(__file__).with_name("model")
BLENDED = ("svm", "forest", "softmax")

_ENGLISH_MAJORITY = 2


class Encoded(NamedTuple):
    language: str
    words: Words
    vector: Array


class LanguageModel:
    def __init__(self, arrays: Arrays) -> None:
        self.encoder = Encoder(under("encoder", arrays))
        self.emoji_labels = unpack_strings(arrays["emoji_labels"])
        self.emoji_heads = {
            "svm": Linear.from_arrays(under("svm", arrays)),
            "forest": Forest.from_arrays(under("forest", arrays)),
            "softmax": Linear.from_arrays(under("softmax", arrays)),
        }
        self.blend = dict(zip(BLENDED, arrays["blend"].tolist(), strict=True))
        self.sentiment = Mlp.from_arrays(under("sentiment", arrays))
        self._situation = Linear.from_arrays(under("situation", arrays))
        self._lexical = Lexical(under("lexical", arrays))
        self._lexical_weight = arrays["lexical_weight"]

    def situations(self, texts: Sequence[Words], vectors: Array) -> Array:
        wording = self._lexical.scores(texts) * self._lexical_weight
        return softmax(self._situation.logits(vectors) + wording)

    def emoji(self, vectors: Array, members: Sequence[str] = BLENDED) -> Array:
        """The weighted geometric mean of some of the emoji heads."""
        total = sum(self.blend[name] for name in members)
        logits = [self.emoji_heads[name].logits(vectors) * self.blend[name] for name in members]
        return softmax(np.sum(logits, axis=0) / total)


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

    def encoded(self, messages: Sequence[Message], also: Sequence[Words] = ()) -> list[Encoded]:
        """Each message is encoded once, however many classifiers ask. `also` shares the pass."""
        new = [message for message in messages if self not in message.computed]
        found = self.encode([*(message.words for message in new), *also]) if new or also else []
        for message, text in zip(new, found, strict=False):
            message.computed[self] = text
        return [message.computed[self] for message in messages] + found[len(new) :]

    def vectors(self, messages: Sequence[Message]) -> Array:
        return np.array([text.vector for text in self.encoded(messages)])

    def situations_of(self, encoded: Sequence[Encoded]) -> Array:
        results = np.empty((len(encoded), len(self.situations)), np.float32)
        for language, rows, vectors in by_language(encoded):
            texts = [encoded[row].words for row in rows]
            results[rows] = self.parts[language].situations(texts, vectors)
        return results


def by_language(encoded: Sequence[Encoded]) -> Iterator[tuple[str, list[int], Array]]:
    """Each language, with the numbers and the vectors of its texts."""
    for language in {text.language for text in encoded}:
        rows = [row for row, text in enumerate(encoded) if text.language == language]
        yield language, rows, np.array([encoded[row].vector for row in rows])


@cache
def shipped() -> BaseModel:
    return BaseModel(SHIPPED)
