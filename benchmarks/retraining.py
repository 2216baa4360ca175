"""The time and peak memory of `mojimate retrain`. See docs/learning.md. Linux only.

python benchmarks/retraining.py CORPORA [--long] [CORRECTIONS...]
"""

import random
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from posts import Post, posts_in
from processes import MOJIMATE, run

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
    done = run(folder, *MOJIMATE, "retrain")
    print(f"{done.output}\n{size:,} corrections: {done}\n", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for corrections in [int(word) for word in sys.argv[2:] if word != "--long"] or SIZES:
        with TemporaryDirectory() as temporary:
            measure(Path(sys.argv[1]), corrections, "--long" in sys.argv, Path(temporary))
