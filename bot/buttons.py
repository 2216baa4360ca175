"""Keyboards, and the data that comes back from them: ``moji:LANGUAGE:ACTION:NUMBER:…``."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from telegram import CopyTextButton, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import InlineKeyboardButtonLimit

from ..classifiers import MOODS
from ..storage import Ask, Person
from .catalogue import LANGUAGES, Voice
from .courier import utf16_length

PREFIX = "moji:"
EMOJI_PER_ROW = 5
LANGUAGE_NAMES = ("English", "简体", "繁體")
TONE_SAMPLES = ("👍", "👍🏻", "👍🏼", "👍🏽", "👍🏾", "👍🏿")
_DATA = re.compile(rf"{PREFIX}([0-2]):([a-z]+)((?::\d{{1,18}})*)", re.ASCII)

Row = list[InlineKeyboardButton]


class Action(StrEnum):
    # Under a suggestion; the first number is the message that asked.
    PICK = "pick"
    MORE = "more"
    WRONG = "wrong"
    BACK = "back"
    FIX = "fix"
    MOOD = "mood"
    # For one person only; the first number is their id.
    UNDO = "undo"
    SHARE = "share"
    SET = "set"
    FORGET = "forget"
    RETRAIN = "retrain"


# What the numbers of a SET button mean: a setting, and one of its values.
SETTINGS: dict[str, Sequence[object]] = {
    "share": (False, True),
    "skin_tone": range(len(TONE_SAMPLES)),
    "language": (None, *LANGUAGES),
    "unasked": (False, True),
}


@dataclass(frozen=True)
class Press:
    language: str
    action: str
    numbers: tuple[int, ...]


def parse_press(data: str) -> Press | None:
    """A client can send any data at all."""
    found = _DATA.fullmatch(data)
    if not found:
        return None
    return Press(LANGUAGES[int(found[1])], found[2], tuple(map(int, found[3].split(":")[1:])))


def emoji_id(emoji: str) -> int:
    """One emoji can take 35 of the 64 bytes. Unlike a position, this survives an edit."""
    return zlib.crc32(emoji.encode())


def emoji_with_id(ask: Ask, wanted: int) -> str | None:
    return next((emoji for emoji in ask.emoji + ask.more if emoji_id(emoji) == wanted), None)


def with_emoji(text: str, emoji: str) -> str:
    # On the line of a closing fence, the emoji would stop the code from being code.
    return f"{text}\n{emoji}" if text.endswith("```") else f"{text} {emoji}"


def button(say: Voice, label: str, action: Action, *numbers: int) -> InlineKeyboardButton:
    data = ":".join(map(str, (LANGUAGES.index(say.language), action, *numbers)))
    return InlineKeyboardButton(label, callback_data=PREFIX + data)


def keyboard(*rows: Row) -> InlineKeyboardMarkup:
    return InlineKeyboardMarkup([row for row in rows if row])


def copy_button(label: str, text: str) -> Row:
    if utf16_length(text) > InlineKeyboardButtonLimit.MAX_COPY_TEXT:
        return []
    return [InlineKeyboardButton(label, copy_text=CopyTextButton(text))]


def suggestion_keyboard(say: Voice, ask: Ask, *, expanded: bool = False) -> InlineKeyboardMarkup:
    last = [button(say, say("button_wrong"), Action.WRONG, ask.message)]
    if ask.more and not expanded:
        last.insert(0, button(say, say("button_more"), Action.MORE, ask.message))
    if ask.chat < 0 and ask.text:
        # A group's suggestion never changes, so what there is to copy must be there already.
        label = say("button_copy_with", emoji=ask.emoji[0])
        last += copy_button(label, with_emoji(ask.text, ask.emoji[0]))
    more = _emoji_rows(say, Action.PICK, ask, ask.more if expanded else ())
    return keyboard(*_emoji_rows(say, Action.PICK, ask, ask.emoji), *more, last)


def correction_keyboard(say: Voice, ask: Ask, *, back: bool) -> InlineKeyboardMarkup:
    moods = [
        button(say, say(f"mood_{mood}").capitalize(), Action.MOOD, ask.message, number)
        for number, mood in enumerate(MOODS)
    ]
    return keyboard(
        *_emoji_rows(say, Action.FIX, ask, ask.emoji),
        *_emoji_rows(say, Action.FIX, ask, ask.more),
        moods,
        [button(say, say("button_back"), Action.BACK, ask.message)] if back else [],
    )


def undo_row(say: Voice, person: int, row: int, back_to: int = 0) -> Row:
    return [button(say, say("button_undo"), Action.UNDO, person, row, back_to)] if row else []


def consent_row(say: Voice, person: int, row: int = 0) -> Row:
    """``row`` is the correction that the same message confirms, whose Undo must stay."""
    return [
        button(say, say("button_share"), Action.SHARE, person, 1, row),
        button(say, say("button_keep_private"), Action.SHARE, person, 0, row),
    ]


def settings_keyboard(say: Voice, person: Person, *, groups: bool) -> InlineKeyboardMarkup:
    labels = {
        "share": (say("button_keep_private"), say("button_share_all")),
        "skin_tone": TONE_SAMPLES,
        "language": (say("button_auto"), *LANGUAGE_NAMES),
        "unasked": (say("button_unasked_off"), say("button_unasked_on")) if groups else (),
    }
    rows = []
    for setting, (name, values) in enumerate(SETTINGS.items()):
        current = bool(person.share) if name == "share" else getattr(person, name)
        rows.append(
            [
                button(
                    say, "✓ " * (values[n] == current) + label, Action.SET, person.id, setting, n
                )
                for n, label in enumerate(labels[name])
            ]
        )
    return keyboard(*rows)


def _emoji_rows(say: Voice, action: Action, ask: Ask, emoji: Sequence[str]) -> list[Row]:
    buttons = [button(say, one, action, ask.message, emoji_id(one)) for one in emoji]
    return [buttons[n : n + EMOJI_PER_ROW] for n in range(0, len(buttons), EMOJI_PER_ROW)]
