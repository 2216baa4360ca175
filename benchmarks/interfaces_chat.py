"""The chat's part of interfaces.py: the time from each command to the bot's last call for it."""

from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from harness import Chat, Member, buttons_of, emoji_of, until
from harness.records import correction
from load_rig import ADMIN, ECHO, FIRST_USER, Rig, fill, running

from mojimate.bot.settings import DATABASE_FILE
from mojimate.storage import Store

ROUNDS = 7
OTHERS_ROWS, OWN_ROWS = 10_000, 100
INLINE_LIMIT = 256
QUIET_SECONDS = 0.05

PRIVATE = ("/start", "/help", "/privacy", "/id", "/settings", "/stickers", "/export")
WORDS = ("/teach gym 🏋️", "/unteach gym", "/ban 🙂", "/unban 🙂")
IN_GROUP = ("/mode react", "/cooldown 60", "/mood 30")
OF_ADMIN = ("/stats", "/lessons", "/models", "/rollback")


class Stopwatch:
    """Stands in for the fake Telegram's list of calls, to note when each came."""

    def __init__(self, rig: Rig) -> None:
        self.taken: dict[str, list[float]] = defaultdict(list)
        self._last, self._rig = 0.0, rig
        rig.telegram.calls, rig.telegram.settle = self, self._settle

    def append(self, call: object) -> None:
        self._last = perf_counter()

    async def _settle(self) -> None:
        start = perf_counter()
        await until(lambda: not self._rig.telegram.pending)
        await until(lambda: start < self._last < perf_counter() - QUIET_SECONDS)

    async def time(self, name: str, action: Awaitable[Any]) -> Any:
        start = perf_counter()
        result = await action
        self.taken[name].append(1000 * (self._last - start))
        return result

    def cells(self) -> dict[str, str]:
        return {name: f"{median(own):.0f} ms" for name, own in self.taken.items()}


async def one_round(watch: Stopwatch, rig: Rig, user: Member, texts: Iterator[str]) -> None:
    answer = await watch.time("a message", user.say(next(texts)))
    for label in emoji_of(answer)[:1]:
        await watch.time("a button", user.press(answer, label))
    await watch.time("an inline query", user.type_inline(next(texts)[:INLINE_LIMIT]))
    commands = f"/decorate {next(texts)}", f"/emoji {next(texts)}", "/feedback 😭", "/undo"
    admin = Member(rig.telegram, ADMIN)
    in_group = user.in_chat(group := Chat(rig.telegram, -user.id))
    group.admins.add(user.id)
    senders = {user: (*commands, *PRIVATE, *WORDS), in_group: IN_GROUP, admin: OF_ADMIN}
    for sender, own in senders.items():
        for command in own:
            await watch.time(command.split()[0], sender.say(command))
    question = await user.say("/forget")
    await watch.time("/forget", user.press(question, next(iter(buttons_of(question)))))


async def time_chat(messages: Sequence[str], folder: Path, scale: int) -> dict[str, str]:
    """The scale is that of the texts, the database and the sender's own rows at once."""
    unused = iter(messages)
    texts = iter(lambda: " ".join(islice(unused, scale)), "")
    users = range(FIRST_USER, FIRST_USER + ROUNDS)
    fill(folder, OTHERS_ROWS * scale)
    with Store(folder / DATABASE_FILE) as store, store.database.careful():
        for user in users:
            for text in islice(unused, OWN_ROWS * scale):
                store.feedback.add(correction(user, text, "🙏"))
    async with running(folder, (*ECHO, "1")) as rig:
        echo = Stopwatch(rig)
        for user in users:
            await echo.time("an echo bot", rig.members[user].say(next(texts)))
    async with running(folder) as rig:
        await rig.rate(20)  # to warm up
        rig.telegram.on_send, watch = None, Stopwatch(rig)
        for user in users:
            await one_round(watch, rig, rig.members[user], texts)
        return echo.cells() | watch.cells() | {"peak": f"{rig.resident_mb('VmHWM'):.0f} MB"}
