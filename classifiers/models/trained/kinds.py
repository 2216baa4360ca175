"""The kinds of trained model, and the features that they read."""

from enum import StrEnum


class Kind(StrEnum):
    SVM = "svm"
    FOREST = "forest"
    MLP = "mlp"
    CNN = "cnn"
    LSTM = "lstm"

    @property
    def is_network(self) -> bool:
        return self in (Kind.CNN, Kind.LSTM)


class Feature(StrEnum):
    ONEHOT = "onehot"
    COUNTS = "counts"
    TFIDF = "tfidf"
    CHARS = "chars"
    TYPED = "typed"
    VECTORS = "vectors"
    ENCODER = "encoder"
