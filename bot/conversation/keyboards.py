"""Keyboards, and the data that comes back from them: ``moji:LANGUAGE:ACTION:NUMBER:…``."""

import re
import zlib
from collections.abc import Sequence
from enum import StrEnum

from telegram import CopyTextButton, InlineKeyboardButton, InlineKeyboardMarkup, Message
from telegram.constants import InlineKeyboardButtonLimit

from ...classifiers import MOODS
from ...storage import Ask, Person
from ..telegram.formatting import Formatted
from ..unicode import utf16_length
from .translator import Translator, catalogues

PREFIX = "moji:"
EMOJI_PER_ROW = 5
LANGUAGES_PER_ROW = 4
TONE_SAMPLES = ("👍", "👍🏻", "👍🏼", "👍🏽", "👍🏾", "👍🏿")
_DATA = re.compile(rf"{PREFIX}([\w-]+):([a-z]+)((?::\d{{1,18}})*)", re.ASCII)

Row = list[InlineKeyboardButton]


class Action(StrEnum):
    # Under a suggestion; the first number is the message that asked.
    PICK = "pick"
    MORE = "more"
    WRONG = "wrong"
    BACK = "back"
    FIX = "fix"
    MOOD = "mood"
    DECORATE = "decorate"
    STICKERS = "stickers"
    # For one person only; the first number is their id.
    UNDO = "undo"
    SHARE = "share"
    SET = "set"
    FORGET = "forget"
    RETRAIN = "retrain"
    LESSON = "lesson"
    REMEMBER = "remember"
    REMOVE = "remove"


def setting_choices() -> dict[str, dict[int, object]]:
    """What the numbers of a SET button mean: a setting, and one of its values."""
    return {
        "share": {0: False, 1: True},
        "skin_tone": {tone: tone for tone in range(len(TONE_SAMPLES))},
        "language": {0: None} | {id_of(tag): tag for tag in catalogues()},
        "unasked": {0: False, 1: True},
        "shows_mood": {0: False, 1: True},
    }


def parse_press(data: str) -> tuple[str, str, tuple[int, ...]]:
    """The language, the action and the numbers; all empty for data that is not ours."""
    found = _DATA.fullmatch(data)
    return (found[1], found[2], tuple(map(int, found[3].split(":")[1:]))) if found else ("", "", ())


def ask_behind(suggestion: Message) -> int | None:
    """The message that asked for one of our suggestions, as its buttons tell."""
    rows = suggestion.reply_markup.inline_keyboard if suggestion.reply_markup else ()
    presses = (parse_press(str(one.callback_data)) for row in rows for one in row)
    about_ask = (Action.PICK, Action.FIX, Action.DECORATE)
    return next((numbers[0] for _, action, numbers in presses if action in about_ask), None)


def id_of(choice: str) -> int:
    """One emoji can take 35 of the 64 bytes. Unlike a position, this survives an edit."""
    return zlib.crc32(choice.encode())


def emoji_with_id(ask: Ask, wanted: int) -> str | None:
    offered = ask.emoji + ask.more + ask.others
    return next((emoji for emoji in offered if id_of(emoji) == wanted), None)


def button(say: Translator, label: str, action: Action, *numbers: int) -> InlineKeyboardButton:
    data = ":".join(map(str, (say.language, action, *numbers)))
    return InlineKeyboardButton(label, callback_data=PREFIX + data)


def keyboard(*rows: Row) -> InlineKeyboardMarkup:
    return InlineKeyboardMarkup([row for row in rows if row])


def copy_button(label: str, text: str) -> Row:
    if utf16_length(text) > InlineKeyboardButtonLimit.MAX_COPY_TEXT:
        return []
    return [InlineKeyboardButton(label, copy_text=CopyTextButton(text))]


def suggestion_keyboard(
    say: Translator, ask: Ask, extras: Row, *, expanded: bool = False
) -> InlineKeyboardMarkup:
    last = [button(say, say("button_wrong"), Action.WRONG, ask.message)]
    if ask.more and not expanded:
        last.insert(0, button(say, say("button_more"), Action.MORE, ask.message))
    if ask.chat < 0 and ask.text:
        # A group's suggestion never changes, so what there is to copy must be there already.
        label = say("button_copy_with", emoji=ask.emoji[0])
        last += copy_button(label, Formatted(ask.text).with_emoji(ask.emoji[0]).text)
    more = _emoji_rows(say, Action.PICK, ask, ask.more if expanded else ())
    return keyboard(*_emoji_rows(say, Action.PICK, ask, ask.emoji), *more, extras, last)


def correction_keyboard(say: Translator, ask: Ask, *, back: bool) -> InlineKeyboardMarkup:
    moods = [
        button(say, say(f"mood_{mood}").capitalize(), Action.MOOD, ask.message, number)
        for number, mood in enumerate(MOODS)
    ]
    return keyboard(
        *_emoji_rows(say, Action.FIX, ask, ask.others or ask.more),
        moods,
        [button(say, say("button_back"), Action.BACK, ask.message)] if back else [],
    )


def undo_row(say: Translator, person: int, row: int, back_to: int = 0) -> Row:
    return [button(say, say("button_undo"), Action.UNDO, person, row, back_to)] if row else []


def consent_row(say: Translator, person: int, row: int = 0) -> Row:
    """``row`` is the correction that the same message confirms, whose Undo must stay."""
    return [
        button(say, say("button_share"), Action.SHARE, person, 1, row),
        button(say, say("button_keep_private"), Action.SHARE, person, 0, row),
    ]


def settings_keyboard(say: Translator, person: Person, *, groups: bool) -> InlineKeyboardMarkup:
    labels = {
        "share": (say("button_keep_private"), say("button_share_all")),
        "skin_tone": TONE_SAMPLES,
        "language": (
            say("button_auto"),
            *(one.lines.get("language_name", tag) for tag, one in catalogues().items()),
        ),
        "unasked": (say("button_unasked_off"), say("button_unasked_on")) if groups else (),
        "shows_mood": (say("button_mood_off"), say("button_mood_on")),
    }
    rows = []
    for setting, (name, values) in enumerate(setting_choices().items()):
        current = bool(person.share) if name == "share" else getattr(person, name)
        buttons = [
            button(say, "✓ " * (value == current) + label, Action.SET, person.id, setting, number)
            for (number, value), label in zip(values.items(), labels[name], strict=False)
        ]
        rows += _rows(buttons, LANGUAGES_PER_ROW) if name == "language" else [buttons]
    return keyboard(*rows)


def _emoji_rows(say: Translator, action: Action, ask: Ask, emoji: Sequence[str]) -> list[Row]:
    buttons = [button(say, one, action, ask.message, id_of(one)) for one in emoji]
    return _rows(buttons, EMOJI_PER_ROW)


def _rows(buttons: Row, width: int) -> list[Row]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]
