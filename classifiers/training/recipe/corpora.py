"""Reads what the shipped model learns from: posts with emoji, labelled texts, chat and phrases."""

import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import MojimateError
from ...languages import Language, table_of
from ...languages.phrasebook import Situation, checksum, is_held_out, read_phrases
from ...models.folder import Array
from ...text.doc import Doc, read
from ...text.emoji import family
from .emotions import likelihoods, mood_of

PHRASEBOOK, CHAT = "phrasebook", "chat"
CHAT_LABELS = Path(__file__).with_name("labels")
MAX_EMOJI_IN_POST = 4  # beyond that they are decoration
MAX_POSTS_OF_SOURCE = 450_000

_LONGEST_TEXT = 1000
# Its hotel and book reviews are also in ChnSentiCorp's test set, on which users compare models.
_LEFT_OUT = {"online_shopping_10_cats"}


@dataclass(frozen=True, slots=True)
class Row:
    doc: Doc
    source: str
    held_out: bool
    labels: tuple[str, ...]
    """Its author's emoji, or the source's own labels."""
    situations: Mapping[str, float] = field(default_factory=dict)
    """One of these is right. Each has the chance that it would be labelled so."""
    mood: str | None = None

    @property
    def language(self) -> str:
        return self.doc.languages[0].code

    @property
    def is_natural(self) -> bool:
        """Whether its source has each emoji as often as life does, and not by quota."""
        return any(fnmatch(self.source, own) for own in self.doc.languages[0].natural_corpora or ())


def _records(folder: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Each source's records, in an order that does not depend on the file's."""
    for path in sorted(folder.glob("*.jsonl.gz")):
        if (source := path.name.removesuffix(".jsonl.gz")) not in _LEFT_OUT:
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                yield source, sorted(map(json.loads, lines), key=lambda r: checksum(r["text"]))


def _doc(record: Mapping[str, Any], language: Language) -> Doc:
    return read(record["text"].split("//@")[0][:_LONGEST_TEXT], known=language)


def _labels(record: Mapping[str, Any]) -> tuple[str, ...]:
    label = record["label"]
    return (label,) if isinstance(label, str) else tuple(label or ["neutral"])


def check_layout(corpora: Path) -> None:
    for kind in ("emoji", "sentiment"):
        if not any((corpora / kind).glob("*/*.jsonl.gz")):
            raise MojimateError(
                f"{corpora / kind} holds no .jsonl.gz corpus in a language's folder."
            )


def emoji_posts(corpora: Path, language: Language) -> list[Row]:
    rows = {}
    for source, records in _records(corpora / "emoji" / language.code):
        for record in records[:MAX_POSTS_OF_SOURCE]:
            doc = _doc(record, language)
            labels = tuple(dict.fromkeys(map(family, doc.emoji)))
            if doc.words and 0 < len(labels) <= MAX_EMOJI_IN_POST:
                rows[doc.words, labels] = Row(doc, source, is_held_out(doc.plain), labels)
    return list(rows.values())


def labelled_texts(corpora: Path, language: Language, situations: Sequence[Situation]) -> list[Row]:
    moods, rows = {situation.name: situation.mood for situation in situations}, []
    for source, records in _records(corpora / "sentiment" / language.code):
        chances = likelihoods({label for record in records for label in _labels(record)}, moods)
        for record in records:
            labels, doc = _labels(record), _doc(record, language)
            possible = dict(sum((Counter(chances[label]) for label in labels), Counter[str]()))
            if len(doc.plain) > 1 and possible:
                held_out = is_held_out(record["text"])
                rows.append(Row(doc, source, held_out, labels, possible, mood_of(labels)))
    return rows


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def chat_messages(corpora: Path, language: Language, situations: Sequence[Situation]) -> list[Row]:
    """The real messages that `labels/` gives a situation, by their hash."""
    moods = {situation.name: situation.mood for situation in situations}
    labels = {
        key: name for path in sorted(CHAT_LABELS.glob("*.tsv")) for key, name in table_of(path)
    }
    return [
        Row(
            _doc(record, language),
            CHAT,
            is_held_out(record["text"]),
            (name,),
            {name: 1},
            moods[name],
        )
        for kind in ("chat", "sentiment", "emoji")
        for _, records in _records(corpora / kind / language.code)
        for record in records
        if (name := labels.pop(text_hash(record["text"]), "")) in moods
    ]


def phrases(language: Language, situations: Sequence[Situation]) -> list[Row]:
    moods = {situation.name: situation.mood for situation in situations}
    found = read_phrases(language)
    if strangers := {phrase.situation for phrase in found} - moods.keys():
        raise MojimateError(
            f"{language.code}/phrasebook/{min(strangers)}.txt is not in situations.tsv."
        )
    rows = [
        Row(read(text, known=language), PHRASEBOOK, held_out, (name,), {name: 1}, moods[name])
        for text, name, held_out in found
    ]
    trained = {row.doc.words for row in rows if not row.held_out}
    return [r for r in rows if r.doc.words and not (r.held_out and r.doc.words in trained)]


def trained(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not row.held_out]


def source_weights(rows: Sequence[Row]) -> Array:
    """More for a row of a small source, so that one platform's customs do not rule."""
    sizes = Counter(row.source for row in rows)
    weights = np.array([sizes[row.source] ** -0.4 for row in rows], np.float32)
    return np.asarray(weights / weights.mean())


def sample(rows: Sequence[Row], count: int, seed: int) -> list[Row]:
    """Small sources are favoured."""
    sizes = Counter((row.language, row.source) for row in rows)
    keys = np.random.default_rng(seed).random(len(rows))
    keys *= [sizes[row.language, row.source] ** 0.5 for row in rows]
    return [rows[at] for at in np.argsort(keys)[:count]]
