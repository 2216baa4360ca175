"""A person's text with its emoji: shown, ready to copy, and ready to send to another chat."""

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, SwitchInlineQueryChosenChat
from telegram.constants import InlineQueryLimit

from ...classifiers import Amount
from ...storage import Ask, digest
from ..service import Answer
from ..telegram.formatting import Formatted
from ..unicode import utf16_length
from .keyboards import Action, Row, button, copy_button, keyboard
from .turn import Turn

MAX_QUERY = InlineQueryLimit.MAX_QUERY_LENGTH
REFERENCE = "#moji_"

Shown = tuple[Formatted, InlineKeyboardMarkup | None]


def text_in(ask: Ask) -> Formatted:
    return Formatted(ask.text or "", ask.entities)


def sending_row(turn: Turn, result: Formatted) -> Row:
    say, query = turn.say, result.text
    row = copy_button(say("button_copy"), query)
    if not turn.features.inline or not turn.bot.bot.supports_inline_queries:
        return row
    if turn.private and turn.person_id is not None:
        # A query is short and has no formatting, so the result itself waits here.
        if utf16_length(query) >= MAX_QUERY or "\n" in query:
            query = f"{REFERENCE}{digest(turn.person_id, query) % 16**8:08x}"
        turn.service.asks.results[turn.person_id, query] = result.text, result.entities
    elif utf16_length(query) >= MAX_QUERY:
        return row
    picker = SwitchInlineQueryChosenChat(query, True, False, True, True)
    return [InlineKeyboardButton(say("button_send"), switch_inline_query_chosen_chat=picker), *row]


def render_decoration(turn: Turn, answer: Answer, ask: Ask, amount: Amount, *last: Row) -> Shown:
    assert answer.decoration is not None
    say, insertions = turn.say, answer.decoration.insertions
    amounts = [
        button(say, say(label), Action.DECORATE, ask.message, list(Amount).index(Amount(other)))
        for label, other in (("button_fewer", amount - 1), ("button_more_emoji", amount + 1))
        if Amount.FEWER <= other <= Amount.MORE and (insertions or other > amount)
    ]
    if not insertions:
        return Formatted(say("nothing_to_decorate")), keyboard(amounts, *last)
    result = text_in(ask).inserting(insertions)
    return result, keyboard(sending_row(turn, result), amounts, *last)
