"""The recipe of the shipped model, stage by stage. A stage that is on disk is not done again."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from transformers.utils.hub import cached_file

from ...atomic import replacing
from ...languages import Language, languages
from ...languages.phrasebook import read_situations
from ...models import encoder as served
from ...models.base import BASE_KIND, BaseModel, FeatureReader, Features, SituationHead, mood_matrix
from ...models.folder import Arrays, prefixed, write_model
from ...models.heads import softmax
from ...models.ngrams import Ngrams
from ...text.labels import MOODS
from . import corpora, heads, mixture, ngram_models
from .corpora import Row, sample, trained
from .emoji_heads import fit_emoji_heads
from .export import write_encoder
from .finetune import Case, Network, train
from .ranker import fit_ranker
from .thing_names import compile_things

Result = TypeVar("Result")
Report = Callable[[str, float], None]

# How many held-out texts are encoded for the heads.
PHRASES, LABELLED, POSTS = 7000, 13_000, 24_000

_SMALL_SOURCE = 20_000
_ENCODED_AT_ONCE = 4000


class Recipe:
    def __init__(
        self,
        data: Path,
        phrasebook: Path,
        pretrained: str,
        checkpoints: Path,
        seed: int,
        report: Report,
    ) -> None:
        corpora.check_layout(data)
        self._data, self._pretrained, self._checkpoints = data, pretrained, checkpoints
        self._seed, self._report = seed, report
        self.situations = read_situations(phrasebook)
        self.names = [situation.name for situation in self.situations]
        self.languages = list(languages(phrasebook).values())
        checkpoints.mkdir(parents=True, exist_ok=True)

    def _stage(self, name: str, work: Callable[[], Result]) -> Result:
        path = self._checkpoints / f"{name}.joblib"
        if not path.exists():
            self._report(name, 0)
            with replacing(path) as draft:
                joblib.dump(work(), draft)
        result: Result = joblib.load(path)
        return result

    @cached_property
    def phrases(self) -> list[Row]:
        return [row for own in self.languages for row in corpora.phrases(own, self.situations)]

    @cached_property
    def chat(self) -> list[Row]:
        found = (corpora.chat_messages(self._data, own, self.situations) for own in self.languages)
        return [row for rows in found for row in rows]

    @cached_property
    def labelled(self) -> list[Row]:
        found = (corpora.labelled_texts(self._data, own, self.situations) for own in self.languages)
        return [row for rows in found for row in rows]

    @cached_property
    def posts(self) -> list[Row]:
        """A small natural source is held out whole: the heads need it more than the n-grams do."""
        posts = [row for own in self.languages for row in corpora.emoji_posts(self._data, own)]
        sizes = Counter(post.source for post in posts)
        return [
            replace(post, held_out=True)
            if post.source in (post.doc.languages[0].natural_corpora or ())
            and sizes[post.source] < _SMALL_SOURCE
            else post
            for post in posts
        ]

    @cached_property
    def _tokenizer(self) -> SentencePieceProcessor:
        return SentencePieceProcessor(
            model_file=cached_file(self._pretrained, "sentencepiece.bpe.model")
        )

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        return [
            Case(
                served.token_ids(self._tokenizer, row.doc.plain, tokens_at_each_end=23),
                {self.names.index(name): odds for name, odds in row.situations.items()},
                MOODS.index(row.mood) if row.mood else None,
            )
            for row in rows
        ]

    def network(self) -> Network:
        torch.manual_seed(self._seed)
        network = Network(self._pretrained, len(self.names))
        passes = mixture.passes(self.phrases, self.chat, self.labelled, self.situations, self._seed)
        for number, (rows, rates) in enumerate(zip(passes, mixture.RATES, strict=True), 1):
            checkpoint = self._checkpoints / f"pass{number}.pt"
            for done in train(network, self.cases(rows), rates, checkpoint, self._seed):
                self._report(f"fine-tuning, pass {number}", done)
        return network

    def exported(self, network: Network) -> Arrays:
        """Writes the encoder among the checkpoints, and returns its own output layers."""
        texts = [row.doc.plain for row in (*self.phrases, *self.chat, *self.labelled)]
        counts = Counter(piece for pieces in self._tokenizer.encode(texts) for piece in pieces)
        pieces = self._tokenizer.serialized_model_proto()
        write_encoder(self._checkpoints, network.encoder, pieces, counts)
        layers = {"situation": network.situation, "mood": network.mood}
        return {name: layer.weight.detach().numpy().T.copy() for name, layer in layers.items()}

    def ngrams(self) -> Arrays:
        seed, written = self._seed, trained([*self.phrases, *self.chat])
        labelled, posts = trained(self.labelled), trained(self.posts)
        tfidf = self._stage(
            "terms", lambda: ngram_models.fit_vocabulary(written, [*labelled, *posts], seed)
        )
        wording = self._stage(
            "wording", lambda: ngram_models.fit_wording(tfidf, written, self.names, seed)
        )
        feelings = self._stage("feelings", lambda: ngram_models.fit_feelings(tfidf, labelled, seed))
        usage = self._stage("usage", lambda: ngram_models.fit_usage(tfidf, posts, seed))
        return ngram_models.ngram_arrays(tfidf, [wording, *feelings], usage)

    def things(self) -> Arrays:
        rows = [*self.phrases, *self.chat, *self.labelled]
        return {
            own.code: compile_things(
                self._data / "tables", own, [r for r in rows if r.language == own.code]
            )
            for own in self.languages
        }

    def held_out(self) -> list[Row]:
        phrases, chat, labelled = (
            [row for row in rows if row.held_out]
            for rows in (self.phrases, self.chat, self.labelled)
        )
        labelled = [row for row in labelled if row.source in mixture.ROWS_PER_LABEL]
        return [
            *sample(phrases, PHRASES, self._seed),
            *chat,
            *sample(labelled, LABELLED, self._seed),
        ]

    def held_out_posts(self, language: Language) -> list[Row]:
        """The default language's heads also serve those that have none."""
        owners = {own.code for own in self.languages if own.natural_corpora}
        posts = [
            post
            for post in self.posts
            if post.held_out
            and (
                post.language == language.code or (language.default and post.language not in owners)
            )
        ]
        shuffled = sample(posts, len(posts), self._seed)
        return sorted(shuffled, key=lambda post: not post.is_natural)[:POSTS]

    def features(self, name: str, rows: Sequence[Row], reader: FeatureReader) -> Features:
        for at in range(0, len(rows), _ENCODED_AT_ONCE):
            docs = [row.doc for row in rows[at : at + _ENCODED_AT_ONCE]]
            vectors = self._stage(
                f"vectors-{name}-{at}",
                lambda docs=docs: reader.encoder.encode([doc.plain for doc in docs]),  # type: ignore[misc]
            )
            for doc, vector in zip(docs, vectors, strict=True):
                doc.computed[reader.encoder] = served.Encoded(vector, [], vector[:0])
        return reader.features([row.doc for row in rows])

    def _emoji(self, language: Language, reader: FeatureReader) -> Arrays:
        posts = self.held_out_posts(language)
        is_natural = np.array([p.language == language.code and p.is_natural for p in posts])
        return fit_emoji_heads(
            posts, self.features(language.code, posts, reader), is_natural, self._seed
        )

    def build(self, out: Path) -> str:
        """Returns the version, a digest of the weights: what was learned on others does not fit."""
        layers = self._stage("encoder", lambda: self.exported(self.network()))
        ngrams, encoder = self._stage("ngrams", self.ngrams), served.Encoder(self._checkpoints)
        reader, rows = FeatureReader(encoder, Ngrams(ngrams), len(self.names)), self.held_out()
        features = self.features("held-out", rows, reader)
        self._report("heads", 0)
        situation = heads.fit_situation(rows, features, layers["situation"], self.names)
        implied = softmax(SituationHead(**situation).logits(features)) @ mood_matrix(
            self.situations
        )
        parts = {
            "ngrams": ngrams,
            "things": self._stage("things", self.things),
            "situation": situation,
            "mood": heads.fit_mood(rows, features, implied, layers["mood"], self._seed).arrays(),
            "sense": self._stage(
                "sense", lambda: heads.fit_sense(encoder, self.languages, self._seed).arrays()
            ),
        }
        owners = [own for own in self.languages if own.natural_corpora]
        for own in owners:
            name = f"emoji.{own.code}"
            parts[name] = self._stage(name, lambda own=own: self._emoji(own, reader))  # type: ignore[misc]
        manifest = {
            "kind": BASE_KIND,
            "version": "",
            "seed": self._seed,
            "pretrained": self._pretrained,
            "emoji": [own.code for own in owners],
            "situations": list(map(asdict, self.situations)),
        }
        arrays = {k: v for name, part in parts.items() for k, v in prefixed(name, part).items()}
        base = BaseModel(manifest, arrays, encoder)
        replies = self._stage("replies", lambda: heads.fit_replies(base, self.languages))
        arrays |= prefixed("replies", replies)
        arrays |= prefixed("ranker", fit_ranker(base, rows).arrays())
        digest = hashlib.sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays)))
        manifest["version"] = version = f"base-{digest.hexdigest()[:8]}"
        write_model(out, manifest, arrays, encoder.copy_to)
        return version
