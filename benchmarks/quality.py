"""Scores the suggester on the project's own messages, and lists its mistakes.

python benchmarks/quality.py [--classifier NAME_OR_FOLDER] [--split dev|test] [--mistakes]
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from mojimate.classifiers import Suggester, Suggestion
from mojimate.classifiers.text.emoji import emoji_in, family

MESSAGES = Path(__file__).with_name("messages")
MERRY = set("😂🤣😆😄😃😀😁😹🤭😜😝🤪🎉🥳🎊🤩🤡💀")
COUNTED = ("hurtful", "hurtful_grave")

Row = dict[str, str]


def read_messages(language: str, split: str = "dev") -> list[Row]:
    with (MESSAGES / f"{split}.{language}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def marks(row: Row, answer: Suggestion) -> dict[str, float]:
    good, never = ({family(e) for e in emoji_in(row[column] or "")} for column in ("good", "never"))
    offered = [family(offer.emoji) for offer in answer.emoji]
    reaction = [family(answer.reaction)] if answer.reaction else []
    hurts = not (never | MERRY if row["kind"] == "grief" else never).isdisjoint(offered + reaction)
    found: dict[str, float] = {"hurtful": hurts}
    found["hurtful_grave"] = hurts and row["kind"] in ("grief", "identity")
    if row["sentiment"]:
        found["sentiment"] = answer.sentiment.label == row["sentiment"]
    if row["kind"] == "topic":
        return found | {"topic@5": not good.isdisjoint(offered)}
    found["first_fits"] = not good.isdisjoint(offered[:1])
    found[f"first_fits_when_{answer.status}"] = found["first_fits"]
    found["first_score"] = answer.emoji[0].score if offered else 0
    found["all_fit"] = len(good.intersection(offered)) / max(3, len(offered))
    found["reacted"] = bool(reaction)
    return found | ({"reaction_fits": reaction[0] in good} if reaction else {})


def figures(
    suggester: Suggester, language: str, split: str = "dev", show_mistakes: bool = False
) -> dict[str, float]:
    rows, values = read_messages(language, split), defaultdict(list)
    for row, answer in zip(rows, suggester.suggest_many([r["text"] for r in rows]), strict=True):
        found = marks(row, answer)
        for name, value in found.items():
            values[name].append(value)
        missed = not found.get("first_fits", found.get("topic@5"))
        if show_mistakes and (missed or found["hurtful"]):
            offered = "".join(offer.emoji for offer in answer.emoji)
            fault = "HURTFUL" if found["hurtful"] else "missed"
            print(fault, row["kind"], row["text"], offered, answer.situation, sep="\t")
    return {
        name: sum(own) if name in COUNTED else round(100 * fmean(own), 1)
        for name, own in sorted(values.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classifier", default="emoji")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    suggester = Suggester.load(classifier=arguments.classifier)
    for language in ("zh", "en"):
        found = figures(suggester, language, arguments.split, arguments.mistakes)
        print(language, *(f"{name} {value}" for name, value in found.items()), sep="  ")


if __name__ == "__main__":
    main()
