"""Greeting, help, a person's settings, and their data."""

import asyncio
import gzip
import json
from dataclasses import asdict
from functools import partial

from ...storage import Store
from ..buttons import SETTINGS, TONE_SAMPLES, Action, button, keyboard, settings_keyboard
from ..catalogue import ENGLISH, SIMPLIFIED, TRADITIONAL
from ..reading import thread_of
from ..settings import TERMINAL_PERSON
from ..turn import Turn

# Telegram takes files of up to 50 MB from a bot.
COMPRESS_FROM_BYTES = 20_000_000
UPLOAD_TIMEOUT_SECONDS = 120


def _words(meanings: dict[str, object]) -> dict[str, object]:
    return {word: meaning for words, meaning in meanings.items() for word in words.split()}


_SWITCH = _words({"on yes 开 開 开启 開啟 是": True, "off no 关 關 关闭 關閉 否": False})
_LANGUAGES = _words(
    {
        "auto 自动 自動": None,
        "en english 英文 英语 英語": ENGLISH,
        "zh zh-hans zh-cn chinese 中文 简体 簡體": SIMPLIFIED,
        "zh-hant zh-tw zh-hk 繁体 繁體": TRADITIONAL,
    }
)
_SPOKEN_SETTINGS = {
    word: meaning
    for words, meaning in {
        "share 分享 共享": ("share", _SWITCH),
        "tone 肤色 膚色": ("skin_tone", {str(tone): tone for tone in SETTINGS["skin_tone"]}),
        "language 语言 語言": ("language", _LANGUAGES),
        "unasked 主动 主動": ("unasked", _SWITCH),
    }.items()
    for word in words.split()
}


async def start_command(turn: Turn, argument: str) -> None:
    await turn.tell("start" if turn.private else "help_group")


async def help_command(turn: Turn, argument: str) -> None:
    say, features = turn.say, turn.core.features
    if turn.private:
        parts = ["help_text"] * features.private_text + ["help"]
        if features.inline and turn.core.bot.bot.supports_inline_queries:
            parts.append("help_inline")
        if turn.core.settings.is_admin(turn.person_id):
            parts.append("help_admin")
    else:
        parts = ["help_group"] + ["help_group_admin"] * features.groups
    await turn.reply("\n\n".join(say(part, bot=turn.core.bot.username) for part in parts))


async def unknown_command(turn: Turn, argument: str) -> None:
    await turn.tell("unknown_command")


async def id_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        await turn.tell("anonymous")
    else:
        await turn.tell(
            "id_in_terminal" if turn.person_id == TERMINAL_PERSON else "id", id=turn.person_id
        )


async def privacy_command(turn: Turn, argument: str) -> None:
    await turn.tell("privacy")


async def settings_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        await turn.tell("anonymous")
        return
    match argument.lower().split():
        case [] if turn.private:
            await _show_settings(turn, turn.person_id)
        case [word, value] if value in _SPOKEN_SETTINGS.get(word, ("", {}))[1]:
            name, values = _SPOKEN_SETTINGS[word]
            await turn.acknowledge(await _set(turn, turn.person_id, name, values[value]))
        case _:
            await turn.tell("settings_usage")


async def set_button(turn: Turn, person: int, setting: int, choice: int) -> None:
    try:
        name, values = list(SETTINGS.items())[setting]
        value = values[choice]
    except IndexError:
        await turn.tell("expired")
        return
    await turn.toast(await _set(turn, person, name, value))
    await _show_settings(turn, person)


async def export_command(turn: Turn, argument: str) -> None:
    if not turn.private or turn.person_id is None:
        await turn.tell("private_only")
        return
    if turn.flooded:
        return
    name, content = await asyncio.to_thread(_export, turn.core.store, turn.person_id)
    send = partial(
        turn.core.bot.send_document,
        turn.chat,
        content,
        filename=name,
        caption=turn.say("export"),
        parse_mode=None,
        message_thread_id=thread_of(turn.message) or None,
        read_timeout=UPLOAD_TIMEOUT_SECONDS,
        write_timeout=UPLOAD_TIMEOUT_SECONDS,
    )
    await turn.claim()
    await turn.core.courier.call(send, chat=turn.chat, repeatable=False)


async def forget_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        await turn.tell("anonymous")
        return
    choices = [
        button(turn.say, turn.say(label), Action.FORGET, turn.person_id, erase)
        for label, erase in (("button_erase", 1), ("button_cancel", 0))
    ]
    await turn.reply(turn.say("forget_question"), keyboard(choices))


async def forget_button(turn: Turn, person: int, erase: int) -> None:
    if not erase:
        await turn.edit(turn.say("forget_cancelled"))
    elif await turn.core.forget(person):
        await turn.edit(turn.say("forgotten"))
    else:
        await turn.edit(turn.say("forgotten_soon"))


async def _set(turn: Turn, person: int, name: str, value: object) -> str:
    """Change one setting, and return the line that confirms it."""
    if name == "share":
        await turn.core.set_consent(person, bool(value))
        return turn.say("sharing_on" if value else "sharing_off")
    await turn.core.keeper.commit(turn.core.store.people.change, person, **{name: value})
    if name == "unasked":
        return turn.say("unasked_on" if value else "unasked_off")
    if name == "language":
        await turn.load_person()
        return turn.say("language_set" if value else "language_auto")
    return turn.say("tone_set", sample=TONE_SAMPLES[int(str(value))])


async def _show_settings(turn: Turn, person_id: int) -> None:
    person, _ = await turn.core.keeper.quickly(turn.core.store.people.recall, person_id)
    buttons = settings_keyboard(turn.say, person, groups=turn.core.features.groups)
    await (turn.edit if turn.update.callback_query else turn.reply)(turn.say("settings"), buttons)


def _export(store: Store, person_id: int) -> tuple[str, bytes]:
    data = {
        "settings": asdict(store.people.recall(person_id)[0]),
        "feedback": [asdict(row) for row in store.feedback.of(person_id)],
        "recent_messages": [asdict(ask) for ask in store.asks.of(person_id)],
    }
    content = json.dumps(data, ensure_ascii=False, indent=1, default=str).encode()
    if len(content) >= COMPRESS_FROM_BYTES:
        return "mojimate-data.json.gz", gzip.compress(content)
    return "mojimate-data.json", content
