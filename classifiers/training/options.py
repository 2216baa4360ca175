"""What an operator can choose: how files are read, how rows are split, and what is trained."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from ..models.trained.kinds import Feature, Kind


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    TEXT_LABEL = "text-label"
    LABEL_TEXT = "label-text"
    CLASSES = "classes"
    FASTTEXT = "fasttext"
    SENTIMENT140 = "sentiment140"
    POSTS = "posts"


class Seen(StrEnum):
    """What `evaluate` does with a row whose text the model learned from."""

    AUTO = "auto"
    SKIP = "skip"
    SCORE = "score"


class Mode(StrEnum):
    """jieba's ways to segment."""

    EXACT = "exact"
    FULL = "full"
    SEARCH = "search"


DEFAULT_FEATURES = (Feature.TFIDF, Feature.CHARS, Feature.ENCODER)
SHIPPED_VECTORS = "shipped"
RANDOM_VECTORS = "random"
BUILTIN_STOP_WORDS = "builtin"


@dataclass(frozen=True)
class Reading:
    """Whatever is left unset is found out from each file."""

    format: Format | None = None
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    """By case-folded label. A label that maps to nothing is left out."""
    author: str | None = None
    labelled: bool = True
    """If not, a post keeps its emoji and a row may lack a label."""
    prefers_moods: bool = False
    """For a table that has both emoji and moods."""

    @property
    def wants_label(self) -> bool:
        return self.format not in (Format.POSTS, Format.CLASSES)


@dataclass(frozen=True)
class Splitting:
    dev_share: float = 0.1
    test_share: float = 0.1
    min_label_count: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Recipe:
    kind: Kind = Kind.SVM
    features: tuple[Feature, ...] = ()
    vectors: str = SHIPPED_VECTORS
    stop_words: str | None = None
    user_dictionary: Path | None = None
    lemmas: bool = False
    min_frequency: int | None = None
    max_frequency: float = 1.0
    balanced: bool = False
    epochs: int = 15
    patience: int = 2
    max_length: int = 256
    filter_widths: tuple[int, ...] = (2, 3, 4)
    layers: int = 2
    dropout: float = 0.4
    freeze: bool = False
    with_svm: bool = False
    seed: int = 0
    jobs: int = 1

    def completed(self, default: tuple[Feature, ...] = DEFAULT_FEATURES) -> "Recipe":
        """With the default features, in which vectors from a file take the encoder's place."""
        if self.vectors != SHIPPED_VECTORS:
            default = (*(own for own in default if own is not Feature.ENCODER), Feature.VECTORS)
        return replace(self, features=() if self.kind.is_network else self.features or default)
