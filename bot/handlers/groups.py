"""In a group: speaking unasked where its admin wants that, and what its admin can teach."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from emoji import emoji_list, replace_emoji

from ...classifiers import Label, Status, Suggestion, as_reaction, base_emoji, parse_label
from ...storage import Ask, Group, Mode, now
from ..courier import utf16_length
from ..manners import cooldown_of
from ..reading import command_in, replied_to, text_of
from ..turn import Turn
from .suggest import consult, edited_message, new_ask, present

UNASKED_STALE_AFTER = timedelta(minutes=2)
MAX_COOLDOWN_SECONDS = 86_400
# With these, the list of words still fits one message.
MAX_TAUGHT = 100
MAX_WORD_LENGTH = 24
MAX_BANNED = 100
NO_REACTION = {"none", "off", "remove", "无", "無", "不要"}
_MODES = {mode.value: mode for mode in Mode} | {
    **dict.fromkeys(["关", "關", "关闭", "關閉"], Mode.OFF),
    **dict.fromkeys(["回应", "回應"], Mode.REACT),
    **dict.fromkeys(["推荐", "推薦", "建议", "建議"], Mode.SUGGEST),
}


async def overheard(turn: Turn) -> None:
    """A message that nobody addressed to the bot. Its text goes no further than memory."""
    core, message = turn.core, turn.message
    group = await core.keeper.group(turn.chat)
    if group.mode is Mode.OFF or turn.flooded or core.manners.is_resting(group):
        return
    if now() - message.date > UNASKED_STALE_AFTER:
        return
    suggestion = await consult(turn, text_of(message))
    # A member whose settings cannot be read just now may have opted out.
    welcome = turn.person_id is None or (turn.person is not None and turn.person.unasked)
    if not welcome or not _may_speak_unasked(suggestion):
        return
    if group.mode is Mode.SUGGEST:
        if core.manners.take_turn(group):
            await present(turn, suggestion, new_ask(turn, suggestion, message, None), asked=False)
    elif (
        (reaction := suggestion.reaction)
        and await core.manners.allows_reaction(turn.chat, reaction)
        and not await core.keeper.was_answered(turn.receipt)
        and core.manners.take_turn(group)
    ):
        await turn.claim()
        if await core.courier.react(turn.chat, message.id, reaction, asked=False):
            core.manners.reacted[turn.chat, message.id] = reaction


async def edited_in_group(turn: Turn) -> None:
    """Good news can be edited into bad: what the bot gave unasked must not stay on it."""
    core, message = turn.core, turn.message
    reaction = core.manners.reacted.get((turn.chat, message.id))
    ask = await core.keeper.ask_in(turn.chat, message.id)
    if reaction or (ask and ask.asker is None and turn.person_id is not None):
        suggestion = await consult(turn, text_of(message))
        fitting = _may_speak_unasked(suggestion)
        if reaction and (not fitting or suggestion.reaction != reaction):
            core.manners.reacted.pop((turn.chat, message.id), None)
            await core.courier.react(turn.chat, message.id, None, asked=True)
        if ask and (reply := ask.reply) and not fitting:
            await core.courier.query(lambda: core.bot.delete_message(turn.chat, reply))
            return
    await edited_message(turn)


async def migrated(turn: Turn) -> None:
    message = turn.message
    old, new = message.migrate_from_chat_id or turn.chat, message.migrate_to_chat_id or turn.chat
    await turn.core.keeper.move_group(old, new)


async def correct_reaction(turn: Turn, ask: Ask, suggestion: Suggestion, label: Label) -> bool:
    """An admin's ``/feedback`` on a message changes the bot's reaction; False if it is not that."""
    core = turn.core
    if turn.private or not core.features.groups or not replied_to(turn.message):
        return False
    has_reacted = (turn.chat, ask.source) in core.manners.reacted
    if not has_reacted and (await core.keeper.group(turn.chat)).mode is not Mode.REACT:
        return False
    if not label.emoji and label.mood == suggestion.sentiment.label:
        return False
    if not await core.manners.is_from_admin(turn.message):
        return False
    reaction = None
    for emoji in () if suggestion.self_harm else label.emoji:
        candidate = as_reaction(emoji) if suggestion.allows(emoji) else None
        if candidate and await core.manners.allows_reaction(turn.chat, candidate):
            reaction = candidate
            break
    return await _set_reaction(turn, ask.source, reaction)


async def remove_reaction(turn: Turn) -> None:
    if not (target := replied_to(turn.message)):
        await turn.tell("reaction_usage")
    elif await _is_allowed(turn):
        await _set_reaction(turn, target.id, None)


async def mode_command(turn: Turn, argument: str) -> None:
    say = turn.say
    mode = _MODES.get(argument.lower())
    if mode is None:
        group = await turn.core.keeper.group(turn.chat)
    elif changed := await _change(turn, lambda group: replace(group, mode=mode)):
        group = changed
    else:
        return
    lines = [say(f"mode_{group.mode}", seconds=cooldown_of(group))]
    if mode is None:
        lines.append(say("mode_usage"))
    if group.mode is not Mode.OFF and not await _hears_everything(turn):
        lines += ["", say("privacy_mode")]
    await turn.reply("\n".join(lines))


async def cooldown_command(turn: Turn, argument: str) -> None:
    digits = argument.lower().removesuffix("s").removesuffix("秒").strip()
    seconds = int(digits) if digits.isdecimal() and len(digits) < 10 else None
    if seconds is None or seconds > MAX_COOLDOWN_SECONDS:
        await turn.tell("cooldown_usage", most=MAX_COOLDOWN_SECONDS)
    elif await _change(turn, lambda group: replace(group, cooldown=seconds)):
        await turn.tell("cooldown_set", seconds=seconds)


async def teach_command(turn: Turn, argument: str) -> None:
    taught = (await turn.core.keeper.group(turn.chat)).taught
    if not argument and taught:
        words = "\n".join(f"{word} {emoji}" for word, emoji in taught.items())
        await turn.tell("taught_list", words=words)
        return
    word, named = _word(argument), emoji_list(argument)
    if len(named) != 1 or not word or utf16_length(word) > MAX_WORD_LENGTH:
        await turn.tell("teach_usage", most=MAX_WORD_LENGTH)
    elif word not in taught and len(taught) >= MAX_TAUGHT:
        await turn.tell("list_full", most=MAX_TAUGHT)
    else:
        emoji = base_emoji(named[0]["emoji"])
        if await _change(turn, lambda group: replace(group, taught={**group.taught, word: emoji})):
            await turn.tell("taught", word=word, emoji=emoji)


async def unteach_command(turn: Turn, argument: str) -> None:
    def unteach(group: Group) -> Group:
        return replace(group, taught={w: e for w, e in group.taught.items() if w != word})

    word = _word(argument)
    if word not in (await turn.core.keeper.group(turn.chat)).taught:
        await turn.tell("unteach_usage")
    elif await _change(turn, unteach):
        await turn.tell("untaught", word=word)


async def ban_command(turn: Turn, argument: str) -> None:
    def ban(group: Group) -> Group:
        return replace(group, banned=tuple(dict.fromkeys(group.banned + emoji)))

    emoji, banned = _emoji_named(argument), (await turn.core.keeper.group(turn.chat)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not argument and banned:
        await turn.tell("banned_list", emoji=" ".join(banned))
    elif not emoji:
        await turn.tell("ban_usage")
    elif len({*banned, *emoji}) > MAX_BANNED:
        await turn.tell("list_full", most=MAX_BANNED)
    elif await _change(turn, ban):
        await turn.tell("banned", emoji=" ".join(emoji))


async def unban_command(turn: Turn, argument: str) -> None:
    def unban(group: Group) -> Group:
        return replace(group, banned=tuple(one for one in group.banned if one not in emoji))

    emoji, banned = _emoji_named(argument), (await turn.core.keeper.group(turn.chat)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not set(emoji) & set(banned):
        await turn.tell("unban_usage")
    elif await _change(turn, unban):
        await turn.tell("unbanned", emoji=" ".join(emoji))


def _may_speak_unasked(suggestion: Suggestion) -> bool:
    delicate = suggestion.grave or suggestion.self_harm or suggestion.advert or suggestion.has_code
    return suggestion.status is Status.SURE and bool(suggestion.emoji) and not delicate


async def _is_allowed(turn: Turn) -> bool:
    allowed = await turn.core.manners.is_from_admin(turn.message)
    if not allowed:
        await turn.tell("group_admins_only")
    return allowed


async def _change(turn: Turn, edit: Callable[[Group], Group]) -> Group | None:
    return await turn.core.keeper.change_group(turn.chat, edit) if await _is_allowed(turn) else None


async def _set_reaction(turn: Turn, message: int, reaction: str | None) -> bool:
    turn.core.manners.reacted.pop((turn.chat, message), None)
    return await turn.core.courier.react(turn.chat, message, reaction, asked=True)


async def _hears_everything(turn: Turn) -> bool:
    bot, query = turn.core.bot, turn.core.courier.query
    me = await query(bot.get_me)  # not the copy from the start: BotFather may have been told since
    if me is None or me.can_read_all_group_messages:
        return True
    member = await query(lambda: bot.get_chat_member(turn.chat, bot.id))
    return member is not None and member.status == member.ADMINISTRATOR


def _word(text: str) -> str:
    word = " ".join(replace_emoji(text, " ").lower().split())
    return word if any(character.isalnum() for character in word) else ""


def _emoji_named(argument: str) -> tuple[str, ...]:
    label = parse_label(argument)
    return () if label.unknown else tuple(dict.fromkeys(map(base_emoji, label.emoji)))


def _is_for_a_moderation_bot(turn: Turn, argument: str) -> bool:
    """Most groups have another bot whose ``/ban`` takes a member."""
    command = command_in(turn.message)
    shared_name = command and not command.addressee and command.name in ("ban", "unban")
    return bool(shared_name and (argument or replied_to(turn.message)))
