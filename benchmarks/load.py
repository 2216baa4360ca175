"""The bot under load, against the fake Bot API on loopback. See docs/load.md. Linux only.

python benchmarks/load.py [throughput] [million] [retrain] [memory] [long_texts]
"""

import asyncio
import os
import random
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from harness import MOJIMATE, Member, until
from harness.records import correction
from load_rig import ADMIN, RUN, Rig, endless, fill, phrases, running

from mojimate.bot.settings import DATABASE_FILE
from mojimate.storage import Store

ECHO = (sys.executable, str(Path(__file__).with_name("load_echo.py")))
ROUNDS = 5
ROUND_MESSAGES = 2000
MANY_ROWS = 1_000_000
RETRAIN_ROWS = 30_000
STEADY_RATE = 50  # messages a second
IDLE_SECONDS = 30
MEMORY_MESSAGES = 100_000
MEMORY_STEPS = 10
LONG_MESSAGES = 60
LONG_CORRECTIONS = 1000


async def interleaved(rigs: Mapping[str, Rig]) -> dict[str, list[float]]:
    """Rounds take turns, so that whatever else the machine does falls on all of them alike."""
    rates: dict[str, list[float]] = {name: [] for name in rigs}
    for rig in rigs.values():
        await rig.rate(ROUND_MESSAGES)  # to warm up
    started = {name: rig.cpu_seconds() for name, rig in rigs.items()}
    for _ in range(ROUNDS):
        for name, rig in rigs.items():
            rates[name].append(await rig.rate(ROUND_MESSAGES))
    for name, own in rates.items():
        cpu = 1000 * (rigs[name].cpu_seconds() - started[name]) / (ROUNDS * ROUND_MESSAGES)
        print(
            f"  {name}: {median(own):.0f} messages a second ({min(own):.0f} to {max(own):.0f}), "
            f"{cpu:.2f} ms of CPU each"
        )
    return rates


def print_ratio(ours: list[float], theirs: list[float], of_what: str) -> None:
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    print(f"  {median(ratios):.2f} of {of_what} ({min(ratios):.2f} to {max(ratios):.2f})")


def folder(parent: Path, name: str) -> Path:
    (parent / name).mkdir()
    return parent / name


async def throughput(scratch: Path) -> None:
    commands = {f"echo, {n} at once": (*ECHO, str(n)) for n in (1, 4)} | {"mojimate": RUN}
    async with AsyncExitStack() as stack:
        rigs = {
            name: await stack.enter_async_context(running(folder(scratch, name), command))
            for name, command in commands.items()
        }
        rates = await interleaved(rigs)
    ours = rates.pop("mojimate")
    print_ratio(ours, max(rates.values(), key=median), "the fastest echo bot")


async def million(scratch: Path) -> None:
    fill(folder(scratch, "full"), MANY_ROWS)
    async with (
        running(folder(scratch, "empty")) as empty,
        running(scratch / "full") as full,
    ):
        rates = await interleaved({"no rows": empty, "a million rows": full})
    print_ratio(rates["a million rows"], rates["no rows"], "the rate with no rows")


async def latencies(rig: Rig, finished: Callable[[], bool]) -> list[float]:
    """Milliseconds to each reply, while messages come at a steady rate whatever the bot does."""
    sent: dict[int, float] = {}
    taken: list[float] = []

    def on_reply(message: dict[str, Any]) -> None:
        if (start := sent.pop(message["chat"]["id"], None)) is not None:
            taken.append(1000 * (perf_counter() - start))

    rig.telegram.on_send, users = on_reply, cycle(rig.members)
    while not finished():
        user = next(users)
        sent[user] = perf_counter()
        rig.write(user)
        await asyncio.sleep(1 / STEADY_RATE)
    while sent:
        await asyncio.sleep(0.01)
    return taken


async def retrain(scratch: Path) -> None:
    async def idle() -> list[float]:
        end = perf_counter() + IDLE_SECONDS
        return await latencies(rig, lambda: perf_counter() > end)

    def reported() -> bool:
        return any("Rows used" in one["text"] or "failed" in one["text"] for one in admin.chat.said)

    fill(scratch, RETRAIN_ROWS)
    async with running(scratch) as rig:
        await rig.rate(ROUND_MESSAGES)
        before, admin, start = await idle(), Member(rig.telegram, ADMIN), perf_counter()
        admin.post("/retrain")
        during = await latencies(rig, reported)
        print(
            f"  after {perf_counter() - start:.0f} s: {admin.chat.said[0]['text'].splitlines()[0]}"
        )
        samples = {"idle, before and after": before + await idle(), "retraining": during}
    p99 = [quantiles(taken, n=100)[-1] for taken in samples.values()]
    for (name, taken), worst in zip(samples.items(), p99, strict=True):
        print(f"  {name}: median {median(taken):.1f} ms, p99 {worst:.1f} ms of {len(taken)}")
    print(f"  {p99[1] / p99[0]:.2f} times the idle p99")


async def memory(scratch: Path) -> None:
    step = MEMORY_MESSAGES // MEMORY_STEPS
    async with running(scratch) as rig:
        for messages in range(step, MEMORY_MESSAGES + 1, step):
            await rig.rate(step)
            print(f"  {messages:>7,} messages: {rig.resident_mb():.1f} MB resident")


async def long_texts(scratch: Path) -> None:
    """Messages and corrections as long as Telegram allows, and with few words that recur."""
    lines = (text for text, _ in endless(phrases()) if max(text) <= "\uffff")

    chance, han = random.Random(2), [chr(code) for code in range(0x4E00, 0x6000)]
    with Store(scratch / DATABASE_FILE) as store, store.database.careful():
        for number in range(LONG_CORRECTIONS):
            store.people.set_consent(person := 1 + number % 10, True)
            store.feedback.add(correction(person, "".join(chance.choices(han, k=4096)), "🙏"))
    async with running(scratch) as rig:
        members = list(islice(rig.members.values(), LONG_MESSAGES))
        for member in members:
            member.post(" ".join(islice(lines, 600))[:4096])
        await until(lambda: all(member.chat.said for member in members), timeout=600)
        print(f"  the bot, {LONG_MESSAGES} at once: peak {rig.resident_mb('VmHWM'):.0f} MB")
        variables = os.environ | rig.environment()
        retraining = subprocess.Popen(
            [*MOJIMATE, "retrain"], env=variables, stdout=subprocess.DEVNULL
        )
        _, status, used = await asyncio.to_thread(os.wait4, retraining.pid, 0)
    print(
        f"  a retrain on {LONG_CORRECTIONS}: peak {used.ru_maxrss / 1024:.0f} MB, status {status}"
    )


BENCHMARKS = {one.__name__: one for one in (throughput, million, retrain, memory, long_texts)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(BENCHMARKS):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or BENCHMARKS:
        print(chosen, flush=True)
        with TemporaryDirectory() as temporary:
            asyncio.run(BENCHMARKS[chosen](Path(temporary)))
