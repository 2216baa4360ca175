"""kill -9 at random moments, with the rate limit on: has all that Telegram handed over held?

python benchmarks/load_kill.py [KILLS]
"""

import asyncio
import os
import random
import signal
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import TOKEN, FakeTelegram, Member, free_port, until

from mojimate.bot import Settings
from mojimate.bot.standalone.run import run_until_stopped
from mojimate.storage import Store

KILLS = 200  # half by polling, half by webhook
PEOPLE_AT_ONCE = 8
SECONDS_ALIVE = (0.0, 0.7)
# What must be left: one correction, the duck, and no consent. An /undo run twice takes the duck.
SCRIPT = (
    "/settings share on",
    "so tired today",
    "/feedback 🦆",
    "/feedback 🐸",
    "/undo",
    "/settings share off",
)


def fork_bots() -> None:
    """For each line of input, start a bot and print its pid. Only the model is loaded once."""
    suggester = Settings.load().load_suggester()
    suggester.suggest("so tired today")
    Settings.load_suggester = lambda self: suggester
    for _ in sys.stdin:
        if not os.fork():
            print(os.getpid(), flush=True)
            run_until_stopped(Settings.load())
            os._exit(0)
        os.wait()
        print("ended", flush=True)


async def measure(data_dir: Path, kills: int, port: int | None) -> Counter[str]:
    async def feed() -> None:
        while True:
            if len(telegram.pending) < PEOPLE_AT_ONCE and not finishing:
                people.extend(Member(telegram, next(ids)) for _ in range(PEOPLE_AT_ONCE))
                for line in SCRIPT:
                    for member in people[-PEOPLE_AT_ONCE:]:
                        member.post(line)
            if port:
                await telegram.push(port)
            await asyncio.sleep(0.01)

    telegram, people, ids, chance = FakeTelegram(), [], count(1000), random.Random(9)
    telegram.start()
    variables = {"TELEGRAM_API_URL": telegram.url, "TELEGRAM_BOT_TOKEN": TOKEN}
    variables |= {"MOJIMATE_DATA_DIR": str(data_dir), "MOJIMATE_RATE_LIMIT": "on"}
    variables |= {"MOJIMATE_DATABASE_URL": f"sqlite:///{data_dir / 'kill.db'}"}
    variables |= {"MOJIMATE_LOG_LEVEL": "error", "NO_PROXY": "127.0.0.1"}
    if port:
        variables["MOJIMATE_WEBHOOK_URL"] = "https://bot.example/hook"
        variables["MOJIMATE_WEBHOOK_PORT"] = str(port)
    pipes = dict.fromkeys(["stdin", "stdout"], asyncio.subprocess.PIPE)
    parent = await asyncio.create_subprocess_exec(
        sys.executable, __file__, "--fork", cwd=data_dir, env=os.environ | variables, **pipes
    )
    found: Counter[str] = Counter()
    for run in range(kills + 1):
        telegram.allowed_updates, finishing = None, run == kills
        parent.stdin.write(b"\n")
        bot = int(await parent.stdout.readline())
        await until(lambda: telegram.allowed_updates)
        feeding = asyncio.create_task(feed())
        if finishing:
            await until(lambda: not telegram.pending)
        else:
            await asyncio.sleep(chance.uniform(*SECONDS_ALIVE))
            found["kills with updates in hand"] += bool(telegram.pending)
        os.kill(bot, signal.SIGKILL)
        await parent.stdout.readline()
        feeding.cancel()
    parent.stdin.close()
    await parent.wait()
    await telegram.stop()
    with Store(data_dir / "kill.db") as store:
        store.database.check()
        for member in people:
            found["people"] += 1
            found["replies lost"] += max(0, len(SCRIPT) - len(member.chat.said))
            rows = store.feedback.of(member.id, replaced=True)
            found["wrong corrections"] += [row.emoji for row in rows] != [("🦆",)]
            found["lost withdrawals"] += store.people.recall(member.id)[0].share is not False
    return found


def main(kills: int) -> bool:
    passed = True
    for way, port in (("polling", None), ("webhook", free_port())):
        with TemporaryDirectory() as temporary:
            found = asyncio.run(measure(Path(temporary), kills // 2, port))
        print(f"{way}, {kills // 2} kills: {dict(found)}", flush=True)
        passed &= found["people"] > 0 == found["wrong corrections"] + found["lost withdrawals"]
    return passed


if __name__ == "__main__":
    if sys.argv[1:] == ["--fork"]:
        fork_bots()
    else:
        sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else KILLS) else 1)
