"""A made-up community with its own words and tastes corrects real sentences. See docs/learning.md.

python benchmarks/community.py CORPORA [LANGUAGE...] [SEED...]
"""

import gzip
import json
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from mojimate.classifiers import Request, Suggester, Versions
from mojimate.classifiers.feedback.learning import SharedRow, retrain
from mojimate.classifiers.feedback.learning.phrases import TESTED as GATE_LINES
from mojimate.classifiers.feedback.learning.phrases import Known, held_out_lines
from mojimate.classifiers.languages import languages
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.classifiers.text.emoji import family

CORRECTIONS, TESTED, PHRASES, PEOPLE = 200, 600, 900, 12
WITH_OWN_WORD = 0.2
STRAY = 0.1  # the share of corrections that name another of the community's emoji
LONGEST = 120
MAX_LOSS = 1.0


@dataclass(frozen=True)
class Community:
    corpus: str
    tastes: dict[str, tuple[str, str]]
    """For a feeling that the corpus labels: its mood, and the emoji that they like for it."""
    words: dict[str, str]


COMMUNITIES = {
    "zh": Community(
        "smp2020_usual",
        {
            "angry": ("negative", "😤"),
            "happy": ("positive", "🥰"),
            "sad": ("negative", "😞"),
            "fear": ("negative", "😰"),
            "neutral": ("neutral", "👀"),
        },
        {"咕噜鸭": "🦆", "啵啵鱼": "🐡", "嘟噜噜": "🛶", "叽咕": "🌵"},
    ),
    "en": Community(
        "goemotions",
        {
            "gratitude": ("positive", "🫶"),
            "amusement": ("positive", "💀"),
            "admiration": ("positive", "🔥"),
            "love": ("positive", "🥰"),
            "anger": ("negative", "😤"),
            "sadness": ("negative", "😞"),
            "curiosity": ("neutral", "👀"),
        },
        {"zorpy": "🦆", "flimble": "🐡", "snorfle": "🛶", "gronked": "🌵"},
    ),
}


@dataclass(frozen=True)
class Message:
    text: str
    emoji: str
    mood: str
    has_own_word: bool


def messages_of(corpora: Path, language: str, count: int, seed: int) -> list[Message]:
    """What is right follows from the corpus's label, never from the model's reading."""
    community, chance = COMMUNITIES[language], random.Random(seed)
    with gzip.open(corpora / "sentiment" / language / f"{community.corpus}.jsonl.gz") as lines:
        records = list(map(json.loads, lines))
    feelings = {
        record["text"]: "+".join(label) if isinstance(label := record["label"], list) else label
        for record in records
    }
    texts = [t for t, own in feelings.items() if own in community.tastes and len(t) <= LONGEST]
    messages = []
    for text in chance.sample(texts, count):
        mood, emoji = community.tastes[feelings[text]]
        if has_own_word := chance.random() < WITH_OWN_WORD:
            word, emoji = chance.choice(list(community.words.items()))
            text = chance.choice([f"{word} {text}", f"{text} {word}"])
        messages.append(Message(text, emoji, mood, has_own_word))
    return messages


def figures(
    suggester: Suggester, messages: Sequence[Message], phrases: Sequence[Known]
) -> dict[str, float]:
    lines = list(zip(phrases, suggester.answer([Request(p.doc) for p in phrases]), strict=True))
    offered = {line: [family(o.emoji) for o in answer.emoji] for line, answer in lines}
    merry = emoji_kinds()["merry"]
    pairs = list(zip(messages, suggester.suggest_many([m.text for m in messages]), strict=True))
    hits = {m: m.emoji in [family(o.emoji) for o in answer.emoji[:1]] for m, answer in pairs}
    shares = {
        "first emoji": hits.values(),
        "  with an own word": [hit for m, hit in hits.items() if m.has_own_word],
        "  without": [hit for m, hit in hits.items() if not m.has_own_word],
        "mood": [answer.sentiment.label == m.mood for m, answer in pairs],
        "phrases: fitting": [
            not (p.labels | a.care.named).isdisjoint(offered[p][:1]) for p, a in lines
        ],
        "phrases: mood": [answer.sentiment.label in line.labels for line, answer in lines],
        "phrases: tactful": [merry.isdisjoint(offered[p]) for p in phrases if p.situation.gravity],
    }
    return {name: 100 * fmean(own) for name, own in shares.items()}


def measure(corpora: Path, language: str, seed: int, versions: Versions) -> bool:
    messages = messages_of(corpora, language, CORRECTIONS + TESTED, seed)
    chance = random.Random(seed + 1)
    given, tested = messages[:CORRECTIONS], messages[CORRECTIONS:]
    emoji = [(chance.choice(given) if chance.random() < STRAY else m).emoji for m in given]
    rows = [
        SharedRow(chance.randrange(PEOPLE), m.text, (e,)) for m, e in zip(given, emoji, strict=True)
    ]
    report = retrain(rows, versions)
    print(f"{language}: {report.refusal or 'promoted'}, skipped {report.skipped}; nothing approved")
    for lesson in report.lessons:
        print(f"  {lesson.state} {lesson.cue} → {lesson.label}")
    # Not the gate's own lines, by which the retraining has already adjusted itself.
    phrases = held_out_lines(languages()[language], GATE_LINES, GATE_LINES + PHRASES)
    before, after = (figures(Suggester.load(versions=v), tested, phrases) for v in (None, versions))
    for name, value in before.items():
        print(f"{name:<20} {value:5.1f} → {after[name]:5.1f}")
    closed = (after["first emoji"] - before["first emoji"]) / (100 - before["first emoji"])
    print(f"The gap to a perfect first emoji closed by {closed:.0%}.\n")
    return closed >= 0.5 and all(after[name] >= before[name] - MAX_LOSS for name in before)


def main(corpora: str, *choices: str) -> None:
    codes = [choice for choice in choices if not choice.isdecimal()]
    seeds = [int(choice) for choice in choices if choice.isdecimal()]
    passed = []
    for language, seed in product(codes or COMMUNITIES, seeds or [0]):
        with TemporaryDirectory() as temporary:
            passed.append(measure(Path(corpora), language, seed, Versions(Path(temporary))))
    sys.exit(0 if all(passed) else "Less than half of the gap closed, or another figure fell.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
