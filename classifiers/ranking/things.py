"""Finds the things that a message is about: 火锅 🍲, "flight" ✈️, "bunnies" 🐰."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from ..languages.wordlists import entries, table, word_sets
from ..text.chinese import HAN, frequency
from ..text.doc import PUNCTUATION
from ..text.emoji import qualified
from ..text.spelling import spelled, stems

_TERM_PART = re.compile(f"[{HAN}]+|[^\\W\\d_{HAN}]+(?:'[a-z]+)?|\\d+")
_NEGATION_REACH = 3
_WORDS_KEPT = 4096
_COMMON_WORD = 200


class Rank(IntEnum):
    KEYWORD = 1
    NAME = 2
    EVERYDAY = 3
    FESTIVAL = 4


@dataclass(frozen=True, slots=True)
class Thing:
    """An idiom is a thing without emoji: it uses up its words and offers nothing."""

    term: str
    emoji: tuple[str, ...]
    rank: Rank


def _joined(left: str, right: str) -> str:
    return f"{left} {right}" if left[-1:].isascii() and left and right.isascii() else left + right


def term_key(term: str) -> str:
    key = ""
    for part in _TERM_PART.findall(term.lower().replace("’", "'").replace("著", "着")):
        key = _joined(key, spelled(part) if "'" in part else part)
    return key


def _written_things() -> dict[str, Thing]:
    things: dict[str, Thing] = {}
    for name, rank in (
        ("things_en.tsv", Rank.EVERYDAY),
        ("things_zh.tsv", Rank.EVERYDAY),
        ("festivals.tsv", Rank.FESTIVAL),
    ):
        for symbols, terms in table(name):
            emoji = tuple(map(qualified, symbols.split()))
            things |= {key: Thing(key, emoji, rank) for key in map(term_key, terms.split(","))}
    return things


class Things:
    """Unicode's names and keywords, outranked by the everyday words of the lexicon."""

    def __init__(self, names: Mapping[str, str], keywords: Mapping[str, str]) -> None:
        self._things = {
            term: Thing(term, tuple(symbols.split()), rank)
            for terms, rank in ((keywords, Rank.KEYWORD), (names, Rank.NAME))
            for term, symbols in terms.items()
        }
        # An incidental word means its emoji only as a whole message.
        self._incidental = {term_key(word) for word in entries("incidental.txt")}
        self._alone = {term: self._things.pop(term) for term in self._incidental & {*self._things}}
        self._things |= _written_things()
        idioms = (term_key(idiom) for idiom in entries("idioms.txt"))
        self._things |= {idiom: Thing(idiom, (), Rank.EVERYDAY) for idiom in idioms}
        self._beginnings = {
            term[:end]
            for term in self._things
            for end in range(1, len(term))
            if term[end] == " " or not term[end - 1 : end + 1].isascii()
        }
        grammar = word_sets("grammar.txt")
        self._negators, self._not_negated = grammar["negators"], grammar["not_negated"]
        self._look_up = lru_cache(_WORDS_KEPT)(self._thing_of_word)

    def _inflected(self, before: str, word: str) -> Thing | None:
        if thing := self._things.get(_joined(before, word)):
            return thing
        if word.isascii() and (before or word not in self._incidental):
            for stem in stems(word):
                thing = self._things.get(_joined(before, stem))
                if thing and (word[-1] == "s" or thing.rank >= Rank.EVERYDAY):
                    return thing
        return None

    def _thing_of_word(self, word: str) -> tuple[Thing | None, str | None]:
        """The thing that a word names, and its spelling as the first word of a longer term."""
        forms = [word, *stems(word)] if word.isascii() else [word]
        beginning = next((form for form in forms if form in self._beginnings), None)
        thing = self._inflected("", word)
        if thing is None and not word.isascii() and word not in self._incidental:
            thing = self._inside_compound(word)
        return thing, beginning

    def _inside_compound(self, word: str) -> Thing | None:
        """jieba keeps 吃火锅 whole. In a proverb, the rest is no common word of its own."""
        splits = [(word[at:], word[:at]) for at in range(1, len(word) - 1)]
        splits += [(word[:at], word[at:]) for at in range(len(word) - 1, 1, -1)]
        for term, rest in splits:
            thing = self._things.get(term)
            if thing and thing.rank >= Rank.EVERYDAY and frequency(rest) >= _COMMON_WORD:
                return thing
        return None

    def _is_negated(self, words: Sequence[str], start: int) -> bool:
        for at in range(start - 1, max(start - _NEGATION_REACH, 0) - 1, -1):
            if words[at] in PUNCTUATION or words[at] in self._not_negated:
                return False
            if words[at] in self._negators:
                return not (at and words[at - 1] in (words[at + 1], words[at][1:]))  # 吃不吃
        return False

    def find(self, words: Sequence[str]) -> list[Thing]:
        """The things in a message, the best ranked first."""
        found: list[Thing] = []
        start = 0
        while start < len(words):
            thing, beginning = self._look_up(words[start])
            end = at = start + 1
            while beginning and at < len(words):
                if longer := self._inflected(beginning, words[at]):
                    thing, end = longer, at + 1
                beginning = _joined(beginning, words[at])
                beginning = beginning if beginning in self._beginnings else None
                at += 1
            if thing and thing.emoji and not self._is_negated(words, start):
                found.append(thing)
            start = end
        if not found and len(words) == 1 and words[0] in self._alone:
            named = self._alone[words[0]]
            return [Thing(named.term, named.emoji, Rank.KEYWORD)] if named.rank == Rank.NAME else []
        return sorted(dict.fromkeys(found), key=lambda thing: -thing.rank)
