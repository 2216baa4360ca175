"""Which of the emoji that fit a message people prefer. It reorders, and brings in no other."""

from dataclasses import dataclass

from ..ranking.findings import Findings
from ..safety.care import emoji_kinds

_PLACES = 10
_ALWAYS_SHOWN = 3
_MARGIN = 0.35  # how much less likely to fit than the first an emoji may be
_DECAY = 0.6


@dataclass(frozen=True, slots=True)
class Choice:
    """The emoji that fit a message about equally well."""

    language: str
    situation: str
    places: dict[str, int]

    @classmethod
    def of(cls, found: Findings) -> "Choice":
        places = {}
        if not found.confident and not found.care.grave:
            merry, best = emoji_kinds()["merry"], found.candidates[0][1]
            for place, (emoji, chance) in enumerate(found.candidates[:_PLACES]):
                # No taste brings a laugh to a message that would not have been offered it.
                is_shown = not place or (place < _ALWAYS_SHOWN and not found.things)
                is_safe = emoji not in merry or (is_shown and not found.situation.gravity)
                if chance >= best - _MARGIN and is_safe and found.care.suits(emoji):
                    places[emoji] = place
        return cls(found.doc.languages[0].code, found.situation.name, places)

    def appeal(self, emoji: str) -> float:
        """How often its place alone would get it chosen, beside the first."""
        return float((1 + self.places[emoji]) ** -_DECAY)

    def keys(self, emoji: str) -> tuple[str, str]:
        """Its names in `Tastes`: in this language, and in this situation."""
        return f"{self.language} {emoji}", f"{self.language} {emoji} {self.situation}"


@dataclass(frozen=True)
class Tastes:
    lifts: dict[str, float]
    """How many times more often than expected an emoji was chosen."""

    def lift(self, choice: Choice, emoji: str) -> float:
        anywhere, here = choice.keys(emoji)
        return self.lifts.get(anywhere, 1.0) * self.lifts.get(here, 1.0)

    def reorder(self, found: Findings) -> None:
        if not self.lifts or not (choice := Choice.of(found)).places:
            return
        best = max(choice.places, key=lambda e: choice.appeal(e) * self.lift(choice, e))
        if self.lift(choice, best) > 1:
            candidates = found.candidates
            candidates.insert(0, candidates.pop(choice.places[best]))
