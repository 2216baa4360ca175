"""Greeting, help, a person's settings, and their data."""

import asyncio
import gzip
import json
from dataclasses import replace
from typing import Any

from telegram import InlineKeyboardMarkup

from ...classifiers.languages import languages
from ...storage import Person
from ..conversation.keyboards import (
    TONE_SAMPLES,
    Action,
    button,
    keyboard,
    setting_choices,
    settings_keyboard,
)
from ..conversation.translator import language_named, meaning_of
from ..conversation.turn import Turn
from ..settings import TERMINAL_PERSON
from ..telegram.messages import place_of

# Telegram takes files of up to 50 MB from a bot.
COMPRESS_FROM_BYTES = 20_000_000


async def start_command(turn: Turn, argument: str) -> None:
    turn.tell("start" if turn.private else "help_group", at=f"@{turn.bot.username}")


async def help_command(turn: Turn, argument: str) -> None:
    features, bot = turn.features, turn.bot.bot
    if turn.private:
        parts = ["help_text"] * features.private_text + ["help", "help_more"]
        parts += ["help_stickers"] * features.private_text
        if features.inline and bot.supports_inline_queries:
            parts.append("help_inline")
        parts.append("help_languages")
        if turn.service.settings.is_admin(turn.person_id):
            parts += ["help_admin", "help_lessons"]
    else:
        parts = ["help_group", "help_group_decorate"]
        parts += ["help_group_mood", "help_group_admin"] * features.groups
    names = ", ".join(language.name for language in languages().values())
    turn.reply("\n\n".join(turn.say(part, at=f"@{bot.username}", names=names) for part in parts))


async def id_command(turn: Turn, argument: str) -> None:
    keys = {None: "anonymous", TERMINAL_PERSON: "id_in_terminal"}
    turn.tell(keys.get(turn.person_id, "id"), id=turn.person_id)


async def privacy_command(turn: Turn, argument: str) -> None:
    turn.reply(f"{turn.say('privacy')}\n\n{turn.say('privacy_more')}")


async def settings_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        turn.tell("anonymous")
    elif not argument and turn.private:
        turn.reply(turn.say("settings"), _panel(turn, turn.person_id))
    elif setting := _typed_setting(argument):
        turn.acknowledge(await _set(turn, turn.person_id, *setting))
    else:
        turn.reply(f"{turn.say('settings_usage')}\n{turn.say('settings_usage_mood')}")


async def set_button(turn: Turn, person: int, setting: int, choice: int) -> None:
    try:
        name, values = list(setting_choices().items())[setting]
        value = values[choice]
    except LookupError:
        turn.tell("expired")
        return
    turn.toast(await _set(turn, person, name, value))
    turn.edit(turn.say("settings"), _panel(turn, person))


async def export_command(turn: Turn, argument: str) -> None:
    if not turn.private or turn.person_id is None:
        turn.tell("private_only")
    elif not turn.outbox.is_flooded(turn.chat):
        name, content = await asyncio.to_thread(_as_file, await turn.service.export(turn.person_id))
        turn.outbox.send_file(place_of(turn.message), name, content, turn.say("export"))


async def forget_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        turn.tell("anonymous")
        return
    choices = [
        button(turn.say, turn.say(label), Action.FORGET, turn.person_id, erase)
        for label, erase in (("button_erase", 1), ("button_cancel", 0))
    ]
    turn.reply(turn.say("forget_question"), keyboard(choices))


async def forget_button(turn: Turn, person: int, erase: int) -> None:
    async def finish() -> None:
        is_complete = await turn.service.finish_erasing()
        erased = turn.say("forgotten" if is_complete else "forgotten_soon")
        turn.edit(f"{erased}\n{turn.say('settings_reset')}")

    if erase:
        await turn.service.forget(person, wait=False)
        turn.tasks.spawn(finish())
    else:
        turn.edit(turn.say("forget_cancelled"))


def _typed_setting(argument: str) -> tuple[str, Any] | None:
    word, _, value = " ".join(argument.split()).partition(" ")
    match meaning_of(word, "share", "unasked", "tone", "language", "mood"):
        case "mood" if switch := meaning_of(value, "on", "off"):
            return "shows_mood", switch == "on"
        case "share" | "unasked" as name if switch := meaning_of(value, "on", "off"):
            return name, switch == "on"
        case "tone" if len(value) == 1 and value.isdecimal() and int(value) < len(TONE_SAMPLES):
            return "skin_tone", int(value)
        case "language" if meaning_of(value, "auto") or language_named(value):
            return "language", language_named(value)
    return None


async def _set(turn: Turn, person: int, name: str, value: Any) -> str:
    """Change one setting, and return the line that confirms it."""
    if name == "share":
        await turn.service.set_consent(person, value, wait=False)
        turn.finish_erasing()
    else:
        await turn.service.edit_setting(person, name, lambda _: value)
    turn.caller.person = replace(turn.person or Person(person), **{name: value})
    if name == "skin_tone":
        return turn.say("tone_set", sample=TONE_SAMPLES[value])
    if name == "language":
        return turn.say("language_set" if value else "language_auto")
    return turn.say(f"{'sharing' if name == 'share' else name}_{'on' if value else 'off'}")


def _panel(turn: Turn, person: int) -> InlineKeyboardMarkup:
    return settings_keyboard(turn.say, turn.person or Person(person), groups=turn.features.groups)


def _as_file(data: dict[str, object]) -> tuple[str, bytes]:
    content = json.dumps(data, ensure_ascii=False, indent=1, default=str).encode()
    if len(content) >= COMPRESS_FROM_BYTES:
        return "mojimate-data.json.gz", gzip.compress(content)
    return "mojimate-data.json", content
