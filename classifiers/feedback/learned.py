"""Serves the lessons of a retraining that are live."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..errors import ModelError
from ..models.base import FeatureReader
from ..models.folder import Arrays, prefixed, read_arrays, read_manifest, reading, under
from ..ranking.findings import Findings
from ..safety.care import emoji_kinds
from ..text.labels import MOODS
from .cues import SAME_MESSAGE, CueIndex, MessageCue, TermCue
from .lessons import Decisions, Lesson
from .senses import Sense
from .tastes import CAUTIONS, Gains, Taste
from .versions import Versions


@dataclass(frozen=True)
class Learned:
    name: str = "candidate"
    lessons: Sequence[Lesson] = ()
    terms: Sequence[TermCue] = ()
    messages: Sequence[MessageCue] = ()
    senses: Mapping[str, Sense] = field(default_factory=dict)
    """By lesson, for the terms that have ordinary uses too."""
    tastes: Sequence[Taste] = ()
    gains: Gains | None = None
    caution: float = CAUTIONS[0]

    def decided(self, decisions: Decisions) -> Self:
        lessons = [replace(one, approved=decisions.get(one.id)) for one in self.lessons]
        return replace(self, lessons=lessons)

    @cached_property
    def _live(self) -> tuple[CueIndex, CueIndex, dict[int, Taste]]:
        live = {lesson.id for lesson in self.lessons if lesson.state == "live"}
        emoji, mood = (
            CueIndex(
                (c for c in self.terms if c.lesson in live and (c.label in MOODS) == is_mood),
                (c for c in self.messages if c.lesson in live and (c.label in MOODS) == is_mood),
                self.senses,
            )
            for is_mood in (False, True)
        )
        return emoji, mood, {at: one for at, one in enumerate(self.tastes) if one.lesson in live}

    def apply(self, found: Findings, reader: FeatureReader) -> None:
        emoji, mood, tastes = self._live
        if self.gains:
            self.gains.apply(tastes, found, reader, self.caution)
        found.learned_mood = next((offer.emoji for offer in mood.offers(found.doc, reader)), None)
        # Gravity may be too faint for safety, but a word is not reason enough to laugh.
        unwanted = emoji_kinds()["merry"] if found.situation.gravity else frozenset()
        found.learned = [
            offer
            for offer in emoji.offers(found.doc, reader)
            if offer.reason == SAME_MESSAGE or offer.emoji not in unwanted
        ]

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        lessons = [
            replace(lesson, cue="" if lesson.kind == "message" else lesson.cue, approved=None)
            for lesson in self.lessons
        ]
        arrays = prefixed("gains", vars(self.gains)) if self.gains else {}
        for lesson, sense in self.senses.items():
            arrays |= sense.arrays(lesson)
        return {
            "kind": "learned",
            "lessons": list(map(asdict, lessons)),
            "terms": list(map(asdict, self.terms)),
            "messages": list(map(asdict, self.messages)),
            "senses": list(self.senses),
            "tastes": list(map(asdict, self.tastes)),
            "caution": self.caution,
        }, arrays

    @classmethod
    def load(cls, folder: Path, base_version: str) -> Self:
        manifest, arrays = read_manifest(folder), read_arrays(folder)
        with reading(folder):
            if manifest["base"] != base_version:
                raise ModelError(
                    f"Version {folder.name} was learned on another shipped model. "
                    "The bot rebuilds it from the same feedback; so does `mojimate retrain`."
                )
            learned = cls(
                folder.name,
                [Lesson(**facts) for facts in manifest["lessons"]],
                [TermCue(**facts) for facts in manifest["terms"]],
                [MessageCue(**facts) for facts in manifest["messages"]],
                {one: Sense.from_arrays(one, arrays) for one in manifest["senses"]},
                [Taste(**facts) for facts in manifest["tastes"]],
                Gains(**under("gains", arrays)) if manifest["tastes"] else None,
                float(manifest["caution"]),
            )
        return learned.decided(Versions(folder.parent).decisions())
