"""Corrections, picks, Undo, and the question of consent."""

from contextlib import suppress
from dataclasses import replace

from telegram import InlineKeyboardMarkup, MessageEntity, ReactionTypeEmoji

from ...classifiers import MOODS, Label, Status, Suggestion, parse_label
from ...storage import Ask, Feedback, StorageError, Via
from ..buttons import (
    Action,
    button,
    consent_row,
    copy_button,
    correction_keyboard,
    emoji_with_id,
    keyboard,
    undo_row,
    with_emoji,
)
from ..courier import MAX_MESSAGE, utf16_length
from ..logs import log
from ..reading import replied_to, text_of, thread_of
from ..reports import excerpt
from ..turn import Turn
from . import groups
from .suggest import back_button, new_ask, pressed_ask, private_message, words_of

MAX_LABEL_EMOJI = 5
MAX_LABEL_LENGTH = 200
UNREADABLE = (Status.EMPTY, Status.NO_WORDS, Status.UNSUPPORTED)


def usable_label(text: str) -> Label | None:
    if len(text) > MAX_LABEL_LENGTH:
        return None
    label = parse_label(text)
    usable = (label.emoji or label.mood) and len(label.emoji) <= MAX_LABEL_EMOJI
    return label if usable and not label.unknown else None


async def feedback_command(turn: Turn, argument: str) -> None:
    if not turn.private and argument.lower() in groups.NO_REACTION:
        await groups.remove_reaction(turn)
        return
    label = usable_label(argument)
    if argument and not label:
        await turn.tell("bad_label", most=MAX_LABEL_EMOJI)
        return
    if not (found := await _target(turn)):
        return
    ask, suggestion = found
    reacted = label and await groups.correct_reaction(turn, ask, suggestion, label)
    if turn.person_id is None:
        if not reacted:
            await turn.tell("anonymous")
    elif suggestion.status in UNREADABLE:
        await turn.tell("cannot_learn")
    elif label:
        row = await turn.core.correct(turn.person_id, ask, suggestion.text, label.emoji, label.mood)
        await _confirm(turn, row, suggestion)
    else:
        await _show_choices(turn, ask, suggestion)


async def private_reply(turn: Turn) -> None:
    """Bare emoji in reply to a suggestion are a correction; anything else is a new message."""
    text, target = text_of(turn.message), replied_to(turn.message)
    label, ask = usable_label(text), None
    if target and label and not label.mood and not turn.message.forward_origin:
        with suppress(StorageError):
            ask = await turn.core.keeper.ask_answered_by(turn.chat, target.id)
    if ask is None:
        await private_message(turn)
    elif not await turn.core.keeper.was_answered(turn.receipt):
        await turn.load_person()
        await feedback_command(turn, text)


async def undo_command(turn: Turn, argument: str) -> None:
    if turn.person_id is None:
        await turn.tell("anonymous")
    elif row := await turn.core.keeper.commit(turn.core.store.feedback.undo, turn.person_id):
        await turn.acknowledge(turn.say("undone", label=_label(turn, row)))
    else:
        await turn.tell("nothing_to_undo")


async def pick_button(turn: Turn, message: int, wanted: int) -> None:
    if not (ask := await pressed_ask(turn, message)) or turn.person_id is None:
        return
    if not (emoji := emoji_with_id(ask, wanted)):
        await turn.tell("expired")
        return
    if not turn.private:
        await turn.core.pick(turn.person_id, ask, emoji, Via.BUTTON)
        await _toast_in_group(turn, emoji)
        return
    try:
        row = await turn.core.pick(turn.person_id, ask, emoji, Via.BUTTON)
    except StorageError as error:  # they still get their text
        log.warning("%s", error)
        await turn.toast(turn.say("pick_not_saved"))
        await _show_pick(turn, ask, emoji, None)
    else:
        await _show_pick(turn, ask, emoji, row)
        await ask_for_consent(turn, turn.person_id)


async def fix_button(turn: Turn, message: int, wanted: int) -> None:
    if ask := await pressed_ask(turn, message):
        emoji = emoji_with_id(ask, wanted)
        await _correct_by_button(turn, ask, (emoji,) if emoji else (), None)


async def mood_button(turn: Turn, message: int, mood: int) -> None:
    if ask := await pressed_ask(turn, message):
        await _correct_by_button(turn, ask, (), MOODS[mood] if mood < len(MOODS) else None)


async def undo_button(turn: Turn, person: int, row_id: int, back_to: int) -> None:
    row = await turn.core.keeper.commit(turn.core.store.feedback.undo, person, row_id)
    if row is None:
        await turn.toast(turn.say("nothing_to_undo"))
        return
    undone = turn.say("undone", label=_label(turn, row))
    ask = await turn.core.keeper.ask_in(turn.chat, back_to) if back_to else None
    if ask and ask.text:
        await turn.toast(undone)
        await back_button(turn, back_to)
    else:
        await turn.edit(undone)


async def share_button(turn: Turn, person: int, share: int, row: int) -> None:
    await turn.core.set_consent(person, bool(share))
    confirmation = [(turn.message.text or "").partition("\n\n")[0]] if row else []
    answer = turn.say("sharing_on" if share else "sharing_off")
    undo = undo_row(turn.say, person, row)
    await turn.edit("\n\n".join([*confirmation, answer]), keyboard(undo) if undo else None)


async def reaction(turn: Turn) -> None:
    """Reacting to one's own message, if it was addressed to the bot, is picking that emoji."""
    change, person = turn.update.message_reaction, turn.person_id
    if change is None or person is None:
        return
    ask = await turn.core.keeper.ask_about(change.chat.id, change.message_id, person)
    if ask is None or ask.author != person or not ask.emoji:
        return
    now = [one for one in change.new_reaction if isinstance(one, ReactionTypeEmoji)]
    if not now:
        await turn.core.keeper.commit(
            turn.core.store.feedback.remove, person, ask.subject, Via.REACTION
        )
        return
    latest = next((one for one in now if one not in change.old_reaction), now[-1])
    await turn.core.pick(person, ask, latest.emoji, Via.REACTION)
    await turn.load_person()
    turn.speak(ask.language)
    await ask_for_consent(turn, person)


async def ask_for_consent(turn: Turn, person: int) -> None:
    """Ask once, in private. Telegram refuses this for somebody who has never started the bot."""
    if _is_unasked(turn):
        question = keyboard(consent_row(turn.say, person))
        here = turn.update.callback_query and turn.private
        thread = thread_of(turn.message) if here else 0
        if await turn.core.courier.send(person, turn.say("consent"), question, thread=thread):
            await _note_asked(turn, person)


async def _target(turn: Turn) -> tuple[Ask, Suggestion] | None:
    """The message replied to (theirs, or our suggestion for it), else their last one here."""
    keeper, target, ask = turn.core.keeper, replied_to(turn.message), None
    ours = target and target.from_user and target.from_user.id == turn.core.bot.id
    if target and ours:
        ask = await keeper.ask_answered_by(turn.chat, target.id)
    elif target:
        ask = await keeper.ask_in(turn.chat, target.id)
    elif turn.person_id is not None:
        ask = await keeper.last_ask(turn.chat, thread_of(turn.message), turn.person_id)
    source = target if target and not ours and not (ask and ask.text) else None
    text = words_of(turn, source) if source else ask and ask.text
    if not text:
        await turn.tell(
            "no_text" if source else "too_old" if target or ask else "nothing_to_correct"
        )
        return None
    suggestion, _ = await turn.core.suggest(text, turn.person_id, turn.chat)
    turn.speak(suggestion.language, text)
    if source:
        ask = new_ask(turn, suggestion, source, turn.person_id)
    assert ask is not None
    return ask, suggestion


async def _show_choices(turn: Turn, ask: Ask, suggestion: Suggestion) -> None:
    # The buttons get an ask of their own, so that a reply to them finds the text too.
    ask = replace(
        ask,
        message=turn.message.id,
        thread=thread_of(turn.message),
        asker=turn.person_id,
        reply=None,
        created=turn.message.date,
        **turn.core.summary(suggestion),
    )
    await turn.core.keeper.keep(ask)
    question = turn.say("quoted", text=excerpt(suggestion.text)) + "\n" + turn.say("what_fits")
    if sent := await turn.reply(question, correction_keyboard(turn.say, ask, back=False)):
        await turn.core.keeper.note_reply(ask, sent.id)


async def _correct_by_button(
    turn: Turn, ask: Ask, emoji: tuple[str, ...], mood: str | None
) -> None:
    if not ask.text or not (emoji or mood) or turn.person_id is None:
        await turn.tell("expired")
        return
    row = await turn.core.correct(turn.person_id, ask, ask.text, emoji, mood)
    if not turn.private:
        await _toast_in_group(turn, _label(turn, row))
        return
    asking = _is_unasked(turn)
    await turn.edit(*_confirmation(turn, row, ask.text, asking=asking))
    if asking:
        await _note_asked(turn, row.person)


async def _confirm(turn: Turn, row: Feedback, suggestion: Suggestion) -> None:
    withheld = [emoji for emoji in row.emoji if not suggestion.allows(emoji)]
    asking = _is_unasked(turn)
    text, buttons = _confirmation(turn, row, suggestion.text, asking=asking, withheld=withheld)
    if not asking:
        await turn.acknowledge(text, buttons)
        return
    if turn.private:
        delivered = await turn.reply(text, buttons) is not None
    elif delivered := await turn.core.courier.send(row.person, text, buttons) is not None:
        await turn.nod()
    else:
        delivered = await turn.reply_fleetingly(text, buttons)
    if delivered:
        await _note_asked(turn, row.person)


def _confirmation(
    turn: Turn, row: Feedback, text: str, *, asking: bool, withheld: list[str] | None = None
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


async def _show_pick(turn: Turn, ask: Ask, emoji: str, row: Feedback | None) -> None:
    say, text = turn.say, with_emoji(ask.text or "", emoji)
    if utf16_length(text) > MAX_MESSAGE:
        await turn.toast(say("too_long_to_repeat"), alert=True)
        text = emoji
    copy = copy_button(say("button_copy"), text)
    # A text too long for the copy button is copied by a tap when it is set as code.
    entities = None if copy else [MessageEntity(MessageEntity.CODE, 0, utf16_length(text))]
    if row:
        undo = undo_row(say, row.person, row.id, ask.message)
    else:
        undo = [button(say, say("button_back"), Action.BACK, ask.message)]
    await turn.edit(text, keyboard(copy + undo), entities)


async def _toast_in_group(turn: Turn, label: str) -> None:
    await turn.toast(turn.say("saved_in_group", label=label))
    if turn.person_id is not None:
        await ask_for_consent(turn, turn.person_id)


def _label(turn: Turn, row: Feedback) -> str:
    return " ".join([*row.emoji, *([turn.say(f"mood_{row.mood}")] if row.mood else [])])


def _is_unasked(turn: Turn) -> bool:
    return turn.person is not None and not turn.person.asked_to_share and not turn.flooded


async def _note_asked(turn: Turn, person: int) -> None:
    with suppress(StorageError):  # at worst they are asked again
        await turn.core.keeper.commit(turn.core.store.people.change, person, asked_to_share=True)
