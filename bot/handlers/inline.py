"""In chats that the bot has not joined: inline queries, and mentions in guest mode."""

from functools import partial

from telegram import InlineQueryResultArticle, InlineQueryResultsButton, InputTextMessageContent
from telegram.constants import InlineQueryLimit

from ...classifiers import parse_label
from ...storage import Via, fingerprint
from ..buttons import with_emoji
from ..courier import NO_PREVIEW, utf16_length
from ..reading import replied_to
from ..turn import Turn
from .feedback import ask_for_consent
from .suggest import consult, describe, is_stale, words_of

MAX_QUERY = InlineQueryLimit.MAX_QUERY_LENGTH
START_PARAMETER = "inline"


async def inline_query(turn: Turn) -> None:
    query = turn.update.inline_query
    if query is None or turn.flooded:
        return
    text = query.query.strip()
    suggestion = await consult(turn, text)
    # Telegram cuts a longer query short, and sending that would lose the end of their message.
    cut_short = utf16_length(query.query) >= MAX_QUERY
    results = [
        _article(emoji, emoji if cut_short else with_emoji(text, emoji), title=emoji)
        for emoji in [offer.emoji for offer in suggestion.emoji] + list(suggestion.more)
    ]
    hint = None
    if cut_short or not results:
        key = "inline_too_long" if results else "inline_unreadable" if text else "inline_empty"
        hint = InlineQueryResultsButton(turn.say(key), start_parameter=START_PARAMETER)
    # Not cached at all: it depends on who asks, and on what they corrected a moment ago.
    answer = partial(query.answer, results, is_personal=True, cache_time=0, button=hint)
    await turn.core.courier.query(answer)


async def chosen_result(turn: Turn) -> None:
    chosen, person = turn.update.chosen_inline_result, turn.person_id
    if chosen is None or person is None or len(emoji := parse_label(chosen.result_id).emoji) != 1:
        return
    suggestion = await consult(turn, chosen.query.strip())
    # Update ids can start again, so the id alone would not tell two picks apart.
    occasion = fingerprint(turn.update.update_id, chosen.result_id)
    ask = turn.core.loose_ask(person, suggestion, occasion)
    await turn.core.pick(person, ask, emoji[0], Via.INLINE)
    await ask_for_consent(turn, person)


async def guest_message(turn: Turn) -> None:
    message, target = turn.message, replied_to(turn.message)
    if is_stale(message) or turn.flooded or await turn.core.keeper.was_answered(turn.receipt):
        return
    text = words_of(turn, message) or (words_of(turn, target) if target else "")
    suggestion = await consult(turn, text)
    answer = describe(turn, suggestion) if text else turn.say("guest_usage")
    await turn.claim()
    result = _article("guest", answer, title=answer.partition("\n")[0])
    await turn.core.courier.query(partial(message.answer_guest_query, result))


def _article(result_id: str, text: str, *, title: str) -> InlineQueryResultArticle:
    content = InputTextMessageContent(text, parse_mode=None, link_preview_options=NO_PREVIEW)
    return InlineQueryResultArticle(result_id, title, content, description=text)
