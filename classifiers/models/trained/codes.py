"""Emoji that Chinese platforms write as codes, such as `[泪]`."""

import re

from ...text.chinese import to_simplified
from ...text.normalise import platform_codes

CODE = re.compile(r"\[([^\[\]\s]{1,12})\]")


def emoji_named(name: str) -> str | None:
    """The emoji for a platform's name such as `心` or `doge`."""
    return platform_codes().get(to_simplified(name.lower()))


def with_codes_as_emoji(text: str) -> str:
    return CODE.sub(lambda code: emoji_named(code[1]) or code[0], text)
