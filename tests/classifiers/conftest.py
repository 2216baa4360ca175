import pytest

from mojimate.classifiers import Suggester


@pytest.fixture(scope="session")
def suggester():
    return Suggester.load()


@pytest.fixture(scope="session")
def offered(suggester):
    return lambda text, memory=None: [o.emoji for o in suggester.suggest(text, memory=memory).emoji]
