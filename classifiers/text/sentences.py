"""Finds the sentences and list items of a text as it was typed."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .emoji import EMOJI_RUN

Span = tuple[int, int]

_UNTOUCHABLE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]+`|(?:https?://|ftp://|tg://|www\.|t\.me/)[^\s`\u3000-\u303f\uff00-\uff65]+",
    re.DOTALL | re.IGNORECASE,
)
_MASK = "\ufffc"
_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"[ \t]*+(?:[-*•·–—▪◦]|\d{1,2}[.)、．）])(?:[ \t]++|(?=[\u3400-\u9fff]))")
# A stop ends a sentence only before a space, so that 3.5 and example.org stay whole.
# An emoji or a face after the stop belongs to the sentence before it.
_END = re.compile(
    r"(?:(?<![.!?…؟।])[.!?…؟।]++[\"'”’»)]*+(?=\s)|[。！？]++[”’」』）]*+)"
    f"(?: ?(?>{EMOJI_RUN.pattern})| [:;]-?[()DP](?!\\S))?|\\Z"
)
_ABBREVIATION = re.compile(r"(?<![^\s.])(?:[^\W\d]|[A-Z][a-z]?[rst]|Prof|Sra|etc|vs)\.\Z")
_LONGEST_ABBREVIATION = 5
_FEWEST_ITEMS = 2
# In Chinese a space stands for a comma.
_COMMA = re.compile(r"[,;،] ++|[，；] *+|(?<=[\u3400-\u9fff]) ++(?=[\u3400-\u9fff])")
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\s\u3400-\u9fff]+")
_SHORTEST_CLAUSE = 3  # words
_LONG_SENTENCE = 10


class Sentence(NamedTuple):
    start: int
    end: int
    is_item: bool = False
    """Of a list. It starts after its bullet."""
    is_clause: bool = False
    """A part of a long sentence, without its comma."""


def _masked(text: str, protected: Iterable[Span]) -> str:
    """Of the same length, with nothing left in a link or code that could end a sentence."""
    letters = list(text)
    for start, end in (*protected, *(match.span() for match in _UNTOUCHABLE.finditer(text))):
        letters[start:end] = _MASK * len(letters[start:end])
    return "".join(letters)


def _in_line(text: str, start: int, end: int) -> Iterator[Sentence]:
    for stop in _END.finditer(text, start, end):
        tail = max(start, stop.end() - _LONGEST_ABBREVIATION)
        if stop.end() == end or not _ABBREVIATION.search(text, tail, stop.end()):
            own = text[start : stop.end()]
            if own.strip():
                yield Sentence(stop.end() - len(own.lstrip()), start + len(own.rstrip()))
            start = stop.end()


def _clauses(text: str, sentence: Sentence) -> list[Sentence]:
    """People run a whole day together with commas. A short piece stays with its neighbour."""
    start, end = sentence.start, sentence.end
    words = [word.start() for word in _WORD.finditer(text, start, end)]
    found = []
    for comma in _COMMA.finditer(text, start, end) if len(words) >= _LONG_SENTENCE else ():
        before = bisect_left(words, comma.start()) - bisect_left(words, start)
        if min(before, len(words) - bisect_left(words, comma.end())) >= _SHORTEST_CLAUSE:
            found.append(Sentence(start, comma.start(), is_clause=True))
            start = comma.end()
    return [*found, Sentence(start, end, is_clause=bool(found))]


def sentences(text: str, protected: Iterable[Span] = ()) -> list[Sentence]:
    """None starts or ends inside a link, code or a `protected` span."""
    text = _masked(text, protected)
    lines = [line.span() for line in _LINE.finditer(text)]
    bullets = [_BULLET.match(text, start, end) for start, end in lines]
    is_list = sum(map(bool, bullets)) >= _FEWEST_ITEMS
    found: list[Sentence] = []
    for (start, end), bullet in zip(lines, bullets, strict=True):
        if bullet and is_list:
            found.append(Sentence(bullet.end(), end, is_item=True))
        else:
            found += (part for one in _in_line(text, start, end) for part in _clauses(text, one))
    return [one for one in found if any(map(str.isalpha, text[one.start : one.end]))]
