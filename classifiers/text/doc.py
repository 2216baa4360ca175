"""Reads a message once: its words, its emoji, its languages and what is negated."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import MojimateError
from ..languages import Language, default_language
from .chinese import HAS_HAN
from .language import identify
from .negation import negated_words
from .normalise import normalise, unstyled
from .spelling import folded
from .words import MARKS, PUNCTUATION, split_words

MAX_TEXT_LENGTH = 20_000

_STRETCHED = re.compile(r"(\D)\1{3,}")
_MARK = re.compile(f"[{MARKS}]")


@dataclass(eq=False)
class Doc:
    """A text as the classifiers see it."""

    text: str
    words: tuple[str, ...]
    """Lower case and Simplified, with one of `PUNCTUATION` between clauses."""
    emoji: tuple[str, ...] = ()
    """Its own emoji, and those that its emoticons stand for."""
    language: str | None = None
    """Such as `en` or `zh-Hant`; None where it has no letters or is in an unknown language."""
    unsupported: bool = False
    has_code: bool = False
    has_address: bool = False
    plain: str = ""
    """The normalised text, unsplit, for the encoder."""
    languages: tuple[Language, ...] = field(default_factory=lambda: (default_language(),))
    """Those whose word lists apply, the likeliest first."""
    is_styled: bool = False
    computed: dict[object, Any] = field(default_factory=dict, repr=False)
    """What one classifier has worked out and the next can reuse."""

    @property
    def is_chinese(self) -> bool:
        return HAS_HAN.search(self.plain) is not None

    @cached_property
    def folded(self) -> tuple[str, ...]:
        """The words without accents."""
        kept = self.languages[0].kept_accents
        return self.words if self.plain.isascii() else tuple(folded(w, kept) for w in self.words)

    @cached_property
    def negated(self) -> tuple[bool, ...]:
        return negated_words(self.folded, self.languages)


def read(
    text: str,
    max_length: int = MAX_TEXT_LENGTH,
    *,
    hint: str | None = None,
    known: Language | None = None,
) -> Doc:
    """Links, mentions and code are left out.

    `hint` is the language that the writer has set, and `known` one that needs no identifying.
    """
    if len(text) > max_length:
        raise MojimateError(f"The text has {len(text):,} characters; the limit is {max_length:,}.")
    ordinary = unstyled(text)
    plain, emoji, has_code, has_address, is_traditional = normalise(ordinary)
    words = split_words(plain)
    languages, has_letters, unsupported = identify(words, hint, known)
    tags = languages[0].tags
    tag = tags["traditional" if is_traditional else "simplified"] if tags else languages[0].code
    return Doc(
        text,
        words,
        emoji,
        tag if has_letters and not unsupported else None,
        unsupported,
        has_code,
        has_address,
        _STRETCHED.sub(r"\1\1\1", plain).strip(),
        languages,
        ordinary != text,
    )


def key_of(doc: Doc) -> str:
    """The same for a message however it is cased, spaced or punctuated.

    Stored corrections are found by it, and many have no text to make it again: it cannot change.
    """
    words, emoji = doc.words, doc.emoji
    if doc.is_styled or _MARK.search(doc.plain):
        plain, emoji, *_ = normalise(doc.text)
        latin = [letter.isascii() for letter in plain if letter.isalpha()]
        # Among Chinese or English words, the first release dropped combining marks.
        is_borrowed = doc.is_chinese or 2 * sum(latin) >= len(latin)
        words = split_words(_MARK.sub(" ", plain) if is_borrowed else plain)
    letters = "".join(word for word in words if word not in PUNCTUATION).replace("'", "")
    return (letters or "".join(words)) + "".join(emoji) or doc.text.strip()


def message_key(text: str) -> str:
    return key_of(read(text))
