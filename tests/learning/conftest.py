import functools

import pytest

from mojimate.classifiers import Suggester, Versions
from mojimate.classifiers.learning import phrases


@pytest.fixture(scope="package", autouse=True)
def quick_gate():
    """Dozens of retrainings share one reading of the phrasebook, and fewer test phrases."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(phrases, "TESTED_PER_LANGUAGE", 150)
        patch.setattr(phrases.Phrases, "sample", functools.cache(phrases.Phrases.sample))
        yield


@pytest.fixture(scope="package")
def shipped():
    return Suggester.load()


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
