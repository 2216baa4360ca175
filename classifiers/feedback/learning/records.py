"""What a retraining is given, and what it reports."""

from dataclasses import dataclass, field

from ..lessons import Lesson


@dataclass(frozen=True, slots=True, eq=False)
class SharedRow:
    """One consented feedback row."""

    person: int
    text: str
    emoji: tuple[str, ...] = ()
    mood: str | None = None
    explicit: bool = True
    """A correction rather than a tap."""
    admin: bool = False
    row_id: int = 0


@dataclass(frozen=True)
class Example:
    text: str
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Report:
    promoted: bool
    version: str | None = None
    used: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    """Rows by reason: `tactless`, `unreadable`, `replaced`, `too_much` or `too_few_people`."""
    refusal: str | None = None
    """`nothing_to_learn`, `worse_on_phrases`, `tact` or `worse_on_feedback`."""
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    """The new ones of a promoted version, and otherwise all of the candidate's."""
