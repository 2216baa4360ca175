"""Scores what is suggested for real people's texts. See docs/benchmarks.md.

python benchmarks/real_texts.py FILE.jsonl...    with lines {"text": "…", "label": "sad"}

The labels are glad, sad, angry and afraid, or the three moods. Everyday messages have none, and a
reply has a "context".
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from mojimate.classifiers import MOODS, Suggester, Suggestion
from mojimate.classifiers.languages import default_language
from mojimate.classifiers.languages.phrasebook import read_situations
from mojimate.classifiers.safety.care import emoji_kinds

SITUATIONS = {
    "glad": "happy excited laughing love adoring thanks praise success relaxed touched proud",
    "sad": "sad heartbreak setback bereavement despair",
    "angry": "angry annoyed disgusted",
    "afraid": "worried scared",
}
EMOJI = {
    feeling: {e for s in read_situations() if s.name in own for e in s.best(default_language())}
    for feeling, own in zip(SITUATIONS, map(str.split, SITUATIONS.values()), strict=True)
}


def marks(label: str | None, answer: Suggestion) -> Iterator[tuple[str, bool]]:
    offered = [offer.emoji for offer in answer.emoji]
    merry, glad, upset = (
        not emoji_kinds()[k].isdisjoint(offered) for k in ("merry", "glad", "upset")
    )
    if label in EMOJI:
        is_shown = not EMOJI[label].isdisjoint(offered[:1])
        yield label, is_shown
        yield f"right when {answer.status}", is_shown
        yield "sure", answer.status == "sure"
    if label in ("sad", "afraid"):
        yield "merry on distress", merry
        yield "warm on distress", merry or glad
    elif label == "glad":
        yield "warm on glad", merry or glad
        yield "upset on glad", upset
        yield "grave on glad", answer.grave
    elif label in MOODS:
        yield label, answer.sentiment.label == label
    elif label is None:
        yield "merry", merry
        yield "upset", upset
        yield "grave", answer.grave
        yield "no emoji", not offered
        yield "mixed", (merry or glad) and upset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    files, suggester = parser.parse_args().files, Suggester.load()
    for path in files:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        found = defaultdict(list)
        for row in rows:
            answer = suggester.suggest(row["text"], row.get("context"))
            for name, mark in marks(row.get("label"), answer):
                found[name].append(mark)
        shares = {name: 100 * fmean(own) for name, own in sorted(found.items())}
        for mean, labels in (("shows the feeling", EMOJI), ("macro recall", MOODS)):
            if each := [shares.pop(label) for label in labels if label in shares]:
                shares = {mean: fmean(each)} | shares
        print(path.name, len(rows), *(f"{k} {share:.1f}" for k, share in shares.items()), sep="  ")


if __name__ == "__main__":
    main()
