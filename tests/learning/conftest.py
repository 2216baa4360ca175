import pytest

from mojimate.classifiers import Suggester, Versions
from mojimate.classifiers.feedback.learning.phrases import Phrases
from mojimate.classifiers.languages import languages


@pytest.fixture(scope="package")
def shipped():
    return Suggester.load()


@pytest.fixture
def phrases():
    """What a retraining on English rows samples."""
    return Phrases.sample(frozenset([languages()["en"]]))


@pytest.fixture
def versions(data_dir):
    return Versions(data_dir / "models")


@pytest.fixture
def served(versions):
    """What a bot on this data folder would answer now."""
    suggester = Suggester.load(versions=versions)

    def suggest(text):
        suggester.refresh()
        return suggester.suggest(text)

    return suggest
