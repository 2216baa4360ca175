"""Serves what a retraining learned. It adds a label only where a message has one of its cues."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError
from ..models.folder import Array, Arrays, prefixed, read_arrays, read_manifest, reading, under
from ..models.heads import Forest, Head, Linear, Mlp
from ..ranking.findings import Findings
from ..safety.care import emoji_kinds
from ..text.doc import Doc, key_of
from ..text.wordlists import listed
from ..types import Offer
from .tastes import Tastes
from .terms import content_words, terms_of

LEARNED_KIND = "learned"
HEADS: dict[str, type[Head]] = {"svm": Linear, "forest": Forest, "mlp": Mlp}

_CLOSE = 0.75  # the share of their words that two messages have in common
_SHORTEST_CLOSE = 4
_CUE_WEIGHT = 3.0  # a cue outweighs the whole dense vector, which has length 1
_SUMMED_DIMENSIONS = 8
_SURE_ENOUGH = 0.4
_SAME = "this message"


def fingerprint(message: Doc) -> str:
    return hashlib.sha256(key_of(message).encode(errors="replace")).hexdigest()[:20]


@dataclass(frozen=True)
class Verdict:
    label: str
    score: float
    reason: str


@dataclass
class Cues:
    """The terms and messages that enough people tied to a label."""

    terms: dict[str, tuple[str, float]]
    """Each term's label, and how often it went with it."""
    exact: dict[str, list[str]]
    """Labels by the fingerprint of a corrected message."""
    near: list[tuple[list[str], str]]
    """The sorted words and the label of corrected messages that are long enough to resemble."""
    _near_by_word: dict[str, list[int]] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # A close message shares one of another's rarest words, so only those are indexed.
        counts = Counter(word for words, _ in self.near for word in words)
        self._near_by_word = defaultdict(list)
        for number, (words, _) in enumerate(self.near):
            for word in sorted(words, key=counts.__getitem__)[: int(len(words) * (1 - _CLOSE)) + 1]:
                self._near_by_word[word].append(number)

    def found_in(self, message: Doc) -> dict[str, tuple[float, str]]:
        """For each label, the strength and the wording of its best cue in the message."""
        cues = [(*self.terms[term], term) for term in self.terms.keys() & terms_of(message)]
        own = content_words(message)
        for number in {n for word in own for n in self._near_by_word.get(word, ())}:
            words, label = self.near[number]
            overlap = len(own.intersection(words)) / len(own.union(words))
            if overlap >= _CLOSE and listed(message.languages, "negators").isdisjoint(
                own.symmetric_difference(words)
            ):
                cues.append((label, overlap, "a similar message"))
        return {label: (strength, wording) for label, strength, wording in sorted(cues)}

    @staticmethod
    def can_resemble(message: Doc) -> bool:
        return len(content_words(message)) >= _SHORTEST_CLOSE


def features(vector: Array, strengths: Mapping[str, float], columns: Mapping[str, int]) -> Array:
    """A column for each label's cue, then the dense vector, narrowed to what few rows can teach."""
    cues = np.zeros(len(columns), np.float32)
    for label, strength in strengths.items():
        cues[columns[label]] = _CUE_WEIGHT * strength
    narrow = np.add.reduceat(vector, range(0, len(vector), _SUMMED_DIMENSIONS))
    return np.concatenate([cues, narrow / (np.linalg.norm(narrow) + 1e-6)], dtype=np.float32)


class Teaching:
    """The cues for emoji or for moods, and the SVM, forest and MLP that weigh them."""

    def __init__(self, cues: Cues, labels: Sequence[str], heads: Mapping[str, Head]) -> None:
        """The heads have a column for each label, and a last one for "no change"."""
        self.cues, self.labels, self.heads = cues, list(labels), heads
        self._columns = {label: column for column, label in enumerate(labels)}

    def judge(self, message: Doc, vector: Array) -> list[Verdict]:
        if labels := self.cues.exact.get(fingerprint(message)):
            return [Verdict(label, 1.0, _SAME) for label in labels]
        found = self.cues.found_in(message)
        if not found:
            return []
        strengths = {label: strength for label, (strength, _) in found.items()}
        row = features(vector, strengths, self._columns)[None]
        votes = np.mean([head.probabilities(row)[0] for head in self.heads.values()], axis=0)
        shares = {label: float(votes[self._columns[label]]) for label in found}
        best = max(shares, key=shares.__getitem__)
        score = shares[best] / (sum(shares.values()) + float(votes[-1]))
        return [Verdict(best, score, found[best][1])] if score >= _SURE_ENOUGH else []

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        cues = {"terms": self.cues.terms, "exact": self.cues.exact, "near": self.cues.near}
        arrays: Arrays = {}
        for name, head in self.heads.items():
            arrays |= prefixed(name, head.arrays())
        return {"cues": cues, "labels": self.labels}, arrays

    @classmethod
    def restored(cls, facts: Mapping[str, Any], arrays: Arrays) -> "Teaching":
        kinds: Iterable[tuple[str, type[Head]]] = HEADS.items() if facts["labels"] else ()
        heads = {name: kind.from_arrays(under(name, arrays)) for name, kind in kinds}
        cues = Cues(**facts["cues"])
        cued = {label for label, _ in cues.terms.values()} | {label for _, label in cues.near}
        if not cued <= set(facts["labels"]):
            raise ValueError("a cue has no label")
        return cls(cues, facts["labels"], heads)


@dataclass(frozen=True)
class Learned:
    name: str
    emoji: Teaching
    mood: Teaching
    tastes: Tastes

    def amend(self, found: Findings, vector: Array) -> None:
        self.tastes.reorder(found)
        found.learned_mood = next((v.label for v in self.mood.judge(found.doc, vector)), None)
        # Gravity may be too faint for safety, but a word is not reason enough to laugh.
        unwanted = emoji_kinds()["merry"] if found.situation.gravity else frozenset()
        found.learned = [
            Offer(verdict.label, verdict.score, "learned", verdict.reason)
            for verdict in self.emoji.judge(found.doc, vector)
            if verdict.reason == _SAME or verdict.label not in unwanted
        ]

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        (emoji, emoji_arrays), (mood, mood_arrays) = self.emoji.saved(), self.mood.saved()
        arrays = prefixed("emoji", emoji_arrays) | prefixed("mood", mood_arrays)
        parts = {"emoji": emoji, "mood": mood, "tastes": self.tastes.lifts}
        return {"kind": LEARNED_KIND, **parts}, arrays

    @classmethod
    def load(cls, folder: Path, base_version: str) -> "Learned":
        manifest, arrays = read_manifest(folder), read_arrays(folder)
        with reading(folder):
            if manifest["base"] != base_version:
                raise ModelError(
                    f"Version {folder.name} was learned on another shipped model. "
                    "The bot rebuilds it from the same feedback; so does `mojimate retrain`."
                )
            emoji, mood = (
                Teaching.restored(manifest[part], under(part, arrays)) for part in ("emoji", "mood")
            )
            return cls(folder.name, emoji, mood, Tastes(dict(manifest["tastes"])))
