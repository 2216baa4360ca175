"""Finds classifiers by name. The built-in ones arrive by the same entry points as any other."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Protocol

from .builtin import EmojiClassifier
from .errors import ModelError, MojimateError, UnknownClassifierError
from .models.base import BASE_KIND, BaseModel
from .models.convolutional_base import CONVOLUTIONAL_BASE_KIND, ConvolutionalBase
from .models.folder import Array, read_manifest
from .models.trained.kinds import Kind
from .text.doc import Doc

ENTRY_POINT_GROUP = "mojimate.classifiers"


class Classifier(Protocol):
    @property
    def labels(self) -> Sequence[str]:
        """Emoji, moods or anything else."""

    def predict(self, messages: Sequence[Doc]) -> Array:
        """Probabilities, with a row for each message and a column for each label."""


def _from_entry_point(entry: EntryPoint) -> Classifier:
    try:
        factory: Callable[[], Classifier] = entry.load()
    except (ImportError, AttributeError) as error:
        raise MojimateError(f"The classifier {entry.name} cannot be imported: {error}.") from error
    return factory()


def _from_folder(folder: Path) -> Classifier:
    kind = read_manifest(folder).get("kind")
    if kind == BASE_KIND:
        return EmojiClassifier(BaseModel.load(folder))
    if kind == CONVOLUTIONAL_BASE_KIND:
        return ConvolutionalBase(folder)
    if kind in list(Kind):
        from .models.trained.model import TrainedModel

        return TrainedModel.load(folder)
    raise ModelError(f"{folder} holds a model of kind {kind!r}, which is not a classifier.")


class Registry:
    def __init__(self) -> None:
        self._factories: dict[str, Callable[[], Classifier]] = {
            entry.name: partial(_from_entry_point, entry)
            for entry in entry_points(group=ENTRY_POINT_GROUP)
        }

    def names(self) -> list[str]:
        return sorted(self._factories)

    def base_model(self, name_or_folder: str | Path) -> BaseModel | None:
        """The rebuilt base model, if that is what a folder holds."""
        folder = Path(name_or_folder).expanduser()
        is_folder = name_or_folder not in self._factories and folder.is_dir()
        is_base = is_folder and read_manifest(folder).get("kind") == BASE_KIND
        return BaseModel.load(folder) if is_base else None

    def load(self, name_or_folder: str | Path) -> Classifier:
        if name_or_folder in self._factories:
            return self._factories[str(name_or_folder)]()
        folder = Path(name_or_folder).expanduser()
        if folder.is_dir():
            return _from_folder(folder)
        raise UnknownClassifierError(
            f"{name_or_folder} is neither a classifier nor a model folder. "
            f"Known classifiers: {', '.join(self.names())}."
        )
