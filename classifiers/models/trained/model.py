"""A model from `mojimate train`: a classifier like any other, in a folder that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...text.doc import Doc, read
from ..encoder import FILES as ENCODER_FILES
from ..encoder import Encoder
from ..folder import (
    Array,
    Arrays,
    Manifest,
    prefixed,
    read_arrays,
    read_manifest,
    reading,
    under,
    write_model,
)
from ..heads import Forest, Head, Linear, Mlp, softmax
from .features import Block, Encoded, block, joined
from .kinds import Feature, Kind
from .networks import Cnn, Lstm
from .tokens import Tokenizer

HEADS: dict[Kind, type[Head]] = {
    Kind.SVM: Linear,
    Kind.FOREST: Forest,
    Kind.MLP: Mlp,
    Kind.CNN: Cnn,
    Kind.LSTM: Lstm,
}
_BATCH = 256


@dataclass
class TrainedModel:
    kind: Kind
    labels: Sequence[str]
    tokenizer: Tokenizer
    blocks: Sequence[Block]
    head: Head
    seen: Array
    """Hashes of the texts that it learned from, by which `evaluate` knows them again."""
    facts: Manifest = field(default_factory=dict)
    partner: "TrainedModel | None" = None
    """An SVM that answers together with a network."""
    partner_share: float = 0.0

    @property
    def all_blocks(self) -> list[Block]:
        return [*self.blocks, *(self.partner.blocks if self.partner else ())]

    @property
    def encoder(self) -> Encoder | None:
        return next((own.encoder for own in self.all_blocks if isinstance(own, Encoded)), None)

    def logits(self, messages: Sequence[Doc]) -> Array:
        """Its own, without its partner's."""
        texts = [self.tokenizer.text(message) for message in messages]
        batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
        return np.concatenate([self.head.logits(joined(self.blocks, own)) for own in batches])

    def predict(self, messages: Sequence[Doc]) -> Array:
        if not messages:
            return np.zeros((0, len(self.labels)), np.float32)
        logits = self.logits(messages)
        if self.partner:
            logits += self.partner_share * (self.partner.logits(messages) - logits)
        return softmax(logits)

    def _part(self) -> tuple[Manifest, Arrays]:
        arrays = prefixed("head", self.head.arrays())
        for own in self.blocks:
            arrays |= prefixed(own.name, own.arrays)
        return {"kind": self.kind, "features": [own.name for own in self.blocks]}, arrays

    def save(self, folder: Path) -> None:
        manifest, arrays = self._part()
        if self.partner:
            described, own = self.partner._part()
            manifest["partner"] = described | {"share": self.partner_share}
            arrays |= prefixed("partner", own)
        manifest |= {
            "labels": self.labels,
            "training": self.facts,
            "tokenizer": self.tokenizer.settings(),
        }
        add_files = self.encoder.copy_to if self.encoder else None
        write_model(folder, manifest, arrays | {"seen": self.seen}, add_files)
        if self.encoder is None:  # that of the model which this one replaces
            for name in ENCODER_FILES:
                (folder / name).unlink(missing_ok=True)

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        manifest, arrays = read_manifest(folder), read_arrays(folder)

        def feature(name: str, own: Arrays) -> Block:
            if name == Feature.ENCODER and manifest["format"] > 1:
                return Encoded(Encoder(folder))
            return block(name, under(name, own))

        def part(described: Manifest, own: Arrays) -> TrainedModel:
            kind = Kind(described["kind"])
            return cls(
                kind,
                manifest["labels"],
                Tokenizer(**manifest["tokenizer"]),
                [feature(name, own) for name in described["features"]],
                HEADS[kind].from_arrays(under("head", own)),
                arrays["seen"],
                manifest["training"],
            )

        with reading(folder):
            model = part(manifest, arrays)
            if partner := manifest.get("partner"):
                model.partner = part(partner, under("partner", arrays))
                model.partner_share = partner["share"]
            # Files that do not belong together fail now, not at a user's first message.
            model.predict([read("a")]).reshape(len(model.labels))
        return model
