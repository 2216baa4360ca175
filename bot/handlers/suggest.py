"""A message in, emoji out; and the buttons that only change what is shown."""

from dataclasses import replace
from datetime import timedelta

from telegram import InlineKeyboardMarkup, Message

from ...classifiers import Status, Suggestion
from ...storage import Ask, now
from ..buttons import correction_keyboard, suggestion_keyboard
from ..reading import author_of, command_in, replied_to, text_of, thread_of, without_mention
from ..turn import Turn

# Older messages are recorded, since a correction may follow, but the moment for emoji has passed.
STALE_AFTER = timedelta(hours=1)


async def emoji_command(turn: Turn, argument: str) -> None:
    """``/emoji TEXT`` or a mention; without a text, about the message replied to."""
    message, target = turn.message, replied_to(turn.message)
    if argument:
        await offer(turn, argument, message)
    elif target and (text := words_of(turn, target)):
        await offer(turn, text, target)
    elif not is_stale(message):
        await turn.tell("no_text" if target else "emoji_usage")


async def private_message(turn: Turn) -> None:
    if text := words_of(turn, turn.message):
        await offer(turn, text, turn.message)
    elif not is_stale(turn.message) and not await turn.core.keeper.was_answered(turn.receipt):
        await turn.load_person()
        await turn.tell("empty" if turn.message.text else "no_text")


async def edited_message(turn: Turn) -> None:
    """The suggestion follows the edit. Nothing new is sent, and no command runs again."""
    message = turn.message
    ask = await turn.core.keeper.ask_in(turn.chat, message.id)
    command = command_in(message)
    if command and command.name != turn.core.names["emoji"]:
        return
    if ask and ask.reply and ask.source == message.id:
        text = words_of(turn, message)
        if text and text != ask.text:
            await redo(turn, replace(ask, author=author_of(message)), text, ask.reply)


async def offer(turn: Turn, text: str, source: Message) -> None:
    suggestion = await consult(turn, text)
    await present(turn, suggestion, new_ask(turn, suggestion, source, turn.person_id))


async def consult(turn: Turn, text: str) -> Suggestion:
    chat = turn.update.effective_chat
    suggestion, turn.person = await turn.core.suggest(
        text, turn.person_id, chat.id if chat else None
    )
    turn.speak(suggestion.language, text)
    return suggestion


async def present(turn: Turn, suggestion: Suggestion, ask: Ask, *, asked: bool = True) -> None:
    answer = not turn.flooded and not is_stale(turn.message)
    receipt, turn.receipt = turn.receipt, None
    is_new = await turn.core.keeper.keep(ask, receipt, shown=answer and bool(ask.emoji))
    if (
        is_new
        and answer
        and (sent := await turn.reply(*render(turn, suggestion, ask), asked=asked))
    ):
        await turn.core.keeper.note_reply(ask, sent.id)


async def redo(turn: Turn, ask: Ask, text: str, reply: int) -> None:
    """Suggest afresh, in the reply that is there already."""
    suggestion = await consult(turn, text)
    fresh = new_ask(turn, suggestion, turn.message, ask.asker)
    same = {name: getattr(ask, name) for name in ("message", "source", "author", "created")}
    ask = replace(fresh, reply=reply, **same)
    await turn.core.keeper.keep(ask)
    await turn.toast()
    if not turn.flooded:
        await turn.core.courier.edit(ask.chat, reply, *render(turn, suggestion, ask))


def new_ask(turn: Turn, suggestion: Suggestion, source: Message, asker: int | None) -> Ask:
    return Ask(
        chat=turn.chat,
        message=turn.message.id,
        source=source.id,
        thread=thread_of(turn.message),
        asker=asker,
        author=author_of(source),
        created=turn.message.date,
        language=turn.say.language,
        **turn.core.summary(suggestion),
    )


def render(turn: Turn, suggestion: Suggestion, ask: Ask) -> tuple[str, InlineKeyboardMarkup | None]:
    if suggestion.self_harm and turn.private:
        return turn.core.settings.support_line or turn.say("support_line"), None
    return describe(turn, suggestion), suggestion_keyboard(turn.say, ask) if ask.emoji else None


def describe(turn: Turn, suggestion: Suggestion) -> str:
    say, status = turn.say, suggestion.status
    if not suggestion.emoji:
        keys = {
            Status.EMPTY: "empty",
            Status.NO_WORDS: "no_words",
            Status.UNSUPPORTED: "unsupported",
        }
        return say(keys.get(status, "nothing_fits"))
    # Tact errs on the safe side, and "this sounds serious" would be odd beside "positive".
    if (suggestion.grave or suggestion.self_harm) and suggestion.sentiment.label != "positive":
        key = "suggestion_grave"
    else:
        keys = {Status.UNSURE: "suggestion_unsure", Status.ONLY_EMOJI: "suggestion_only_emoji"}
        key = keys.get(status, "suggestion")
    emoji = " ".join(offer.emoji for offer in suggestion.emoji)
    return say(key, emoji=emoji, mood=say(f"mood_{suggestion.sentiment.label}"))


def words_of(turn: Turn, message: Message) -> str:
    """A message's text without the command or mention that addressed it to the bot."""
    command = command_in(message)
    text = command.argument if command else text_of(message)
    return without_mention(text, turn.core.bot.username) if "@" in text else text


def is_stale(message: Message) -> bool:
    return now() - message.date > STALE_AFTER


async def pressed_ask(turn: Turn, message: int) -> Ask | None:
    """The ask behind a button; if there is none, the presser has been told."""
    ask = await turn.core.keeper.ask_in(turn.chat, message)
    if ask is None or not ask.emoji:
        await turn.tell("expired")
        return None
    if turn.private and ask.asker != turn.person_id:
        await turn.tell("not_yours")
        return None
    if ask.text is None and turn.private:
        await turn.tell("expired")  # somebody else's text, which a restart has taken with it
        return None
    return ask


async def more_button(turn: Turn, message: int) -> None:
    if not (ask := await pressed_ask(turn, message)):
        return
    if turn.private:
        text = turn.message.text or " ".join(ask.emoji)
        await turn.edit(text, suggestion_keyboard(turn.say, ask, expanded=True))
    else:
        await turn.toast(" ".join(ask.more), alert=True)


async def wrong_button(turn: Turn, message: int) -> None:
    if not (ask := await pressed_ask(turn, message)):
        return
    if turn.private:
        await turn.edit(turn.say("what_fits"), correction_keyboard(turn.say, ask, back=True))
    else:
        await turn.tell("what_fits_in_group")


async def back_button(turn: Turn, message: int) -> None:
    if turn.private and (ask := await pressed_ask(turn, message)) and ask.text:
        await redo(turn, ask, ask.text, turn.message.id)
