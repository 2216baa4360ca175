"""A message in, emoji out; and the buttons that only change what is shown."""

from dataclasses import replace
from datetime import timedelta

from telegram import InlineKeyboardMarkup, Message

from ...classifiers import Offer, Status, Suggestion
from ...storage import Ask, now
from ..conversation.keyboards import correction_keyboard, suggestion_keyboard
from ..conversation.turn import Turn
from ..service import Answer
from ..telegram.messages import author_of, command_in, place_of
from ..telegram.outbox import Sending

# Older messages are recorded, since a correction may follow, but the moment for emoji has passed.
STALE_AFTER = timedelta(hours=1)
# An album comes item by item, and any of them may have the caption.
ALBUM_SECONDS = 1.5
_WITHOUT_EMOJI = {
    Status.EMPTY: "empty",
    Status.NO_WORDS: "no_words",
    Status.UNSUPPORTED: "unsupported",
}
_WITH_EMOJI = {Status.UNSURE: "suggestion_unsure", Status.ONLY_EMOJI: "suggestion_only_emoji"}


async def emoji_command(turn: Turn, argument: str) -> None:
    """``/emoji TEXT`` or a mention; without a text, about the message or post replied to."""
    target = turn.message.reply_to_message
    if argument:
        await offer(turn, argument, turn.message)
    elif target and (text := turn.words_of(target)):
        await offer(turn, text, target)
    elif not is_stale(turn.message):
        await turn.load()
        turn.tell("no_text" if target and not target.forum_topic_created else "emoji_usage")


async def private_message(turn: Turn) -> None:
    async def hint_unless_captioned() -> None:
        await turn.tasks.pause(ALBUM_SECONDS)
        if (turn.chat, message.media_group_id) not in turn.installation.captioned_albums:
            turn.tell("no_text")

    message = turn.message
    if text := turn.words_of(message):
        await offer(turn, text, message)
    elif not is_stale(message):
        await turn.load()
        if message.media_group_id:
            turn.tasks.spawn(hint_unless_captioned())
        else:
            turn.tell("empty" if message.text else "no_text")


async def edited_message(turn: Turn) -> None:
    """The suggestion follows the edit. Nothing new is sent, and no command runs again."""
    ask = await turn.service.asks.find(turn.chat, message=turn.message.id)
    if ask and (text := edited_text(turn, ask)):
        await follow_edit(turn, ask, await turn.answer(text, turn.message))


def edited_text(turn: Turn, ask: Ask) -> str | None:
    command, text = command_in(turn.message), turn.words_of(turn.message)
    is_other_command = command and command.name != turn.installation.names["emoji"]
    return None if is_other_command or ask.source != ask.message or text == ask.text else text


async def follow_edit(turn: Turn, ask: Ask, answer: Answer, *, withdraw: bool = False) -> None:
    async def change_reply() -> None:
        # Looked up only now, because the reply may have been waiting in the outbox.
        known = await turn.service.asks.find(ask.chat, message=ask.message)
        if not known or not (reply := known.reply):
            return
        if withdraw:
            turn.outbox.query(lambda: turn.bot.delete_message(ask.chat, reply))
        else:
            turn.outbox.edit(ask.chat, reply, *render(turn, answer.suggestion, ask))

    ask = replace(ask, author=author_of(turn.message), **answer.ask_fields())
    await turn.service.asks.keep(ask, answer)
    turn.afterwards(change_reply)


async def offer(turn: Turn, text: str, source: Message) -> None:
    answer = await turn.answer(text, source)
    await present(turn, answer, new_ask(turn, answer, source, turn.person_id))


async def present(turn: Turn, answer: Answer, ask: Ask, *, asked: bool = True) -> None:
    sends = not is_stale(turn.message) and not turn.outbox.is_flooded(turn.chat)
    await turn.service.asks.keep(ask, answer, shown=sends and bool(ask.emoji))
    if sends:
        note_reply(turn, ask, turn.reply(*render(turn, answer.suggestion, ask), asked=asked))


def note_reply(turn: Turn, ask: Ask, sending: Sending[Message]) -> None:
    async def note() -> None:
        if sent := await sending:
            await turn.service.asks.note_reply(ask, sent.id)

    turn.afterwards(note)


def new_ask(turn: Turn, answer: Answer, source: Message, asker: int | None) -> Ask:
    return Ask(
        chat=turn.chat,
        message=turn.message.id,
        source=source.id,
        thread=place_of(turn.message).thread,
        asker=asker,
        author=author_of(source),
        created=turn.message.date,
        language=turn.say.language,
        **answer.ask_fields(),
    )


def render(turn: Turn, suggestion: Suggestion, ask: Ask) -> tuple[str, InlineKeyboardMarkup | None]:
    text = suggestion_text(turn, suggestion)
    if turn.private and suggestion.needs_support:
        kind_line = turn.service.settings.support_line or turn.say("support_line")
        if suggestion.self_harm or not ask.emoji:
            return kind_line, None
        text += f"\n\n{kind_line}"
    return text, suggestion_keyboard(turn.say, ask) if ask.emoji else None


def suggestion_text(turn: Turn, suggestion: Suggestion) -> str:
    say, mood = turn.say, suggestion.sentiment.label
    if not suggestion.emoji:
        return say(_WITHOUT_EMOJI.get(suggestion.status, "nothing_fits"))
    # Safety errs on the safe side, and "this sounds serious" would be odd beside "positive".
    serious = (suggestion.grave or suggestion.self_harm) and mood != "positive"
    key = "suggestion_grave" if serious else _WITH_EMOJI.get(suggestion.status, "suggestion")
    emoji = " ".join(offer.emoji for offer in suggestion.emoji)
    return say(key, emoji=emoji, mood=say(f"mood_{mood}"))


def is_stale(message: Message) -> bool:
    return now() - message.date > STALE_AFTER


async def more_button(turn: Turn, ask: Ask) -> None:
    if turn.private:
        text = turn.message.text or " ".join(ask.emoji)
        turn.edit(text, suggestion_keyboard(turn.say, ask, expanded=True))
    else:
        turn.toast(" ".join(ask.more), alert=True)


async def wrong_button(turn: Turn, ask: Ask) -> None:
    if turn.private:
        turn.edit(turn.say("what_fits"), correction_keyboard(turn.say, ask, back=True))
    else:
        turn.tell("what_fits_in_group")


async def back_button(turn: Turn, ask: Ask) -> None:
    if turn.private and ask.text:
        suggestion = (await turn.recall(ask, ask.text)).suggestion
        # The buttons are the ask's, so the text must show the same emoji.
        offers = tuple(Offer(emoji, 0.0, "") for emoji in ask.emoji)
        turn.edit(*render(turn, replace(suggestion, emoji=offers), ask))
