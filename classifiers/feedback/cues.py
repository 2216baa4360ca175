"""Finds in a message the terms and the corrected messages that people tied to a label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..models.base import FeatureReader
from ..text.doc import Doc
from ..text.wordlists import listed
from ..types import Offer
from .senses import Sense
from .terms import content_words, message_digest, terms_of

SAME_MESSAGE = "this message"
SHORTEST_CLOSE = 4
_CLOSE = 0.75  # the share of their words that two messages have in common


@dataclass(frozen=True)
class TermCue:
    lesson: str
    label: str
    term: str
    agreement: float
    """How often the term went with the label."""


@dataclass(frozen=True)
class MessageCue:
    lesson: str
    label: str
    digest: str
    words: list[str] = field(default_factory=list)
    """Sorted; none if it is too short for another message to resemble it."""
    rare_words: list[str] = field(default_factory=list)
    """Those that the shipped model does not know. A message without them is not close."""

    def closeness(self, doc: Doc) -> float:
        own = content_words(doc)
        is_negation = listed(doc.languages, "negators") & own.symmetric_difference(self.words)
        if is_negation or not own.issuperset(self.rare_words):
            return 0.0
        return len(own.intersection(self.words)) / len(own.union(self.words))


class CueIndex:
    def __init__(
        self, terms: Iterable[TermCue], messages: Iterable[MessageCue], senses: Mapping[str, Sense]
    ) -> None:
        self._terms, self._senses = {cue.term: cue for cue in terms}, senses
        self._by_digest: dict[str, list[MessageCue]] = defaultdict(list)
        self._by_word: dict[str, list[MessageCue]] = defaultdict(list)
        messages = list(messages)
        counts = Counter(word for cue in messages for word in cue.words)
        for cue in messages:
            self._by_digest[cue.digest].append(cue)
            # A close message shares one of another's rarest words, so only those are indexed.
            enough = int(len(cue.words) * (1 - _CLOSE)) + 1
            for word in sorted(cue.words, key=counts.__getitem__)[:enough]:
                self._by_word[word].append(cue)

    def offers(self, doc: Doc, reader: FeatureReader) -> list[Offer]:
        """The labels of this very message, or else that of its strongest cue."""
        if self._by_digest and (same := self._by_digest.get(message_digest(doc))):
            return [Offer(cue.label, 1.0, "learned", SAME_MESSAGE) for cue in same]
        return [
            Offer(label, strength, "learned", reason)
            for strength, label, reason in sorted(self._found(doc, reader))[-1:]
        ]

    def _found(self, doc: Doc, reader: FeatureReader) -> Iterator[tuple[float, str, str]]:
        for term in self._terms.keys() & terms_of(doc) if self._terms else ():
            cue = self._terms[term]
            sense = self._senses.get(cue.lesson)
            if sense is None or sense.is_meant(term, doc, reader):
                yield cue.agreement, cue.label, term
        near = {m.digest: m for word in content_words(doc) for m in self._by_word.get(word, ())}
        for message in near.values():
            if (closeness := message.closeness(doc)) >= _CLOSE:
                yield closeness, message.label, "a similar message"
