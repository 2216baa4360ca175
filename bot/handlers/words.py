"""Taught words and banned emoji: a group's, set by its admins, or in private a person's own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from emoji import emoji_list, replace_emoji

from ...classifiers import as_reaction, base_emoji, parse_label
from ...storage import Group, Mode, Person
from ..conversation.turn import Turn
from ..telegram.messages import command_in, replied_to
from ..unicode import utf16_length
from .groups import change_group

# With these, the list of words still fits one message.
MAX_TAUGHT = 100
MAX_WORD_LENGTH = 24
MAX_BANNED = 100
# The emoji library takes quadratic time on a chain of joiners, and here it runs on the event loop.
MAX_READ = 200


async def teach_command(turn: Turn, argument: str) -> None:
    owner = await _owner(turn)
    if not argument and owner.taught:
        words = "\n".join(f"{word} {emoji}" for word, emoji in owner.taught.items())
        _tell(turn, "taught_list", words=words)
        return
    word, named = _word(argument), emoji_list(argument[:MAX_READ])
    if len(named) != 1 or not word or utf16_length(word) > MAX_WORD_LENGTH:
        turn.tell("teach_usage", most=MAX_WORD_LENGTH)
    elif word not in owner.taught and len(owner.taught) >= MAX_TAUGHT:
        _tell(turn, "list_full", most=MAX_TAUGHT)
    else:
        emoji = base_emoji(named[0]["emoji"])
        if await _change(turn, "taught", lambda taught: {**taught, word: emoji}):
            lines = [turn.say("own_taught" if turn.private else "taught", word=word, emoji=emoji)]
            if isinstance(owner, Group) and owner.mode is not Mode.SUGGEST:
                lines += [] if as_reaction(emoji) else [turn.say("no_reaction", emoji=emoji)]
            turn.reply("\n".join(lines))


async def unteach_command(turn: Turn, argument: str) -> None:
    word = _word(argument)
    if word not in (await _owner(turn)).taught:
        _tell(turn, "unteach_usage")
    elif await _change(turn, "taught", lambda old: {w: e for w, e in old.items() if w != word}):
        turn.tell("untaught", word=word)


async def ban_command(turn: Turn, argument: str) -> None:
    emoji, banned = _emoji_named(argument), (await _owner(turn)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not argument and banned:
        _tell(turn, "banned_list", emoji=" ".join(banned))
    elif not emoji:
        _tell(turn, "ban_usage")
    elif len({*banned, *emoji}) > MAX_BANNED:
        _tell(turn, "list_full", most=MAX_BANNED)
    elif await _change(turn, "banned", lambda old: tuple(dict.fromkeys(old + emoji))):
        _tell(turn, "banned", emoji=" ".join(emoji))


async def unban_command(turn: Turn, argument: str) -> None:
    emoji, banned = _emoji_named(argument), (await _owner(turn)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not set(emoji) & set(banned):
        _tell(turn, "unban_usage")
    elif await _change(turn, "banned", lambda old: tuple(e for e in old if e not in emoji)):
        _tell(turn, "unbanned", emoji=" ".join(emoji))


async def _owner(turn: Turn) -> Person | Group:
    if turn.private:
        return turn.person or Person(turn.chat)
    return await turn.service.groups.get(turn.chat)


async def _change(turn: Turn, name: str, edit: Callable[[Any], Any]) -> bool:
    if not turn.private:
        return await change_group(
            turn, lambda old: replace(old, **{name: edit(getattr(old, name))})
        )
    await turn.service.edit_setting(turn.person_id or turn.chat, name, edit)
    return True


def _tell(turn: Turn, key: str, **values: object) -> None:
    turn.tell(f"own_{key}" if turn.private else key, **values)


def _word(text: str) -> str:
    word = " ".join(replace_emoji(text[:MAX_READ], " ").lower().split())
    return word if any(character.isalnum() for character in word) else ""


def _emoji_named(argument: str) -> tuple[str, ...]:
    label = parse_label(argument)
    return () if label.unknown else tuple(dict.fromkeys(map(base_emoji, label.emoji)))


def _is_for_a_moderation_bot(turn: Turn, argument: str) -> bool:
    """Most groups have another bot whose ``/ban`` takes a member."""
    command = command_in(turn.message)
    shared_name = command and not command.addressee and command.name in ("ban", "unban")
    return bool(shared_name and not turn.private and (argument or replied_to(turn.message)))
