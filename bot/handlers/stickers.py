"""A person's sticker packs, and the stickers in them that fit a message."""

from collections.abc import Mapping
from itertools import chain, zip_longest

from telegram import InlineKeyboardMarkup

from ...classifiers.text.emoji import family
from ...storage import Ask
from ..conversation.keyboards import Action, button, id_of, keyboard
from ..conversation.turn import Turn
from ..telegram.messages import place_of
from ..telegram.stickers import DELETED, Pack

MAX_PACKS = 20
MAX_SENT = 3


async def sticker_message(turn: Turn) -> None:
    await turn.load()
    sticker, say = turn.message.sticker, turn.say
    if not sticker or not sticker.set_name or turn.person_id is None:
        turn.tell("sticker_without_pack")
    elif sticker.set_name in _packs_of(turn):
        turn.tell("pack_known")
    else:
        # A pack's name can be longer than a button's data, so the question quotes the sticker.
        offer = keyboard([button(say, say("button_remember"), Action.REMEMBER, turn.person_id)])
        turn.outbox.send(place_of(turn.message), say("pack_offer"), offer, reply_to=turn.message.id)


async def remember_button(turn: Turn, person: int) -> None:
    quoted = turn.message.reply_to_message
    name = quoted.sticker.set_name if quoted and quoted.sticker else None
    if not name:
        turn.tell("expired")
    elif len({*_packs_of(turn), name}) > MAX_PACKS:
        turn.tell("own_list_full", most=MAX_PACKS)
    elif (pack := (await turn.installation.packs.get([name])).get(name, DELETED)) is DELETED:
        turn.tell("pack_unavailable")
    else:
        await turn.service.edit_setting(person, "packs", lambda old: {**old, name: pack.title})
        turn.edit(turn.say("pack_remembered", title=pack.title))


async def stickers_command(turn: Turn, argument: str) -> None:
    async def show() -> None:
        fetched = await _fetch(turn, afresh=True)
        left = {n: title for n, title in _packs_of(turn).items() if fetched.get(n) is not DELETED}
        turn.reply(*_listing(turn, turn.chat, left))

    if not turn.private or turn.person_id is None:
        turn.tell("private_only")
    else:
        turn.afterwards(show)


async def remove_button(turn: Turn, person: int, wanted: int) -> None:
    def remove(packs: Mapping[str, str]) -> dict[str, str]:
        return {name: title for name, title in packs.items() if id_of(name) != wanted}

    await turn.service.edit_setting(person, "packs", remove)
    turn.edit(*_listing(turn, person, remove(_packs_of(turn))))


async def stickers_button(turn: Turn, ask: Ask) -> None:
    async def send() -> None:
        found = await fitting(turn, ask.emoji)
        for _, sticker in found[:MAX_SENT]:
            turn.outbox.send_sticker(place_of(turn.message), sticker)
        if not found:
            turn.reply(turn.say("no_sticker_fits"))

    if turn.private:  # in a group, they would show whose packs these are
        turn.afterwards(send)


async def fitting(turn: Turn, emoji: tuple[str, ...]) -> list[tuple[str, str]]:
    """The sender's stickers for these emoji, as emoji and file id: one for each, then the next."""
    every = [one for pack in (await _fetch(turn)).values() for one in pack.stickers]
    by_emoji = ([one for one in every if one[0] == wanted] for wanted in map(family, emoji))
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*by_emoji)))))


def _packs_of(turn: Turn) -> Mapping[str, str]:
    return turn.person.packs if turn.person else {}


async def _fetch(turn: Turn, *, afresh: bool = False) -> dict[str, Pack]:
    """It drops the packs that their makers have deleted."""
    packs = await turn.installation.packs.get(_packs_of(turn), afresh=afresh)
    if turn.person and (deleted := [name for name in packs if packs[name] is DELETED]):
        await turn.service.drop_packs(turn.person.id, deleted)
    return packs


def _listing(
    turn: Turn, person: int, packs: Mapping[str, str]
) -> tuple[str, InlineKeyboardMarkup | None]:
    rows = [
        [button(turn.say, f"✕ {title}", Action.REMOVE, person, id_of(name))]
        for name, title in packs.items()
    ]
    return (turn.say("packs"), keyboard(*rows)) if rows else (turn.say("no_packs"), None)
