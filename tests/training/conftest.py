import itertools
import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mojimate.classifiers.models.encoder import Encoder
from mojimate.cli.app import app

OPENINGS = ["", "说实话", "我觉得", "这次", "honestly ", "well, "]
SUBJECTS = ["房间", "早餐", "服务", "快递", "the room ", "our order ", "this phone ", "包装"]
VERDICTS = {
    "good": ["非常好", "很满意", "太棒了", "is wonderful", "was great"],
    "bad": ["非常差", "很失望", "太糟糕了", "is terrible", "was awful"],
}
ENCODED = {}


@pytest.fixture(autouse=True)
def encode_each_text_once(monkeypatch):
    """The tests share their texts, and every model has a copy of the same encoder."""
    encode = Encoder.encode

    def remembered(encoder, texts):
        if (key := tuple(texts)) not in ENCODED:
            ENCODED[key] = encode(encoder, texts)
        return ENCODED[key].copy()

    monkeypatch.setattr(Encoder, "encode", remembered)


@pytest.fixture
def write():
    def write_file(name, content, encoding="utf-8"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def reviews():
    """480 different texts with their labels, in which the last words decide."""
    rows = [
        ("".join(parts), label)
        for label, verdicts in VERDICTS.items()
        for parts in itertools.product(OPENINGS, SUBJECTS, verdicts)
    ]
    random.Random(0).shuffle(rows)
    return rows


@pytest.fixture
def reviews_csv(write, reviews):
    return write("reviews.csv", "text,label\n" + "".join(f'"{t}",{own}\n' for t, own in reviews))


class Command:
    """The command line in this process, which spares each test the loading of jieba."""

    def __call__(self, line, *more):
        result = CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False)
        self.notes, self.failed = result.stderr, result.exit_code != 0
        return result.stdout

    def json(self, line, *more):
        output = self(line, *more, "--json")
        assert not self.failed, self.notes
        return json.loads(output)


@pytest.fixture
def run():
    return Command()
