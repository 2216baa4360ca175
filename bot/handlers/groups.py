"""In a group: speaking unasked where its admin wants that, and what its admin can teach."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from emoji import emoji_list, replace_emoji

from ...classifiers import Label, Status, Suggestion, as_reaction, base_emoji, parse_label
from ...storage import SOBER_TIME, Ask, Group, Mode, now
from ..conversation.translator import meaning_of
from ..conversation.turn import Turn
from ..service.groups import cooldown_of
from ..telegram.messages import command_in, mentions, replied_to, text_of
from ..unicode import utf16_length
from .suggest import edited_text, follow_edit, new_ask, present

UNASKED_STALE_AFTER = timedelta(minutes=2)
MAX_COOLDOWN_SECONDS = 86_400
# With these, the list of words still fits one message.
MAX_TAUGHT = 100
MAX_WORD_LENGTH = 24
MAX_BANNED = 100
# The emoji library takes quadratic time on a chain of joiners, and here it runs on the event loop.
MAX_READ = 200


async def overheard(turn: Turn) -> None:
    """A message that nobody addressed to the bot. Its text goes no further than memory."""

    async def react(reaction: str) -> None:
        if await turn.rights.allows_reaction(turn.chat, reaction) and state.start_cooldown(group):
            await _set_reaction(turn, message.id, reaction, asked=False)

    state, message = turn.service.groups, turn.message
    group, age = await state.get(turn.chat), now() - message.date
    if group.mode is Mode.OFF or age > SOBER_TIME:
        return
    # Also during the cool-down, since grave news bears on the answers after it.
    answer = await turn.answer(text_of(message), message, personal=False)
    # A member whose settings cannot be read just now may have opted out.
    welcome = turn.person_id is None or (turn.person is not None and turn.person.unasked)
    if not welcome or age > UNASKED_STALE_AFTER or not _may_speak_unasked(answer.suggestion):
        return
    if group.mode is Mode.SUGGEST:
        if state.start_cooldown(group):
            await present(turn, answer, new_ask(turn, answer, message, None), asked=False)
    elif reaction := answer.suggestion.reaction:
        turn.afterwards(lambda: react(reaction))


async def edited_in_group(turn: Turn) -> None:
    """Good news can be edited into bad: what the bot gave unasked must not stay on it."""

    async def check_reaction() -> None:
        reaction = await state.reaction(turn.chat, message.id)
        # The record of a reaction can be gone, but grave news must be left with none.
        unknown = reaction is None and mode is Mode.REACT and suggestion.grave
        if unknown or (reaction and (not fitting or suggestion.reaction != reaction)):
            await _set_reaction(turn, message.id, None)

    state, message = turn.service.groups, turn.message
    ask = await turn.service.asks.find(turn.chat, message=message.id)
    mode = (await state.get(turn.chat)).mode
    if mode is Mode.OFF and not ask and not await state.reaction(turn.chat, message.id):
        return
    personal = ask is not None and ask.asker is not None
    answer = await turn.answer(turn.words_of(message), message, personal=personal)
    suggestion = answer.suggestion
    fitting = _may_speak_unasked(suggestion)
    if ask and edited_text(turn, ask):
        asked = personal or command_in(message) or mentions(message, turn.bot.username)
        await follow_edit(turn, ask, answer, withdraw=not asked and not fitting)
    turn.afterwards(check_reaction)


async def migrated(turn: Turn) -> None:
    message = turn.message
    old, new = message.migrate_from_chat_id or turn.chat, message.migrate_to_chat_id or turn.chat
    await turn.service.groups.move(old, new)


async def correct_reaction(turn: Turn, ask: Ask, suggestion: Suggestion, label: Label) -> bool:
    """An admin's ``/feedback`` on a message changes the bot's reaction; False if it is not that."""
    state = turn.service.groups
    if not turn.features.groups or not replied_to(turn.message):
        return False
    reacts = (await state.get(turn.chat)).mode is Mode.REACT
    if not reacts and not await state.reaction(turn.chat, ask.source):
        return False
    if not label.emoji and label.mood == suggestion.sentiment.label:
        return False
    if not await turn.rights.is_from_admin(turn.message):
        return False
    for emoji in () if suggestion.self_harm else label.emoji:
        reaction = as_reaction(emoji) if suggestion.allows(emoji) else None
        if reaction and await turn.rights.allows_reaction(turn.chat, reaction):
            return await _set_reaction(turn, ask.source, reaction)
    return await _set_reaction(turn, ask.source, None)


async def remove_reaction(turn: Turn) -> None:
    if not (target := replied_to(turn.message)):
        turn.tell("reaction_usage")
    elif await _is_allowed(turn):
        await _set_reaction(turn, target.id, None)


async def mode_command(turn: Turn, argument: str) -> None:
    async def describe(group: Group) -> None:
        lines = [turn.say(f"mode_{group.mode}", seconds=cooldown_of(group))]
        if mode is None:
            lines.append(turn.say("mode_usage"))
        if group.mode is not Mode.OFF and not await turn.rights.hears_everything(turn.chat):
            lines += ["", turn.say("privacy_mode")]
        turn.reply("\n".join(lines))

    mode = meaning_of(argument, *Mode)
    if mode is None or await _change(turn, lambda group: replace(group, mode=Mode(mode))):
        group = await turn.service.groups.get(turn.chat)
        turn.afterwards(lambda: describe(group))


async def cooldown_command(turn: Turn, argument: str) -> None:
    found = re.fullmatch(r"(\d{1,9}) ?(\D*)", argument)
    seconds = int(found[1]) if found and (not found[2] or meaning_of(found[2], "seconds")) else None
    if seconds is None or seconds > MAX_COOLDOWN_SECONDS:
        turn.tell("cooldown_usage", most=MAX_COOLDOWN_SECONDS)
    elif await _change(turn, lambda group: replace(group, cooldown=seconds)):
        turn.tell("cooldown_set", seconds=seconds)


async def teach_command(turn: Turn, argument: str) -> None:
    taught = (await turn.service.groups.get(turn.chat)).taught
    if not argument and taught:
        words = "\n".join(f"{word} {emoji}" for word, emoji in taught.items())
        turn.tell("taught_list", words=words)
        return
    word, named = _word(argument), emoji_list(argument[:MAX_READ])
    if len(named) != 1 or not word or utf16_length(word) > MAX_WORD_LENGTH:
        turn.tell("teach_usage", most=MAX_WORD_LENGTH)
    elif word not in taught and len(taught) >= MAX_TAUGHT:
        turn.tell("list_full", most=MAX_TAUGHT)
    else:
        emoji = base_emoji(named[0]["emoji"])
        if await _change(turn, lambda group: replace(group, taught={**group.taught, word: emoji})):
            turn.tell("taught", word=word, emoji=emoji)


async def unteach_command(turn: Turn, argument: str) -> None:
    def unteach(group: Group) -> Group:
        return replace(group, taught={w: e for w, e in group.taught.items() if w != word})

    word = _word(argument)
    if word not in (await turn.service.groups.get(turn.chat)).taught:
        turn.tell("unteach_usage")
    elif await _change(turn, unteach):
        turn.tell("untaught", word=word)


async def ban_command(turn: Turn, argument: str) -> None:
    def ban(group: Group) -> Group:
        return replace(group, banned=tuple(dict.fromkeys(group.banned + emoji)))

    emoji, banned = _emoji_named(argument), (await turn.service.groups.get(turn.chat)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not argument and banned:
        turn.tell("banned_list", emoji=" ".join(banned))
    elif not emoji:
        turn.tell("ban_usage")
    elif len({*banned, *emoji}) > MAX_BANNED:
        turn.tell("list_full", most=MAX_BANNED)
    elif await _change(turn, ban):
        turn.tell("banned", emoji=" ".join(emoji))


async def unban_command(turn: Turn, argument: str) -> None:
    def unban(group: Group) -> Group:
        return replace(group, banned=tuple(one for one in group.banned if one not in emoji))

    emoji, banned = _emoji_named(argument), (await turn.service.groups.get(turn.chat)).banned
    if not emoji and _is_for_a_moderation_bot(turn, argument):
        return
    if not set(emoji) & set(banned):
        turn.tell("unban_usage")
    elif await _change(turn, unban):
        turn.tell("unbanned", emoji=" ".join(emoji))


def _may_speak_unasked(suggestion: Suggestion) -> bool:
    delicate = suggestion.grave or suggestion.needs_support
    no_chat = suggestion.advert or suggestion.has_code
    return suggestion.status is Status.SURE and bool(suggestion.emoji) and not (delicate or no_chat)


async def _is_allowed(turn: Turn) -> bool:
    allowed = await turn.rights.is_from_admin(turn.message)
    if not allowed:
        turn.tell("admins_unknown" if allowed is None else "group_admins_only")
    return bool(allowed)


async def _change(turn: Turn, edit: Callable[[Group], Group]) -> Group | None:
    return await turn.service.groups.change(turn.chat, edit) if await _is_allowed(turn) else None


async def _set_reaction(
    turn: Turn, message: int, reaction: str | None, *, asked: bool = True
) -> bool:
    await turn.service.groups.note_reaction(turn.chat, message, reaction)
    return bool(await turn.outbox.react(turn.chat, message, reaction, asked=asked))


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
    return bool(shared_name and (argument or replied_to(turn.message)))
