"""Who calls the service, and what it answers."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...classifiers import Amount, Decoration, Suggestion
from ...storage import Group, Person


class RepeatedUpdateError(Exception):
    """The update in hand has had its effect already."""


@dataclass
class Caller:
    """The sender of one update, or the user in one call from a host."""

    id: int | None  # None for an anonymous admin or a channel
    language: str | None = None  # that of their Telegram app
    update: int | None = None
    receipt: int | None = None  # recognises the update again; None once it is stored
    person: Person | None = None  # None until loaded, and if the database cannot be read
    repeated: bool = False


# While this is set, the first write stores the caller's receipt in the same transaction.
CALLER: ContextVar[Caller | None] = ContextVar("caller", default=None)


class Decorating(NamedTuple):
    amount: Amount = Amount.USUAL
    protected: tuple[tuple[int, int], ...] = ()
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Question:
    caller: Caller
    text: str
    chat: int | None = None  # whose words and bans apply, if it is a group
    context: str | None = None
    sober: bool = False
    personal: bool = True  # with the caller's own corrections, habits and words
    load: bool = True  # the caller, on the way; not if that has been done
    decorating: Decorating | None = None
    group: Group = field(default_factory=lambda: Group(0))  # the service fills it in


@dataclass(frozen=True, slots=True)
class Answer:
    suggestion: Suggestion
    key: str  # the wording, however it is cased or punctuated
    version: str
    sober: bool  # grave news around the message has narrowed the offer
    decoration: Decoration | None = None
    context: str | None = None  # in memory only, so that a button reads the text as before

    @property
    def is_delicate(self) -> bool:
        whole = self.decoration or self.suggestion
        return whole.grave or whole.needs_support

    def ask_fields(self) -> dict[str, Any]:
        suggestion = self.suggestion
        return {
            "text": suggestion.text,
            "situation": suggestion.situation,
            "mood": suggestion.sentiment.label,
            "emoji": tuple(offer.emoji for offer in suggestion.emoji),
            "more": suggestion.more,
            "others": suggestion.others,
            "version": self.version,
            "sober": self.sober,
        }
