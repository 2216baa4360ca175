"""A message in, emoji out; and the buttons that only change what is shown."""

from dataclasses import replace
from datetime import timedelta

from telegram import InlineKeyboardMarkup, Message

from ...classifiers import Amount, Status, Suggestion
from ...classifiers.text.sentences import sentences
from ...storage import Ask, Way, now
from ..conversation.keyboards import Action, button, correction_keyboard, suggestion_keyboard
from ..conversation.results import Shown, render_decoration, text_in
from ..conversation.turn import Turn
from ..service import Answer, Caller
from ..service.unasked import deserves_suggestion
from ..telegram.formatting import Formatted
from ..telegram.messages import author_of, command_in, mentions, place_of
from ..telegram.outbox import Sending

# Older messages are recorded, since a correction may follow, but the moment for emoji has passed.
STALE_AFTER = timedelta(hours=1)
# An album comes item by item, and any of them may have the caption.
ALBUM_SECONDS = 1.5
LONGER_TEXT_BYTES = 80
_WITHOUT_EMOJI = {
    Status.EMPTY: "empty",
    Status.NO_WORDS: "no_words",
    Status.UNSUPPORTED: "unsupported",
}
_WITH_EMOJI = {Status.UNSURE: "suggestion_unsure", Status.ONLY_EMOJI: "suggestion_only_emoji"}


async def emoji_command(turn: Turn, argument: str) -> None:
    await offer_for_command(turn, argument, usage="emoji_usage")


async def offer_for_command(turn: Turn, argument: str, usage: str, decorated: bool = False) -> None:
    """For the text after a command or a mention; without one, for the message replied to."""
    target = turn.message.reply_to_message
    if argument:
        await offer(turn, argument, turn.message, decorated)
    elif target and (text := turn.words_of(target)):
        await offer(turn, text, target, decorated)
    elif not is_stale(turn.message):
        await turn.load()
        turn.tell("no_text" if target and not target.forum_topic_created else usage)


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
    """Every suggestion for it follows the edit. Nothing new is sent, and no command runs again."""
    for ask in await turn.service.asks.about(turn.chat, turn.message.id):
        if ask.message == ask.source:
            await _follow_edit(turn, ask)
        else:  # with the memory and the language of whoever asked, not the author's
            caller = Caller(ask.asker, ask.language)
            await _follow_edit(Turn(turn.installation, turn.update, caller), ask)


async def _follow_edit(turn: Turn, ask: Ask) -> None:
    async def change_reply() -> None:
        # Looked up only now, because the reply may have been waiting in the outbox.
        known = await turn.service.asks.find(ask.chat, message=ask.message)
        if not known or not known.reply:
            return
        if asked or deserves_suggestion(answer, await turn.service.groups.get(ask.chat)):
            turn.outbox.edit(ask.chat, known.reply, *render(turn, answer, ask))
        else:
            withdraw(turn, known, known.reply)

    message, names = turn.message, turn.installation.names
    command, text = command_in(message), turn.formatted_words_of(message)
    if not text.text or text == text_in(ask):
        return
    personal, by_reply = ask.asker is not None, ask.message != ask.source
    if by_reply:
        earlier = turn.service.asks.answer_to(ask)
        decorated = bool(earlier and earlier.decoration)
    elif command and command.name not in (names["emoji"], names["decorate"]):
        return
    else:
        decorated = command is not None and command.name == names["decorate"]
    asked = personal or by_reply or command or mentions(message, turn.bot.username)
    answer = await turn.answer(text.text, message, personal=personal, decorated=decorated)
    ask = replace(ask, author=author_of(message), entities=text.entities, **answer.ask_fields())
    await turn.service.asks.keep(ask, answer)
    turn.afterwards(change_reply)


def withdraw(turn: Turn, ask: Ask, reply: int) -> None:
    turn.service.asks.note_reply(ask, 0)
    turn.outbox.query(lambda: turn.bot.delete_message(ask.chat, reply))


async def offer(turn: Turn, text: str, source: Message, decorated: bool = False) -> None:
    answer = await turn.answer(text, source, decorated=decorated)
    await present(turn, answer, new_ask(turn, answer, source, turn.person_id))


async def present(turn: Turn, answer: Answer, ask: Ask, *, asked: bool = True) -> None:
    sends = not is_stale(turn.message) and not turn.outbox.is_flooded(turn.chat)
    way = Way.PRIVATE if turn.private else Way.GROUP if asked else Way.UNASKED
    shown = (Way.DECORATION if answer.decoration else way) if sends and ask.emoji else None
    await turn.service.asks.keep(ask, answer, shown=shown)
    if sends:
        note_reply(turn, ask, turn.reply(*render(turn, answer, ask), asked=asked))
        # A decorated text must stay as it is, so the kind line comes by itself.
        if _is_told_to_us(turn, ask) and _needs_kind_line_apart(answer):
            turn.reply(kind_line(turn))


def note_reply(turn: Turn, ask: Ask, sending: Sending[Message]) -> None:
    async def note() -> None:
        if sent := await sending:
            turn.service.asks.note_reply(ask, sent.id)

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
        entities=turn.formatted_words_of(source).entities,
        **answer.ask_fields(),
    )


def render(turn: Turn, answer: Answer, ask: Ask) -> Shown:
    suggestion = answer.suggestion
    is_kind = suggestion.needs_support and _is_told_to_us(turn, ask)
    if is_kind and (suggestion.self_harm or not ask.emoji):
        return Formatted(kind_line(turn)), None
    if answer.decoration and ask.emoji:
        return render_decoration(turn, answer, ask, Amount.USUAL)
    text = suggestion_text(turn, suggestion)
    if is_kind:
        text += f"\n\n{kind_line(turn)}"
    return Formatted(text), _keyboard(turn, answer, ask) if ask.emoji else None


def suggestion_text(turn: Turn, suggestion: Suggestion, *, with_emoji: bool = False) -> str:
    """Where the emoji are buttons, the text leaves them out."""
    say, mood = turn.say, suggestion.sentiment.label
    if not suggestion.emoji:
        return say(_WITHOUT_EMOJI.get(suggestion.status, "nothing_fits"))
    # Safety errs on the safe side, and "this sounds serious" would be odd beside "positive".
    serious = (suggestion.grave or suggestion.self_harm) and mood != "positive"
    key = "suggestion_grave" if serious else _WITH_EMOJI.get(suggestion.status, "suggestion")
    emoji = " ".join(offer.emoji for offer in suggestion.emoji) * with_emoji
    if turn.person and not turn.person.shows_mood:
        return emoji or say(f"moodless_{key}")
    return say(key, emoji=emoji, mood=say(f"mood_{mood}")).strip()


def _is_told_to_us(turn: Turn, ask: Ask) -> bool:
    """In a group, a helpline under words that their author did not ask about would expose them."""
    return turn.private or ask.is_own


def kind_line(turn: Turn) -> str:
    return turn.service.settings.support_line or turn.say("support_line")


def _needs_kind_line_apart(answer: Answer) -> bool:
    suggestion, decoration = answer.suggestion, answer.decoration
    is_shown = suggestion.emoji and not suggestion.self_harm
    return bool(decoration and decoration.needs_support and is_shown)


def _keyboard(
    turn: Turn, answer: Answer, ask: Ask, *, expanded: bool = False
) -> InlineKeyboardMarkup:
    say, extras = turn.say, []
    if ask.text and is_longer(ask.text):
        usual = list(Amount).index(Amount.USUAL)
        extras.append(button(say, say("button_decorate"), Action.DECORATE, ask.message, usual))
    # A sticker's picture can be a joke, whatever its emoji.
    if turn.private and turn.person and turn.person.packs and not answer.is_delicate:
        extras.append(button(say, say("button_stickers"), Action.STICKERS, ask.message))
    return suggestion_keyboard(say, ask, extras, expanded=expanded)


def is_longer(text: str) -> bool:
    """Whether it has room for more than an emoji at its end."""
    return len(text.encode()) >= LONGER_TEXT_BYTES or len(sentences(text)) > 1


def is_stale(message: Message) -> bool:
    return now() - message.date > STALE_AFTER


async def more_button(turn: Turn, ask: Ask) -> None:
    if turn.private and ask.text:
        buttons = _keyboard(turn, await turn.recall(ask, ask.text), ask, expanded=True)
        turn.edit(turn.message.text or turn.say("moodless_suggestion"), buttons)
    else:
        turn.toast(" ".join(ask.more), alert=True)


async def wrong_button(turn: Turn, ask: Ask) -> None:
    if turn.private:
        turn.edit(turn.say("what_fits"), correction_keyboard(turn.say, ask, back=True))
    else:
        turn.tell("what_fits_in_group")


async def back_button(turn: Turn, ask: Ask) -> None:
    if turn.private and ask.text:
        answer = await turn.recall(ask, ask.text)
        turn.edit(*render(turn, replace(answer, decoration=None), ask))
