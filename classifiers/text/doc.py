"""Reads a message once: its words, its emoji and its language."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..errors import MojimateError
from ..languages.wordlists import table
from .chinese import HAN, HAS_HAN, segment, to_simplified
from .emoji import EMOJI_RUN, emoji_in
from .language import is_unsupported
from .spelling import spelled

MAX_TEXT_LENGTH = 20_000
PUNCTUATION = frozenset(",.?!…")

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
_ADDRESS = re.compile(
    r"(?:https?|ftp|tg)://[!-~]+|(?<![a-z0-9])(?:www\.|t\.me/)[!-~]+"
    r"|(?<![a-z0-9_.+-])[a-z0-9_.+-]{1,64}@[a-z0-9-]+\.[a-z0-9.-]+"
    r"|(?<![a-z0-9.-])[a-z0-9][a-z0-9.-]{0,80}\.(?:com|org|net|io|cn|gov|edu)(?![a-z])(?:/[!-~]*)?"
    r"|@[a-z0-9_]+|(?<![a-z])https?(?![a-z])"
)
_ADDRESS_HINT = re.compile(r"[@/]|\.[a-z]|http")
_PLATFORM_CODE = re.compile(r"\[([^\[\]\s]{1,12})\]")
_EMOTICONS = {
    "😭": r"[:;=]'-?\(+|t[_.^]t|qaq|;[_-];",
    "😠": r">:-?\(+",
    "🙁": r"[:=]-?[(\[]+",
    "😊": r"[:=]-?[)\]]+|\^[_.-]?\^",
    "😄": r"[:=]-?d+|xd+",
    "😉": r";-?\)+",
    "😛": r"[:;]-?p",
    "😕": r":-?[/\\](?!/)",
    "😮": r":-?o|o[_.]o",
    "😑": r"-_+-|=_=|:-?\|",
    "😣": r">[_.]<|orz",
    "💔": r"</3+",
    "❤️": r"<3+",
}
_EMOTICON_EMOJI = list(_EMOTICONS)
_EMOTICON = re.compile(
    # One that starts with a colon may touch the word before it, as in "sorry:(".
    r"(?:(?<![a-z0-9])|(?<=[a-z])(?=:))(?:"
    + "|".join(f"({pattern})" for pattern in _EMOTICONS.values())
    + r")(?![a-z0-9])"
)
_EMOTICON_HINT = re.compile(r"[:;=^_<>]|xd|qaq|orz|t\.t|o\.o")
_INVISIBLE = re.compile("[\x00-\x08\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_APOSTROPHE = re.compile("[‘’ʼ´]")
_STRETCHED_HAN = re.compile(f"([{HAN}])\\1{{3,}}")
_STRETCHED_DIGIT = re.compile(r"([356])\1{3,}")
_TOKEN = re.compile(
    f"([{HAN}]+)( +(?=[{HAN}]))?|([^\\W\\d_{HAN}]+(?:'[a-z]+)?)|(\\+1(?!\\d)|\\d+)"
    r"|([,.?!;:。、\n][,.?!;:。、\s]*)"
)


@dataclass(slots=True, eq=False)
class Doc:
    """A text as the classifiers see it."""

    text: str
    words: tuple[str, ...]
    """Lower case and Simplified, with one of `PUNCTUATION` between clauses."""
    emoji: tuple[str, ...] = ()
    """Its own emoji, and those that its emoticons stand for."""
    language: str | None = None
    """`zh-Hans`, `zh-Hant` or `en`; None where it has no letters or is in another language."""
    unsupported: bool = False
    has_code: bool = False
    has_address: bool = False
    computed: dict[object, Any] = field(default_factory=dict, repr=False)
    """What one classifier has worked out and the next can reuse."""

    @property
    def is_chinese(self) -> bool:
        return self.language is not None and self.language != "en"


@cache
def platform_codes() -> dict[str, str]:
    """Emoji by the lower-case name that Weibo, Douyin, Bilibili or Xiaohongshu gives them."""
    codes = {to_simplified(code.lower()): symbol for code, symbol in table("emoticons.tsv")[1:]}
    return codes | {code + "r": symbol for code, symbol in codes.items()}


def _mark(punctuation: str) -> str:
    if "?" in punctuation:
        return "?"
    if "!" in punctuation:
        return "!"
    if ".." in punctuation or "。。" in punctuation:
        return "…"
    return "." if punctuation[0] in ".。\n" else ","


def _words(plain: str) -> list[str]:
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
    return words


def read(text: str, max_length: int = MAX_TEXT_LENGTH) -> Doc:
    """Normalise and split a text. Links, mentions and code are left out."""
    if len(text) > max_length:
        raise MojimateError(f"The text has {len(text):,} characters; the limit is {max_length:,}.")
    emoji: list[str] = []

    def take_platform_code(match: re.Match[str]) -> str:
        symbol = platform_codes().get(match[1])
        emoji.extend([symbol] if symbol else [])
        return " " if symbol else match[0]

    def take_emoticon(match: re.Match[str]) -> str:
        emoji.append(_EMOTICON_EMOJI[(match.lastindex or 1) - 1])
        return " "

    plain, code_spans = _CODE.subn(" ", text) if "`" in text else (text, 0)
    language = None
    if not plain.isascii():
        if EMOJI_RUN.search(plain):  # before NFKC, which would spell out ™️ and ‼️
            emoji += emoji_in(plain)
            plain = EMOJI_RUN.sub(" ", plain)
        plain = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _INVISIBLE.sub("", plain)))
        if HAS_HAN.search(plain):
            typed, plain = plain, to_simplified(plain)
            language = "zh-Hans" if plain == typed.replace("著", "着") else "zh-Hant"
    plain = plain.lower()
    plain, addresses = _ADDRESS.subn(" ", plain) if _ADDRESS_HINT.search(plain) else (plain, 0)
    if "[" in plain:
        plain = _PLATFORM_CODE.sub(take_platform_code, plain)
    if _EMOTICON_HINT.search(plain):
        plain = _EMOTICON.sub(take_emoticon, plain)
    words = _words(plain)
    unsupported = is_unsupported(plain, words)
    if language is None and any(word[0].isalpha() for word in words):
        language = "en"
    return Doc(
        text,
        tuple(words),
        tuple(emoji),
        None if unsupported else language,
        unsupported,
        has_code=bool(code_spans),
        has_address=bool(addresses),
    )


def key_of(message: Doc) -> str:
    letters = "".join(word for word in message.words if word not in PUNCTUATION).replace("'", "")
    return (letters or "".join(message.words)) + "".join(message.emoji) or message.text.strip()


def message_key(text: str) -> str:
    """The same for a message however it is cased, spaced or punctuated."""
    return key_of(read(text))
