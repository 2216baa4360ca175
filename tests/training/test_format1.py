"""Models that release 0.1.0 trained, with its answers. Their encoders are cut down in size."""

import json
from pathlib import Path

import pytest

from mojimate.classifiers import Registry, read

FOLDER = Path(__file__).with_name("format1")
PREDICTIONS = json.loads((FOLDER / "predictions.json").read_bytes())


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_stored_model_answers_as_it_did(name):
    model, expected = Registry().load(FOLDER / name), PREDICTIONS[name]
    for text, row in zip(expected, model.predict(list(map(read, expected))).tolist(), strict=True):
        assert dict(zip(model.labels, row, strict=True)) == pytest.approx(expected[text], abs=2e-4)


def test_a_stored_model_still_knows_the_texts_that_it_learned_from(run):
    model = FOLDER / "svm-word-options"
    result = run.json("evaluate --model", str(model), str(FOLDER / "reviews.csv"))
    assert (result["rows"], result["overlap"]) == (23, 0)
