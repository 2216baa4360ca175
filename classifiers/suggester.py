"""Text in, suggestion out: asks the classifiers, and hands their findings to `compose`."""

import copy
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from .batches import batches
from .builtin import EmojiClassifier, SentimentClassifier
from .errors import ModelError, MojimateError
from .feedback.learned import Learned
from .feedback.versions import Versions
from .models.base import by_language, shipped
from .models.folder import Array
from .ranking.feelings import Feeling, Feelings, Opinions
from .ranking.selection import Findings, compose
from .ranking.things import Things
from .registry import Classifier, Registry
from .safety.detector import Assessor
from .text.doc import Doc, read
from .text.emoji import is_emoji
from .text.labels import MOODS
from .types import MAX_MORE, MAX_SUGGESTIONS, Memory, Request, Suggestion

logger = logging.getLogger(__name__)

_SHORTEST_PUBLIC = 3  # a word or two cannot show the register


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
        versions: Versions | None = None,
        max_emoji_version: float = 14.0,
    ) -> None:
        _check_labels(classifier, sentiment)
        self._classifier, self._sentiment, self._name = classifier, sentiment, name
        self._max_emoji_version = max_emoji_version
        self._is_blended = isinstance(classifier, EmojiClassifier)
        self._base = classifier.base if isinstance(classifier, EmojiClassifier) else shipped()
        self._assessor = Assessor(self._base)
        self._feelings = {
            language: Feelings(self._base.situations, language, classifier.labels)
            for language in self._base.parts
        }
        self._mood_columns = np.array([[a == b for b in MOODS] for a in sentiment.labels], "f4")
        self._things = Things(self._base.thing_names, self._base.thing_keywords)
        self._versions = versions
        self._stamp: object = None
        self._learned: Learned | None = None
        self.refresh()

    @classmethod
    def load(
        cls,
        *,
        classifier: str | Path = "emoji",
        sentiment: str | Path = "sentiment",
        versions: Versions | None = None,
        max_emoji_version: float = 14.0,
    ) -> Self:
        """Classifiers go by registry name or model folder. `versions` adds what was learned."""
        registry = Registry()
        emoji = registry.load(classifier)
        # A rebuilt base model brings its own sentiment MLP along.
        if sentiment == "sentiment" and isinstance(emoji, EmojiClassifier):
            moods: Classifier = SentimentClassifier(emoji.base)
        else:
            moods = registry.load(sentiment)
        return cls(
            emoji,
            moods,
            name=Path(classifier).name,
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

    def encode(self, messages: Sequence[Doc]) -> Array:
        return self._base.vectors(messages)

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
        """Requests that are answered together cost a fraction each."""
        return [
            compose(found, request.memory, self._max_emoji_version)
            for batch in batches(requests, lambda request: len(request.doc.text))
            for request, found in zip(batch, self.find([r.doc for r in batch]), strict=True)
        ]

    def _feel(self, messages: Sequence[Doc], situations: Array, usage: Array) -> list[Feeling]:
        moods = np.asarray(self._sentiment.predict(messages)) @ self._mood_columns + 1e-6
        feelings: dict[int, Feeling] = {}
        for language, rows, vectors in by_language(self._base.encoded(messages)):
            part, own = self._base.parts[language], [messages[row] for row in rows]
            publicness = part.register.probabilities(vectors)[:, 1:]
            publicness *= [[len(message.words) >= _SHORTEST_PUBLIC] for message in own]
            strange = np.array([[part.encoder.unknown_share(message.words)] for message in own])
            opinions = Opinions(situations[rows], moods[rows], usage[rows], publicness, strange)
            feelings.update(zip(rows, self._feelings[language].judge(own, opinions), strict=True))
        return [feelings[row] for row in range(len(messages))]

    def find(self, messages: Sequence[Doc]) -> list[Findings]:
        """All that the models say, before a person's memory and the final choice."""
        things = [self._things.find(message.words) for message in messages]
        cares, situations = self._assessor.assess(messages, things)
        usage = np.asarray(self._classifier.predict(messages))
        feelings = self._feel(messages, situations, usage)
        findings = [
            Findings(message, feeling, named, care, self._name)
            for message, feeling, named, care in zip(messages, feelings, things, cares, strict=True)
        ]
        if not self._is_blended:
            for found, row in zip(findings, usage, strict=True):
                best = np.argsort(-row, kind="stable")[: MAX_SUGGESTIONS + MAX_MORE]
                labels = self._classifier.labels
                found.own_ranking = [(labels[at], float(row[at])) for at in best if row[at] > 0]
        if learned := self._learned:
            for found, vector in zip(findings, self.encode(messages), strict=True):
                learned.amend(found, vector)
        return findings
