"""Splits normalised text into words."""

import re

from .chinese import HAN, segment
from .spelling import spelled

PUNCTUATION = frozenset(",.?!…")
MARKS = "\u0900-\u0903\u093a-\u094f\u0951-\u0957\u0962\u0963"  # vowels that combine with a letter

_STRETCHED_HAN = re.compile(f"([{HAN}])\\1{{3,}}")
_STRETCHED_DIGIT = re.compile(r"([356])\1{3,}")
_LETTER = f"[^\\W\\d_{HAN}]"
_TOKEN = re.compile(
    f"([{HAN}]+)( +(?=[{HAN}]))?|({_LETTER}(?:{_LETTER}|[{MARKS}])*+(?:'[a-z]+)?)"
    r"|(\+1(?!\d)|\d+)|([,.?!;:。、\n][,.?!;:。、\s]*)"
)


def _mark(punctuation: str) -> str:
    if "?" in punctuation:
        return "?"
    if "!" in punctuation:
        return "!"
    if ".." in punctuation or "。。" in punctuation:
        return "…"
    return "." if punctuation[0] in ".。\n" else ","


def split_words(plain: str) -> tuple[str, ...]:
    """With one of `PUNCTUATION` between clauses."""
    words: list[str] = []
    for han, pause, letters, number, punctuation in _TOKEN.findall(plain):
        if letters:
            words.append(spelled(letters))
        elif han:
            words += segment(_STRETCHED_HAN.sub(r"\1\1\1", han))
            if pause:  # in Chinese a space stands for a comma
                words.append(",")
        elif number:
            words.append(_STRETCHED_DIGIT.sub(r"\1\1\1", number))
        elif (mark := _mark(punctuation)) in "?!…" or (words and words[-1] not in PUNCTUATION):
            words.append(mark)
    if words and words[-1] in ",.":
        words.pop()
    return tuple(words)
