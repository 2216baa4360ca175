"""Corrections, picks, Undo, and the question of consent."""

from collections.abc import Awaitable, Sequence
from dataclasses import replace

from telegram import InlineKeyboardMarkup, Message, MessageEntity, ReactionTypeEmoji

from ...classifiers import MOODS, Label
from ...storage import Ask, Feedback, StorageError, Via
from ..conversation.keyboards import (
    Action,
    ask_behind,
    button,
    consent_row,
    correction_keyboard,
    emoji_with_id,
    keyboard,
    undo_row,
)
from ..conversation.reports import excerpt
from ..conversation.results import sending_row, text_in
from ..conversation.translator import meaning_of
from ..conversation.turn import Turn
from ..logs import log
from ..service import Answer, Question
from ..service.use_cases import MAX_LABEL_EMOJI, UNREADABLE, usable_label
from ..telegram.formatting import Formatted
from ..telegram.messages import Place, is_from, place_of, replied_to, text_of
from ..telegram.outbox import MAX_MESSAGE
from ..unicode import utf16_length
from . import reactions
from .suggest import back_button, new_ask, note_reply, private_message


async def feedback_command(turn: Turn, argument: str) -> None:
    """About the message replied to (theirs, or our suggestion for it), else their last one here."""
    target, label = replied_to(turn.message), usable_label(argument)
    ours = target is not None and is_from(target, turn.bot.id)
    if target:
        ask = await (_load_behind(turn, target) if ours else turn.load(message=target.id))
    elif turn.person_id is not None:
        ask = await turn.load(thread=place_of(turn.message).thread, asker=turn.person_id)
    else:
        ask = await turn.load()
    if not turn.private and meaning_of(argument, "none"):
        await reactions.remove_unasked(turn, ask)
    elif argument and not label:
        turn.tell("bad_label", most=MAX_LABEL_EMOJI)
    elif ask and ask.text:
        await _take_label(turn, ask, await turn.recall(ask, ask.text), label)
    elif not target or ours:
        turn.tell("too_old" if target or ask else "nothing_to_correct")
    elif text := turn.words_of(target):
        context, sober = turn.context_of(target), bool(ask and ask.sober)
        question = Question(turn.caller, text, turn.chat, context, sober, load=False)
        answer = await turn.consult(question)
        await _take_label(turn, new_ask(turn, answer, target, turn.person_id), answer, label)
    else:
        turn.tell("no_text")


async def private_reply(turn: Turn) -> None:
    """Bare emoji in reply to a suggestion are a correction; anything else is a new message."""
    target, label = replied_to(turn.message), usable_label(text_of(turn.message))
    is_label = label and not label.mood and not turn.message.forward_origin
    if not (target and is_label and (ask := await _load_behind(turn, target))):
        await private_message(turn)
    elif ask.text:
        await _take_label(turn, ask, await turn.recall(ask, ask.text), label)
    else:
        turn.tell("too_old")


async def undo_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        turn.tell("anonymous")
    elif undone := await reactions.undo_removal(turn, turn.person_id) or await _undo(
        turn, turn.person_id, None
    ):
        turn.acknowledge(undone)
    else:
        turn.tell("nothing_to_undo")


async def undo_button(turn: Turn, person: int, row_id: int, back_to: int) -> None:
    if not (undone := await _undo(turn, person, row_id)):
        turn.toast(turn.say("nothing_to_undo"))
    elif back_to and (ask := await turn.service.asks.find(turn.chat, message=back_to)) and ask.text:
        turn.toast(undone)
        await back_button(turn, ask)
    else:
        turn.edit(undone)


async def pick_button(turn: Turn, ask: Ask, wanted: int) -> None:
    if not (emoji := emoji_with_id(ask, wanted)) or turn.person_id is None:
        turn.tell("expired")
        return
    asking, row = _asks_consent(turn), None
    try:
        row = await turn.service.pick(turn.person_id, ask, emoji, Via.BUTTON, asks_consent=asking)
    except StorageError as error:
        if not turn.private:
            raise
        log.warning("%s", error)
        turn.toast(turn.say("pick_not_saved"))  # they still get their text
    if turn.private:
        _show_pick(turn, ask, emoji, row)
    else:
        turn.toast(turn.say("saved_in_group", label=emoji))
    if row and asking:
        _ask_consent_in_private(turn, row.person)


async def fix_button(turn: Turn, ask: Ask, wanted: int) -> None:
    emoji = emoji_with_id(ask, wanted)
    await _correct_by_button(turn, ask, Label((emoji,), None, ()) if emoji else None)


async def mood_button(turn: Turn, ask: Ask, mood: int) -> None:
    await _correct_by_button(turn, ask, Label((), MOODS[mood], ()) if mood < len(MOODS) else None)


async def share_button(turn: Turn, person: int, share: int, row: int) -> None:
    await turn.service.set_consent(person, bool(share), wait=False)
    turn.finish_erasing()
    confirmation = [(turn.message.text or "").partition("\n\n")[0]] if row else []
    answer = turn.say("sharing_on" if share else "sharing_off")
    undo = undo_row(turn.say, person, row)
    turn.edit("\n\n".join([*confirmation, answer]), keyboard(undo) if undo else None)


async def reaction(turn: Turn) -> None:
    """Reacting to one's own message, if it was addressed to the bot, is picking that emoji."""
    change, person = turn.update.message_reaction, turn.person_id
    assert change is not None and person is not None
    ask = await turn.load(source=change.message_id, asker=person)
    if ask is None or ask.author != person or not ask.emoji:
        return
    if now := [one for one in change.new_reaction if isinstance(one, ReactionTypeEmoji)]:
        turn.language = ask.language
        latest = next((one for one in now if one not in change.old_reaction), now[-1])
        await pick_silently(turn, person, ask, latest.emoji, Via.REACTION)
    else:
        await turn.service.unpick(person, ask, Via.REACTION)
        turn.finish_erasing()


async def pick_silently(turn: Turn, person: int, ask: Ask, emoji: str, via: Via) -> None:
    asking = _asks_consent(turn)
    await turn.service.pick(person, ask, emoji, via, asks_consent=asking)
    if asking:
        _ask_consent_in_private(turn, person)


async def _load_behind(turn: Turn, suggestion: Message) -> Ask | None:
    """By its buttons if they tell, since a crash can lose the note of which reply it was."""
    message = ask_behind(suggestion) if is_from(suggestion, turn.bot.id) else None
    return await (turn.load(message=message) if message else turn.load(reply=suggestion.id))


async def _take_label(turn: Turn, ask: Ask, answer: Answer, label: Label | None) -> None:
    person, suggestion, row = turn.person_id, answer.suggestion, None
    if person is not None and suggestion.status in UNREADABLE:
        turn.tell("cannot_learn")
    elif person is not None and label:
        asking = _asks_consent(turn)
        row = await turn.service.correct(person, ask, answer, label, asks_consent=asking)
        withheld = [emoji for emoji in row.emoji if not suggestion.allows(emoji)]
        text, buttons = _confirmation(turn, row, suggestion.text, withheld, asking=asking)
        if not asking:
            turn.acknowledge(text, buttons)
        elif turn.private:
            _unless_delivered_ask_again(turn, person, turn.reply(text, buttons))
        else:
            _unless_delivered_ask_again(turn, person, _ask_from_group(turn, person, text, buttons))
    elif person is not None:
        await _show_choices(turn, ask, answer)
    for_group = label and await reactions.correct_reaction(turn, ask, answer, label, row)
    if person is None and not for_group:
        turn.tell("anonymous")


async def _show_choices(turn: Turn, ask: Ask, answer: Answer) -> None:
    # The buttons get an ask of their own, so that a reply to them finds the text too.
    own = new_ask(turn, answer, turn.message, turn.person_id)
    ask = replace(own, source=ask.source, author=ask.author, entities=ask.entities)
    await turn.service.asks.keep(ask, answer)
    question = turn.say("quoted", text=excerpt(ask.text or "")) + "\n" + turn.say("what_fits")
    note_reply(turn, ask, turn.reply(question, correction_keyboard(turn.say, ask, back=False)))


async def _correct_by_button(turn: Turn, ask: Ask, label: Label | None) -> None:
    if not ask.text or not label or turn.person_id is None:
        turn.tell("expired")
        return
    answer, asking = await turn.recall(ask, ask.text), _asks_consent(turn)
    row = await turn.service.correct(turn.person_id, ask, answer, label, asks_consent=asking)
    if turn.private:
        editing = turn.edit(*_confirmation(turn, row, ask.text, (), asking=asking))
        if asking:
            _unless_delivered_ask_again(turn, row.person, editing)
        return
    turn.toast(turn.say("saved_in_group", label=_label(turn, row)))
    if asking:
        _ask_consent_in_private(turn, row.person)


async def _undo(turn: Turn, person: int, row_id: int | None) -> str | None:
    row = await turn.service.undo(person, row_id, wait=False)
    turn.finish_erasing()
    if row is None:
        return None
    await reactions.undo_corrections(turn, row.id)
    return turn.say("undone", label=_label(turn, row))


def _confirmation(
    turn: Turn, row: Feedback, text: str, withheld: Sequence[str], *, asking: bool
) -> tuple[str, InlineKeyboardMarkup]:
    say = turn.say
    lines = [say("saved", text=excerpt(text), label=_label(turn, row))]
    if withheld:
        lines.append(say("saved_but_withheld", emoji=" ".join(withheld)))
    if row.text is None:
        lines.append(say("saved_without_text"))
    if asking:
        lines += ["", say("consent")]
    consent = consent_row(say, row.person, row.id) if asking else []
    return "\n".join(lines), keyboard(consent, undo_row(say, row.person, row.id))


def _show_pick(turn: Turn, ask: Ask, emoji: str, row: Feedback | None) -> None:
    say, result = turn.say, text_in(ask).with_emoji(emoji)
    if utf16_length(result.for_telegram()[0]) > MAX_MESSAGE:
        turn.toast(say("too_long_to_repeat"), alert=True)
        result = Formatted(emoji)
    sending = sending_row(turn, result)
    if not sending and not result.entities:  # set as code, it is copied by a tap
        code = {"type": MessageEntity.CODE, "start": 1, "end": 1 + len(result.text)}
        result = Formatted(f"`{result.text}`", [code])
    if row:
        undo = undo_row(say, row.person, row.id, ask.message)
    else:
        undo = [button(say, say("button_back"), Action.BACK, ask.message)]
    turn.edit(result, keyboard(sending + undo))


def _label(turn: Turn, row: Feedback) -> str:
    return " ".join([*row.emoji, *([turn.say(f"mood_{row.mood}")] if row.mood else [])])


def _asks_consent(turn: Turn) -> bool:
    return turn.person is not None and not turn.person.asked_to_share


def _ask_consent_in_private(turn: Turn, person: int) -> None:
    """Telegram refuses this for somebody who has never started the bot."""
    here = turn.update.callback_query and turn.private
    place = place_of(turn.message) if here else Place(person)
    sending = turn.outbox.send(place, turn.say("consent"), keyboard(consent_row(turn.say, person)))
    _unless_delivered_ask_again(turn, person, sending)


async def _ask_from_group(
    turn: Turn, person: int, text: str, buttons: InlineKeyboardMarkup
) -> bool:
    if not await turn.outbox.send(Place(person), text, buttons):
        return await turn.reply_fleetingly(text, buttons)
    await turn.mark_noted()
    return True


def _unless_delivered_ask_again(turn: Turn, person: int, sending: Awaitable[object]) -> None:
    async def check() -> None:
        if not await sending:
            await turn.service.ask_consent_again(person)

    turn.tasks.spawn(check())
