"""Real posts from a corpus folder, each with the emoji that its author used taken out."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

from mojimate.classifiers import message_key, read
from mojimate.classifiers.text.emoji import EMOJI_RUN, family

MAX_EMOJI = 3  # beyond that they are decoration
MAX_CHARACTERS = 280
_PLATFORM_CODE = re.compile(r"\[[^\[\]\s]{1,12}\]")


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    emoji: tuple[str, ...]
    source: str


def _of_source(file: Path, seen: set[str]) -> Iterator[Post]:
    with gzip.open(file, "rb") as unpacked:
        lines = unpacked.readlines()
    random.Random(0).shuffle(lines)
    for line in lines:
        written = json.loads(line)["text"].split("//@")[0][:MAX_CHARACTERS]
        text = _PLATFORM_CODE.sub(" ", EMOJI_RUN.sub(" ", written)).strip()
        if text == written.strip():
            continue
        emoji, message = tuple(dict.fromkeys(map(family, read(written).emoji))), read(text)
        is_usable = 0 < len(emoji) <= MAX_EMOJI and message.language and not message.emoji
        if is_usable and (key := message_key(text)) not in seen:
            seen.add(key)
            yield Post(text, emoji, file.name)


def posts_in(corpora: Path, language: str, count: int) -> list[Post]:
    """Distinct posts in a seeded order. The sources take turns, so that no big one decides."""
    folder, seen = corpora / "emoji" / language, set()
    turns = zip_longest(*(_of_source(file, seen) for file in sorted(folder.glob("*.jsonl.gz"))))
    posts = list(islice(filter(None, chain.from_iterable(turns)), count))
    if len(posts) < count:
        raise SystemExit(f"{folder} has {len(posts):,} usable posts, and {count:,} are needed.")
    random.Random(0).shuffle(posts)
    return posts
