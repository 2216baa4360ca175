"""Text in, suggestion out: asks the classifiers, and hands their findings to `compose`."""

import copy
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from .batches import batches
from .builtin import EmojiClassifier, SentimentClassifier
from .errors import ModelError, MojimateError
from .feedback.learned import Learned
from .feedback.versions import Versions
from .models.base import BaseModel, shipped
from .models.folder import Array
from .ranking.candidates import Candidates
from .ranking.findings import Findings
from .ranking.placing import MAX_SENTENCES, Part, place
from .ranking.selection import compose
from .registry import Classifier, Registry
from .text.doc import Doc, read
from .text.emoji import is_emoji
from .text.labels import MOODS
from .text.sentences import Span, sentences
from .types import Amount, Decoration, Memory, Request, Suggestion

logger = logging.getLogger(__name__)

Named = str | Path | Classifier


def _check_labels(classifier: Classifier, sentiment: Classifier) -> None:
    if strangers := [label for label in classifier.labels if not is_emoji(label)]:
        raise MojimateError(f"The emoji classifier has the label {strangers[0]!r}, not an emoji.")
    if strangers := [label for label in sentiment.labels if label not in MOODS]:
        raise MojimateError(
            f"The sentiment classifier has the label {strangers[0]!r}, "
            f"which is none of {', '.join(MOODS)}."
        )


class Suggester:
    def __init__(
        self,
        classifier: Classifier,
        sentiment: Classifier,
        *,
        name: str = "emoji",
        base: BaseModel | None = None,
        versions: Versions | None = None,
        max_emoji_version: float = 14.0,
    ) -> None:
        _check_labels(classifier, sentiment)
        self._classifier, self._sentiment = classifier, sentiment
        self._max_emoji_version = max_emoji_version
        self._base = base or shipped()
        self.reader = self._base.reader
        self._candidates = Candidates(self._base, classifier.labels, name)
        self._mood_columns = np.array([[a == b for b in MOODS] for a in sentiment.labels], "f4")
        self._versions = versions
        self._stamp: object = None
        self._learned: Learned | None = None
        self.refresh()

    @classmethod
    def load(
        cls,
        *,
        classifier: Named = "emoji",
        sentiment: Named = "sentiment",
        versions: Versions | None = None,
        max_emoji_version: float = 14.0,
    ) -> Self:
        """A classifier is a registered name, a model folder or an object.

        Without `versions`, nothing that a retraining learned is used.
        """
        registry, name, base = Registry(), type(classifier).__name__, None
        if isinstance(classifier, str | Path):
            name, base = Path(classifier).name, registry.base_model(classifier)
            classifier = EmojiClassifier(base) if base else registry.load(classifier)
        if base and sentiment == "sentiment":  # a rebuilt base model brings its own MLP along
            sentiment = SentimentClassifier(base)
        return cls(
            classifier,
            registry.load(sentiment) if isinstance(sentiment, str | Path) else sentiment,
            name=name,
            base=base,
            versions=versions,
            max_emoji_version=max_emoji_version,
        )

    @property
    def version(self) -> str:
        learned = self._learned
        return learned.name if learned else self._base.version

    def refresh(self) -> bool:
        """Swap in the active version, if that has changed since the last call."""
        if self._versions is None or (stamp := self._versions.stamp()) == self._stamp:
            return False
        self._stamp, name, learned = stamp, self._versions.active_name(), None
        try:
            if name:
                learned = Learned.load(self._versions.folder / name, self._base.version)
        except ModelError as error:
            logger.warning("Using the shipped model. %s", error)
        self._learned = learned
        return True

    def with_learned(self, learned: Learned | None) -> Self:
        """A twin that shares the loaded models, to try a candidate."""
        twin = copy.copy(self)
        twin._versions, twin._learned = None, learned
        return twin

    def encode(self, docs: Sequence[Doc]) -> Array:
        return self.reader.features(docs).vectors

    def suggest(
        self, text: str, context: str | None = None, *, memory: Memory | None = None
    ) -> Suggestion:
        """`context` is the message that the text replies to."""
        request = Request(read(text), memory or Memory(), read(context) if context else None)
        return self.answer([request])[0]

    def suggest_many(self, texts: Sequence[str]) -> list[Suggestion]:
        return [
            suggestion
            for batch in batches(texts, len)
            for suggestion in self.answer([Request(read(text)) for text in batch])
        ]

    def answer(self, requests: Sequence[Request]) -> list[Suggestion]:
        return [
            compose(found, request.memory, self._max_emoji_version)
            for batch in batches(requests, lambda request: len(request.doc.text))
            for request, found in zip(batch, self.find(batch), strict=True)
        ]

    def decorate(self, text: str) -> str:
        """The whole message, with emoji where a person would put them."""
        return self.decoration(Request(read(text))).decorated

    def decoration(
        self,
        request: Request,
        amount: Amount = Amount.USUAL,
        protected: Iterable[Span] = (),
        limit: int | None = None,
    ) -> Decoration:
        """Nothing lands inside a `protected` span, and it grows to no more than `limit`."""
        doc = request.doc
        found = [] if doc.unsupported else sentences(doc.text, protected)
        spread = found[:: 1 + (len(found) - 1) // MAX_SENTENCES or 1]
        texts = {one: doc.text[one.start : one.end] for one in spread}
        parts = {
            one: doc if text == doc.text.strip() else read(text, hint=doc.language)
            for one, text in texts.items()
        }
        memory = request.memory if len(found) == 1 else replace(request.memory, emoji=(), mood=None)
        asked = (replace(request, doc=part, memory=memory) for part in parts.values())
        whole, *answers = self.answer([request, *asked])
        return place(
            whole, list(map(Part, parts, parts.values(), answers)), doc.emoji, amount, limit
        )

    def find(self, requests: Sequence[Request]) -> list[Findings]:
        """All that the models say, before a person's memory and the final choice."""
        docs, learned = [request.doc for request in requests], self._learned
        situations = self._base.situations_of(docs)
        usage = np.asarray(self._classifier.predict(docs), np.float32)
        moods = np.asarray(self._sentiment.predict(docs), np.float32) @ self._mood_columns + 1e-6
        findings = list(map(self._candidates.find, requests, situations, moods, usage))
        if learned:
            for found in findings:
                learned.apply(found, self.reader)
        return findings
