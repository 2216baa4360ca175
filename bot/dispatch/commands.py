"""Every command and every button, and who gets to see which in the menu."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Flag, auto

from ..conversation.keyboards import Action, parse_press
from ..conversation.turn import Features, Turn
from ..handlers import (
    admin,
    decorate,
    feedback,
    groups,
    lessons,
    personal,
    stickers,
    suggest,
    words,
)


class Menu(Flag):
    NONE = 0
    PRIVATE = auto()
    GROUP = auto()
    GROUP_ADMIN = auto()
    ADMIN = auto()
    ANYWHERE = PRIVATE | GROUP


@dataclass(frozen=True)
class Command:
    name: str
    handler: Callable[[Turn, str], Awaitable[None]]
    menu: Menu
    prefixed: bool = True  # inside another bot
    loads_sender: bool = False  # by itself, in one transaction with whatever else it reads

    @property
    def groups_only(self) -> bool:
        return self.menu in (Menu.GROUP, Menu.GROUP_ADMIN)

    async def run(self, turn: Turn, argument: str) -> None:
        if not self.loads_sender:
            await turn.load()
        settings = turn.service.settings
        if self.menu is not Menu.ADMIN or (turn.private and settings.is_admin(turn.person_id)):
            await self.handler(turn, argument)
        elif turn.private:
            turn.tell("admins_only" if settings.admin_ids else "no_admin", id=turn.person_id)
        elif settings.is_admin(turn.person_id):
            turn.tell("private_only")  # the answers hold figures and texts that no group should see


COMMANDS = (
    Command("emoji", suggest.emoji_command, Menu.ANYWHERE, prefixed=False, loads_sender=True),
    Command("decorate", decorate.decorate_command, Menu.ANYWHERE, loads_sender=True),
    Command(
        "feedback", feedback.feedback_command, Menu.ANYWHERE, prefixed=False, loads_sender=True
    ),
    Command("undo", feedback.undo_command, Menu.ANYWHERE),
    Command("settings", personal.settings_command, Menu.PRIVATE),
    Command("stickers", stickers.stickers_command, Menu.PRIVATE),
    Command("mood", groups.mood_command, Menu.GROUP),
    Command("help", personal.help_command, Menu.ANYWHERE),
    Command("privacy", personal.privacy_command, Menu.ANYWHERE),
    Command("export", personal.export_command, Menu.PRIVATE),
    Command("forget", personal.forget_command, Menu.PRIVATE),
    Command("id", personal.id_command, Menu.PRIVATE),
    Command("start", personal.start_command, Menu.NONE),
    Command("mode", groups.mode_command, Menu.GROUP_ADMIN),
    Command("cooldown", groups.cooldown_command, Menu.GROUP_ADMIN),
    Command("teach", words.teach_command, Menu.PRIVATE | Menu.GROUP_ADMIN),
    Command("unteach", words.unteach_command, Menu.PRIVATE | Menu.GROUP_ADMIN),
    Command("ban", words.ban_command, Menu.PRIVATE | Menu.GROUP_ADMIN),
    Command("unban", words.unban_command, Menu.PRIVATE | Menu.GROUP_ADMIN),
    Command("retrain", admin.retrain_command, Menu.ADMIN),
    Command("lessons", lessons.lessons_command, Menu.ADMIN),
    Command("models", admin.models_command, Menu.ADMIN),
    Command("rollback", admin.rollback_command, Menu.ADMIN),
    Command("stats", admin.stats_command, Menu.ADMIN),
)


@dataclass(frozen=True)
class Button:
    handler: Callable[..., Awaitable[None]]
    numbers: int
    # If so, the first number names who may press it. If not, the handler gets that message's ask.
    owned: bool = False
    admins_only: bool = False


BUTTONS: dict[str, Button] = {
    Action.PICK: Button(feedback.pick_button, 2),
    Action.MORE: Button(suggest.more_button, 1),
    Action.WRONG: Button(suggest.wrong_button, 1),
    Action.BACK: Button(suggest.back_button, 1),
    Action.FIX: Button(feedback.fix_button, 2),
    Action.MOOD: Button(feedback.mood_button, 2),
    Action.DECORATE: Button(decorate.decorate_button, 2),
    Action.STICKERS: Button(stickers.stickers_button, 1),
    Action.REMEMBER: Button(stickers.remember_button, 1, owned=True),
    Action.REMOVE: Button(stickers.remove_button, 2, owned=True),
    Action.UNDO: Button(feedback.undo_button, 3, owned=True),
    Action.SHARE: Button(feedback.share_button, 3, owned=True),
    Action.SET: Button(personal.set_button, 3, owned=True),
    Action.FORGET: Button(personal.forget_button, 2, owned=True),
    Action.LESSON: Button(lessons.lesson_button, 3, owned=True, admins_only=True),
    Action.RETRAIN: Button(admin.retrain_button, 2, owned=True, admins_only=True),
}


def commands_with(features: Features) -> list[Command]:
    return [
        command
        for command in COMMANDS
        if (features.groups or not command.groups_only)
        and (features.private_text or command.name != "stickers")
        and (features.alone or command.name != "start")
    ]


async def press(turn: Turn) -> None:
    """A button was pressed, or so a client says."""
    query = turn.update.callback_query
    assert query is not None
    language, action, numbers = parse_press(str(query.data))
    button, is_accessible = BUTTONS.get(action), query.message and query.message.is_accessible
    if not button or len(numbers) != button.numbers or not is_accessible:
        await turn.load()
        turn.tell("expired")
        return
    ask = await (turn.load() if button.owned else turn.load(message=numbers[0]))
    if button.owned and numbers[0] != turn.person_id:
        turn.tell("not_yours")
        return
    if turn.private or button.owned:
        turn.language = language
    if button.admins_only and not turn.service.settings.is_admin(turn.person_id):
        turn.tell("admins_only")
    elif button.owned:
        await button.handler(turn, *numbers)
    elif ask is None or not ask.emoji or (turn.private and ask.text is None):
        turn.tell("expired")  # or somebody else's text, which a restart has taken with it
    elif turn.private and ask.asker != turn.person_id:
        turn.tell("not_yours")
    else:
        await button.handler(turn, ask, *numbers[1:])
