"""In chats that the bot has not joined: inline queries, and mentions in guest mode."""

from functools import partial

from telegram import (
    InlineQuery,
    InlineQueryResult,
    InlineQueryResultArticle,
    InlineQueryResultCachedSticker,
    InlineQueryResultsButton,
    InputTextMessageContent,
)

from ...classifiers import parse_label
from ...classifiers.text.emoji import emoji_in
from ...storage import Via, Way
from ..conversation.results import MAX_QUERY, REFERENCE
from ..conversation.turn import Turn, decorating
from ..service import Answer, Question
from ..service.use_cases import loose_ask
from ..telegram.formatting import Formatted
from ..telegram.messages import author_of, replied_to
from ..telegram.outbox import NO_PREVIEW
from ..unicode import clip, storable, utf16_length
from . import stickers
from .feedback import pick_silently
from .suggest import is_longer, is_stale, kind_line, suggestion_text

START_PARAMETER = "inline"
MAX_STICKERS = 10
MAX_DESCRIPTION = 300


async def inline_query(turn: Turn) -> None:
    query = turn.update.inline_query
    assert query is not None
    text, person = storable(query.query).strip(), query.from_user.id
    ready = turn.service.asks.results.get((person, text))
    if ready or text.startswith(REFERENCE):  # they have pressed "Send to…"
        await turn.load()
        results = [_article("ready", Formatted(*ready), turn.say("inline_send"))] if ready else []
        _answer_query(turn, query, results, None if ready else "inline_expired")
    else:
        await _suggest(turn, query, Formatted(text))


async def _suggest(turn: Turn, query: InlineQuery, text: Formatted) -> None:
    async def finish() -> None:
        found = [] if answer.is_delicate else await stickers.fitting(turn, shown)
        pictures = [
            InlineQueryResultCachedSticker(f"{emoji} {number}", file_id)
            for number, (emoji, file_id) in enumerate(found[:MAX_STICKERS])
        ]
        results = [*_whole_texts(turn, answer, text), *map(one, shown), *pictures]
        results += map(one, answer.suggestion.more)
        hint = "inline_unreadable" if text.text else "inline_empty"
        _answer_query(turn, query, results, ("inline_too_long" if cut else None) if shown else hint)

    def one(emoji: str) -> InlineQueryResult:
        return _article(emoji, Formatted(emoji) if cut else text.with_emoji(emoji), emoji)

    # Telegram cuts a longer query short, and sending that would lose the end of their message.
    cut = utf16_length(query.query) >= MAX_QUERY
    how = decorating(text) if is_longer(text.text) and not cut else None
    answer = await turn.consult(Question(turn.caller, text.text, decorating=how))
    shown = tuple(offer.emoji for offer in answer.suggestion.emoji)
    turn.tasks.spawn(finish())  # a sticker pack may have to be fetched
    if shown:
        typing, person = turn.installation.typing_inline, query.from_user.id
        is_new, typing[person] = person not in typing, None
        if is_new:
            await turn.service.count(Way.INLINE, answer, person)


def _whole_texts(turn: Turn, answer: Answer, text: Formatted) -> list[InlineQueryResult]:
    results: list[InlineQueryResult] = []
    if answer.decoration and answer.decoration.insertions:
        insertions = answer.decoration.insertions
        title = " ".join(added.strip() for _, added in insertions)
        results.append(_article("decorated", text.inserting(insertions), title))
    # "Send to…" in a group, or after a restart, brings a text that has its emoji already.
    if emoji_in(text.text) and utf16_length(text.text) < MAX_QUERY - 1:
        results.append(_article("ready", text, turn.say("inline_send")))
    return results


def _answer_query(
    turn: Turn, query: InlineQuery, results: list[InlineQueryResult], hint: str | None
) -> None:
    button = (
        InlineQueryResultsButton(turn.say(hint), start_parameter=START_PARAMETER) if hint else None
    )
    # Not cached at all: it depends on who asks, and on what they corrected a moment ago.
    turn.outbox.query(partial(query.answer, results, is_personal=True, cache_time=0, button=button))


async def chosen_result(turn: Turn) -> None:
    chosen, person = turn.update.chosen_inline_result, turn.person_id
    if chosen is None or person is None or len(emoji := parse_label(chosen.result_id).emoji) != 1:
        return
    answer = await turn.consult(Question(turn.caller, chosen.query.strip()))
    ask = loose_ask(person, answer, turn.caller.receipt or 0)
    await pick_silently(turn, person, ask, emoji[0], Via.INLINE)


async def guest_message(turn: Turn) -> None:
    message, target = turn.message, replied_to(turn.message)
    if is_stale(message):
        return
    source = target if target and not turn.words_of(message) else message
    text = turn.words_of(source)
    # Without a chat: a guest message's chat id can be that of a group which it is not in.
    answer = await turn.consult(Question(turn.caller, text, context=turn.context_of(source)))
    said = suggestion_text(turn, answer.suggestion, with_emoji=True) if text else None
    said = said or turn.say("guest_usage")
    if answer.suggestion.needs_support and turn.person_id and author_of(source) == turn.person_id:
        said = kind_line(turn) if answer.suggestion.self_harm else f"{said}\n\n{kind_line(turn)}"
    result = _article("guest", Formatted(said), said.partition("\n")[0])
    turn.outbox.query(partial(message.answer_guest_query, result))
    if answer.suggestion.emoji:
        await turn.service.count(Way.GUEST, answer, turn.person_id)


def _article(result_id: str, said: Formatted, title: str) -> InlineQueryResult:
    text, entities = said.for_telegram()
    content = InputTextMessageContent(text, None, entities, NO_PREVIEW)
    return InlineQueryResultArticle(
        result_id, title, content, description=clip(text, MAX_DESCRIPTION)
    )
