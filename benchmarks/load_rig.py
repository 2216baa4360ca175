"""What the load benchmarks share: a bot in its own process, and a crowd that writes to it."""

import asyncio
import os
import random
import sys
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from time import perf_counter
from typing import Any

from harness import MOJIMATE, TOKEN, FakeTelegram, Member, start_process, until

from mojimate.bot.settings import DATABASE_FILE
from mojimate.storage import Store, Via, now
from mojimate.storage.tables import feedback, people

RUN = (*MOJIMATE, "run")
ECHO = (sys.executable, str(Path(__file__).with_name("load_echo.py")))
ADMIN = 1
FIRST_USER = 1000
USERS = 1000
FILL_BATCH = 20_000
LABELS = ("😂", "😭", "👍", "🙏", "🎉", "😅", "🥲", "🔥")


def phrases() -> list[tuple[str, str]]:
    """The phrasebooks' lines, each with its situation, in a seeded order."""
    folder = Path(str(files("mojimate.classifiers") / "languages"))
    found = [
        (line, file.stem)
        for file in sorted(folder.glob("*/*/*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip() and not line.startswith("#")
    ]
    random.Random(0).shuffle(found)
    return found


def endless(lines: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """No text comes twice, so that no cache can answer."""
    for number in count():
        text, situation = lines[number % len(lines)]
        lap = number // len(lines)
        yield (f"{text} {lap}" if lap else text), situation


def fill(data_dir: Path, rows: int) -> None:
    """Consented corrections, spread over the very users who will write."""
    lines = phrases()
    label = {situation: (random.Random(situation).choice(LABELS),) for _, situation in lines}
    habits = {situation: {emoji[0]: 3} for situation, emoji in label.items()}
    chance, made = random.Random(1), now()
    fixed = {"via": Via.CORRECTION, "suggested": LABELS[:5], "suggested_mood": "neutral"}
    fixed |= {"version": "shipped", "created": made}
    values = (
        {"person": FIRST_USER + chance.randrange(USERS), "subject": chance.getrandbits(63)}
        | {"text": text, "situation": situation, "emoji": label[situation], **fixed}
        for text, situation in islice(endless(lines), rows)
    )
    with Store(data_dir / DATABASE_FILE) as store, store.database.careful() as connection:
        users = [{"id": FIRST_USER + n, "share": True, "habits": habits} for n in range(USERS)]
        connection.execute(people.insert(), users)
        while batch := list(islice(values, FILL_BATCH)):
            connection.execute(feedback.insert(), batch)


class Rig:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.telegram = FakeTelegram()
        self.telegram.calls = deque(maxlen=1)
        self.members = {n: Member(self.telegram, n) for n in range(FIRST_USER, FIRST_USER + USERS)}
        self._texts = endless(phrases())

    async def start_bot(self, command: Sequence[str]) -> None:
        self.telegram.allowed_updates = None
        log = self.data_dir / "output.log"
        self.process = await start_process(command, log, **self.environment())
        await until(lambda: self.telegram.allowed_updates)

    def environment(self) -> dict[str, str]:
        return {
            "TELEGRAM_API_URL": self.telegram.url,
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "MOJIMATE_DATA_DIR": str(self.data_dir),
            "MOJIMATE_DATABASE_URL": f"sqlite:///{self.data_dir / DATABASE_FILE}",
            "MOJIMATE_ADMIN_IDS": str(ADMIN),
            "MOJIMATE_RATE_LIMIT": "off",
            "NO_PROXY": "127.0.0.1",
        }

    def write(self, user: int) -> None:
        self.members[user].chat.messages.clear()
        self.members[user].post(next(self._texts)[0])

    async def rate(self, messages: int) -> float:
        """Replies a second, while every user writes again as soon as they are answered."""
        done, sent, answered = asyncio.Event(), 0, 0

        def on_reply(message: dict[str, Any]) -> None:
            nonlocal sent, answered
            answered += 1
            if sent < messages:
                sent += 1
                self.write(message["chat"]["id"])
            elif answered == messages:
                done.set()

        self.telegram.on_send, start = on_reply, perf_counter()
        for user in islice(self.members, messages):
            sent += 1
            self.write(user)
        await asyncio.wait_for(done.wait(), timeout=60 + messages / 10)
        return messages / (perf_counter() - start)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mb(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024


@asynccontextmanager
async def running(data_dir: Path, command: Sequence[str] = RUN) -> AsyncIterator[Rig]:
    rig = Rig(data_dir)
    rig.telegram.start()
    try:
        await rig.start_bot(command)
        yield rig
    finally:
        if rig.process.returncode is None:
            rig.process.terminate()
        await rig.process.wait()
        await rig.telegram.stop()
    if rig.telegram.refused:
        raise SystemExit(f"Telegram would have refused: {rig.telegram.refused[:3]}")
