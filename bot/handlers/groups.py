"""A group or a channel: coming and going, its mode, and its mood."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from telegram import Chat, ChatMember, ChatMemberRestricted

from ...storage import Group, Mode, now
from ..conversation.reports import describe_mood
from ..conversation.translator import meaning_of
from ..conversation.turn import Turn
from ..service.groups import cooldown_of
from ..telegram.messages import Place

MAX_COOLDOWN_SECONDS = 86_400
MOOD_PERIODS = (7, 30)


async def membership(turn: Turn) -> None:
    """The bot was added or removed. A change of its rights is neither."""
    change = turn.update.my_chat_member
    assert change is not None
    was_in, is_in = map(_is_in, (change.old_chat_member, change.new_chat_member))
    if was_in == is_in:
        return
    await turn.load()
    await turn.service.groups.set_removed(change.chat.id, None if is_in else change.date)
    # In a channel every subscriber would get it, and a host introduces itself.
    if is_in and turn.features.alone and change.chat.type != Chat.CHANNEL:
        turn.outbox.send(Place(change.chat.id), turn.say("added", at=f"@{turn.bot.username}"))


async def migrated(turn: Turn) -> None:
    message = turn.message
    old, new = message.migrate_from_chat_id or turn.chat, message.migrate_to_chat_id or turn.chat
    await turn.service.groups.move(old, new)


async def mode_command(turn: Turn, argument: str) -> None:
    async def describe(group: Group) -> None:
        lines = [turn.say(f"mode_{group.mode}", seconds=cooldown_of(group))]
        if group.mode is not Mode.OFF:
            lines.append(turn.say("mode_keeps"))
        if mode is None:
            lines.append(turn.say("mode_usage"))
        if group.mode is not Mode.OFF and not await turn.rights.hears_everything(turn.chat):
            lines += ["", turn.say("privacy_mode")]
        turn.reply("\n".join(lines))

    mode = meaning_of(argument, *Mode)
    if mode is None or await change_group(turn, lambda group: replace(group, mode=Mode(mode))):
        group = await turn.service.groups.get(turn.chat)
        turn.afterwards(lambda: describe(group))


async def channel_mode_command(turn: Turn, argument: str) -> None:
    """Only a channel's admins can post. Its subscribers get no lasting message from the bot."""
    await turn.load()
    if mode := meaning_of(argument, Mode.REACT, Mode.OFF):
        await turn.service.groups.change(turn.chat, lambda group: replace(group, mode=Mode(mode)))
        turn.acknowledge(turn.say("channel_reacts" if mode == Mode.REACT else "channel_off"))
    else:
        turn.afterwards(lambda: turn.reply_fleetingly(turn.say("channel_usage"), None))


async def cooldown_command(turn: Turn, argument: str) -> None:
    found = re.fullmatch(r"(\d{1,9}) ?(\D*)", argument)
    seconds = int(found[1]) if found and (not found[2] or meaning_of(found[2], "seconds")) else None
    if seconds is None or seconds > MAX_COOLDOWN_SECONDS:
        turn.tell("cooldown_usage", most=MAX_COOLDOWN_SECONDS)
    elif await change_group(turn, lambda group: replace(group, cooldown=seconds)):
        turn.tell("cooldown_set", seconds=seconds)


async def mood_command(turn: Turn, argument: str) -> None:
    days = int(argument) if re.fullmatch(r"\d\d?", argument) else 0 if argument else MOOD_PERIODS[0]
    if (await turn.service.groups.get(turn.chat)).mode is Mode.OFF:
        turn.tell("chart_needs_mode")
    elif days not in MOOD_PERIODS:
        turn.tell("chart_usage")
    else:
        period = [now().date() - timedelta(days=back) for back in reversed(range(days))]
        counts = await turn.service.groups.moods(turn.chat, period[0])
        turn.reply(describe_mood(turn.say, period, counts))


async def is_allowed(turn: Turn) -> bool:
    allowed = await turn.rights.is_from_admin(turn.message)
    if not allowed:
        turn.tell("admins_unknown" if allowed is None else "group_admins_only")
    return bool(allowed)


async def change_group(turn: Turn, edit: Callable[[Group], Group]) -> bool:
    if allowed := await is_allowed(turn):
        await turn.service.groups.change(turn.chat, edit)
    return allowed


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
