"""What only Telegram knows of a group: who is in charge, and what the bot may see and do."""

from collections.abc import Iterable
from functools import partial

from cachetools import TTLCache
from telegram import Bot, ChatMember, Message

from .messages import sender_of
from .outbox import Outbox

REACTIONS_FRESH_SECONDS = 600
MAX_REMEMBERED = 2000
_ADMIN_STATUSES = (ChatMember.OWNER, ChatMember.ADMINISTRATOR)


class GroupRights:
    def __init__(self, bot: Bot, outbox: Outbox) -> None:
        self._bot, self._query = bot, outbox.query
        self._reactions: TTLCache[int, frozenset[str] | None]
        self._reactions = TTLCache(MAX_REMEMBERED, REACTIONS_FRESH_SECONDS)

    async def is_from_admin(self, message: Message) -> bool | None:
        """None if Telegram will not say."""
        if message.sender_chat:
            # Only its admins can write as the group itself; anybody can write as their channel.
            return message.sender_chat.id == message.chat_id
        sender = sender_of(message)
        if sender is None:
            return False
        if member := await self._query(partial(self._bot.get_chat_member, message.chat_id, sender)):
            return member.status in _ADMIN_STATUSES
        # Where members are hidden, only an admin may ask about one.
        admins = await self._query(partial(self._bot.get_chat_administrators, message.chat_id))
        return None if admins is None else any(admin.user.id == sender for admin in admins)

    async def hears_everything(self, chat: int) -> bool:
        me = await self._query(self._bot.get_me)  # afresh: BotFather may have been told since
        if me is None or me.can_read_all_group_messages:
            return True
        member = await self._query(partial(self._bot.get_chat_member, chat, self._bot.id))
        return member is not None and member.status in _ADMIN_STATUSES

    async def first_allowed(self, chat: int, reactions: Iterable[str]) -> str | None:
        for reaction in reactions:
            if await self.allows_reaction(chat, reaction):
                return reaction
        return None

    async def allows_reaction(self, chat: int, reaction: str) -> bool:
        try:
            allowed = self._reactions[chat]
        except KeyError:
            # get_chat() turns "no list" (all are allowed) and "empty list" (none is) both into ().
            # Spelled like one of the library's methods, the endpoint would draw a warning.
            request = partial(self._bot.do_api_request, "get_Chat", {"chat_id": chat})
            if (details := await self._query(request)) is None:
                return False
            listed = details.get("available_reactions")
            allowed = None if listed is None else frozenset(one.get("emoji") for one in listed)
            self._reactions[chat] = allowed
        return allowed is None or reaction in allowed
