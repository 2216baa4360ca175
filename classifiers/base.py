"""The shipped model: for each language an encoder, and the heads that read its vectors."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .encoder import Encoder, Words
from .errors import ModelError
from .folder import Array, Arrays, read_arrays, read_manifest, reading, under, unpack_strings
from .heads import Forest, Linear, Mlp, softmax
from .situations import LANGUAGES, Situation
from .text import PUNCTUATION, Message

BASE_KIND = "base"
SHIPPED = Path(__file__).with_name("model")
BLENDED = ("svm", "forest", "softmax")

_ENGLISH_MAJORITY = 2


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
        self.situation = Linear.from_arrays(under("situation", arrays))
        self.gravity = Linear.from_arrays(under("gravity", arrays))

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

    def encode(self, texts: Sequence[Words]) -> list[tuple[str, Array]]:
        """Each text's language and vector."""
        languages = [self.language_of(words) for words in texts]
        vectors: dict[str, Iterator[Array]] = {}
        for name in set(languages):
            own = [words for words, its in zip(texts, languages, strict=True) if its == name]
            vectors[name] = iter(self.parts[name].encoder.encode(own))
        return [(name, next(vectors[name])) for name in languages]

    def encoded(self, messages: Sequence[Message]) -> list[tuple[str, Array]]:
        """Like `encode`, but once for each message, however many classifiers ask."""
        if new := [message for message in messages if self not in message.computed]:
            for message, found in zip(new, self.encode([m.words for m in new]), strict=True):
                message.computed[self] = found
        return [message.computed[self] for message in messages]

    def vectors(self, messages: Sequence[Message]) -> Array:
        return np.array([vector for _, vector in self.encoded(messages)])


def by_language(
    encoded: Sequence[tuple[str, Array]], width: int, head: Callable[[str, Array], Array]
) -> Array:
    """Apply each language's head to its own rows."""
    results = np.empty((len(encoded), width), np.float32)
    for language in {language for language, _ in encoded}:
        rows = [row for row, (its, _) in enumerate(encoded) if its == language]
        results[rows] = head(language, np.array([encoded[row][1] for row in rows]))
    return results


@cache
def shipped() -> BaseModel:
    return BaseModel(SHIPPED)
