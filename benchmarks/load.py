"""The bot under load, against the fake Bot API on loopback. See docs/load.md. Linux only.

python benchmarks/load.py [throughput] [million] [retrain] [memory] [long_texts] [--scale 0.1]
"""

import argparse
import asyncio
import math
import random
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from harness import Member, until
from harness.records import correction
from load_rig import ADMIN, ECHO, RUN, Rig, endless, fill, phrases, running
from processes import MOJIMATE, run

from mojimate.bot.settings import DATABASE_FILE
from mojimate.storage import Store

ROUNDS = 5
STEADY_RATE = 50  # messages a second
MEMORY_STEPS = 10


class Sizes(NamedTuple):
    round_messages: int = 2000
    many_rows: int = 1_000_000
    retrain_rows: int = 30_000
    idle_seconds: int = 30
    memory_messages: int = 100_000
    long_messages: int = 60
    long_corrections: int = 1000


async def interleaved(rigs: Mapping[str, Rig], sizes: Sizes) -> dict[str, list[float]]:
    """Rounds take turns, so that whatever else the machine does falls on all of them alike."""
    rates: dict[str, list[float]] = {name: [] for name in rigs}
    for rig in rigs.values():
        await rig.rate(sizes.round_messages)  # to warm up
    started = {name: rig.cpu_seconds() for name, rig in rigs.items()}
    for _ in range(ROUNDS):
        for name, rig in rigs.items():
            rates[name].append(await rig.rate(sizes.round_messages))
    for name, own in rates.items():
        cpu = 1000 * (rigs[name].cpu_seconds() - started[name]) / (ROUNDS * sizes.round_messages)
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


async def throughput(scratch: Path, sizes: Sizes) -> None:
    commands = {f"echo, {n} at once": (*ECHO, str(n)) for n in (1, 4)} | {"mojimate": RUN}
    async with AsyncExitStack() as stack:
        rigs = {
            name: await stack.enter_async_context(running(folder(scratch, name), command))
            for name, command in commands.items()
        }
        rates = await interleaved(rigs, sizes)
    ours = rates.pop("mojimate")
    print_ratio(ours, max(rates.values(), key=median), "the fastest echo bot")


async def million(scratch: Path, sizes: Sizes) -> None:
    fill(folder(scratch, "full"), sizes.many_rows)
    async with (
        running(folder(scratch, "empty")) as empty,
        running(scratch / "full") as full,
    ):
        rates = await interleaved({"no rows": empty, "a million rows": full}, sizes)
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


async def retrain(scratch: Path, sizes: Sizes) -> None:
    async def idle() -> list[float]:
        end = perf_counter() + sizes.idle_seconds
        return await latencies(rig, lambda: perf_counter() > end)

    def reported() -> bool:
        return any("Rows used" in one["text"] or "failed" in one["text"] for one in admin.chat.said)

    fill(scratch, sizes.retrain_rows)
    async with running(scratch) as rig:
        await rig.rate(sizes.round_messages)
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


async def memory(scratch: Path, sizes: Sizes) -> None:
    step = sizes.memory_messages // MEMORY_STEPS
    async with running(scratch) as rig:
        for messages in range(step, sizes.memory_messages + 1, step):
            await rig.rate(step)
            resident, peak = rig.resident_mb(), rig.resident_mb("VmHWM")
            print(f"  {messages:>7,} messages: {resident:.0f} MB resident, peak {peak:.0f} MB")


async def long_texts(scratch: Path, sizes: Sizes) -> None:
    """Messages and corrections as long as Telegram allows, and with few words that recur."""
    lines = (text for text, _ in endless(phrases()) if max(text) <= "\uffff")

    chance, han = random.Random(2), [chr(code) for code in range(0x4E00, 0x6000)]
    with Store(scratch / DATABASE_FILE) as store, store.database.careful():
        for number in range(sizes.long_corrections):
            store.people.set_consent(person := 1 + number % 10, True)
            store.feedback.add(correction(person, "".join(chance.choices(han, k=4096)), "🙏"))
    async with running(scratch) as rig:
        members = list(islice(rig.members.values(), sizes.long_messages))
        for member in members:
            member.post(" ".join(islice(lines, 600))[:4096])
        await until(lambda: all(member.chat.said for member in members), timeout=600)
        print(f"  the bot, {len(members)} at once: peak {rig.resident_mb('VmHWM'):.0f} MB")
    peak = run(scratch, *MOJIMATE, "retrain").megabytes
    print(f"  a retrain on {sizes.long_corrections}: peak {peak:.0f} MB")


BENCHMARKS = {one.__name__: one for one in (throughput, million, retrain, memory, long_texts)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*", default=list(BENCHMARKS))
    parser.add_argument("--scale", type=float, default=1, help="of every size, for a quick run")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(BENCHMARKS) or arguments.scale < 0.01:
        parser.error("choose among these, at a scale of at least 0.01")
    sizes = Sizes(*(math.ceil(size * arguments.scale) for size in Sizes()))
    for chosen in arguments.names:
        print(chosen, flush=True)
        with TemporaryDirectory() as temporary:
            asyncio.run(BENCHMARKS[chosen](Path(temporary), sizes))
