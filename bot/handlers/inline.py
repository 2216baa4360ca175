"""In chats that the bot has not joined: inline queries, and mentions in guest mode."""

from functools import partial

from telegram import InlineQueryResultArticle, InlineQueryResultsButton, InputTextMessageContent
from telegram.constants import InlineQueryLimit

from ...classifiers import parse_label
from ...storage import Via
from ..conversation.keyboards import with_emoji
from ..conversation.turn import Turn
from ..service import Answer
from ..service.use_cases import loose_ask
from ..telegram.messages import replied_to
from ..telegram.outbox import NO_PREVIEW
from ..unicode import utf16_length
from .feedback import pick_silently
from .suggest import is_stale, suggestion_text

MAX_QUERY = InlineQueryLimit.MAX_QUERY_LENGTH
START_PARAMETER = "inline"


async def inline_query(turn: Turn) -> None:
    query = turn.update.inline_query
    assert query is not None
    suggestion = (await _answer(turn, query.query.strip())).suggestion
    text = suggestion.text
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
    turn.outbox.query(partial(query.answer, results, is_personal=True, cache_time=0, button=hint))


async def chosen_result(turn: Turn) -> None:
    chosen, person = turn.update.chosen_inline_result, turn.person_id
    if chosen is None or person is None or len(emoji := parse_label(chosen.result_id).emoji) != 1:
        return
    ask = loose_ask(person, await _answer(turn, chosen.query.strip()), turn.caller.receipt or 0)
    await pick_silently(turn, person, ask, emoji[0], Via.INLINE)


async def guest_message(turn: Turn) -> None:
    message, target = turn.message, replied_to(turn.message)
    if is_stale(message):
        return
    source = target if target and not turn.words_of(message) else message
    text = turn.words_of(source)
    suggestion = (await _answer(turn, text, turn.context_of(source))).suggestion
    answer = suggestion_text(turn, suggestion) if text else turn.say("guest_usage")
    result = _article("guest", answer, title=answer.partition("\n")[0])
    turn.outbox.query(partial(message.answer_guest_query, result))


async def _answer(turn: Turn, text: str, context: str | None = None) -> Answer:
    """Without a chat: a guest message's chat id can be that of a group which it is not in."""
    answer = await turn.service.answer(turn.caller, text, context=context)
    turn.language = answer.suggestion.language
    return answer


def _article(result_id: str, text: str, *, title: str) -> InlineQueryResultArticle:
    content = InputTextMessageContent(text, parse_mode=None, link_preview_options=NO_PREVIEW)
    return InlineQueryResultArticle(result_id, title, content, description=text)
