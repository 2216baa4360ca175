"""Which texts the encoder sees in each pass. Every text costs CPU time, so they are chosen."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

from ...languages.phrasebook import GRAVE, Situation, checksum
from ...text.doc import read
from .corpora import Row, trained

# The learning rate at the beginning and the end of each pass.
RATES = ((1.0, 0.8), (0.8, 0.25), (0.25, 0.0), (0.7, 0.4), (0.4, 0.0), (0.35, 0.0))
# For each pass, the most rows that one label of a source gives. Any other source gives none.
ROWS_PER_LABEL = {
    "smp2020_usual": (2400, 1300, 450, 2300, 1200, 1400),
    "smp2020_virus": (350, 200, 0, 400, 150, 0),
    "ocemotion": (400, 100, 0, 600, 200, 0),
    "nlpcc2013": (250, 0, 0, 200, 0, 0),
    "weibo2018": (300, 0, 0, 0, 0, 0),
    "waimai_10k": (250, 0, 0, 0, 0, 0),
    "semeval2017_sentiment_train": (3600, 2000, 700, 2200, 1300, 2500),
    "goemotions": (400, 200, 40, 400, 120, 100),
    "tweeteval_emotion": (800, 300, 50, 800, 300, 250),
    "crowd_envent": (450, 300, 150, 420, 250, 250),
    "happydb": (2000, 1200, 400, 1500, 900, 700),
    "dreaddit": (400, 400, 100, 400, 100, 150),
    "brighter": (350, 150, 60, 450, 220, 150),
    "rusentitweet": (600, 200, 0, 300, 100, 0),
    "emoevent": (200, 0, 0, 200, 0, 0),
    "sentimix": (300, 100, 0, 200, 0, 0),
    "emot": (400, 200, 80, 650, 300, 200),
    "emotone": (500, 200, 80, 650, 300, 200),
    "itrc_instagram": (300, 150, 0, 200, 0, 0),
}
_LARGE_PHRASEBOOK = 20_000
_JOINED = 4000
_REVIEWED_PHRASES = (14_000, 30_000, 70_000, 110_000)  # in the third pass and those after it
_SHORTEST_HALF = 3


def _labelled(rows: Sequence[Row], number: int) -> list[Row]:
    """A pass goes on where the last one stopped, and begins again if a label runs out."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.language, row.source, row.labels[0]].append(row)
    chosen: list[Row] = []
    for (_, source, label), own in groups.items():
        share = 2 if label == "surprise" else 1
        counts = [n // share for n in ROWS_PER_LABEL.get(source, [0] * len(RATES))]
        start = sum(counts[:number])
        chosen += islice(cycle(own), start, start + min(counts[number], len(own)))
    return chosen


def _joined(
    rows: Sequence[Row], situations: Sequence[Situation], chooser: random.Random
) -> list[Row]:
    """Bad news outweighs good or plain words, and grave news laughter, wherever it stands."""
    gravity = {situation.name: situation.gravity for situation in situations}
    light = defaultdict(list)
    for row in rows:
        if (
            row.mood != "negative"
            and not gravity[row.labels[0]]
            and len(row.doc.words) >= _SHORTEST_HALF
        ):
            light[row.language].append(row.doc.text)
    bad = [row for row in rows if gravity[row.labels[0]] and row.mood == "negative"]
    joined = []
    for row in chooser.sample(bad, min(len(bad), _JOINED)):
        language = row.doc.languages[0]
        laughs = sorted(language.listed("laughter"))
        parts = [chooser.choice(light[row.language]), row.doc.text]
        if gravity[row.labels[0]] in GRAVE:
            parts[0] = chooser.choice([parts[0], chooser.choice(laughs)])
            chooser.shuffle(parts)
        text = chooser.choice([", ", ". ", "! "]).join(parts)
        joined.append(replace(row, doc=read(text, known=language)))
    return joined


def passes(
    phrases: Sequence[Row],
    chat: Sequence[Row],
    labelled: Sequence[Row],
    situations: Sequence[Situation],
    seed: int,
) -> list[list[Row]]:
    """The large phrasebooks come early, so that they do not crowd out the small ones at the end."""
    phrases, chat, labelled = map(trained, (phrases, chat, labelled))
    chooser, by_language = random.Random(seed), defaultdict(list)
    for row in phrases:
        by_language[row.language].append(row)
    early: list[Row] = []
    late: list[Row] = []
    for own in by_language.values():
        for row in own:
            is_early = len(own) > _LARGE_PHRASEBOOK and checksum(row.doc.text) // 10 % 3
            (early if is_early else late).append(row)
    reviews = [chooser.sample(late, min(len(late), count)) for count in _REVIEWED_PHRASES]
    joined = _joined(phrases, situations, chooser)
    written = (
        early,
        [*late, *chat, *joined],
        [*reviews[0], *chat],
        reviews[1],
        [*reviews[2], *chat, *joined],
        [*reviews[3], *chat, *joined],
    )
    return [[*own, *_labelled(labelled, number)] for number, own in enumerate(written)]
