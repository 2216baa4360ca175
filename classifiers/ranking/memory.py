"""Puts a person's and a group's own choices before the model's."""

from collections.abc import Iterator
from functools import cache, lru_cache

import Stemmer

from ..languages import Language
from ..languages.phrasebook import read_situations
from ..text.chinese import HAS_HAN
from ..text.doc import Doc, key_of, read
from ..text.emoji import family
from ..text.spelling import folded
from ..types import Memory, Offer

_HABIT_LEADS_FROM = 2
_MAX_HABITS = 2
# Two such messages have only their form in common, so a habit just reorders what fits them anyway.
_ON_ANY_TOPIC = {"notice", "question", "activity", "plan", "request", "small_talk", "advice"}
_SHORTEST_ROOT = 4
_LONGEST_ENDING = 3


@cache
def _stemmer(name: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(name, 0)


def stem(word: str, language: Language) -> str:
    root = _stemmer(language.stemmer).stemWord(word) if language.stemmer else word
    return folded(root, language.kept_accents)


@lru_cache(maxsize=4096)
def _read_term(term: str, language: Language) -> tuple[list[tuple[str, str]], str]:
    doc = read(term)
    return [(word, stem(word, language)) for word in doc.words], key_of(doc)


def _is_form_of(word: tuple[str, str], term: tuple[str, str]) -> bool:
    """Each is a word and its stem. Stemmers cut loanwords unevenly: деплой, but деплоя."""
    root, ending = term[0][:-1], len(word[0]) - len(term[0]) + 1
    is_loanword = not root.isascii() and len(root) >= _SHORTEST_ROOT and word[0].startswith(root)
    return word[1] == term[1] or (is_loanword and ending <= _LONGEST_ENDING)


def corrected(memory: Memory) -> list[Offer]:
    return [Offer(emoji, 1.0, "memory", "your correction") for emoji in memory.emoji]


def taught(memory: Memory, message: Doc) -> Iterator[Offer]:
    if not memory.taught:
        return
    language, key = message.languages[0], key_of(message)
    words = [(word, stem(word, language)) for word in message.words]
    for term, emoji in memory.taught.items():
        parts, its_key = _read_term(term, language)
        if HAS_HAN.search(its_key):  # jieba may cut the same characters differently in a sentence
            is_mentioned = its_key in key
        else:
            starts = range(len(words) - len(parts) + 1) if parts else ()
            runs = (words[at : at + len(parts)] for at in starts)
            is_mentioned = any(all(map(_is_form_of, run, parts)) for run in runs)
        if is_mentioned:
            yield Offer(emoji, 1.0, "group", term)


@cache
def _usual_emoji(situation: str) -> set[str]:
    return {family(e) for s in read_situations() if s.name == situation for e in s.emoji + s.also}


def with_habits(offers: list[Offer], memory: Memory, situation: str) -> list[Offer]:
    """An emoji chosen once in this situation comes second; chosen again, it leads."""
    chosen = memory.habits.get(situation, {})
    if chosen and situation in _ON_ANY_TOPIC:
        fitting = _usual_emoji(situation) | {family(offer.emoji) for offer in offers}
        chosen = {emoji: times for emoji, times in chosen.items() if family(emoji) in fitting}
    leading, following = [], []
    for emoji in sorted(chosen, key=lambda emoji: -chosen[emoji])[:_MAX_HABITS]:
        times = chosen[emoji]
        habit = Offer(emoji, times / (times + 1), "memory", f"your habit for {situation}")
        if times >= _HABIT_LEADS_FROM or any(offer.emoji == emoji for offer in offers[:1]):
            leading.append(habit)
        elif times:
            following.append(habit)
    return [*leading, *offers[:1], *following, *offers[1:]]
