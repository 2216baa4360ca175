"""Decides how much care a message needs: by the model, by its wording and by what it replies to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..languages.phrasebook import GRAVE
from ..models.base import BaseModel
from ..models.folder import Array
from ..text.doc import Doc
from ..text.wordlists import listed
from ..text.words import PUNCTUATION
from .care import Care, kinds_of
from .patterns import CLAUSE_END, patterns_of

# The chances are calibrated, so each limit says what its two mistakes cost beside each other.
CERTAIN = 0.9
GRAVE_IN_WHOLE = 0.45
GRAVE_IN_CLAUSE = 0.85
SELF_HARM = 0.5
NEEDS_SUPPORT = 0.35
FIGURE_OF_SPEECH = 0.25
DEATH = 0.6
DISTRESS = 0.16
SERIOUS = 0.1
FAINT = 0.3

_LAUGH = "lol"
_SHORTEST_CLAUSE = 2
_LONGEST_CLAUSE = 16
_CLAUSES_ENCODED = 2
_SUSPICIOUS_MARGIN = -0.45


class Gravity(NamedTuple):
    """The chance that a text is of each kind, from the lightest to the gravest."""

    light: float
    sympathy: float
    sombre: float
    hyperbole: float
    grave: float
    death: float
    self_harm: float

    @property
    def any_grave(self) -> float:
        return self.grave + self.death + self.self_harm


class _Wording(NamedTuple):
    grave_kinds: set[str]
    cleared: bool
    """Good news ends the matter."""
    identity: bool
    stripped: Doc | None
    """The text without what must not darken it: who somebody is, and words that only look grim."""


class Detector:
    """Uses the base model alone, so that no configured classifier can weaken it."""

    def __init__(self, base: BaseModel) -> None:
        self._base = base
        kinds = [situation.gravity or "light" for situation in base.situations]
        self._gravity_of = np.array([[own == k for k in Gravity._fields] for own in kinds], "f4")
        self._grave_columns = np.flatnonzero([kind in GRAVE for kind in kinds])

    def _gravity(self, situations: Array) -> Gravity:
        return Gravity._make((situations @ self._gravity_of).tolist())

    def _among(self, situations: Array, gravity: str) -> Array:
        chances = (situations + 1e-6) * self._gravity_of[:, Gravity._fields.index(gravity)]
        return np.asarray(chances / chances.sum())

    def _negativity(self, situations: Array) -> float:
        return float(situations @ self._base.mood_of[:, 0])

    def _suspicious_clauses(self, doc: Doc) -> list[Doc]:
        """A cheerful whole can hide a grave part. The n-grams choose the few worth encoding."""
        scored = []
        for span in _clauses(doc):
            margins = self._base.ngrams.scores(doc.folded[span], doc.negated[span])
            if (margin := margins[self._grave_columns].max()) > _SUSPICIOUS_MARGIN:
                scored.append((margin, doc.words[span]))
        return [_part(doc, words) for _, words in sorted(scored, reverse=True)[:_CLAUSES_ENCODED]]

    def _wording(self, doc: Doc) -> _Wording:
        kinds: set[str] = set()
        cleared, identity, stripped = False, False, None
        all_patterns = list(map(patterns_of, doc.languages))
        for patterns in all_patterns:
            text = patterns.searchable(doc.words, self._base.ngrams.knows)
            identity |= (anonymous := patterns.without_identity(text)) != text
            if (rest := patterns.without_lookalikes(anonymous)) != text:
                words = tuple(rest.rstrip(f"{CLAUSE_END} ").replace(CLAUSE_END, ",").split())
                stripped = stripped or _part(doc, words)
            if patterns.alarms(text):
                for own in all_patterns:
                    text = own.without_harmless(text)
                found, is_over = patterns.grave_kinds(text)
                kinds, cleared = kinds | found, cleared or is_over
        return _Wording(kinds, cleared, identity, stripped)

    def assess(self, doc: Doc, situations: Array) -> tuple[Care, Array]:
        """The care, and the situations of the part that calls for it.

        The model reads no faces, but it knows when a laugh makes light of words: "I'm crying lol".
        """
        care, situations = self._assess(doc, situations)
        if care.serious and not care.grave and any("laughing" in kinds_of(e) for e in doc.emoji):
            aloud = _part(doc, (*doc.words, _LAUGH))
            return self._assess(aloud, self._base.situations_of([aloud])[0])
        return care, situations

    def _assess(self, doc: Doc, situations: Array) -> tuple[Care, Array]:
        worded, cleared, identity, stripped = self._wording(doc)
        if stripped and stripped.words:
            readings = situations, self._base.situations_of([stripped])[0]
            situations = min(readings, key=self._negativity)
        elif stripped:  # nothing is left that could be grave
            situations = self._among(situations, "light")
        gravity = self._gravity(situations)
        certain = bool(worded) or gravity.any_grave >= CERTAIN
        may_hide = gravity.any_grave < GRAVE_IN_WHOLE and not cleared
        if may_hide and (clauses := self._suspicious_clauses(stripped or doc)):
            worst = max(self._base.situations_of(clauses), key=lambda s: self._gravity(s).any_grave)
            if self._gravity(worst).any_grave >= GRAVE_IN_CLAUSE:
                situations, gravity = worst, self._gravity(worst)
        is_figure = gravity.hyperbole > max(gravity.self_harm, FIGURE_OF_SPEECH)
        self_harm = gravity.self_harm >= SELF_HARM or ("self_harm" in worded and not is_figure)
        support = "self_harm" in worded or gravity.self_harm + gravity.hyperbole >= NEEDS_SUPPORT
        grave = certain or support or gravity.any_grave >= GRAVE_IN_WHOLE
        if worded:  # a laugh or a cheerful half must not choose the emoji
            kind = max(worded, key=Gravity._fields.index)
            situations = self._among(situations, "hyperbole" if support and is_figure else kind)
        care = Care(
            grave=grave,
            certain=certain,
            death="death" in worded or ("grave" not in worded and gravity.death > DEATH),
            self_harm=self_harm,
            needs_support=support,
            distress=grave or gravity.sombre + gravity.hyperbole + gravity.any_grave >= DISTRESS,
            serious=grave or 1 - gravity.light >= SERIOUS,
            faint=not grave and 1 - gravity.light < FAINT,
            identity=identity,
        )
        return care, situations


def in_reply_to(care: Care, context: Care) -> Care:
    """The gravity of a message carries over to its reply, but not its author's need of support."""
    return replace(
        care,
        grave=care.grave or context.grave,
        certain=care.certain or context.certain,
        death=care.death or context.death,
        distress=care.distress or context.distress,
        serious=care.serious or context.serious,
        faint=care.faint and not context.serious,
        identity=care.identity or context.identity,
    )


def _part(doc: Doc, words: tuple[str, ...]) -> Doc:
    return Doc(
        "", words, plain=("" if doc.is_chinese else " ").join(words), languages=doc.languages
    )


def _clauses(doc: Doc) -> Iterator[slice]:
    """None for a message of one clause. Text without punctuation is read in windows."""
    breaks = listed(doc.languages, "contrasts") | listed(doc.languages, "laughter") | PUNCTUATION
    ends = [at for at, word in enumerate(doc.folded) if word in breaks]
    for start, end in zip([-1, *ends], [*ends, len(doc.words)], strict=True):
        if end - start - 1 >= _SHORTEST_CLAUSE and (ends or end > _LONGEST_CLAUSE):
            step = _LONGEST_CLAUSE // 2
            for at in range(start + 1, max(start + 2, end - step), step):
                yield slice(at, min(at + _LONGEST_CLAUSE, end))
