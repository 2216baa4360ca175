"""Finds the things that a message is about: 火锅 🍲, "flight" ✈️, "котики" 🐱."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
import Stemmer

from ..languages import Language, lines_of, table_of
from ..models.base import BaseModel
from ..models.encoder import Encoded, Encoder
from ..models.folder import Array, unpack_strings
from ..models.heads import unit
from ..text.chinese import HAS_HAN, frequency
from ..text.doc import Doc
from ..text.emoji import qualified
from ..text.normalise import normalise, unstyled
from ..text.spelling import folded
from ..text.wordlists import listed
from ..text.words import split_words

_COMMON_WORD = 200  # in jieba's dictionary
_SAME_WORD = 0.55  # how alike two words with one stem must be: "gatos" is "gato", "caso" no "casa"
_OTHER_SENSE = 0.3
_USUALLY_MEANT = 0.9
_LONGEST_ENDING = 2
_MOST_JUDGED = 6


class Rank(IntEnum):
    ALONE = 0
    """It means its emoji only as a whole message."""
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
    chance: float = _USUALLY_MEANT
    """That the word has this sense here."""


def term_words(term: str) -> Sequence[str]:
    """Han characters stand singly, since jieba may cut a term differently in a sentence."""
    plain = unicodedata.normalize("NFKC", unstyled(term)).lower().replace("\u200c", "")
    if HAS_HAN.search(plain):
        return [letter for letter in plain.replace("著", "着") if letter.isalnum()]
    return [
        word for word in split_words(plain.replace("’", "'")) if word.isalnum() or len(word) > 1
    ]


def sense_examples(language: Language) -> Iterator[tuple[str, str, bool]]:
    """Each word that has another sense, in a sentence, and whether it means its thing there."""
    for sign, sentence in table_of(language.folder / "senses.tsv"):
        before, _, rest = sentence.partition("[")
        word, _, after = rest.partition("]")
        yield normalise(word).plain, before + word + after, sign == "+"


@cache
def _ambiguous_words(language: Language) -> frozenset[str]:
    return frozenset(word for word, _, _ in sense_examples(language))


def sense_features(encoder: Encoder, encoded: Encoded, word: str) -> Array | None:
    """A word's meaning in the text, then that beside its own. None if its part was not read."""
    if (here := encoder.word_in_context(encoded, word)) is None:
        return None
    return np.concatenate([here, here * unit(encoder.word_vectors([word])[0]) * len(here) ** 0.5])


@cache
def _emoji_of(symbols: str) -> tuple[str, ...]:
    """Shared by every term, in every language, that has them."""
    return tuple(map(qualified, symbols.split()))


class _Index:
    """One language's terms: Unicode's names and keywords, outranked by its everyday words."""

    def __init__(self, base: BaseModel, language: Language) -> None:
        self._encoder, self._accents = base.encoder, language.kept_accents
        self._stemmer = Stemmer.Stemmer(language.stemmer, 0) if language.stemmer else None
        self._exact: dict[str, Thing] = {}
        self._accented: dict[str, Thing] = {}  # "avó" is not "avô"
        self._stemmed: dict[str, list[Thing]] = {}
        self._beginnings: set[str] = set()
        self.incidental = {
            folded(word, self._accents)
            for word in (
                *lines_of(language.folder / "incidental.txt"),
                *language.listed("function_words"),
            )
        }
        names = base.thing_names.get(language.code)
        for line in [] if names is None else unpack_strings(names):
            term, symbols, number = line.split("\t")
            if folded(term, self._accents) not in self.incidental:
                self._add(term, symbols, Rank(int(number)))
            elif int(number) != Rank.KEYWORD:
                self._add(term, symbols, Rank.ALONE)
        for name, rank in (("things.tsv", Rank.EVERYDAY), ("festivals.tsv", Rank.FESTIVAL)):
            for symbols, terms in table_of(language.folder / name):
                for term in terms.split(","):
                    self._add(term.strip(), symbols, rank)
        for idiom in lines_of(language.folder / "idioms.txt"):
            self._add(idiom, "", Rank.EVERYDAY)

    def _stem(self, word: str) -> str:
        return folded(self._stemmer.stemWord(word) if self._stemmer else word, self._accents)

    def _add(self, term: str, symbols: str, rank: Rank) -> None:
        words = term_words(term)
        thing = Thing(term, _emoji_of(symbols), rank)
        stems = list(map(self._stem, words))
        self._exact[bare := folded(joined := "".join(words), self._accents)] = thing
        if bare != joined:
            self._accented[joined] = thing
        if self._stemmer and rank >= Rank.NAME:
            self._stemmed.setdefault("".join(stems), []).insert(0, thing)
        self._beginnings.update("".join(stems[:end]) for end in range(1, len(stems)))

    def _is_form_of(self, word: str, term: str) -> bool:
        is_near = len(word) <= len(term) + _LONGEST_ENDING < 2 * len(term)
        if is_near and folded(term, self._accents) in word:
            return True
        one, other = unit(self._encoder.word_vectors([word, term]))
        return bool(one @ other >= _SAME_WORD)

    def _inside_compound(self, word: str) -> Thing | None:
        """jieba keeps 吃火锅 whole. In a proverb, the rest is no common word of its own."""
        splits = [(word[at:], word[:at]) for at in range(1, len(word) - 1)]
        splits += [(word[:at], word[at:]) for at in range(len(word) - 1, 1, -1)]
        for term, rest in splits:
            thing = self._exact.get(term)
            if thing and thing.rank >= Rank.EVERYDAY and frequency(rest) >= _COMMON_WORD:
                return thing
        return None

    @lru_cache(maxsize=8192)  # noqa: B019, since one for each language would add up
    def _look_up(self, words: tuple[str, ...]) -> tuple[Thing | None, bool]:
        """The thing that the words name, and whether a longer term begins with them."""
        exact, stems = folded("".join(words), self._accents), "".join(map(self._stem, words))
        thing = self._accented.get("".join(words)) or self._exact.get(exact)
        if len(words) > 1:
            # "jet lag" is "jetlag", but small words and mere stems make no compound: "me at".
            if not thing or any(folded(word, self._accents) in self.incidental for word in words):
                named = (thing, *self._stemmed.get(stems, ()))
                thing = next((t for t in named if t and len(term_words(t.term)) > 1), None)
        elif exact in self.incidental:
            thing = thing if thing and thing.term == words[0] else None
        elif not thing or thing.rank == Rank.KEYWORD:
            if HAS_HAN.match(exact):
                thing = self._inside_compound(exact) or thing
            else:
                forms = (t for t in self._stemmed.get(stems, ()) if self._is_form_of(exact, t.term))
                thing = next(forms, thing)
        return thing, stems in self._beginnings

    def longest(self, words: tuple[str, ...], start: int) -> tuple[Thing | None, int]:
        """The longest term at a place, and where it ends."""
        found: tuple[Thing | None, int] = None, start + 1
        for end in range(start + 1, len(words) + 1):
            thing, goes_on = self._look_up(words[start:end])
            found = (thing, end) if thing else found
            if not goes_on:
                break
        return found


class Things:
    def __init__(self, base: BaseModel) -> None:
        self._base = base
        self._index = cache(lambda language: _Index(base, language))

    def _mentions(self, doc: Doc) -> Iterator[tuple[Thing, slice]]:
        indexes, start = list(map(self._index, doc.languages)), 0
        while start < len(doc.words):
            matches = [index.longest(doc.words, start) for index in indexes]
            thing, end = max(matches, key=lambda match: (match[1], match[0] is not None))
            # Other languages' words are borrowed, unless they look like the text's own.
            if end == start + 1 and doc.folded[start] in indexes[0].incidental:
                thing = matches[0][0]
            if thing and thing.emoji and not doc.negated[start]:
                yield thing, slice(start, end)
            start = end

    def _chance(self, doc: Doc, span: slice) -> float:
        """That the words mean the thing, and not a person, a brand or a term of art."""
        neighbours = {
            "titles": doc.folded[span.start - 1 : span.start],
            "titles_after": doc.folded[span.stop : span.stop + 1],
        }
        if any(listed(doc.languages, kind).intersection(own) for kind, own in neighbours.items()):
            return 0.0
        word = " ".join(doc.words[span])
        if len(doc.words) == 1 or not any(word in _ambiguous_words(own) for own in doc.languages):
            return _USUALLY_MEANT
        if (
            row := sense_features(self._base.encoder, self._base.reader.encoded(doc), word)
        ) is None:
            return _USUALLY_MEANT
        return _USUALLY_MEANT * float(self._base.sense.probabilities(row[None])[0, 1])

    def find(self, doc: Doc) -> list[Thing]:
        """The things in a message, the best ranked first."""
        first: dict[Thing, slice] = {}
        for thing, span in self._mentions(doc):
            if thing.rank > Rank.ALONE or len(doc.words) == 1:
                first.setdefault(thing, span)
        ranked = sorted(first, key=lambda thing: -thing.rank)[:_MOST_JUDGED]
        judged = (replace(thing, chance=self._chance(doc, first[thing])) for thing in ranked)
        return [thing for thing in judged if thing.chance >= _OTHER_SENSE]
