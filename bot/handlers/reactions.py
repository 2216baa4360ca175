"""Answers that nobody asked for, in groups and channels, and what their admins correct in them."""

from datetime import timedelta

from ...classifiers import Label, as_reaction
from ...storage import SOBER_TIME, Ask, Feedback, Group, Mode, Way, now
from ..conversation.reports import excerpt
from ..conversation.turn import Turn
from ..service import Answer, Question
from ..service.groups import Trail, cooldown_of
from ..service.unasked import Worth, is_fit_unasked, reactions_for, worth_of
from ..telegram.messages import is_from, replied_to, text_of
from .groups import is_allowed
from .suggest import edited_message, new_ask, present, withdraw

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
            await _set_reaction(turn, turn.chat, message.id, None)

    state, message = turn.service.groups, turn.message
    state.note_edit(turn.chat, message.id)
    await edited_message(turn)
    group = await state.get(turn.chat)
    if group.mode is Mode.OFF and not await state.reaction(turn.chat, message.id):
        return
    answer = await turn.answer(turn.words_of(message), message, personal=False)
    turn.afterwards(check_reaction)


async def correct_reaction(
    turn: Turn, ask: Ask, answer: Answer, label: Label, row: Feedback | None
) -> bool:
    """An admin's ``/feedback`` on a message changes the bot's reaction; False if it is not that."""
    state, suggestion = turn.service.groups, answer.suggestion
    if turn.private or not turn.features.groups or not replied_to(turn.message):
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
    await state.correct(turn.chat, answer.key, reaction, await _trail(turn, ask.source, row))
    await _set_reaction(turn, turn.chat, ask.source, reaction)
    return True


async def remove_unasked(turn: Turn, ask: Ask | None) -> None:
    """``/feedback none``, as a reply to a message or to our suggestion for it."""
    target = replied_to(turn.message)
    ours = target is not None and is_from(target, turn.bot.id)
    if not target or (ours and not ask):
        turn.tell("reaction_usage")
        return
    if not await is_allowed(turn):
        return
    source = ask.source if ask else target.id
    if text := ask.text if ask and source != target.id else turn.words_of(target):
        answer = await turn.consult(Question(turn.caller, text, load=False))
        await turn.service.groups.correct(turn.chat, answer.key, None, await _trail(turn, source))
        turn.acknowledge(turn.say("saved", text=excerpt(text), label=_word_for_none(turn)))
    else:
        turn.tell("too_old" if ask else "no_text")
    if ask and ask.asker is None and (reply := target.id if ours else ask.reply):
        withdraw(turn, ask, reply)
    await _set_reaction(turn, turn.chat, source, None)


async def undo_removal(turn: Turn, person: int) -> str | None:
    """If ``/feedback none`` is the last thing that they did. It has no row of its own."""
    trails = reversed(turn.service.groups.trails)
    trail = next((one for one in trails if one.person == person and one.row is None), None)
    if not trail or await turn.service.has_feedback_since(person, trail.created):
        return None
    await _undo(turn, trail)
    return turn.say("undone", label=_word_for_none(turn))


async def undo_corrections(turn: Turn, row: int) -> None:
    for trail in [one for one in reversed(turn.service.groups.trails) if one.row == row]:
        await _undo(turn, trail)


async def _undo(turn: Turn, trail: Trail) -> None:
    if await turn.service.groups.undo(trail):
        await _set_reaction(turn, trail.chat, trail.message, trail.reaction)


async def _trail(turn: Turn, message: int, row: Feedback | None = None) -> Trail:
    reaction = await turn.service.groups.reaction(turn.chat, message)
    return Trail(turn.person_id, row.id if row else None, turn.chat, message, reaction)


def _word_for_none(turn: Turn) -> str:
    return turn.say("words_none").split()[0]


def _is_welcome(turn: Turn) -> bool:
    """A member whose settings cannot be read just now may have opted out."""
    return turn.person_id is None or (turn.person is not None and turn.person.unasked)


async def _react(turn: Turn, answer: Answer, reaction: str) -> bool:
    await turn.service.groups.note_reaction(turn.chat, turn.message.id, reaction)
    if done := bool(await turn.outbox.react(turn.chat, turn.message.id, reaction, asked=False)):
        await turn.service.count(Way.REACTION, answer, None)
    return done


async def _set_reaction(turn: Turn, chat: int, message: int, reaction: str | None) -> None:
    await turn.service.groups.note_reaction(chat, message, reaction)
    turn.outbox.react(chat, message, reaction)
