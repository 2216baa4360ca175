"""Evens out the ways in which the same words are typed, and sets aside what is not words."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..languages import table_of
from .chinese import HAS_HAN, to_simplified
from .emoji import EMOJI_RUN, emoji_in
from .spelling import parted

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

_PLAIN_LETTERS = str.maketrans(
    "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢİ،؟।",
    "abcdefghijklmnopqrstuvwyzi,?.",
    "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0640",  # Arabic's optional marks
)
_HASHTAG = re.compile(r"(?<![!-~])#\w+")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_#]")
_SPACED_OUT = re.compile(r"(?<!\S)[A-Za-z](?: {1,3}[A-Za-z](?![^\s,.!?])){3,}")


class Normalised(NamedTuple):
    plain: str
    emoji: tuple[str, ...]
    has_code: bool
    has_address: bool
    is_traditional: bool


@cache
def platform_codes() -> dict[str, str]:
    """Emoji by the lower-case name that Weibo, Douyin, Bilibili or Xiaohongshu gives them."""
    rows = table_of(Path(__file__).with_name("emoticons.tsv"))[1:]
    codes = {to_simplified(code.lower()): symbol for code, symbol in rows}
    return codes | {code + "r": symbol for code, symbol in codes.items()}


def _closed_up(spaced: re.Match[str]) -> str:
    return " ".join(parted(word.replace(" ", "")) for word in spaced[0].split("  "))


def _opened_up(tag: re.Match[str]) -> str:
    return " ".join(map(parted, _WORD_START.split(tag[0])))


def unstyled(text: str) -> str:
    """Small capitals, s p a c e d letters and #JoinedHashtags as ordinary words."""
    if not text.isascii():
        text = text.translate(_PLAIN_LETTERS)
    if "#" in text:
        text = _HASHTAG.sub(_opened_up, text)
    return _SPACED_OUT.sub(_closed_up, text)


def normalise(text: str) -> Normalised:
    """Lower case and Simplified, without emoji, emoticons, links, mentions or code.

    Stored corrections are found by what this gives, so a new refinement belongs in `unstyled`.
    """
    emoji: list[str] = []

    def take_platform_code(match: re.Match[str]) -> str:
        symbol = platform_codes().get(match[1])
        emoji.extend([symbol] if symbol else [])
        return " " if symbol else match[0]

    def take_emoticon(match: re.Match[str]) -> str:
        emoji.append(_EMOTICON_EMOJI[(match.lastindex or 1) - 1])
        return " "

    plain, code_spans = _CODE.subn(" ", text) if "`" in text else (text, 0)
    is_traditional = False
    if not plain.isascii():
        if EMOJI_RUN.search(plain):  # before NFKC, which would spell out ™️ and ‼️
            emoji += emoji_in(plain)
            plain = EMOJI_RUN.sub(" ", plain)
        plain = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _INVISIBLE.sub("", plain)))
        if HAS_HAN.search(plain):
            typed, plain = plain, to_simplified(plain)
            is_traditional = plain != typed.replace("著", "着")
    plain = plain.lower()
    plain, addresses = _ADDRESS.subn(" ", plain) if _ADDRESS_HINT.search(plain) else (plain, 0)
    if "[" in plain:
        plain = _PLATFORM_CODE.sub(take_platform_code, plain)
    if _EMOTICON_HINT.search(plain):
        plain = _EMOTICON.sub(take_emoticon, plain)
    return Normalised(plain, tuple(emoji), bool(code_spans), bool(addresses), is_traditional)
