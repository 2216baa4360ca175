"""Emoji as symbols: finding whole sequences, spelling them, and their variants."""

import re
from functools import cache, lru_cache

import emoji as unicode_emoji

SKIN_TONES = "\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_PRESENTATION = "\ufe0f"
_JOINER = "\u200d"
_TONE_OR_PRESENTATION = re.compile(f"[{SKIN_TONES}\ufe0e{_PRESENTATION}]")
_GENDER = re.compile(f"{_JOINER}[♀♂]")

# Wider than the emoji themselves: it only spares the exact, slow search the rest of the text.
EMOJI_RUN = re.compile(
    "(?:[0-9#*]\ufe0f?\u20e3|[©®\u200d\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2"
    "\u25aa-\u27bf\u2934\u2935\u2b05-\u2b55\u3030\u303d\u3297\u3299\ufe0f"
    "\U0001f000-\U0001faff\U000e0020-\U000e007f])+"
)

# Telegram's own spelling, which never has U+FE0F.
REACTIONS = frozenset(
    "❤ 👍 👎 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤‍🔥 "
    "🌚 🌭 💯 🤣 ⚡ 🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨‍💻 👀 🎃 🙈 😇 😨 "
    "🤝 ✍ 🤗 🫡 🎅 🎄 ☃ 💅 🤪 🗿 🆒 💘 🙉 🦄 😘 💊 🙊 😎 👾 🤷‍♂ 🤷 🤷‍♀ 😡".split()
)


@cache
def _qualified() -> dict[str, str]:
    """Each emoji's fully qualified spelling, by its spelling without U+FE0F."""
    fully_qualified = unicode_emoji.STATUS["fully_qualified"]
    return {
        symbol.replace(_PRESENTATION, ""): symbol
        for symbol, facts in unicode_emoji.EMOJI_DATA.items()
        if facts["status"] == fully_qualified
    }


def is_emoji(symbol: str) -> bool:
    return symbol.replace(_PRESENTATION, "") in _qualified()


def qualified(symbol: str) -> str:
    return _qualified().get(symbol.replace(_PRESENTATION, ""), symbol)


@cache
def _sequences() -> dict[str, bool]:
    """Every beginning of an emoji without U+FE0F, and whether it is a whole one."""
    beginnings = {symbol[:end]: False for symbol in _qualified() for end in range(1, len(symbol))}
    return beginnings | dict.fromkeys(_qualified(), True)


def emoji_in(text: str) -> list[str]:
    """The emoji of a text in order, each sequence whole and fully qualified."""
    # The emoji package's own search is quadratic in a run of joiners.
    found, sequences = [], _sequences()
    for run in EMOJI_RUN.findall(text):
        bare, start = run.replace(_PRESENTATION, ""), 0
        while start < len(bare):
            end = reach = start + 1
            while reach <= len(bare) and (whole := sequences.get(bare[start:reach])) is not None:
                end, reach = reach if whole else end, reach + 1
            if sequences.get(bare[start:end]):
                found.append(_qualified()[bare[start:end]])
            start = end
    return found


@lru_cache(maxsize=8192)
def base_emoji(symbol: str) -> str:
    """Fully qualified and without a skin tone."""
    return _qualified().get(_TONE_OR_PRESENTATION.sub("", symbol), symbol)


@lru_cache(maxsize=8192)
def family(symbol: str) -> str:
    """What the skin-tone and gender variants of an emoji have in common."""
    return base_emoji(_GENDER.sub("", symbol))


def is_face(symbol: str) -> bool:
    """Or a gesture."""
    first = symbol[0]
    return "😀" <= first <= "🙏" or "🤐" <= first <= "🤷" or "🥰" <= first <= "🥺"


def with_skin_tone(symbol: str, tone: int) -> str:
    """The emoji in tone 1 to 5 where Unicode has that variant, else as it is."""
    if not tone:
        return symbol
    modifier = SKIN_TONES[tone - 1]
    parts = _TONE_OR_PRESENTATION.sub("", symbol).split(_JOINER)
    first_toned = [parts[0] + modifier, *parts[1:]]
    couple_toned = [*first_toned[:-1], parts[-1] + modifier]
    known = _qualified()
    return known.get(_JOINER.join(first_toned)) or known.get(_JOINER.join(couple_toned), symbol)


def emoji_version(symbol: str) -> float:
    return float(unicode_emoji.EMOJI_DATA[qualified(symbol)]["E"])


def as_reaction(symbol: str) -> str | None:
    """Telegram's spelling of the emoji, if a bot can react with it."""
    bare = _TONE_OR_PRESENTATION.sub("", symbol)
    return bare if bare in REACTIONS else None
