"""Answers that nobody asked for, in groups and channels, and what their admins correct in them."""

from datetime import timedelta

from ...classifiers import Label, as_reaction
from ...storage import SOBER_TIME, Ask, Group, Mode, Way, now
from ..conversation.turn import Turn
from ..service import Answer, Question
from ..service.groups import cooldown_of
from ..service.unasked import Worth, is_fit_unasked, reactions_for, worth_of
from ..telegram.messages import command_in, mentions, replied_to, text_of
from .groups import is_allowed
from .suggest import edited_text, follow_edit, is_decorating, new_ask, present

UNASKED_STALE_AFTER = timedelta(minutes=2)


async def overheard(turn: Turn) -> None:
    """A message that nobody addressed to the bot. Its text goes no further than memory."""

    def may_speak() -> bool:
        if turn.in_channel:  # its posts are few, and each is meant to be noticed
            return pace.take_turn(Worth.WANTED, group.cooldown or 0)
        return pace.take_turn(worth_of(answer, group), cooldown_of(group))

    async def react() -> None:
        reaction = await turn.rights.first_allowed(turn.chat, reactions_for(answer, group))
        if reaction and may_speak():
            await _react(turn, answer, reaction)

    state, message = turn.service.groups, turn.message
    group, age = await state.get(turn.chat), now() - message.date
    if group.mode is Mode.OFF or age > SOBER_TIME:
        return
    # Also during the cool-down, since grave news bears on the answers after it.
    answer, pace = await turn.answer(text_of(message), message, personal=False), state.pace(group)
    pace.hear()
    if not _is_welcome(turn):
        return
    if turn.person_id is not None:
        await state.count_mood(turn.chat, turn.person_id, message.date.date(), answer.suggestion)
    if age > UNASKED_STALE_AFTER:
        return
    if group.mode is Mode.REACT:
        turn.afterwards(react)
    elif is_fit_unasked(answer.suggestion) and may_speak():
        await present(turn, answer, new_ask(turn, answer, message, None), asked=False)


async def react_for_host(turn: Turn) -> str | None:
    """The host has chosen the message, so no mode, cool-down or importance applies."""
    answer = await turn.answer(turn.words_of(turn.message), turn.message, personal=False)
    group = Group(0) if turn.private else await turn.service.groups.get(turn.chat)
    fitting = reactions_for(answer, group) if _is_welcome(turn) else []
    reaction = await turn.rights.first_allowed(turn.chat, fitting)
    return reaction if reaction and await _react(turn, answer, reaction) else None


async def edited_in_group(turn: Turn) -> None:
    """Good news can be edited into bad: what the bot gave unasked must not stay on it."""

    async def check_reaction() -> None:
        reaction = await state.reaction(turn.chat, message.id)
        # The record of a reaction can be gone, but grave news must be left with none.
        unknown = reaction is None and group.mode is Mode.REACT and answer.suggestion.grave
        if unknown or (reaction and reaction not in reactions_for(answer, group)):
            await _set_reaction(turn, message.id, None)

    state, message = turn.service.groups, turn.message
    ask = await turn.service.asks.find(turn.chat, message=message.id)
    group = await state.get(turn.chat)
    if group.mode is Mode.OFF and not ask and not await state.reaction(turn.chat, message.id):
        return
    personal = ask is not None and ask.asker is not None
    answer = await turn.answer(
        turn.words_of(message), message, personal=personal, decorated=is_decorating(turn)
    )
    if ask and edited_text(turn, ask):
        asked = personal or command_in(message) or mentions(message, turn.bot.username)
        withdraw = not asked and not is_fit_unasked(answer.suggestion)
        await follow_edit(turn, ask, answer, withdraw=withdraw)
    turn.afterwards(check_reaction)


async def correct_reaction(turn: Turn, ask: Ask, answer: Answer, label: Label) -> bool:
    """An admin's ``/feedback`` on a message changes the bot's reaction; False if it is not that."""
    state, suggestion = turn.service.groups, answer.suggestion
    if not turn.features.groups or not replied_to(turn.message):
        return False
    reacts = (await state.get(turn.chat)).mode is Mode.REACT
    if not reacts and not await state.reaction(turn.chat, ask.source):
        return False
    if not label.emoji and label.mood == suggestion.sentiment.label:
        return False
    if not await turn.rights.is_from_admin(turn.message):
        return False
    wanted = filter(suggestion.allows, () if suggestion.self_harm else label.emoji)
    reaction = await turn.rights.first_allowed(turn.chat, filter(None, map(as_reaction, wanted)))
    await state.correct(turn.chat, answer.key, reaction)
    return await _set_reaction(turn, ask.source, reaction)


async def remove_reaction(turn: Turn) -> None:
    if not (target := replied_to(turn.message)):
        turn.tell("reaction_usage")
    elif await is_allowed(turn):
        if text := turn.words_of(target):
            answer = await turn.service.answer(Question(turn.caller, text, load=False))
            await turn.service.groups.correct(turn.chat, answer.key, None)
        await _set_reaction(turn, target.id, None)


def _is_welcome(turn: Turn) -> bool:
    """A member whose settings cannot be read just now may have opted out."""
    return turn.person_id is None or (turn.person is not None and turn.person.unasked)


async def _react(turn: Turn, answer: Answer, reaction: str) -> bool:
    if done := await _set_reaction(turn, turn.message.id, reaction, asked=False):
        await turn.service.count(Way.REACTION, answer, None)
    return done


async def _set_reaction(
    turn: Turn, message: int, reaction: str | None, *, asked: bool = True
) -> bool:
    await turn.service.groups.note_reaction(turn.chat, message, reaction)
    return bool(await turn.outbox.react(turn.chat, message, reaction, asked=asked))
