"""kill -9 at random moments under load: is every confirmed correction there exactly once?"""

import asyncio
import random
import re
import sys
from collections import Counter
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from load_rig import RUN, running

from mojimate.bot.settings import DATABASE_FILE
from mojimate.storage import Store

KILLS = 20
WRITERS = 20
SECONDS_ALIVE = (0.0, 2.0)  # from the first confirmation on
CONFIRMATION = re.compile(r"Saved: “(.+)”")


async def main(data_dir: Path) -> bool:
    confirmed: Counter[str] = Counter()
    numbers, chance, confirming = count(), random.Random(9), asyncio.Event()

    def correct_something(user: int) -> None:
        rig.members[user].post(f"so tired after lap {next(numbers)}")
        # As a reply, so that it means this message even if a kill has swallowed that one.
        rig.members[user].post("/feedback 🦆", reply_to=rig.members[user].last)

    def on_reply(message: dict[str, Any]) -> None:
        if found := CONFIRMATION.match(message["text"]):
            confirmed[found[1]] += 1
            confirming.set()
            correct_something(message["chat"]["id"])

    async with running(data_dir) as rig:
        rig.telegram.on_send, writers = on_reply, list(islice(rig.members, WRITERS))
        for _ in range(KILLS):
            for user in writers:
                correct_something(user)
            await confirming.wait()
            await asyncio.sleep(chance.uniform(*SECONDS_ALIVE))
            rig.process.kill()
            await rig.process.wait()
            await rig.start_bot(RUN)
            confirming.clear()
    with Store(data_dir / DATABASE_FILE) as store:
        store.database.check()
        stored = Counter(row.text for user in writers for row in store.feedback.of(user))
    faults = {
        "lost": sum(text not in stored for text in confirmed),
        "stored twice": sum(times > 1 for times in stored.values()),
        "confirmed twice": sum(times > 1 for times in confirmed.values()),
    }
    print(f"{KILLS} kills, {len(confirmed)} corrections confirmed, {len(stored)} stored: {faults}")
    return bool(confirmed) and not any(faults.values())


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        sys.exit(0 if asyncio.run(main(Path(temporary))) else 1)
