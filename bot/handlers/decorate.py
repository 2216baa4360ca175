"""A whole message with emoji where a person would put them."""

from ...classifiers import Amount
from ...storage import Ask, Way
from ..conversation.keyboards import Action, button
from ..conversation.results import render_decoration, text_in
from ..conversation.turn import Turn, decorating
from ..service import Question
from .suggest import offer_for_command


async def decorate_command(turn: Turn, argument: str) -> None:
    await offer_for_command(turn, argument, usage="decorate_usage", decorated=True)


async def decorate_button(turn: Turn, ask: Ask, choice: int) -> None:
    """In a group too it changes the message, so it is for whoever asked or wrote."""
    owners = {ask.asker, ask.author} - {None}
    if not ask.text or choice >= len(Amount):
        turn.tell("expired")
    elif owners and turn.person_id not in owners:
        turn.tell("not_yours")
    else:
        amount, say = list(Amount)[choice], turn.say
        earlier, how = turn.service.asks.answer_to(ask), decorating(text_in(ask), amount)
        context, personal = earlier.context if earlier else None, ask.asker is not None
        answer = await turn.service.answer(
            Question(turn.caller, ask.text, turn.chat, context, ask.sober, personal, decorating=how)
        )
        back = [button(say, say("button_back"), Action.BACK, ask.message)] * turn.private
        turn.edit(*render_decoration(turn, answer, ask, amount, back))
        await turn.service.count(Way.DECORATION, answer, turn.person_id)
