"""Puts a person's and a group's own choices before the model's."""

from collections.abc import Iterator
from functools import lru_cache

from ..text.doc import Doc, key_of, read
from ..types import Memory, Offer

_HABIT_LEADS_FROM = 2
_MAX_HABITS = 2


@lru_cache(maxsize=4096)
def _taught_words(term: str) -> tuple[tuple[str, ...], str]:
    message = read(term)
    return message.words, key_of(message)


def _mentions(message: Doc, term: str) -> bool:
    words, key = _taught_words(term)
    if not key.isascii():  # jieba may cut the same characters differently in a sentence
        return key in key_of(message)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(message.words)} "


def corrected(memory: Memory) -> list[Offer]:
    return [Offer(emoji, 1.0, "memory", "your correction") for emoji in memory.emoji]


def taught(memory: Memory, message: Doc) -> Iterator[Offer]:
    for term, emoji in memory.taught.items():
        if _mentions(message, term):
            yield Offer(emoji, 1.0, "group", term)


def with_habits(offers: list[Offer], memory: Memory, situation: str) -> list[Offer]:
    """An emoji chosen once in this situation comes second; chosen again, it leads."""
    chosen = memory.habits.get(situation, {})
    leading, following = [], []
    for emoji in sorted(chosen, key=lambda emoji: -chosen[emoji])[:_MAX_HABITS]:
        times = chosen[emoji]
        habit = Offer(emoji, times / (times + 1), "memory", f"your habit for {situation}")
        if times >= _HABIT_LEADS_FROM or any(offer.emoji == emoji for offer in offers[:1]):
            leading.append(habit)
        elif times:
            following.append(habit)
    return [*leading, *offers[:1], *following, *offers[1:]]
