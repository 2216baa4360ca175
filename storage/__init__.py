"""What the bot keeps, in SQLite or PostgreSQL. Knows nothing of Telegram or of the models."""

from typing import TYPE_CHECKING, Any

from .errors import StorageBusyError, StorageError
from .records import (
    ASK_LIFETIME,
    SOBER_TIME,
    Ask,
    Chore,
    Correction,
    Feedback,
    Group,
    Mode,
    MoodDay,
    Person,
    Stats,
    VersionUse,
    Via,
    Way,
    WeekUse,
    digest,
    now,
    week_of,
)

if TYPE_CHECKING:
    from .store import Store

__all__ = [
    "ASK_LIFETIME",
    "SOBER_TIME",
    "Ask",
    "Chore",
    "Correction",
    "Feedback",
    "Group",
    "Mode",
    "MoodDay",
    "Person",
    "Stats",
    "StorageBusyError",
    "StorageError",
    "Store",
    "VersionUse",
    "Via",
    "Way",
    "WeekUse",
    "digest",
    "now",
    "week_of",
]


def __getattr__(name: str) -> Any:
    # The command line catches our errors in every command, but few of them need SQLAlchemy.
    if name == "Store":
        from .store import Store

        return Store
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
