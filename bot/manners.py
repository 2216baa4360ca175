"""What keeps the bot welcome in a group: who is in charge, how often it speaks, how it reacts."""

from functools import partial
from time import monotonic

from telegram import Bot, ChatMember, Message

from ..storage import Group, Mode
from .courier import Courier
from .latest import Latest
from .reading import sender_of

DEFAULT_COOLDOWN_SECONDS = {Mode.OFF: 0, Mode.REACT: 60, Mode.SUGGEST: 300}
REACTIONS_FRESH_SECONDS = 600
MAX_REMEMBERED = 2000


def cooldown_of(group: Group) -> int:
    return DEFAULT_COOLDOWN_SECONDS[group.mode] if group.cooldown is None else group.cooldown


class Manners:
    def __init__(self, bot: Bot, courier: Courier) -> None:
        self._bot = bot
        self._courier = courier
        self._last_spoke: Latest[int, float] = Latest(MAX_REMEMBERED)
        self._allowed: Latest[int, tuple[float, frozenset[str] | None]] = Latest(MAX_REMEMBERED)
        # Our own unasked reactions, by chat and message, in case the message is edited.
        self.reacted: Latest[tuple[int, int], str] = Latest(MAX_REMEMBERED)

    async def is_from_admin(self, message: Message) -> bool:
        if message.sender_chat:
            # Only its admins can write as the group itself; anybody can write as their channel.
            return message.sender_chat.id == message.chat_id
        sender = sender_of(message)
        if sender is None:
            return False
        request = partial(self._bot.get_chat_member, message.chat_id, sender)
        member = await self._courier.query(request)
        return member is not None and member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)

    def is_resting(self, group: Group) -> bool:
        last = self._last_spoke.get(group.id)
        return last is not None and monotonic() - last < cooldown_of(group)

    def take_turn(self, group: Group) -> bool:
        """Start the cool-down, unless another member's message has just done so."""
        if self.is_resting(group):
            return False
        self._last_spoke[group.id] = monotonic()
        return True

    async def allows_reaction(self, chat: int, reaction: str) -> bool:
        fresh_until, allowed = self._allowed.get(chat, (0.0, None))
        if monotonic() >= fresh_until:
            # get_chat() turns "no list" (all are allowed) and "empty list" (none is) both into ().
            details = await self._courier.query(
                partial(self._bot._post, "getChat", {"chat_id": chat})
            )
            if details is None:
                return False
            listed = details.get("available_reactions")
            allowed = None if listed is None else frozenset(r.get("emoji") for r in listed)
            self._allowed[chat] = (monotonic() + REACTIONS_FRESH_SECONDS, allowed)
        return allowed is None or reaction in allowed
