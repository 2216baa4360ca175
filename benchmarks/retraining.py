"""The time and peak memory of `mojimate retrain`. See docs/learning.md. Linux only.

python benchmarks/retraining.py CORPORA [--long] [CORRECTIONS...]
"""

import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from posts import Post, posts_in

from mojimate.bot.maintenance.retraining import ONE_THREAD
from mojimate.bot.settings import DATABASE_FILE
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.storage import Store, Via, now
from mojimate.storage.tables import feedback, people

SIZES = (1000,)
POSTS_IN_LONG_TEXT, LONGEST = 80, 4096
CORRECTIONS_PER_PERSON = 25


def mood_of(post: Post) -> str:
    """Every row names a mood as well, which doubles the learning's work."""
    kinds = emoji_kinds()
    if post.emoji[0] in kinds["merry"] | kinds["glad"] | kinds["positive"]:
        return "positive"
    is_negative = post.emoji[0] in kinds["grave"] | kinds["hostile"] | kinds["negative"]
    return "negative" if is_negative else "neutral"


def fill(database: Path, posts: list[Post]) -> None:
    persons, chance = range(1, len(posts) // CORRECTIONS_PER_PERSON + 2), random.Random(0)
    fixed = {"via": Via.CORRECTION, "situation": "", "suggested": (), "suggested_mood": "neutral"}
    fixed |= {"version": "shipped", "created": now()}
    rows = [
        {"person": chance.choice(persons), "subject": number, "text": post.text}
        | {"emoji": post.emoji, "mood": mood_of(post), **fixed}
        for number, post in enumerate(posts)
    ]
    with Store(database) as store, store.database.careful() as connection:
        connection.execute(people.insert(), [{"id": person, "share": True} for person in persons])
        connection.execute(feedback.insert(), rows)


def measure(corpora: Path, size: int, is_long: bool, folder: Path) -> None:
    posts = posts_in(corpora, "zh", size // 2) + posts_in(corpora, "en", size - size // 2)
    if is_long:
        texts, chance = [post.text for post in posts], random.Random(0)
        joined = (" ".join(chance.choices(texts, k=POSTS_IN_LONG_TEXT)) for _ in posts)
        posts = [replace(p, text=text[:LONGEST]) for p, text in zip(posts, joined, strict=True)]
    fill(folder / DATABASE_FILE, posts)
    variables = {name: value for name, value in os.environ.items() if "MOJIMATE_" not in name}
    variables |= ONE_THREAD | {"MOJIMATE_DATA_DIR": str(folder)}
    command, start = (sys.executable, "-P", "-m", "mojimate.cli", "retrain"), perf_counter()
    with subprocess.Popen(command, cwd=folder, env=variables) as process:
        # Not the child's ru_maxrss, which starts from this process's own size.
        peak, status = 0, Path(f"/proc/{process.pid}/status")
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max([peak, *map(int, status.read_text().partition("VmHWM:")[2].split()[:1])])
            sleep(0.05)
    if ended[1]:
        sys.exit("The retrain failed.")
    print(
        f"{size:,} corrections: {perf_counter() - start:.1f} s, "
        f"{ended[2].ru_utime + ended[2].ru_stime:.1f} s of CPU, {peak / 1024:.0f} MB at the peak\n",
        flush=True,
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for corrections in [int(word) for word in sys.argv[2:] if word != "--long"] or SIZES:
        with TemporaryDirectory() as temporary:
            measure(Path(sys.argv[1]), corrections, "--long" in sys.argv, Path(temporary))
